package controller

import (
	"gioui.org/layout"
	"github.com/dustin/go-humanize/english"

	"hearth/gui/internal/app"
	"hearth/gui/internal/pane"
	"hearth/gui/internal/widget"
	"hearth/gui/internal/window"
)

// windowController opens and closes windows, and moves tabs between them.
type windowController struct{ base }

func (c *windowController) register() {
	c.add("new_window", "New window", "ctrl+shift+n", nil, c.openNew)
	c.add("move_tab_to_new_window", "Move tab to a new window", "ctrl+alt+shift+n", c.needsTabToDetach, c.detachTab)
	c.add("move_tab_to_window", "Move tab to another window…", "ctrl+alt+shift+m", c.needsDestination, c.chooseDestination)
	c.add("fullscreen", "Full screen", "f11", nil, c.w.ToggleFullscreen)
	c.add("quit", "Close window", "ctrl+shift+q", nil, c.w.Closer.CloseWindow)
	c.add("quit_all", "Quit: close all windows", "ctrl+alt+shift+q", nil, c.w.Closer.Quit)
}

// openEmpty opens a window that has this one's size and sidebar, and no tabs yet.
func (c *windowController) openEmpty() *window.Window {
	like := c.w.Describe(false)
	like.Tabs, like.Current = nil, 0
	if c.w.Bare() { // a bare window's size was chosen for its program
		like.Width, like.Height = 0, 0
	}
	return c.w.App.Open(app.Plan{Layout: like, Env: c.w.Plan.Env}).(*window.Window)
}

func (c *windowController) openNew() {
	c.openEmpty().OpenTerminal(pane.Start{Beside: c.tabs.localPane()})
}

func (c *windowController) needsMovableTab() string {
	if !window.CanMove(c.w.Tabs.Current()) {
		return "Only terminals and chats can move"
	}
	return ""
}

func (c *windowController) needsTabToDetach() string {
	if c.w.Tabs.Len() == 1 {
		return "This is the window's only tab"
	}
	return c.needsMovableTab()
}

func (c *windowController) needsDestination() string {
	if len(c.w.Others()) == 0 {
		return "Open another window first"
	}
	return c.needsMovableTab()
}

func (c *windowController) detachTab() { c.w.MoveTab(c.w.Tabs.Current(), c.openEmpty()) }

// chooseDestination moves the current tab to the other window, and asks which if there are several.
func (c *windowController) chooseDestination() {
	t, others := c.w.Tabs.Current(), c.w.Others()
	if len(others) == 1 {
		c.w.Closer.MoveTab(t, others[0])
		return
	}
	var items []widget.MenuItem
	for _, other := range others {
		items = append(items, widget.MenuItem{
			Label: "Move to the window with " + pane.FullTabLabel(other.Tabs.Current()),
			Hint:  english.Plural(other.Tabs.Len(), "tab", ""),
			Do:    func(layout.Context) { c.w.Closer.MoveTab(t, other) },
		})
	}
	c.choose(items)
}
