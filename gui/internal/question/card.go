// Package question shows the core's questions, such as a login's, on a card.
// The card is not a dialog, so a pane that reconnects never takes the focus from another.
package question

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"

	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/internal/ask"
)

// Card is an ask.Asker that shows one question at a time. Ask and Notice are
// safe from any goroutine; the rest belongs to the one that draws.
type Card struct {
	wake   func()
	notice func(string)

	mu    sync.Mutex
	queue []*pending

	shown          *pending
	problem        string
	field, again   widget.Field
	remember       widget.Switch
	accept, cancel widget.Button
	scroll         widget.Scroll
}

type pending struct {
	ask.Question
	reply chan *ask.Answer // nil cancels
}

// New returns a card without questions. wake asks for a frame, and notice
// shows a text; both are called from any goroutine.
func New(wake func(), notice func(string)) *Card { return &Card{wake: wake, notice: notice} }

// Notice implements ask.Asker.
func (c *Card) Notice(text string) { c.notice(text) }

// Ask implements ask.Asker.
func (c *Card) Ask(ctx context.Context, q ask.Question) (ask.Answer, error) {
	p := &pending{q, make(chan *ask.Answer, 1)}
	c.mu.Lock()
	c.queue = append(c.queue, p)
	c.mu.Unlock()
	c.wake()
	select {
	case answer := <-p.reply:
		if answer == nil {
			return ask.Answer{}, ask.ErrCancelled
		}
		return *answer, nil
	case <-ctx.Done():
		c.remove(p)
		c.wake()
		return ask.Answer{}, ctx.Err()
	}
}

func (c *Card) remove(p *pending) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.queue = slices.DeleteFunc(c.queue, func(other *pending) bool { return other == p })
}

// Asking reports whether a question is shown.
func (c *Card) Asking() bool { return c.shown != nil }

// Tag is the control to focus while a question is shown. For a yes-or-no question it is Cancel.
func (c *Card) Tag() event.Tag {
	if c.shown != nil && c.shown.Kind == ask.Confirm {
		return c.cancel.Tag()
	}
	return c.field.Tag()
}

func (c *Card) tags() []event.Tag {
	return []event.Tag{c.field.Tag(), c.again.Tag(), c.remember.Tag(), c.accept.Tag(), c.cancel.Tag()}
}

// Focused reports whether the card has the focus.
func (c *Card) Focused(gtx layout.Context) bool { return slices.ContainsFunc(c.tags(), gtx.Focused) }

// Update handles input, and reports whether a question has appeared or gone. The caller then moves the focus.
// Call it in every frame, even while the card is hidden.
func (c *Card) Update(gtx layout.Context) (changed bool) {
	if c.shown != nil {
		c.readInput(gtx)
	}
	return c.advance()
}

// advance shows the first waiting question, and reports whether the shown question has changed.
func (c *Card) advance() bool {
	var first *pending
	c.mu.Lock()
	if len(c.queue) > 0 {
		first = c.queue[0]
	}
	c.mu.Unlock()
	if first == c.shown {
		return false
	}
	// Replace the fields, so that no secret stays in an editor's undo history.
	c.shown = first
	c.field = widget.Field{}
	c.again = widget.Field{}
	if first != nil {
		c.problem, c.remember.On = first.Problem, c.remember.On && first.Problem != ""
	}
	return true
}

func (c *Card) readInput(gtx layout.Context) {
	cancelled := c.cancel.Clicked(gtx)
	for _, tag := range c.tags() {
		cancelled = widget.Pressed(gtx, tag, key.NameEscape) || cancelled
	}
	entered := widget.Pressed(gtx, c.remember.Tag(), key.NameReturn)
	c.remember.Changed(gtx)
	twice := c.shown.Kind == ask.NewSecret
	first, last := c.field.Submitted(gtx), c.again.Submitted(gtx)
	switch accepted := c.accept.Clicked(gtx) || entered || last || first && !twice; {
	case cancelled:
		c.answer(nil)
	case first && twice:
		c.again.Focus(gtx)
	case accepted && twice && c.field.Text() != c.again.Text():
		c.problem = "The two differ."
		c.again.SelectAll()
	case accepted:
		c.answer(&ask.Answer{Text: c.field.Text(), Remember: c.remember.On && c.shown.CanRemember})
	}
}

func (c *Card) answer(answer *ask.Answer) {
	c.remove(c.shown)
	select {
	case c.shown.reply <- answer:
	default: // answered already in this frame
	}
	c.wake()
}

// Layout draws the question across the available width, or nothing.
func (c *Card) Layout(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	q := c.shown
	if q == nil {
		return layout.Dimensions{}
	}
	parts := []layout.Widget{ui.Label(q.Title).Bold().In(ui.NeedsYou).Layout}
	if q.Text != "" {
		parts = append(parts, ui.Label(q.Text).Layout)
	}
	c.field.Label, c.field.Secret = q.Title, q.Kind != ask.Line
	c.again.Placeholder, c.again.Secret = "Once more", true
	if q.Kind != ask.Confirm {
		parts = append(parts, c.field.Widget(ui))
	}
	if q.Kind == ask.NewSecret {
		parts = append(parts, c.again.Widget(ui))
	}
	if c.problem != "" {
		parts = append(parts, ui.Label(c.problem).In(ui.Error).Layout)
	}

	c.accept.Label = cmp.Or(q.Accept, "OK")
	c.accept.Kind = widget.Accent
	c.cancel.Label = "Cancel"
	c.cancel.Hint = "Esc"
	c.cancel.Kind = widget.Plain
	if q.Kind == ask.Confirm {
		c.accept.Kind, c.cancel.Kind = widget.Plain, widget.Accent
	}
	var row []layout.FlexChild
	c.remember.Label = "Keep it in the vault"
	if q.CanRemember {
		row = append(row, layout.Rigid(c.remember.Widget(ui)), layout.Rigid(ui.Label(c.remember.Label).Lines(1).Layout))
	}
	row = append(row, widget.Spring(), layout.Rigid(c.cancel.Widget(ui)), layout.Rigid(c.accept.Widget(ui)))

	gtx.Constraints.Min.Y = 0
	return widget.Card{Border: ui.NeedsYou}.Layout(gtx, ui, widget.Column(3*theme.Step, func(gtx layout.Context) layout.Dimensions {
		// In a small pane the text scrolls and the buttons stay.
		gtx.Constraints.Max.Y = max(0, gtx.Constraints.Max.Y-gtx.Dp(theme.ControlHeight+3*theme.Step))
		return c.scroll.Layout(gtx, ui, 1, func(gtx layout.Context, _ int) layout.Dimensions {
			return widget.Column(2*theme.Step, parts...)(gtx)
		})
	}, widget.Row(2*theme.Step, row...)))
}
