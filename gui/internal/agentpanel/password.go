package agentpanel

import (
	"context"
	"sync/atomic"

	"hearth/agentcore/event"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/internal/ask"
)

// sudoAsker shows sudo's password question on the run's own card. It passes other questions on to Asker.
type sudoAsker struct {
	ask.Asker
	worker worker
	due    atomic.Bool // the run has announced that sudo will ask
}

func (a *sudoAsker) Ask(ctx context.Context, q ask.Question) (ask.Answer, error) {
	if !a.due.Swap(false) {
		return a.Asker.Ask(ctx, q)
	}
	password := put(ctx, a.worker, func(r *run, reply func(*string)) *prompt { return passwordPrompt(r, q, reply) })
	if password == nil {
		return ask.Answer{}, ask.ErrCancelled
	}
	return ask.Answer{Text: *password}, nil
}

func passwordPrompt(r *run, question ask.Question, reply func(*string)) *prompt {
	field := &widget.Field{Label: question.Title, Placeholder: "Password", Secret: true}
	q := &prompt{fields: []*widget.Field{field}, secret: true}
	q.rows = func() []row {
		rows := []row{heading(question.Title, question.Text)}
		if q.checking {
			return append(rows, activityRow("Checking it"))
		} else if question.Problem != "" {
			return append(rows, note{icon: theme.IconWarning, tone: bad, text: question.Problem}.layout)
		}
		return rows
	}
	q.submit = func() {
		if password := field.Text(); password != "" {
			// Replace the field, so that the password does not stay in the editor's undo history.
			*field = widget.Field{Label: question.Title, Secret: true}
			reply(&password)
			q.checking, r.prompt = true, q
		}
	}
	q.escape = func() {
		if q.checking {
			r.stop()
		} else {
			reply(nil)
		}
	}
	q.choices = []*choice{
		{key: event.AllowOnce, label: "Continue", do: func() {
			q.submit()
			q.wantsKeyboard = true
		}},
		{key: event.AllowRun, label: "Go on without", short: "Without", do: func() { reply(new(string)) }},
		cancelChoice(q.escape),
	}
	return q
}
