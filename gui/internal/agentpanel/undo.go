package agentpanel

import (
	"context"
	"errors"
	"slices"

	"gioui.org/layout"
	"github.com/dustin/go-humanize/english"

	"hearth/agentcore/event"
	"hearth/agentcore/history"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/internal/ask"
)

// undone is the event that reports the result of an undo.
type undone struct {
	history.Undo
	of     *run
	choice history.UndoChoice
	err    error
}

func (undone) Type() string { return "undone" }

// undoable is the run whose edits Undo would revert, or nil. That is the picked run, or else the newest run with edits left.
func (c *conversation) undoable() *run {
	if c.last().busy() {
		return nil
	}
	for _, r := range slices.Backward(append(slices.Clone(c.runs), c.subject())) {
		if r.end.Run != "" && r.end.Edits > 0 {
			return r
		}
	}
	return nil
}

// CanUndo reports whether the shown conversation is idle and has edits to undo.
func (p *Panel) CanUndo() bool { return p.shown != nil && p.shown.conversation.undoable() != nil }

// Undo shows what undoing one run's edits would do, and asks.
func (p *Panel) Undo() {
	if !p.CanUndo() || p.closed {
		return
	}
	r := p.shown
	w, ctx, cancel := r.newWorker(p.host)
	e := undone{of: r.conversation.undoable()}
	id := e.of.end.Run
	r.undoing, r.activity = true, "Looking at the files"
	p.Expand()
	r.conversation.workers.Go(func() {
		defer cancel()
		e.Undo, e.err = w.History.Undo(ask.With(ctx, w.Asker), id, func(u history.Undo) history.UndoChoice {
			e.choice = put(ctx, w, func(_ *run, reply func(history.UndoChoice)) *prompt { return undoPrompt(u, reply) })
			return e.choice
		})
		w.emit(e)
	})
}

func undoPrompt(u history.Undo, reply func(history.UndoChoice)) *prompt {
	rows := []row{heading("Undo the edits to "+english.Plural(len(u.Files), "file", "")+"?", history.UndoNote)}
	// The warnings come first, where no diff can push them out of view.
	var changed int
	for _, f := range u.Files {
		if f.Changed {
			changed++
			rows = append(rows, note{
				icon:   theme.IconWarning,
				tone:   caution,
				text:   f.Path + " has changed since the run edited it",
				detail: "Undoing it loses that change.",
			}.layout)
		}
	}
	for _, f := range u.Files {
		switch {
		case f.Error != "":
			rows = append(rows, note{icon: theme.IconWarning, tone: bad, text: f.Path + " cannot be restored", detail: f.Error}.layout)
		case f.Restored:
			rows = append(rows, note{icon: theme.IconCheck, text: f.Path, detail: "is as it was already"}.layout)
		default:
			verb := "Restore"
			if f.Removes {
				verb = "Remove"
			}
			rows = append(append(rows, intent(verb, f.Path, "", when(f.Sudo, "with sudo"))), diffRows(f.Edit)...)
			rows = append(rows, space(theme.Step))
		}
	}
	for _, line := range u.Commands {
		rows = append(rows, intent("Not undone", title(line), "", ""))
	}
	choose := func(c history.UndoChoice) func() { return func() { reply(c) } }
	unchanged := &choice{key: event.AllowOnce, label: "Undo", grants: true, do: choose(history.UndoUnchanged)}
	all := &choice{
		key:    event.AllowRun,
		label:  "Undo, and lose the later changes",
		short:  "Undo anyway",
		grants: true,
		do:     choose(history.UndoAll),
	}
	q := &prompt{rows: fixed(rows), choices: []*choice{unchanged, cancelChoice(choose(history.UndoNothing))}}
	if changed > 0 {
		unchanged.label, unchanged.short = "Undo only the unchanged", "Only unchanged"
		q.choices = slices.Insert(q.choices, 1, all)
	}
	if changed == len(u.Files) {
		unchanged.label, unchanged.short = "Leave as is", ""
	}
	return q
}

func (r *run) finishUndo(e undone) {
	r.undoing = false
	r.stopping = false
	r.activity = ""
	r.prompt = nil
	if e.Run.ID != "" {
		e.of.end.Edits = len(e.Run.Files)
	}
	first := len(r.entries)
	for _, f := range e.Files {
		switch {
		case e.choice == history.UndoNothing:
		case f.Restored && f.Removes:
			r.add(note{icon: theme.IconUndo, tone: good, text: "Removed " + f.Path})
		case f.Restored:
			r.add(note{icon: theme.IconUndo, tone: good, text: "Restored " + f.Path})
		case f.Error != "":
			r.add(note{icon: theme.IconWarning, tone: bad, text: "Did not restore " + f.Path, detail: f.Error})
		default:
			r.add(note{icon: theme.IconWarning, tone: caution, text: "Left " + f.Path + " alone", detail: "It has changed since the run."})
		}
	}
	if len(r.entries) > first && len(e.Commands) > 0 {
		r.add(note{icon: theme.IconInfo, detail: history.UndoNote})
	}
	if e.err != nil && !errors.Is(e.err, context.Canceled) && !errors.Is(e.err, ask.ErrCancelled) {
		r.add(note{icon: theme.IconWarning, tone: bad, text: "Undo failed", detail: widget.Sentence(e.err.Error())})
	}
	if len(r.entries) > first {
		r.entries = slices.Insert(r.entries, first, entry(rowList{space(gap)}))
		r.conversation.scroll.StartAt(pastLastRow)
	}
}

// undoButton returns the Undo button, or nothing if there is nothing to undo.
func (p *Panel) undoButton(gtx layout.Context, ui *widget.UI) []layout.Widget {
	b, r := &p.reply.undo, p.shown.conversation.undoable()
	if r == nil {
		return nil
	}
	b.Label = "Undo " + english.Plural(r.end.Edits, "file", "") + "…"
	b.Icon = theme.IconUndo
	b.NoFocus = true
	b.Tooltip = "The edits of “" + r.title + "”. " + history.UndoNote
	if b.Clicked(gtx) {
		p.Undo()
	}
	return []layout.Widget{b.Widget(ui)}
}
