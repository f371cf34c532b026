package chatview

import (
	"context"
	"time"

	"gioui.org/layout"
	"gioui.org/op"

	"hearth/gui/internal/memorypage"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/knowledge/memory"
	"hearth/store/policy"
)

// ruleControls is the state of the controls that save a question as a rule.
type ruleControls struct {
	// suggested is a sentence of the question that reads like a rule. It is cleared when the user keeps or dismisses it.
	suggested string
	looked    bool
	saved     memory.Change
	undoUntil time.Time

	open, keep, dismiss, undo widget.Button
}

// Remember opens the card for a new rule, scoped to the chat's host.
func (s *Screen) Remember(text string) { memorypage.Remember(s.env, text, s.chat.Info().Host, nil) }

func (t *turn) remember(text string) {
	env := t.screen.env
	memorypage.Remember(env, text, t.screen.chat.Info().Host, func(c memory.Change) {
		env.Post(func(gtx layout.Context) {
			t.rule.suggested, t.rule.saved, t.rule.undoUntil = "", c, gtx.Now.Add(memory.UndoFor)
		})
	})
}

// layoutRule draws the suggested rule, or the offer to undo one that was just saved, or nothing.
func (t *turn) layoutRule(gtx layout.Context) layout.Dimensions {
	r, env := &t.rule, t.screen.env
	if !r.looked {
		settings := env.Config().Memory
		// An old chat that is opened again suggests nothing.
		r.looked = true
		suggests := settings.Enabled && settings.Suggest && policy.InForce().Allows(policy.Memory)
		if suggests && time.Since(t.Time) < time.Hour && !t.screen.chat.Info().Manual {
			r.suggested = memory.Suggest(t.Question)
		}
	}
	switch {
	case r.keep.Clicked(gtx):
		t.remember(r.suggested)
	case r.dismiss.Clicked(gtx):
		r.suggested = ""
	case r.undo.Clicked(gtx):
		id := r.saved.ID
		r.undoUntil = time.Time{}
		env.Change(func(context.Context) error {
			_, err := env.Core.Memory.Undo(id)
			return err
		})
	}
	var text string
	var buttons []layout.FlexChild
	r.keep.Label, r.dismiss.Label, r.undo.Label = "Remember…", "No thanks", "Undo"
	switch {
	case gtx.Now.Before(r.undoUntil):
		gtx.Execute(op.InvalidateCmd{At: r.undoUntil})
		text, buttons = "Remembered: "+r.saved.After.Text, append(buttons, layout.Rigid(r.undo.Widget(env.UI)))
	case r.suggested != "":
		text = "Keep as a rule? " + r.suggested
		buttons = append(buttons, layout.Rigid(r.keep.Widget(env.UI)), layout.Rigid(r.dismiss.Widget(env.UI)))
	default:
		return layout.Dimensions{}
	}
	label := layout.Flexed(1, env.UI.Label(text).Lines(4).Layout)
	return widget.Card{}.Layout(gtx, env.UI, widget.Row(2*theme.Step, append([]layout.FlexChild{label}, buttons...)...))
}
