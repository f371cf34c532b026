package tool

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"hearth/agentcore/event"
	"hearth/agentcore/internal/survey"
	"hearth/agentcore/snapshot"
	"hearth/internal/text"
	"hearth/sessions/runner"
)

// predictUndo says, before a command is approved, how much of it can be undone.
func (s *Shell) predictUndo(ctx context.Context, c *command) {
	c.Undo = event.UndoNone
	if s.Place.UsesPowerShell() || s.Recorder == nil || s.Recorder.ID() == "" {
		return
	}
	c.targets = snapshot.Read(c.exact)
	if c.targets.None() {
		return
	}
	err := s.unsaved[c.exact]
	if err == nil && !s.Run.Unasked() {
		var roots snapshot.Roots
		roots, err = c.targets.Locate(ctx, s.Place.Runner, s.Place.Dir)
		if err == nil {
			err = roots.CheckSize(ctx, s.Place.Runner)
		} else if c.sudo {
			err = nil // root may see more
		}
	}
	switch {
	case err != nil:
		c.UndoLimit = text.Line(err.Error())
	case c.targets.Unknown != "":
		c.Undo, c.UndoLimit = event.UndoPart, text.Line("not what "+c.targets.Unknown+" does")
	default:
		c.Undo = event.UndoAll
	}
}

// save keeps the files that a command is about to change. The function that it returns is called once the command has run.
func (s *Shell) save(ctx context.Context, c command) (compare func(), _ error) {
	machine := s.Place.Files(c.sudo && s.Place.Probed.Sudo.Usable())
	// Globs and the tilde must expand as in the user's shell. Root is used only for a folder that the user cannot enter.
	roots, err := c.targets.Locate(ctx, s.Place.Runner, s.Place.Dir)
	if err != nil && c.sudo {
		roots, err = c.targets.Locate(ctx, machine, s.Place.Dir)
	}
	if err == nil {
		err = roots.CheckSize(ctx, machine)
	}
	var before snapshot.Snapshot
	if err == nil {
		before, err = roots.Capture(ctx, machine)
	}
	var settle func([]snapshot.Change) error
	if err == nil {
		settle, err = s.Recorder.KeepBefore(before, c.sudo && s.Place.Probed.Sudo.Usable())
	}
	if err != nil {
		if s.unsaved == nil {
			s.unsaved = map[string]error{}
		}
		s.unsaved[c.exact] = err
		return nil, err
	}
	return func() {
		after, err := roots.Capture(context.WithoutCancel(ctx), machine)
		changes := snapshot.Compare(before, after)
		if err == nil {
			err = settle(changes)
		}
		if err != nil {
			s.Run.Emit(event.NewNotice("what the command changed could not be compared, " +
				"so undo will ask before it overwrites anything: " + err.Error()))
		} else if len(changes) > 0 {
			s.showChanges(c, changes)
		}
	}, nil
}

func (s *Shell) showChanges(c command, changes []snapshot.Change) {
	const mostRows = 2000
	changed, rows := event.CommandChanged{ID: c.ID}, 0
	for _, change := range changes {
		s.Secrets.Learn(change.Before.Content)
		// The step is stored, so the diff omits the content of files that are only deleted or moved, and of well-known secret files.
		moved := slices.ContainsFunc(changes, func(other snapshot.Change) bool {
			return other.Path != change.Path && change.After.Content != "" && other.Before.Content == change.After.Content
		})
		if change.After.Type == snapshot.Missing || moved || survey.SecretFile("cat "+runner.Quote(change.Path), s.Place.Dir) != "" {
			change.Before.Content, change.After.Content = "", ""
		}
		shown := change.Preview()
		rows += len(shown.Diff)
		if rows > mostRows {
			shown.Diff = []event.DiffLine{{Kind: event.DiffNote, Text: "too many changes to show"}}
		}
		changed.Files = append(changed.Files, shown)
	}
	s.Run.Emit(changed)
}

// unsavedResult handles a command whose files could not be saved. It reports false if the command should run anyway: the
// user was promised an undo only if they were asked.
func (s *Shell) unsavedResult(ctx context.Context, c *command, cause error) (_ Result, stopped bool, _ error) {
	if EndsRun(cause) && !errors.Is(cause, context.Canceled) || ctx.Err() != nil {
		return Result{}, true, cmp.Or(ctx.Err(), cause)
	}
	why := text.Line(cause.Error())
	if s.Run.Unasked() || c.Remembered != "" {
		c.Undo, c.UndoLimit = event.UndoNone, why
		return Result{}, false, nil
	}
	reason := "it was approved as one that can be undone, but " + why
	s.Run.Emit(event.CommandSkipped{Command: c.Command, Reason: reason})
	note := "$ " + text.Clip(c.Line, 300) + "\nNot run: " + reason + ". If you ask for it again, the user is told that it cannot be undone."
	return Result{Note: note, Failed: true}, true, nil
}
