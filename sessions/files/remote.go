package files

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"time"

	"github.com/pkg/sftp"

	"hearth/sessions/ssh"
)

type remote struct {
	client *sftp.Client
	host   string
}

// Remote returns a host's files, for as long as conn is held and its link lasts.
func Remote(ctx context.Context, conn *ssh.Conn) (FS, error) {
	client, err := conn.SFTP(ctx)
	if err != nil {
		return nil, err
	}
	return remote{client, conn.Settings().Alias}, nil
}

// explain takes whatever is not the server's answer for a broken link, which
// the library reports in many ways.
func (r remote) explain(name string, err error) error {
	var status *sftp.StatusError
	switch {
	case explained(err), errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrPermission):
		return explain(name, err)
	case !errors.As(err, &status):
		return &failure{ssh.ErrLost, "the connection to " + Shown(r.host) + " was lost; try again once it is back"}
	case status.FxCode() == sftp.ErrSSHFxOpUnsupported:
		return fail(err, name, "the server's SFTP cannot do this; use the shell")
	case status.FxCode() == sftp.ErrSSHFxBadMessage:
		return fail(err, name, "the server refused the name; it may be too long")
	}
	return fail(err, name, "the server refused without a reason; check that the disk is writable, and within your quota")
}

// explainWrite looks for the cause, since SFTP has one code for most failures.
func (r remote) explainWrite(name string, err error) error {
	const nearlyFull = 1 << 20
	var status *sftp.StatusError
	if !explained(err) && errors.As(err, &status) && status.FxCode() == sftp.ErrSSHFxFailure {
		disk, statErr := r.client.StatVFS(path.Dir(name))
		if statErr == nil && disk.Blocks > 0 && (disk.Bavail*disk.Frsize < nearlyFull || disk.Files > 0 && disk.Favail == 0) {
			return explain(name, ErrFull)
		}
	}
	return r.explain(name, err)
}

func (r remote) offers(extension string) bool {
	_, ok := r.client.HasExtension(extension)
	return ok
}

func (r remote) Home() (string, error) {
	home, err := r.client.Getwd()
	return home, r.explain("~", err)
}

func (r remote) List(ctx context.Context, dir string) ([]Entry, error) {
	found, err := r.client.ReadDirContext(ctx, dir)
	if err != nil {
		return nil, r.explain(dir, err)
	}
	entries := make([]Entry, len(found))
	for i, info := range found {
		entries[i] = entryOf(info)
	}
	return entries, nil
}

func (r remote) Stat(name string) (Entry, error)  { return describe(r.client.Stat, r.explain, name) }
func (r remote) Lstat(name string) (Entry, error) { return describe(r.client.Lstat, r.explain, name) }

func (r remote) ReadLink(name string) (string, error) {
	target, err := r.client.ReadLink(name)
	return target, r.explain(name, err)
}

func (r remote) Create(name string, content io.Reader, like Entry, sync bool) error {
	f, err := r.client.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL)
	if err != nil {
		return r.explainWrite(name, err)
	}
	// The mode comes before the content, which may be private. Some servers have
	// neither modes nor times; a broken link shows in the other calls.
	_ = f.Chmod(like.Mode.Perm())
	if like.Size <= oneRequest {
		_, err = f.ReadFrom(content)
	} else {
		_, err = f.ReadFromWithConcurrency(content, 0)
	}
	if err == nil && sync && r.offers("fsync@openssh.com") {
		err = f.Sync()
	}
	if err = cmp.Or(err, f.Close()); err != nil {
		return r.explainWrite(name, err)
	}
	_ = r.client.Chtimes(name, time.Now(), like.Modified)
	return nil
}

func (r remote) Mkdir(name string) error {
	err := r.client.Mkdir(name)
	if err != nil && r.exists(name) {
		return explain(name, fs.ErrExist)
	}
	return r.explainWrite(name, err)
}

func (r remote) exists(name string) bool {
	_, err := r.client.Lstat(name)
	return err == nil
}

func (r remote) Symlink(target, name string) error {
	return r.explainWrite(name, r.client.Symlink(target, name))
}

func (r remote) SetLike(name string, like Entry) error {
	return r.explain(name, cmp.Or(r.client.Chtimes(name, time.Now(), like.Modified), r.client.Chmod(name, like.Mode.Perm())))
}

func (r remote) Remove(name string) error { return r.explain(name, r.client.Remove(name)) }

func (r remote) Rename(from, to string, replace bool) error {
	switch {
	case replace && r.offers("posix-rename@openssh.com"):
		return r.explain(from, r.client.PosixRename(from, to))
	case !r.exists(to): // asked, since some servers replace against the protocol
		return r.explain(from, r.client.Rename(from, to))
	case !replace:
		return explain(to, fs.ErrExist)
	}
	return r.swap(from, to)
}

// swap replaces a file on a server that cannot do so in one step. The old file
// is deleted only once the new one has its name.
func (r remote) swap(from, to string) error {
	aside := temporaryBeside(to) + ".old"
	if err := r.client.Rename(to, aside); err != nil {
		return r.explain(to, err)
	}
	if err := r.client.Rename(from, to); err != nil {
		if err = r.explain(to, err); r.client.Rename(aside, to) != nil {
			return &failure{err, err.Error() + ". The former file may now be called " + Shown(aside)}
		}
		return err
	}
	return r.Remove(aside)
}
