package replace

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"time"
)

// TornError says that a write in place stopped halfway and could not be reversed.
type TornError struct {
	Saved string // the path of the old content
	Err   error
}

func (e *TornError) Error() string {
	return fmt.Sprintf("%v; the file may be incomplete, and its old content is in %s", e.Err, e.Saved)
}

func (e *TornError) Unwrap() error { return e.Err }

// rewrite puts the draft's content into the file itself, which so keeps all its attributes and links.
func (w *Writer) rewrite(ctx context.Context, old File, draft string, o Options) error {
	if o.seen.known {
		// Another writer may reach the file by a name in another folder.
		unlock, err := w.lockHome(ctx)
		if err != nil {
			return err
		}
		defer unlock()
	}
	if err := w.system().CheckWritable(old.Path); err != nil {
		if !o.EvenReadOnly || old.Mode&0o200 != 0 || w.system().Chmod(old.Path, old.Mode|0o200) != nil {
			return err
		}
		protected := old
		defer func() { _ = w.system().Chmod(protected.Path, protected.Mode) }() // it worked a moment ago
		old.Mode |= 0o200
	}
	saved, err := w.saveCopy(old.Path, draft)
	if err != nil {
		return err
	}
	defer release(saved)

	w.rewriting.Store(old.Path, saved)
	defer w.rewriting.Delete(old.Path)
	if err := w.verify(ctx, old, o.seen); err != nil {
		w.discard(saved)
		return err
	}
	err = w.system().CopyContent(draft, old.Path)
	if err != nil && w.system().CopyContent(saved, old.Path) != nil {
		return &TornError{Saved: saved, Err: err}
	}
	w.discard(saved)
	if err != nil {
		return err
	}
	w.setModified(old.Path, o.Modified)
	if old.Mode&(fs.ModeSetuid|fs.ModeSetgid) != 0 {
		_ = w.system().Chmod(old.Path, old.Mode) // a write clears these bits, and only the owner can set them again
	}
	return nil
}

// AwaitRewrites waits for the writes in place that are under way, since a cancel does not stop those.
// It returns the saved copies of the files that are still unfinished after the limit.
func (w *Writer) AwaitRewrites(limit time.Duration) (saved []string) {
	for deadline := time.Now().Add(limit); ; time.Sleep(10 * time.Millisecond) {
		saved = nil
		for _, name := range w.rewriting.Range {
			saved = append(saved, name.(string))
		}
		if len(saved) == 0 || time.Now().After(deadline) {
			return saved
		}
	}
}

// saveCopy copies the target beside its draft. The copy gets its name only once it is whole.
func (w *Writer) saveCopy(target, draft string) (string, error) {
	partial := w.reserve(folderOf(draft), target, draftSuffix)
	saved := savedName(draft)
	hold(saved)
	err := w.system().Create(partial, bytes.NewReader(nil), private, false)
	if err == nil {
		err = w.system().CopyContent(target, partial)
	}
	if err == nil {
		err = w.system().RenameNew(partial, saved)
	}
	if err != nil {
		w.discard(partial)
		release(saved)
		return "", err
	}
	w.forget(partial)
	return saved, nil
}
