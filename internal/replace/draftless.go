package replace

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/pkg/sftp"
)

// SFTPWithoutDrafts is [SFTP] for a server that refuses to rename or to remove files, where a draft would stay for ever.
// Files are written in place, after their old and their new content have been saved on this computer.
func SFTPWithoutDrafts(client *sftp.Client) System {
	return draftless{&host{client: client}}
}

type draftless struct{ *host }

func (d draftless) create(name string, content io.Reader, o Options) error {
	if _, err := d.client.Lstat(name); err == nil {
		return fs.ErrExist
	}
	err := d.Create(name, content, o.Mode, !o.NoSync)
	if err != nil && !errors.As(err, new(notCreatedError)) {
		_ = d.Remove(name) // some of these servers allow it
	}
	return d.finish(name, o, err)
}

// overwrite calls verify just before the file changes.
func (d draftless) overwrite(old File, content io.Reader, o Options, verify func() error) error {
	draft, err := spool(content)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	defer draft.Close()
	present, err := d.Open(old.Path)
	if err != nil {
		return err
	}
	saved, err := spool(present)
	present.Close()
	if err != nil {
		return err
	}
	if err = verify(); err == nil {
		err = d.host.overwrite(old.Path, draft)
		if err != nil && !errors.Is(err, fs.ErrPermission) && d.host.overwrite(old.Path, saved) != nil {
			saved.Close()
			return &TornError{Saved: saved.Name() + " on this computer", Err: err}
		}
	}
	saved.Close()
	os.Remove(saved.Name())
	return d.finish(old.Path, o, err)
}

func (d draftless) finish(name string, o Options, err error) error {
	if err == nil && !o.Modified.IsZero() {
		_ = d.SetModified(name, o.Modified) // the server may refuse that too
	}
	return err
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
