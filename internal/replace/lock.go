package replace

import (
	"bytes"
	"context"
	"math/rand/v2"
	"path"
	"slices"
	"time"
)

const lockWait = 20 * time.Second

// lock keeps other Hearth processes from editing target, whether they work on its machine, over SFTP or with sudo.
//
// Each writer makes a lock file with a name of its own, and then lists the folder. It has the lock if it finds no other
// lock file. Of two writers, at least one finds the other. Since no name is used twice, a dead writer's file can simply
// be deleted. Where the folder cannot be written or listed, or a lock could not be removed again, no lock is taken.
func (w *Writer) lock(ctx context.Context, folder, target string) (unlock func(), err error) {
	if _, ok := w.system().(inPlaceHost); ok {
		return func() {}, nil
	}
	mine := w.reserve(folder, target, lockSuffix)
	unlock = func() { w.discard(mine) }
	placed := false
	for deadline := time.Now().Add(lockWait); ; {
		if !placed && w.system().Create(mine, bytes.NewReader(nil), private, false) != nil {
			return unlock, nil //nolint:nilerr // the write that follows reports what is wrong with the folder
		}
		rivals := slices.DeleteFunc(w.sweep(folder, target), func(name string) bool { return name == path.Base(mine) })
		if len(rivals) == 0 {
			w.markSwept(folder)
			return unlock, nil
		}
		// The writer that came first keeps its place, and the others back off.
		first := slices.Min(rivals)
		placed = path.Base(mine) < first || w.system().Remove(mine) != nil
		if time.Now().After(deadline) {
			unlock()
			return nil, Refusal("another Hearth is writing it; try again, or delete " + folder + first + " if none is")
		}
		pause := 5 * time.Millisecond
		if !placed {
			pause = rand.N(100 * time.Millisecond) //nolint:gosec // only spreads the retries
		}
		select {
		case <-ctx.Done():
			unlock()
			return nil, ctx.Err()
		case <-time.After(pause):
		}
	}
}

// lockHome takes the one lock that all of a user's edits in place share.
func (w *Writer) lockHome(ctx context.Context) (unlock func(), err error) {
	home, err := w.system().Home()
	if err != nil {
		return func() {}, nil //nolint:nilerr // the file's own lock is still held
	}
	return w.lock(ctx, home+"/", "\x00in place")
}
