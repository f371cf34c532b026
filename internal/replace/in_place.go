package replace

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"time"
)

// TornError says that a write in place stopped halfway and could not be reversed.
type TornError struct {
	Saved string // the path of the old content; empty for a new file
	Err   error

	finish func(content io.Reader) error
}

func (e *TornError) Error() string {
	if e.Saved == "" {
		return fmt.Sprintf("%v; the file is incomplete, and the server does not let it be removed", e.Err)
	}
	return fmt.Sprintf("%v; the file may be incomplete, and its old content is in %s", e.Err, e.Saved)
}

// Finish completes a write with a [Partial], once its Writer has a connection again. content is all of the new content.
// If that fails too, it returns the same TornError with the new cause.
func (e *TornError) Finish(content io.Reader) error {
	if e.Err = e.finish(content); e.Err != nil {
		return e
	}
	return nil
}

func (e *TornError) Unwrap() error { return e.Err }

// rewrite puts the draft's content into the file itself, which therefore keeps all its attributes and links.
func (w *Writer) rewrite(ctx context.Context, old File, draft string, o Options) error {
	if o.expected.known {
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

	defer w.noteRewrite(old, saved)()
	if err := w.verify(ctx, old, o.expected); err != nil {
		w.discard(saved)
		return err
	}
	copyDraft := func() error {
		if err := w.system().CopyContent(draft, old.Path); err != nil {
			return err
		}
		w.discard(saved)
		w.discard(draft)
		w.setModified(old.Path, o.Modified)
		if old.Mode&(fs.ModeSetuid|fs.ModeSetgid) != 0 {
			_ = w.system().Chmod(old.Path, old.Mode) // a write clears these bits, and only the owner can set them again
		}
		return nil
	}
	if err = copyDraft(); err == nil {
		return nil
	}
	if w.system().CopyContent(saved, old.Path) != nil {
		return &TornError{Saved: saved, Err: err, finish: func(io.Reader) error {
			defer w.noteRewrite(old, saved)()
			return copyDraft()
		}}
	}
	w.discard(saved)
	return err
}

// noteRewrite lets AwaitRewrites know of a write in place, until done is called.
func (w *Writer) noteRewrite(old File, saved string) (done func()) {
	w.rewriting.Store(old.Path, saved)
	return func() { w.rewriting.Delete(old.Path) }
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
