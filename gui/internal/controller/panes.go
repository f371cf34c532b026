package controller

import (
	"image"

	"hearth/gui/internal/action"
	"hearth/gui/internal/pane"
	"hearth/gui/internal/workspace"
	"hearth/store/config"
)

// A pane must have this many cells to be split.
const leastCols, leastRows = 20, 6

// paneController splits a tab, and moves among its panes.
type paneController struct{ base }

func (c *paneController) register() {
	// A pane that has not been drawn yet has no grid.
	wide := c.needs("The pane is too narrow", func(p *pane.Pane) bool { return p.View.Grid().X >= leastCols || p.View.Grid().X == 0 })
	tall := c.needs("The pane is too low", func(p *pane.Pane) bool { return p.View.Grid().Y >= leastRows || p.View.Grid().Y == 0 })
	split := c.needsSplit()
	c.add("split_right", "Split right", "ctrl+shift+d", wide, func() { c.w.Split(workspace.SideBySide) })
	c.add("split_down", "Split down", "ctrl+shift+e", tall, func() { c.w.Split(workspace.Stacked) })
	c.addForPane("zoom_pane", "Zoom pane", "ctrl+shift+z", split, toggleZoom)
	c.addForPane("equalize_panes", "Make panes equal", "", split, func(p *pane.Pane) { p.Tab.Root.Equalize() })
	c.addForPane("broadcast", "Broadcast input to this tab's panes", "ctrl+shift+b", split, func(p *pane.Pane) {
		pane.ToggleBroadcast(p.Tab)
	})
	c.add("close_pane", "Close pane", "ctrl+shift+w", nil, c.close)
}

// registerDirections adds the actions that exist for each of the four directions.
func (c *paneController) registerDirections() {
	split := c.needsSplit()
	for _, d := range []struct {
		name, letter string
		toward       image.Point
	}{{"left", "h", image.Pt(-1, 0)}, {"down", "j", image.Pt(0, 1)}, {"up", "k", image.Pt(0, -1)}, {"right", "l", image.Pt(1, 0)}} {
		c.addForPane("focus_"+d.name, "Go to pane "+d.name, config.Shortcuts("alt+shift+"+d.name), split, func(p *pane.Pane) {
			p.Tab.FocusToward(d.toward)
			c.w.Refocus()
		})
		c.addForPane("move_pane_"+d.name, "Move pane "+d.name, config.Shortcuts("ctrl+shift+"+d.letter), split, func(p *pane.Pane) {
			p.Tab.SwapToward(d.toward)
			c.w.Refocus()
		})
		c.addForPane("resize_"+d.name, "Move divider "+d.name, config.Shortcuts("ctrl+alt+shift+"+d.letter), split, func(p *pane.Pane) {
			p.Tab.Root.Push(p, d.toward)
		})
	}
}

func (c *paneController) needsSplit() action.Condition {
	return c.needs("Split the pane first", func(p *pane.Pane) bool { return p.Tab.IsSplit() })
}

func (c *paneController) close() {
	if p := c.w.ActivePane(); p != nil {
		c.w.Closer.ClosePane(p)
	} else {
		c.w.Closer.CloseTabs("tab", c.w.Tabs.Current())
	}
}

func toggleZoom(active *pane.Pane) {
	t := active.Tab
	t.Zoomed = !t.Zoomed
	for _, p := range t.Panes() {
		if t.Zoomed && p != active {
			p.View.Hide()
		}
	}
}
