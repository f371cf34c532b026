// Package replace is the one way in which Hearth writes a user's file: on this computer ([Local]), on a host ([SFTP]),
// or as root ([Shell]).
//
// The new content is first written to a draft beside the file. If the draft can be given all that the file has (owner,
// mode, ACL and extended attributes), it is renamed over the file. Otherwise, and for a file with several hard links,
// the old content is saved in a copy and the file is rewritten in place. Symbolic links are followed.
//
// A caller that has read the file says so with a [Precondition]. The write then happens under a lock, and fails with
// [ErrChanged] if the file holds something else by then.
//
// Drafts, copies and locks have names that tell which process made them, so the next write in a folder clears what a
// killed process left there.
package replace

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"path"
	"sync"
	"sync/atomic"
	"time"
)

// Refusal is a reason not to write that this package found itself, as opposed to an error of the system.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// ErrChanged says that nothing was written, because something else changed the file first.
const ErrChanged = Refusal("the file has changed since it was read; read it again")

const errIrregular = Refusal("it is not a regular file")

// Options say how a file is written. The zero value creates a private file, and replaces none.
type Options struct {
	// Overwrite allows an existing file to be replaced. Without it, the write fails with fs.ErrExist.
	Overwrite bool
	// EvenReadOnly lets Overwrite replace a write-protected file, which then stays protected.
	EvenReadOnly bool
	// Mode is that of a new file. Zero means 0600.
	Mode fs.FileMode
	// Modified, if set, becomes the file's modification time.
	Modified time.Time
	// NoSync does not wait for the disk to take a new file.
	NoSync bool
	// Partial, if set, keeps the draft of a write that fails, and lets the next go on with it.
	Partial *Partial
	// Check, if set, is called once all content has been read, and fails the write with its error.
	// draft has that content on the file's system, or is empty where there are no drafts.
	Check func(draft string) error

	expected Precondition
}

func (o Options) check(draft string) error {
	if o.Check == nil {
		return nil
	}
	return o.Check(draft)
}

// Partial is a draft that holds the start of a file. It stays among its Writer's Leftovers until a write has finished it.
type Partial struct {
	// Draft is empty while there is none.
	Draft string
	// Kept is how many of its bytes the next write keeps. That write's content is the rest.
	Kept int64
}

// Writer writes files on one system. It clears each folder once, so a job of many files should use one Writer.
// It is safe for concurrent use.
type Writer struct {
	current     atomic.Pointer[System]
	swept       sync.Map // folder → *sync.Once
	temporaries sync.Map // the paths of drafts and locks that may exist
	rewriting   sync.Map // the path of a file that is being written in place → that of its saved copy
}

// NewWriter returns a Writer for one job.
func NewWriter(system System) *Writer {
	w := new(Writer)
	w.Rebind(system)
	return w
}

// Rebind makes the job continue through another connection to the same files.
func (w *Writer) Rebind(system System) { w.current.Store(&system) }

func (w *Writer) system() System { return *w.current.Load() }

// Write creates or replaces a file. Unless it fails with a [*TornError], a failure leaves the file as it was.
func (w *Writer) Write(ctx context.Context, name string, content io.Reader, o Options) error {
	if !o.Overwrite {
		return w.create(ctx, name, content, o)
	}
	old, err := w.system().Resolve(name)
	if errors.Is(err, fs.ErrNotExist) {
		return w.create(ctx, name, content, o)
	}
	if err != nil {
		return err
	}
	return w.overwrite(ctx, old, content, o)
}

func (w *Writer) create(ctx context.Context, name string, content io.Reader, o Options) error {
	if o.Mode == 0 {
		o.Mode = private
	}
	if _, ok := w.system().(inPlaceHost); ok {
		return w.createWithoutDraft(name, content, o)
	}
	draft, err := w.fillDraft(folderOf(name), name, content, o)
	if err != nil {
		return err
	}
	w.setModified(draft, o.Modified)
	err = ctx.Err()
	if err == nil {
		err = w.system().RenameNew(draft, name)
	}
	if err != nil {
		w.discard(draft)
		return err
	}
	w.forget(draft)
	return nil
}

func (w *Writer) overwrite(ctx context.Context, old File, content io.Reader, o Options) (err error) {
	if !old.Mode.IsRegular() {
		return errIrregular
	}
	// A rename would get around a write protection.
	if !o.EvenReadOnly {
		if err := w.system().CheckWritable(old.Path); err != nil {
			return err
		}
	}
	if _, ok := w.system().(inPlaceHost); ok {
		return w.overwriteWithoutDraft(ctx, old, content, o)
	}
	draft, err := w.draft(old.Path, content, Options{Mode: private, Partial: o.Partial, Check: o.Check})
	if err != nil {
		return err
	}
	defer func() {
		if o.Partial == nil || !errors.As(err, new(*TornError)) { // Finish needs it
			w.discard(draft)
		}
	}()

	if folderOf(draft) == folderOf(old.Path) && w.system().CopyAttributes(old, draft) {
		w.setModified(draft, o.Modified)
		if err := w.verify(ctx, old, o.expected); err != nil {
			return err
		}
		// This fails for a file that is a mount point, as /etc/hosts is in a container.
		if w.system().RenameOver(draft, old.Path) == nil {
			w.forget(draft)
			return nil
		}
	}
	return w.rewrite(ctx, old, draft, o)
}

// draft stores the new content beside the target or, if that folder is not writable, in the home folder.
func (w *Writer) draft(target string, content io.Reader, o Options) (string, error) {
	draft, err := w.fillDraft(folderOf(target), target, content, o)
	if !errors.Is(err, fs.ErrPermission) || !errors.As(err, new(notCreatedError)) {
		return draft, err
	}
	home, homeErr := w.system().Home()
	if homeErr != nil || w.system().CheckWritable(target) != nil {
		return "", err
	}
	return w.fillDraft(home+"/", target, content, o)
}

// fillDraft makes a draft in a folder, or finishes o.Partial.
func (w *Writer) fillDraft(folder, target string, content io.Reader, o Options) (draft string, err error) {
	if o.Partial != nil && o.Partial.Draft != "" {
		draft, o.Partial.Draft = o.Partial.Draft, ""
		err = w.system().Continue(draft, o.Partial.Kept, content, !o.NoSync)
	} else {
		w.sweepOnce(folder, target)
		draft = w.reserve(folder, target, draftSuffix)
		err = w.system().Create(draft, content, o.Mode, !o.NoSync)
	}
	if err == nil {
		err = o.check(draft)
	}
	switch {
	case err == nil:
		return draft, nil
	case o.Partial != nil && !errors.As(err, new(notCreatedError)):
		o.Partial.Draft = draft
	default:
		w.discard(draft)
	}
	return "", err
}

// verify is the last check of the file before it changes.
func (w *Writer) verify(ctx context.Context, old File, expected Precondition) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if expected.known {
		return w.compare(old.Path, expected)
	}
	now, err := w.system().Resolve(old.Path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !now.sameAs(old) {
		return Refusal("something else changed it meanwhile, so it was not replaced; look at it and try again")
	}
	return err
}

// Link makes name a symbolic link. With overwrite, the link takes the place of a file or link that is there.
func (w *Writer) Link(name string, overwrite bool, symlink func(name string) error) error {
	if !overwrite {
		return symlink(name)
	}
	draft := w.reserve(folderOf(name), name, draftSuffix)
	defer w.discard(draft)
	if err := symlink(draft); err != nil {
		return err
	}
	err := w.system().RenameOver(draft, name)
	if !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	if err := w.system().Remove(name); err != nil {
		return err
	}
	return symlink(name)
}

func (w *Writer) setModified(name string, modified time.Time) {
	if !modified.IsZero() {
		_ = w.system().SetModified(name, modified) // some disks have no times, and only the owner may set them
	}
}

// folderOf ends in a slash, or is empty. It leaves ".." to the system, which knows where that leads after a link.
func folderOf(name string) string {
	folder, _ := path.Split(name)
	return folder
}
