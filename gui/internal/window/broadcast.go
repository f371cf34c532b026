package window

import (
	"image"
	"slices"

	"gioui.org/layout"

	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// audience is the panes that get this one's next input.
func (p *pane) audience() []*pane {
	if !p.tab.broadcast {
		return []*pane{p}
	}
	return slices.DeleteFunc(p.tab.panes(), func(to *pane) bool { return to != p && to.missesInputOf(p) })
}

// missesInputOf reports whether the broadcast from source passes this pane by. The rest of a line can mean something
// else without its start, so if either pane has missed input, the two stay apart until both are at an empty line.
func (p *pane) missesInputOf(source *pane) bool {
	if p.agentAtWork() {
		return true
	}
	outOfStep := p.missedInput || source.missedInput
	return outOfStep && p.session.TakesInput() && (!source.session.AtEmptyLine() || !p.session.AtEmptyLine())
}

// send gives input to the audience, and notes which panes miss it.
func (p *pane) send(input func(to *pane)) {
	audience := p.audience()
	for _, other := range p.tab.panes() {
		hears := slices.Contains(audience, other) && other.session.TakesInput()
		other.missedInput = p.tab.broadcast && !hears
	}
	for _, to := range audience {
		input(to)
	}
}

func (t *tab) toggleBroadcast() {
	t.broadcast = !t.broadcast
	for _, p := range t.panes() {
		p.missedInput = false
	}
}

// agentAtWork reports whether the pane has an unfinished run, in its panel or in a chat.
func (p *pane) agentAtWork() bool {
	return p.agent.Running() || slices.ContainsFunc(p.w.chats.open, func(c *chatHost) bool {
		panel := c.Panel()
		return c.workplace == p && panel != nil && panel.Running()
	})
}

// leftOut reports whether the tab's broadcast now passes this pane by.
func (p *pane) leftOut() bool {
	return p.tab.broadcast && p.tab.active != p && p.missesInputOf(p.tab.active)
}

func (t *tab) leftOut() (n int) {
	for _, p := range t.panes() {
		if p.leftOut() {
			n++
		}
	}
	return n
}

// layoutBroadcastMark draws over a terminal of that size whether it hears the broadcast.
func (p *pane) layoutBroadcastMark(gtx layout.Context, size image.Point) {
	ui := p.w.ui
	if !p.leftOut() {
		theme.Fill(gtx.Ops, image.Rect(0, 0, size.X, gtx.Dp(2)), ui.NeedsYou)
		return
	}
	text := "No broadcast while the agent works here"
	if !p.agentAtWork() {
		text = "No broadcast until the next empty line"
	}
	if size.X < gtx.Dp(320) {
		text = "No broadcast"
	}
	gtx.Constraints = layout.Exact(size)
	layout.SE.Layout(gtx, func(gtx layout.Context) layout.Dimensions {
		return widget.Pad(4*theme.Step, 2*theme.Step).Layout(gtx, ui.Chip(text, ui.NeedsYou))
	})
}
