package chatview

import (
	"context"
	"slices"
	"time"

	"gioui.org/layout"
	"github.com/dustin/go-humanize/english"

	"hearth/agentcore/chat"
	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// editing is the state while an earlier question is edited in the composer. Sending replaces that turn and all later ones.
type editing struct {
	turn *turn // nil while none is edited
	// draft is what the composer held before.
	draft  chat.Exchange
	cancel widget.Button
}

// EditLast puts the last question in the composer.
func (s *Screen) EditLast() { s.edit(s.last()) }

func (s *Screen) edit(t *turn) {
	if s.editing.turn == nil {
		s.editing.draft = s.composed()
	}
	s.editing.turn = t
	s.compose(t.Exchange)
	s.env.Post(s.composer.field.Focus)
}

// composed is the question that the composer holds.
func (s *Screen) composed() chat.Exchange {
	return chat.Exchange{Question: s.composer.field.Text(), Attachments: s.attacher.files, Agent: s.composer.agent}
}

func (s *Screen) compose(e chat.Exchange) {
	s.composer.field.SetText(e.Question)
	s.attacher.files, s.composer.agent = slices.Clone(e.Attachments), e.Agent
}

func (s *Screen) stopEditing() {
	if s.editing.turn != nil {
		s.compose(s.editing.draft)
		s.editing.turn = nil
	}
}

// edited returns the turn that is being edited, and those after it.
func (s *Screen) edited() []*turn { return s.turns[slices.Index(s.turns, s.editing.turn):] }

// resend asks e in place of the edited turns.
func (s *Screen) resend(e chat.Exchange) {
	edited := slices.Clone(s.edited())
	s.remove(edited, func() {
		s.Ask(e)
		if s.Answering() {
			s.last().replaced = edited
		}
	})
}

// undoEdit restores the turns that the last edit replaced.
func (s *Screen) undoEdit() {
	replaced := s.last().replaced
	var exchanges []chat.Exchange
	for _, t := range replaced {
		exchanges = append(exchanges, t.Exchange)
	}
	s.remove([]*turn{s.last()}, func() {
		s.deleting = true
		restore := func(context.Context) (struct{}, error) { return struct{}{}, s.chat.Restore(exchanges) }
		page.Go(s.env, restore, func(_ struct{}, err error) {
			s.deleting = false
			s.env.Report(err)
			for _, t := range replaced {
				restored := s.newTurn(t.Exchange)
				restored.replaced = t.replaced
				s.turns = append(s.turns, restored)
			}
		})
	})
}

func (s *Screen) askToDelete(t *turn) {
	text := "The model no longer sees the question, its attachments or the answer."
	if t.Agent {
		text += " What the agent changed stays, and so does its stored run."
	}
	remove := func(layout.Context) { s.remove([]*turn{t}, func() {}) }
	dialog := &widget.Dialog{
		Title: "Delete this message?", Text: text, Default: "Cancel",
		Actions: []widget.Action{{Label: "Delete", Do: remove}, {Label: "Cancel"}},
	}
	dialog.Open(s.env.UI)
}

// remove deletes turns in the background. On success it calls then.
func (s *Screen) remove(gone []*turn, then func()) {
	if s.deleting || s.Answering() {
		return
	}
	var times []time.Time
	for _, t := range gone {
		times = append(times, t.Time)
	}
	s.deleting = true
	page.Go(s.env, func(context.Context) (struct{}, error) { return struct{}{}, s.chat.Delete(times...) }, func(_ struct{}, err error) {
		s.deleting = false
		s.env.Report(err)
		left := s.chat.Exchanges()
		s.turns = slices.DeleteFunc(s.turns, func(t *turn) bool {
			if slices.ContainsFunc(left, func(e chat.Exchange) bool { return e.Time.Equal(t.Time) }) {
				return false
			}
			if t.work != nil && t.work != s.jobs {
				t.work.Panel().Close()
			}
			return true
		})
		s.finder.search()
		if err != nil {
			s.editing.turn = nil // the text stays in the composer
			return
		}
		if !slices.Contains(s.turns, s.editing.turn) {
			s.stopEditing()
		}
		then()
	})
}

func (s *Screen) layoutEditing(gtx layout.Context) layout.Dimensions {
	ui, cancel := s.env.UI, &s.editing.cancel
	note := "Sending replaces that question and its answer"
	if later := len(s.edited()) - 1; later > 0 {
		note += ", and deletes " + english.Plural(later, "later question", "")
	}
	cancel.Label = "Cancel"
	cancel.Hint = "Esc"
	cancel.Small = true
	cancel.NoFocus = true
	if cancel.Clicked(gtx) {
		s.env.Post(func(layout.Context) { s.stopEditing() })
	}
	return widget.Row(2*theme.Step, layout.Flexed(1, ui.Label(note+".").In(ui.NeedsYou).Layout), layout.Rigid(cancel.Widget(ui)))(gtx)
}

// Dismiss handles Esc. It closes the suggestions or the search, or ends an edit, and reports whether it did any of these.
func (s *Screen) Dismiss() bool {
	switch {
	case s.mentions.showing():
		s.mentions.dismiss()
	case s.finder.open:
		s.finder.close()
	case s.editing.turn != nil:
		s.stopEditing()
	default:
		return false
	}
	return true
}
