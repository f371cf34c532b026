package history

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"hearth/agentcore/event"
	"hearth/agentcore/snapshot"
	"hearth/internal/text"
	"hearth/sessions/runner"
	"hearth/store"
	"hearth/store/sealed"
)

// KeepBefore stores the files that a command may change, before it runs. Call the returned function with the actual
// changes; it drops the other copies. Until then, undo treats any new content as someone else's change.
func (r *Recorder) KeepBefore(before snapshot.Snapshot, withSudo bool) (settle func([]snapshot.Change) error, _ error) {
	key, err := r.history.copyKey()
	if err = cmp.Or(r.broken, err); err != nil {
		return nil, err
	}
	earlier := r.info
	if err := r.keepChanges(key, earlier, snapshot.Compare(before, nil), withSudo, false); err != nil {
		return nil, err
	}
	return func(changes []snapshot.Change) error { return r.keepChanges(key, earlier, changes, withSudo, true) }, nil
}

// keepChanges stores the run as it was earlier, with changes added.
func (r *Recorder) keepChanges(key *sealed.Key, earlier RunInfo, changes []snapshot.Change, withSudo, happened bool) error {
	next := r.info
	next.Files, next.Sealed = slices.Clone(earlier.Files), true
	var ops []store.Op
	for _, c := range changes {
		i := indexOf(next.Files, c.Path)
		if i < 0 {
			i = len(next.Files)
			next.Files = append(next.Files, KeptFile{Path: c.Path, Created: c.Before.Type == snapshot.Missing, Size: len(c.Before.Content)})
			if indexOf(r.info.Files, c.Path) < 0 {
				ops = append(ops, putCopy(key, next.ID, c.Path, []byte(c.Before.Content)))
			}
		} else if f := &next.Files[i]; !f.holds(key, c.Before) {
			f.Mixed = true
		}
		f := &next.Files[i]
		if f.Was == nil && f.Created {
			f.Was = &snapshot.Meta{}
		} else if f.Was == nil {
			f.Was = &c.Before.Meta
		}
		f.Sudo = f.Sudo || withSudo
		f.Left, f.LeftAs = "", nil
		if happened {
			f.Left, f.LeftAs = digest(key, c.After.Content), &c.After.Meta
		}
	}
	for _, f := range r.info.Files {
		if indexOf(next.Files, f.Path) < 0 {
			ops = append(ops, copyTable(next.ID).Delete(f.Path))
		}
	}
	if err := r.history.checkRoom(next); err != nil {
		return err
	}
	if err := r.history.records.Batch(append(ops, runTable.Put(next.ID, next))...); err != nil {
		return err
	}
	r.info = next
	return nil
}

func indexOf(files []KeptFile, path string) int {
	return slices.IndexFunc(files, func(f KeptFile) bool { return f.Path == path })
}

// holds reports whether an entry is as the run left it.
func (f KeptFile) holds(key *sealed.Key, now snapshot.Entry) bool {
	if f.LeftAs == nil {
		return now.Type != snapshot.Missing && f.Left == digest(key, now.Content)
	}
	return *f.LeftAs == now.Meta && f.Left == digest(key, now.Content)
}

// uncompared reports whether it is unknown what a command left at the path, as after a crash or chmod 0.
func (f KeptFile) uncompared() bool { return f.Left == "" && f.LeftAs == nil }

// entryRestorer restores what a command changed: a file, a folder or a link, with its mode and its owner.
type entryRestorer struct {
	keptCopy
	// These are set by look. A locked path is one that the command may have made unreadable.
	seen   snapshot.Entry
	locked bool
}

func (r *entryRestorer) change() snapshot.Change {
	return snapshot.Change{Path: r.kept.Path, Before: r.seen, After: snapshot.Entry{Meta: *r.kept.Was, Content: string(r.original)}}
}

func (r *entryRestorer) look(ctx context.Context) UndoFile {
	now, err := snapshot.Roots{Single: []string{r.kept.Path}}.Capture(ctx, r.files)
	r.seen = now[r.kept.Path]
	r.locked = errors.Is(err, snapshot.ErrUnreadable) && r.kept.uncompared()
	change := r.change()
	f := UndoFile{Edit: change.Preview(), Removes: r.kept.Created}
	f.Sudo = r.kept.Sudo
	switch {
	case r.lost != nil:
		f.Error, f.Diff = text.Line("its copy cannot be read: "+r.lost.Error()), nil
	case r.locked:
		f.Creates = false
		f.Diff = []event.DiffLine{{Kind: event.DiffNote, Text: "it cannot be read now, and gets its permissions back"}}
	case err != nil:
		f.Error, f.Diff = text.Line(err.Error()), nil
	case change.Before == change.After:
		f.Restored, f.Diff = true, nil
	case r.kept.uncompared():
		f.Changed = r.kept.Mixed || r.seen.Type != snapshot.Missing && !change.OnlyMode()
	default:
		f.Changed = r.kept.Mixed || !r.kept.holds(r.key, r.seen)
	}
	return f
}

func (r *entryRestorer) restore(ctx context.Context, shown UndoFile, force bool) UndoFile {
	before := r.seen
	f := r.look(ctx)
	if r.locked && f.Error == "" {
		if err := snapshot.Unlock(ctx, r.files, r.kept.Path); err != nil {
			return shown.after(err)
		}
		f = r.look(ctx)
		if r.locked {
			return shown.after(snapshot.ErrUnreadable)
		}
	}
	if f.Restored || f.Error != "" || f.Changed && (!force || r.seen != before) {
		return f
	}
	return shown.after(r.change().Apply(ctx, r.files))
}

// keptCopy is the saved state of one path, and the means to reach it.
type keptCopy struct {
	kept     KeptFile
	files    runner.Runner
	key      *sealed.Key
	original []byte
	lost     error // why there is no original
}
