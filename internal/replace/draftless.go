package replace

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/pkg/sftp"
)

// SFTPWithoutDrafts is [SFTP] for a server that refuses to rename or to remove files, where a draft would stay for ever.
// Files are written in place, after their old and their new content have been saved on this computer.
func SFTPWithoutDrafts(client *sftp.Client) System {
	return inPlaceHost{&host{client: client}}
}

type inPlaceHost struct{ *host }

// fillInPlace replaces the content of a file on a system without drafts.
func (w *Writer) fillInPlace(name string, content io.Reader) error {
	return w.system().(inPlaceHost).overwrite(name, content)
}

func (w *Writer) createWithoutDraft(name string, content io.Reader, o Options) error {
	if _, err := w.system().(inPlaceHost).client.Lstat(name); err == nil {
		return fs.ErrExist
	}
	finish := func(err error) error {
		if err == nil {
			err = o.check("")
		}
		if err == nil {
			w.setModified(name, o.Modified)
		}
		return err
	}
	err := finish(w.system().Create(name, content, o.Mode, !o.NoSync))
	if err == nil || errors.As(err, new(notCreatedError)) || w.system().Remove(name) == nil { // some of these servers allow it
		return err
	}
	return &TornError{Err: err, finish: func(content io.Reader) error { return finish(w.fillInPlace(name, content)) }}
}

func (w *Writer) overwriteWithoutDraft(ctx context.Context, old File, content io.Reader, o Options) (err error) {
	present, err := w.system().Open(old.Path)
	if err != nil {
		return err
	}
	saved, err := spool(present)
	present.Close()
	if err != nil {
		return err
	}
	defer func() {
		saved.Close()
		if !errors.As(err, new(*TornError)) {
			os.Remove(saved.Name())
		}
	}()
	where := saved.Name() + " on this computer"
	changed := false
	// The new content is read first, since a cancel stops that.
	write := func(content io.Reader, verify func() error) error {
		draft, err := spool(content)
		if err != nil {
			return err
		}
		defer os.Remove(draft.Name())
		defer draft.Close()
		defer w.noteRewrite(old, where)()
		if err := cmp.Or(o.check(""), verify()); err != nil {
			return err
		}
		if err = w.fillInPlace(old.Path, draft); err != nil {
			changed = changed || !errors.Is(err, fs.ErrPermission)
			return err
		}
		w.setModified(old.Path, o.Modified)
		return nil
	}
	err = write(content, func() error { return w.verify(ctx, old, o.expected) })
	defer w.noteRewrite(old, where)()
	if err == nil || !changed || w.fillInPlace(old.Path, saved) == nil {
		return err
	}
	return &TornError{Saved: where, Err: err, finish: func(content io.Reader) error {
		if err := write(content, ctx.Err); err != nil {
			return err
		}
		os.Remove(saved.Name())
		return nil
	}}
}

// spool copies content to a private temporary file, which is then ready to be read.
func spool(content io.Reader) (*os.File, error) {
	file, err := os.CreateTemp("", "hearth-saved-")
	if err != nil {
		return nil, err
	}
	if _, err = io.Copy(file, content); err == nil {
		_, err = file.Seek(0, io.SeekStart)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close(), os.Remove(file.Name()))
	}
	return file, nil
}
