package agentpanel

import (
	"image"
	"image/color"
	"slices"
	"time"

	"gioui.org/layout"
	"gioui.org/op"

	"hearth/agentcore/event"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// readingTime is how long a card must be on screen before it accepts an answer. An earlier key press was meant for something else.
const readingTime = 350 * time.Millisecond

// cardTimer tracks which card is on screen, and since when.
type cardTimer struct {
	last, this *card // drawn in the last frame, and in this one
	since      time.Time
}

func (s *cardTimer) nextFrame() { s.last, s.this = s.this, nil }

func (s *cardTimer) noteDrawn(c *card, now time.Time) {
	s.this = c
	if c != s.last {
		s.since = now
	}
}

// accepts reports whether c has been on screen long enough to be answered.
// An early answer restarts the wait, so that a held key never gets through.
func (s *cardTimer) accepts(c *card, now time.Time) bool {
	if c == s.last && now.Sub(s.since) >= readingTime {
		return true
	}
	s.since = now
	return false
}

// Asking reports whether a card on screen waits for an answer.
func (p *Panel) Asking() bool { return p.showsCards() && p.shown.needsYou() }

// Answer presses a button of the card on screen. On a card that is not an approval, AllowOnce is the main button and Decline cancels.
func (p *Panel) Answer(choice event.Choice) {
	if !p.showsCards() || p.shown.card() == nil || !p.cardTimer.accepts(p.shown.card(), p.now) {
		return
	}
	switch r := p.shown; {
	case r.prompt != nil:
		c := r.prompt.choice(choice)
		if c == nil || c.locked != "" || c.grants && r.prompt.cramped || r.prompt.checking && choice != event.Decline {
			return
		}
		if c.grants && r.prompt.unread() {
			r.prompt.scroll.ReadOn()
			p.cardTimer.since = p.now // the rows that scroll into view need their reading time too
		} else {
			c.do()
		}
	case choice == event.AllowOnce:
		r.offer.take(source{download: true})
	case choice == event.AllowRun:
		r.offer.wantsKeyboard = true
	case choice == event.Decline:
		r.stop()
	}
	p.showNextWaiting()
}

// showNextWaiting shows the next run that waits for the user, once the shown run's card has closed.
func (p *Panel) showNextWaiting() {
	if i := slices.IndexFunc(p.runs, (*run).needsYou); i >= 0 && p.shown.card() == nil && !p.writing() {
		p.show(p.runs[i])
	}
	p.host.Wake()
}

// card is a question: rows that scroll above a footer that is always in view.
type card struct {
	scroll  widget.Scroll
	cramped bool // there was no room for a single row
}

func (c *card) layout(gtx layout.Context, ui *widget.UI, border color.NRGBA, rows []row, footer layout.Widget) layout.Dimensions {
	const side = 3 * theme.Step
	inset := layout.Inset{Left: 1, Right: 1, Top: gap, Bottom: side}
	if gtx.Constraints.Max.Y < gtx.Dp(160) {
		inset.Top, inset.Bottom = theme.Step, theme.Step
	}
	return widget.Card{Fill: ui.Background, Border: border, Inset: inset}.Layout(gtx, ui, func(gtx layout.Context) layout.Dimensions {
		foot, footSize := record(gtx, func(gtx layout.Context) layout.Dimensions {
			return layout.Inset{Left: side, Right: side, Top: min(inset.Bottom, gap)}.Layout(gtx, footer)
		})
		gtx.Constraints.Max.Y = max(gtx.Constraints.Max.Y-footSize.Y, 0)
		c.cramped = gtx.Constraints.Max.Y < gtx.Dp(20)
		more, seen := c.scroll.MoreBelow(), c.scroll.Seen()
		size := c.scroll.Layout(gtx, ui, len(rows), func(gtx layout.Context, i int) layout.Dimensions {
			return rows[i].inset(widget.Pad(side, 0))(gtx, ui)
		}).Size
		if c.scroll.MoreBelow() {
			theme.Fill(gtx.Ops, image.Rect(0, size.Y, size.X, size.Y+gtx.Dp(1)), ui.Line)
		}
		if more != c.scroll.MoreBelow() || seen != c.scroll.Seen() {
			gtx.Execute(op.InvalidateCmd{}) // the footer shows the scroll state
		}
		place(gtx, size.Y, foot)
		return layout.Dimensions{Size: size.Add(image.Pt(0, footSize.Y))}
	})
}

// heading is the first row of a card.
func heading(text, detail string) row {
	return func(gtx layout.Context, ui *widget.UI) layout.Dimensions {
		return widget.Pad(0, theme.Step).Layout(gtx,
			widget.Flow(gap, 2, ui.Label(text).Bold().In(ui.NeedsYou).Layout, ui.Label(detail).In(ui.Dim).Layout))
	}
}

// button styles b and returns it as a child of a row. It shows the shortcut of action, unless that is "".
// No button of the panel takes the focus, so Enter never presses one.
func (p *Panel) button(ui *widget.UI, b *widget.Button, kind widget.Kind, label, action string) layout.FlexChild {
	b.Kind = kind
	b.Label = label
	b.Hint = ""
	b.NoFocus = true
	if action != "" {
		b.Hint = p.host.Hint(action)
	}
	return layout.Rigid(b.Widget(ui))
}

// when returns s if the condition holds, and "" otherwise.
func when(room bool, s string) string {
	if room {
		return s
	}
	return ""
}
