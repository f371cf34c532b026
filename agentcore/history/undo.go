package history

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"hearth/agentcore/event"
	"hearth/agentcore/gate"
	"hearth/agentcore/internal/edit"
	"hearth/agentcore/place"
	"hearth/internal/replace"
	"hearth/internal/text"
	"hearth/sessions/hosts"
)

// UndoNote is to be shown wherever undo is offered.
const UndoNote = "Undo restores the files that were edited, or saved before a command. What else commands did is not undone."

// Undo is the plan for undoing a run, and afterwards its result. Its text is safe to display.
type Undo struct {
	Run   RunInfo
	Files []UndoFile
	// Commands are those of the run that may have changed something that was not saved.
	Commands []string
}

// UndoFile is one edited file. Its Diff leads from what the file holds now to what it held before the run.
type UndoFile struct {
	event.Edit
	Removes bool // the run created it
	// Changed says that something besides the run's edits has written to it, and that undo would lose that.
	Changed bool
	// Restored says that it is as it was before the run. Error says why it cannot be.
	Restored bool
	Error    string
}

// UndoChoice is the user's answer to an Undo.
type UndoChoice int

// The choices.
const (
	UndoNothing   UndoChoice = iota
	UndoUnchanged            // skips the files that are Changed, which can still be undone later
	UndoAll
)

// Undo restores the files that a run edited, as far as decide allows; decide is called once, before anything is written.
// id is as for Find. Login and sudo prompts go to the ask.Asker of ctx.
func (h *History) Undo(ctx context.Context, id string, decide func(Undo) UndoChoice) (Undo, error) {
	run, err := h.Load(id)
	u := Undo{Run: run.RunInfo}
	switch {
	case err != nil:
		return u, err
	case run.Outcome == event.Running:
		return u, fmt.Errorf("the run %s is still under way; stop it first", run.ID)
	case len(run.Files) == 0:
		return u, fmt.Errorf("the run %s has no edits to undo: it made none, they are undone, or their copies have expired", run.ID)
	}
	for _, timed := range run.Events {
		if e, ok := timed.Event.(event.CommandStarted); ok && e.Verdict.Level != gate.ReadOnly && e.Undo != event.UndoAll {
			u.Commands = append(u.Commands, e.Line)
		}
		if e, ok := timed.Event.(event.ToolStarted); ok && e.Verdict.Level != gate.ReadOnly {
			u.Commands = append(u.Commands, e.Line())
		}
	}
	key, err := h.copyKey()
	if err != nil {
		return u, err
	}
	where, err := h.reopenPlace(ctx, run.RunInfo)
	if err != nil {
		return u, err
	}
	defer where.Release()

	var restorers []restorer
	for _, f := range run.Files {
		if !run.Sealed { // a full disk prevented the migration from format 1
			f.Left = key.Digest(f.Left)
		}
		kept := keptCopy{kept: f, files: where.Files(f.Sudo), key: key}
		kept.original, kept.lost = h.readCopy(key, run.RunInfo, f.Path)
		var r restorer = &fileRestorer{keptCopy: kept}
		if f.Was != nil {
			r = &entryRestorer{keptCopy: kept}
		}
		u.Files = append(u.Files, r.look(ctx))
		restorers = append(restorers, r)
	}
	choice := decide(u)
	if choice == UndoNothing {
		return u, ctx.Err()
	}
	u.Files = slices.Clone(u.Files) // decide may have kept them
	// The last edit first, since two names may lead to one file.
	for i, r := range slices.Backward(restorers) {
		f := &u.Files[i]
		if f.Error == "" {
			*f = r.restore(ctx, *f, choice == UndoAll)
		}
		if f.Restored {
			u.Run.Files = slices.Delete(slices.Clone(u.Run.Files), i, i+1)
			// Restoring files takes priority on a full disk. If a copy cannot be deleted, a later undo finds its file already restored.
			err = errors.Join(err, h.records.Batch(copyTable(run.ID).Delete(run.Files[i].Path), runTable.Put(run.ID, u.Run)))
		}
	}
	return u, errors.Join(err, ctx.Err())
}

// reopenPlace opens the machine of a stored run, and readies sudo if the run edited with that.
func (h *History) reopenPlace(ctx context.Context, run RunInfo) (*place.Place, error) {
	host, err := h.Host(ctx, run)
	if err != nil {
		return nil, err
	}
	where, err := h.machines.Reach(ctx, place.Address{Host: host, Route: run.Route})
	if err != nil || !slices.ContainsFunc(run.Files, func(f KeptFile) bool { return f.Sudo }) {
		return where, err
	}
	if err := where.Elevate(ctx, "undoing a run's edits"); err != nil {
		where.Release()
		return nil, err
	}
	return where, nil
}

// Host returns the host that a run worked on, or nil for this computer. It fails if that name now leads elsewhere.
func (h *History) Host(ctx context.Context, run RunInfo) (*hosts.Target, error) {
	if run.Host == "" {
		return nil, nil
	}
	target, err := h.machines.Hosts.ResolveSince(ctx, run.Host, run.Started)
	if run.SSHArguments != nil {
		target, err = h.machines.Hosts.ResolveCommandLine(ctx, run.SSHArguments, "", nil)
	}
	if err != nil {
		return nil, err
	}
	if now := target.Settings.Target(); now != run.Address {
		return nil, fmt.Errorf("%s now leads to %s, but the run worked on %s; fix the host, or name its ssh config with -F",
			run.Host, now, run.Address)
	}
	return &target, nil
}

// restorer restores one path.
type restorer interface {
	look(context.Context) UndoFile
	// restore reads the path again, so that it never overwrites a change that the user was not shown.
	restore(ctx context.Context, shown UndoFile, force bool) UndoFile
}

// fileRestorer restores a file that only edits have changed.
type fileRestorer struct {
	keptCopy
	seen edit.Change // set by look
}

func (r *fileRestorer) look(ctx context.Context) UndoFile {
	now, err := r.files.ReadFile(ctx, r.kept.Path, edit.MaxFileBytes)
	missing := errors.Is(err, fs.ErrNotExist)
	r.seen = edit.Change{Path: r.kept.Path, Creates: missing, Before: string(now), After: string(r.original)}
	f := UndoFile{Edit: r.seen.Preview(), Removes: r.kept.Created}
	f.Sudo = r.kept.Sudo
	switch {
	case r.lost != nil:
		f.Error, f.Diff = text.Line("its copy cannot be read: "+r.lost.Error()), nil
	case err != nil && !missing:
		f.Error, f.Diff = text.Line(err.Error()), nil
	case missing == r.kept.Created && r.seen.Before == r.seen.After:
		f.Restored = true
	default:
		f.Changed = missing || r.kept.Mixed || digest(r.key, r.seen.Before) != r.kept.Left
	}
	return f
}

func (r *fileRestorer) restore(ctx context.Context, shown UndoFile, force bool) UndoFile {
	before := r.seen
	f := r.look(ctx)
	if f.Restored || f.Error != "" || f.Changed && (!force || r.seen != before) {
		return f
	}
	var err error
	if expected := replace.Expect(r.seen.Before, r.seen.Creates); r.kept.Created {
		err = r.files.RemoveFile(ctx, r.kept.Path, expected)
	} else {
		err = r.files.WriteFile(ctx, r.kept.Path, r.original, expected)
	}
	return shown.after(err)
}

// after returns the file with the result of restoring it.
func (f UndoFile) after(err error) UndoFile {
	f.Restored = err == nil
	if err != nil {
		f.Error = text.Line(err.Error())
	}
	return f
}
