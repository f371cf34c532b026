package controller

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strconv"

	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/unit"

	"hearth/gui/internal/agentpanel"
	"hearth/gui/internal/pane"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

const minDockWidth, maxDockWidth = 280, 1200

// dockController decides where the agent's panel is and how it looks.
// When docked at a side, it shows the active pane's panel, because the card shortcuts go to that pane.
type dockController struct {
	base
	divider widget.Divider
	dragged unit.Dp // the width during a drag
	drawn   unit.Dp
	buttons []*widget.Button // one for each pane
}

func (c *dockController) register() {
	shown, used := c.needsPanel("The agent's panel is not shown", (*agentpanel.Panel).Visible), c.needsRun()
	settings := &c.config().AgentPanel
	set := func(name, value string) func() {
		return func() { c.save("agent_panel."+name, value) }
	}
	flip := func(name string, on *bool) func() {
		return func() { c.save("agent_panel."+name, strconv.FormatBool(!*on)) }
	}
	c.addForPanel("agent_toggle_panel", "Agent: show or hide the panel", "ctrl+shift+g", used, (*agentpanel.Panel).Toggle)
	c.addForPanel("agent_collapse", "Agent: collapse or expand the panel", "", used, (*agentpanel.Panel).Collapse)
	c.addForPanel("agent_page_up", "Agent: scroll up", "alt+pageup", shown, func(p *agentpanel.Panel) { p.Scroll(-1) })
	c.addForPanel("agent_page_down", "Agent: scroll down", "alt+pagedown", shown, func(p *agentpanel.Panel) { p.Scroll(1) })
	c.addForPanel("agent_font_larger", "Agent: larger text", "", shown, func(p *agentpanel.Panel) { p.Zoom(1) })
	c.addForPanel("agent_font_smaller", "Agent: smaller text", "", shown, func(p *agentpanel.Panel) { p.Zoom(-1) })
	c.addForPanel("agent_panel_larger", "Agent: larger panel", "", shown, func(p *agentpanel.Panel) { c.resize(p, 1) })
	c.addForPanel("agent_panel_smaller", "Agent: smaller panel", "", shown, func(p *agentpanel.Panel) { c.resize(p, -1) })
	c.add("agent_panel_fit", "Agent: fit the panel's height to the run", "", shown, set("height_percent", "0"))
	c.add("agent_expand_all", "Agent: expand all rows", "", nil, flip("expand_all", &settings.ExpandAll))
	c.add("agent_keep_collapsed", "Agent: keep collapsed", "", nil, flip("keep_collapsed", &settings.KeepCollapsed))
	c.add("agent_compact", "Agent: compact design", "", nil, c.toggleCompact)
	c.add("agent_panel_bottom", "Agent: panel at the bottom", "", nil, set("place", "bottom"))
	c.add("agent_panel_left", "Agent: panel on the left", "", nil, set("place", "left"))
	c.add("agent_panel_right", "Agent: panel on the right", "", nil, set("place", "right"))
}

func (c *dockController) toggleCompact() {
	if c.config().AgentPanel.Design == "compact" {
		c.save("agent_panel.design", "classic")
	} else {
		c.save("agent_panel.design", "compact")
	}
}

// resize moves the panel's edge by keyboard.
func (c *dockController) resize(panel *agentpanel.Panel, by int) {
	settings := c.config().AgentPanel
	if panel.Docked() {
		c.save("agent_panel.width", strconv.Itoa(max(minDockWidth, min(settings.Width+60*by, maxDockWidth))))
	} else {
		c.save("agent_panel.height_percent", strconv.Itoa(max(10, min(cmp.Or(settings.HeightPercent, 40)+10*by, 90))))
	}
}

// beside puts the dock at a side of rest, while a pane of the current tab has its panel there.
func (c *dockController) beside(rest layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		t, ui := c.w.Tabs.Current(), c.w.UI()
		if t == nil || !slices.ContainsFunc(t.Panes(), func(p *pane.Pane) bool { return p.Agent.Docked() }) {
			return rest(gtx)
		}
		onRight := c.config().AgentPanel.Place == "right"
		size := image.Pt(c.followDivider(gtx, onRight), gtx.Constraints.Max.Y)
		row := []layout.FlexChild{
			layout.Rigid(func(gtx layout.Context) layout.Dimensions {
				gtx.Constraints = layout.Exact(size)
				theme.Fill(gtx.Ops, image.Rectangle{Max: size}, ui.Panel)
				layout.Flex{Axis: layout.Vertical}.Layout(gtx, layout.Rigid(c.layoutButtons), layout.Flexed(1, c.layoutPanel))
				return layout.Dimensions{Size: size}
			}),
			layout.Rigid(func(gtx layout.Context) layout.Dimensions { return c.divider.Layout(gtx, ui) }),
			layout.Flexed(1, rest),
		}
		if onRight {
			slices.Reverse(row)
		}
		return layout.Flex{}.Layout(gtx, row...)
	}
}

// followDivider returns the dock's width in pixels, and saves it when a drag ends.
func (c *dockController) followDivider(gtx layout.Context, onRight bool) int {
	c.divider.Label = "Width of the agent panel"
	moved := c.divider.Moved(gtx)
	if onRight {
		moved = -moved
	}
	if moved != 0 {
		c.dragged = max(minDockWidth, min(c.drawn+gtx.Metric.PxToDp(moved), maxDockWidth))
	}
	width := min(gtx.Dp(cmp.Or(c.dragged, unit.Dp(c.config().AgentPanel.Width))), widestDock(gtx))
	c.drawn = gtx.Metric.PxToDp(width)
	if c.dragged > 0 && !c.divider.Dragging() {
		c.save("agent_panel.width", strconv.Itoa(int(c.dragged)))
		c.dragged = 0
	}
	return width
}

// widestDock returns the dock's greatest width. The terminal keeps a third of the width, or half in a narrow tab.
func widestDock(gtx layout.Context) int {
	width := gtx.Constraints.Max.X
	return max(width/2, min(width*2/3, width-gtx.Dp(360)), min(width*2/3, gtx.Dp(minDockWidth)))
}

// layoutButtons draws a button for each pane of a split.
func (c *dockController) layoutButtons(gtx layout.Context) layout.Dimensions {
	t, ui := c.w.Tabs.Current(), c.w.UI()
	if !t.IsSplit() {
		return layout.Dimensions{}
	}
	var row []layout.Widget
	for i, p := range t.Panes() {
		if i == len(c.buttons) {
			c.buttons = append(c.buttons, &widget.Button{Kind: widget.Ghost, NoFocus: true})
		}
		b := c.buttons[i]
		if b.Clicked(gtx) {
			t.Active, t.Zoomed = p, false
			c.w.Refocus()
			p.Agent.Expand()
			gtx.Execute(op.InvalidateCmd{})
		}
		b.Label, b.Tooltip, b.Selected, b.Icon, b.Hint = fmt.Sprint("Pane ", i+1), p.Title(), p == t.Active, 0, ""
		if state := p.Agent.State(); state != agentpanel.Idle {
			b.Icon, _ = state.Mark(ui)
			b.Hint = state.String()
		}
		row = append(row, b.Widget(ui))
	}
	return widget.Column(0, func(gtx layout.Context) layout.Dimensions {
		return widget.Pad(2*theme.Step, theme.Step).Layout(gtx, widget.Flow(theme.Step, theme.Step, row...))
	}, ui.Rule)(gtx)
}

func (c *dockController) layoutPanel(gtx layout.Context) layout.Dimensions {
	panel, ui := c.w.ActivePane().Agent, c.w.UI()
	if panel.Docked() {
		return panel.Layout(gtx, ui)
	}
	text := "This pane has no runs. Type agent and a goal at its prompt."
	if panel.HasRuns() {
		text = "This pane's panel is put away. Its button above opens it."
	}
	return layout.UniformInset(4*theme.Step).Layout(gtx, ui.Label(text).In(ui.Dim).Layout)
}
