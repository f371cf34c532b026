package agentpanel

import (
	"image"
	"slices"

	gioevent "gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/unit"

	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// The panel starts small.
// Each change of its height resizes the terminal, so it grows only for a card or an answer, and shrinks only when a run starts or ends.
const (
	usualHeight unit.Dp = 204
	leastHeight unit.Dp = 144 // the header, and a card with one row
	hintHeight  unit.Dp = 148
	replyHeight unit.Dp = 40
	leftToShell unit.Dp = 48
	oneShellRow unit.Dp = 32  // the height that the terminal always keeps
	cardRoom    unit.Dp = 360 // the height that a card may take even in a short pane
	answerShare         = 0.42
	cardShare           = 0.6
)

func fitHeight(gtx layout.Context, height int) int {
	pane := gtx.Constraints.Max.Y
	return min(max(min(height, pane-gtx.Dp(leftToShell)), gtx.Dp(leastHeight)), tallest(gtx))
}

func tallest(gtx layout.Context) int { return max(0, gtx.Constraints.Max.Y-gtx.Dp(oneShellRow)) }

// heights returns the panel's least and greatest height. Between them, the content decides.
func (p *Panel) heights(gtx layout.Context) (least, most int) {
	pane, percent := gtx.Constraints.Max.Y, p.settings().HeightPercent
	share := func(part float32) int { return int(part*float32(pane) + 0.5) }
	usual := gtx.Dp(usualHeight)
	if len(p.runs) > 1 {
		usual += gtx.Dp(tabsHeight)
	}
	least = max(usual, min(p.grown, max(share(cardShare), gtx.Dp(cardRoom))))
	switch r := p.shown; {
	case p.dragged > 0:
		least = p.dragged
	case percent > 0:
		least = share(float32(percent) / 100)
	case len(p.runs) == 1 && r.goal == "":
		least = min(gtx.Dp(hintHeight), tallest(gtx))
		return least, least
	case r.card() != nil || r.conversation.jobs.anyOpen():
		most = max(share(cardShare), gtx.Dp(cardRoom))
	case !r.unfinished() || r.answer != "":
		most = share(answerShare) + gtx.Dp(replyHeight)
	}
	return fitHeight(gtx, least), fitHeight(gtx, max(least, most))
}

// drag follows the divider, and saves the height when the drag ends.
func (p *Panel) drag(gtx layout.Context) {
	p.divider.Axis, p.divider.Label = layout.Vertical, "Height of the agent panel"
	if moved := p.divider.Moved(gtx); moved != 0 {
		height, _ := p.heights(gtx)
		p.dragged = fitHeight(gtx, height-moved)
	}
	if pane := gtx.Constraints.Max.Y; p.dragged > 0 && !p.divider.Dragging() && pane > 0 {
		p.save("height_percent", max((100*p.dragged+pane/2)/pane, 1))
		p.dragged = 0
	}
}

// Layout draws the panel across the available width. It chooses its own height, unless it is Docked and takes all of it.
func (p *Panel) Layout(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	if !p.visible {
		return layout.Dimensions{}
	}
	if p.maximized {
		return layout.Dimensions{Size: gtx.Constraints.Constrain(p.size)}
	}
	if p.reply.hasKeyboard && p.wasMaximized {
		gtx.Execute(key.FocusCmd{Tag: ui.Home})
	}
	p.wasMaximized = false
	dims := p.layoutInPlace(p.zoomed(gtx), ui)
	p.size = dims.Size
	return dims
}

// LayoutMaximized draws a Maximized panel over all of the available space.
func (p *Panel) LayoutMaximized(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	gtx, p.wasMaximized = p.zoomed(gtx), true
	p.readControls(gtx, ui)
	if !p.maximized {
		gtx.Execute(op.InvalidateCmd{})
	} else if gtx.Focused(ui.Home) {
		p.Reply() // keys must not go to a shell that is out of sight
	}
	size := gtx.Constraints.Max
	defer clip.Rect{Max: size}.Push(gtx.Ops).Pop()
	gioevent.Op(gtx.Ops, p) // the pointer must not reach what lies below
	theme.Fill(gtx.Ops, rectangle(size), ui.Panel)
	return p.layoutContent(gtx, ui, size.Y)
}

func (p *Panel) zoomed(gtx layout.Context) layout.Context {
	zoom := float32(p.settings().FontSize) / float32(theme.TextBody)
	gtx.Metric.PxPerDp, gtx.Metric.PxPerSp = gtx.Metric.PxPerDp*zoom, gtx.Metric.PxPerSp*zoom
	gtx.Constraints.Min = image.Pt(gtx.Constraints.Max.X, 0)
	return gtx
}

func (p *Panel) readControls(gtx layout.Context, ui *widget.UI) {
	p.updateTabs(gtx, ui)
	p.updateHeader(gtx)
	p.updateReply(gtx, ui)
	p.readInput(gtx, ui)
}

func (p *Panel) layoutInPlace(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	p.readControls(gtx, ui)
	if p.maximized {
		gtx.Execute(op.InvalidateCmd{})
		return layout.Dimensions{Size: p.size}
	}
	if p.collapsed {
		return p.layoutBar(gtx, ui)
	}
	least := gtx.Constraints.Max.Y
	if !p.Docked() {
		p.drag(gtx)
		least, gtx.Constraints.Max.Y = p.heights(gtx)
	}
	content, size := record(gtx, func(gtx layout.Context) layout.Dimensions { return p.layoutContent(gtx, ui, least) })
	size = image.Pt(gtx.Constraints.Max.X, max(least, min(size.Y, gtx.Constraints.Max.Y)))
	area := clip.Rect{Max: size}.Push(gtx.Ops)
	theme.Fill(gtx.Ops, rectangle(size), ui.Panel)
	content.Add(gtx.Ops)
	area.Pop()
	if !p.Docked() {
		if size.Y > least {
			p.grown = size.Y
		}
		p.divider.Layout(gtx, ui)
	}
	return layout.Dimensions{Size: size}
}

func (p *Panel) readInput(gtx layout.Context, ui *widget.UI) {
	switch r := p.shown; {
	case r.prompt != nil:
		p.updatePrompt(gtx, ui, r.prompt)
	case r.offer != nil:
		p.updateOffer(gtx, ui, r.offer)
	}
	r, c := p.shown, p.shown.conversation
	c.scroll.Follow = r.unfinished() && r.answer == ""
	for _, each := range c.runs {
		for a := range each.actions {
			a.keeps = p.canKeep(a)
			if a.toggled(gtx, p.keep) {
				each.rows = nil
			}
			// Stop following new rows when the user expands one, so that it does not scroll away.
			c.scroll.Follow = c.scroll.Follow && (!a.open || r.expanded || each != r)
		}
	}
	if !p.collapsed && !p.embedded || r.asksAboutJobs() {
		c.updateJobs(gtx, p.host.Wake)
	}
}

// layoutContent gives the reply field and the card the height that they need, and the rows above them the rest.
// The reply field stays at the bottom of the panel, which is at least least pixels high.
func (p *Panel) layoutContent(gtx layout.Context, ui *widget.UI, least int) layout.Dimensions {
	r, low := p.shown, gtx.Constraints.Max.Y
	head, headSize := record(gtx, widget.Column(0, func(gtx layout.Context) layout.Dimensions {
		if r.needsYou() && low < gtx.Dp(leastHeight+2*tabsHeight) {
			return layout.Dimensions{}
		}
		return p.layoutTabs(gtx, ui)
	}, func(gtx layout.Context) layout.Dimensions {
		if r.needsYou() && low < gtx.Dp(leastHeight) {
			return layout.Spacer{Height: theme.Step}.Layout(gtx)
		}
		return layout.Inset{Left: margin, Right: gap, Top: gap, Bottom: theme.Step}.Layout(gtx, func(gtx layout.Context) layout.Dimensions {
			return p.layoutHeader(gtx, ui)
		})
	}))
	head.Add(gtx.Ops)
	gtx.Constraints.Max.Y = max(gtx.Constraints.Max.Y-headSize.Y, 0)
	reply, replySize := record(gtx, func(gtx layout.Context) layout.Dimensions { return p.layoutReply(gtx, ui) })
	gtx.Constraints.Max.Y = max(gtx.Constraints.Max.Y-replySize.Y, 0)
	card, cardSize := record(gtx, func(gtx layout.Context) layout.Dimensions {
		if r.card() == nil {
			gtx.Constraints.Max.Y = gtx.Constraints.Max.Y * 3 / 5
			return r.conversation.layoutJobs(gtx, ui, widget.Pad(margin, 0))
		}
		inset := cardInset(gtx)
		if replySize.Y > 0 {
			inset.Bottom = theme.Step
		}
		if most := &gtx.Constraints.Max.Y; r.shrunkCard == r.card() || r.asksAboutJobs() {
			*most = min(*most, max(*most*3/5, gtx.Dp(leastHeight)))
		}
		return p.layoutCard(gtx, ui, inset)
	})
	used := headSize.Y
	gtx.Constraints.Max.Y -= cardSize.Y
	if gtx.Constraints.Max.Y >= gtx.Dp(20) {
		rows, size := record(gtx, func(gtx layout.Context) layout.Dimensions { return r.conversation.layoutRows(gtx, ui, margin) })
		place(gtx, used, rows)
		if r.conversation.scroll.MoreAbove() {
			theme.Fill(gtx.Ops, image.Rect(0, used, gtx.Constraints.Max.X, used+gtx.Dp(1)), ui.Line)
		}
		used += size.Y
	}
	bottom := max(used+cardSize.Y, least-replySize.Y)
	if r.card() == nil && cardSize.Y > 0 { // the job list sits directly above the reply field
		used = bottom - cardSize.Y
		theme.Fill(gtx.Ops, image.Rect(0, used, gtx.Constraints.Max.X, used+gtx.Dp(1)), ui.Line)
	}
	place(gtx, used, card)
	place(gtx, bottom, reply)
	return layout.Dimensions{Size: image.Pt(gtx.Constraints.Max.X, bottom+replySize.Y)}
}

func cardInset(gtx layout.Context) layout.Inset {
	if !wider(gtx, 480) || gtx.Constraints.Max.Y < gtx.Dp(200) {
		return layout.Inset{Left: gap, Right: gap, Top: theme.Step, Bottom: theme.Step}
	}
	return layout.Inset{Left: margin, Right: margin, Top: theme.Step, Bottom: 3 * theme.Step}
}

// layoutCard draws what stays below the rows: the open card or, in a Work, the buttons that follow a run.
func (p *Panel) layoutCard(gtx layout.Context, ui *widget.UI, inset layout.Inset) layout.Dimensions {
	r, height := p.shown, 0
	dims := inset.Layout(gtx, func(gtx layout.Context) (dims layout.Dimensions) {
		switch {
		case r.prompt != nil:
			dims = p.layoutPrompt(gtx, ui, r.prompt)
		case r.offer != nil:
			dims = p.layoutOffer(gtx, ui, r.offer)
		default:
			dims = widget.Flow(gap, theme.Step, p.followUpButtons(gtx, ui)...)(gtx)
		}
		height = dims.Size.Y
		ui.KeepClear(gtx, dims.Size)
		return dims
	})
	if r.card() != nil {
		p.cardTimer.noteDrawn(r.card(), gtx.Now)
	} else if height == 0 {
		return layout.Dimensions{}
	}
	return dims
}

// layoutRows draws the runs one below the other, and then what the last one waits for.
func (c *conversation) layoutRows(gtx layout.Context, ui *widget.UI, side unit.Dp) layout.Dimensions {
	r := c.last()
	parts := make([][]row, 0, len(c.runs)+1)
	for _, each := range c.runs {
		parts = append(parts, each.allRows())
	}
	parts = append(parts, slices.Concat(c.waitingRows(), r.closingRows()))
	count := 0
	for _, part := range parts {
		count += len(part)
	}
	return c.scroll.Layout(gtx, ui, count, func(gtx layout.Context, i int) layout.Dimensions {
		part := 0
		for ; i >= len(parts[part]); part++ {
			i -= len(parts[part])
		}
		return parts[part][i].inset(widget.Pad(side, 0))(gtx, ui)
	})
}

func (r *run) closingRows() []row {
	switch {
	case r.card() != nil:
		return nil
	case r.paused:
		paused := note{icon: theme.IconPause, tone: caution, text: "Paused", detail: "Nothing more happens until you resume."}
		return []row{paused.layout, space(theme.Step)}
	case r.doing() != "":
		return []row{activityRow(r.doing()), space(theme.Step)}
	}
	return []row{space(theme.Step)}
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
