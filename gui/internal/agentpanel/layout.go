package agentpanel

import (
	"image"

	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/unit"

	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

const (
	usualShare           = 0.55
	usualMax     unit.Dp = 420
	usualMin     unit.Dp = 220
	leastHeight  unit.Dp = 144 // the header, and a card with one row
	hintHeight   unit.Dp = 112
	leftToShell  unit.Dp = 48
	headerHeight unit.Dp = 48
)

// pickHeight does not look at what a run shows: a change resizes the terminal.
func (p *Panel) pickHeight(gtx layout.Context) int {
	pane := gtx.Constraints.Max.Y
	height := min(max(int(usualShare*float32(pane)), gtx.Dp(usualMin)), gtx.Dp(usualMax))
	switch {
	case p.height > 0:
		height = int(p.height*float32(pane) + 0.5)
	case len(p.runs) == 1 && p.shown.goal == "":
		return min(gtx.Dp(hintHeight), pane)
	}
	moved := p.divider.Moved(gtx)
	fit := func(h int) int { return min(max(min(h, pane-gtx.Dp(leftToShell)), gtx.Dp(leastHeight)), pane) }
	height = fit(fit(height) - moved)
	if moved != 0 && pane > 0 {
		p.height = float32(height) / float32(pane)
	}
	return height
}

// Layout draws the panel across the available width, at a height of its own choice.
func (p *Panel) Layout(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	if !p.visible {
		return layout.Dimensions{}
	}
	p.readInput(gtx, ui)
	p.divider.Axis, p.divider.Label = layout.Vertical, "Height of the agent panel"
	size := image.Pt(gtx.Constraints.Max.X, p.pickHeight(gtx))
	gtx.Constraints = layout.Constraints{Min: image.Pt(size.X, 0), Max: size}

	area := clip.Rect{Max: size}.Push(gtx.Ops)
	theme.Fill(gtx.Ops, rectangle(size), ui.Panel)
	top := gtx.Dp(theme.Step)
	if !p.shown.needsYou() || size.Y >= gtx.Dp(leastHeight) {
		top = gtx.Dp(headerHeight)
		layout.Inset{Left: margin, Right: gap, Top: 3 * theme.Step}.Layout(gtx, func(gtx layout.Context) layout.Dimensions {
			return p.layoutHeader(gtx, ui)
		})
	}
	body := gtx
	body.Constraints.Max.Y = max(size.Y-top, 0)
	call, _ := record(body, func(gtx layout.Context) layout.Dimensions { return p.layoutBody(gtx, ui) })
	place(gtx, top, call)
	area.Pop()
	p.divider.Layout(gtx, ui)
	return layout.Dimensions{Size: size}
}

func (p *Panel) readInput(gtx layout.Context, ui *widget.UI) {
	p.updateHeader(gtx)
	r := p.shown
	switch {
	case r.approval != nil:
		p.updateApproval(gtx, r.approval)
	case r.offer != nil:
		p.updateOffer(gtx, ui, r.offer)
	}
	r.scroll.Follow = r.unfinished()
	for _, e := range r.entries {
		if a, ok := e.(*action); ok {
			if a.toggled(gtx) {
				r.rows = nil
			}
			// What the user opened to read must stay where it is.
			r.scroll.Follow = r.scroll.Follow && !a.open
		}
	}
}

// layoutBody gives the card the room that it needs, and the rows above it the rest.
func (p *Panel) layoutBody(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	r := p.shown
	card, cardSize := record(gtx, func(gtx layout.Context) layout.Dimensions {
		if r.card() == nil {
			return layout.Dimensions{}
		}
		p.sight.drew(r.card(), gtx.Now)
		inset := layout.Inset{Left: margin, Right: margin, Top: theme.Step, Bottom: 3 * theme.Step}
		if !wider(gtx, 480) || gtx.Constraints.Max.Y < gtx.Dp(200) {
			inset = layout.Inset{Left: gap, Right: gap, Bottom: theme.Step}
		}
		return inset.Layout(gtx, func(gtx layout.Context) layout.Dimensions {
			if r.approval != nil {
				return p.layoutApproval(gtx, ui, r.approval)
			}
			return p.layoutOffer(gtx, ui, r.offer)
		})
	})
	var used int
	if gtx.Constraints.Max.Y -= cardSize.Y; gtx.Constraints.Max.Y >= gtx.Dp(20) {
		used = r.layoutRows(gtx, ui).Size.Y
	}
	place(gtx, used, card)
	return layout.Dimensions{}
}

func (r *run) layoutRows(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	rows := r.allRows()
	var last []row
	switch {
	case r.card() != nil:
	case r.stopping:
		last = []row{activityRow("Stopping"), space(gap)}
	case r.activity != "":
		last = []row{activityRow(r.activity), space(gap)}
	default:
		last = []row{space(gap)}
	}
	return r.scroll.Layout(gtx, ui, len(rows)+len(last), func(gtx layout.Context, i int) layout.Dimensions {
		if i >= len(rows) {
			return last[i-len(rows)].inset(widget.Pad(margin, 0))(gtx, ui)
		}
		return rows[i].inset(widget.Pad(margin, 0))(gtx, ui)
	})
}

func wider(gtx layout.Context, than unit.Dp) bool { return gtx.Constraints.Max.X >= gtx.Dp(than) }

func rectangle(size image.Point) image.Rectangle { return image.Rectangle{Max: size} }

func record(gtx layout.Context, w layout.Widget) (op.CallOp, image.Point) {
	m := op.Record(gtx.Ops)
	dims := w(gtx)
	return m.Stop(), dims.Size
}

func place(gtx layout.Context, y int, call op.CallOp) {
	defer op.Offset(image.Pt(0, y)).Push(gtx.Ops).Pop()
	call.Add(gtx.Ops)
}
