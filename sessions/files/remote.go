package files

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"syscall"
	"time"

	"github.com/pkg/sftp"

	"hearth/internal/replace"
	"hearth/sessions/runner"
	"hearth/sessions/ssh"
)

type remote struct {
	client *ssh.FileClient
	host   string
	shell  replace.Shell
}

// Remote returns a host's files, for as long as conn is held and its link lasts.
func Remote(ctx context.Context, conn *ssh.Conn) (FS, error) {
	client, err := conn.SFTP(ctx)
	if err != nil {
		return nil, err
	}
	return remote{client, conn.Settings().Alias, conn.FileShell(ctx)}, nil
}

// explain treats any error that is not a reply from the server as a broken link, which the library reports in many ways.
func (r remote) explain(name string, err error) error {
	var status *sftp.StatusError
	switch {
	case explained(err), errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrPermission), errors.Is(err, fs.ErrExist),
		errors.Is(err, syscall.ENOSPC), errors.As(err, new(replace.Refusal)):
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

func (r remote) ExplainWrite(name string, err error) error {
	return r.explain(name, replace.DiagnoseWriteError(r.client.Client, name, err))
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

func (r remote) RealPath(name string) (string, error) {
	resolved, err := r.client.RealPath(name)
	return resolved, r.explain(name, err)
}

func (r remote) System() replace.System { return r.client.System(r.shell) }

func (r remote) Checksum(name string, size int64) (string, error) {
	const script = `echo summing; head -c %d <%s | { sha256sum || shasum -a 256; } 2>/dev/null`
	output := &runner.Head{Room: 4 << 10}
	status, err := r.shell(fmt.Sprintf(script, size, runner.Quote(name)), "", output)
	if errors.Is(err, ssh.ErrLost) {
		return "", err
	}
	sum, _, _ := strings.Cut(strings.TrimPrefix(string(output.Data), "summing\n"), " ")
	if err != nil || status != 0 || len(sum) != 2*sha256.Size {
		return "", fail(err, name, "the host does not tell its checksum")
	}
	return sum, nil
}

func (r remote) Chmod(name string, mode fs.FileMode) error {
	return r.explain(name, r.client.Chmod(name, mode))
}

func (r remote) Mkdir(name string) error {
	err := r.client.Mkdir(name)
	if err != nil && r.exists(name) {
		return explain(name, fs.ErrExist)
	}
	return r.ExplainWrite(name, err)
}

func (r remote) exists(name string) bool {
	_, err := r.client.Lstat(name)
	return err == nil
}

func (r remote) Symlink(target, name string) error {
	return r.ExplainWrite(name, r.client.Symlink(target, name))
}

func (r remote) SetLike(name string, like Entry) error {
	return r.explain(name, cmp.Or(r.client.Chtimes(name, time.Now(), like.Modified), r.client.Chmod(name, like.Mode.Perm())))
}

func (r remote) Remove(name string) error { return r.explain(name, r.client.Remove(name)) }

func (r remote) Rename(from, to string) error {
	if r.exists(to) { // checked first, since some servers overwrite the target although the protocol forbids it
		return explain(to, fs.ErrExist)
	}
	return r.explain(from, r.client.Rename(from, to))
}
