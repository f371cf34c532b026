package files

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"testing"

	"hearth/internal/testkit/sshd"
	"hearth/sessions/ssh"
)

// replacing sets up a large file that is to replace a small one.
func replacing(t *testing.T, r route) Copy {
	write(t, r.source+"/f", noise(16<<20))
	write(t, r.target+"/f", "old")
	return r.copy("f", Replace)
}

// midway is a source that calls a function once a megabyte has been read.
type midway struct {
	FS
	then func() error
}

func (m midway) Open(name string, offset int64) (io.ReadCloser, error) {
	file, err := m.FS.Open(name, offset)
	return struct {
		io.Reader
		io.Closer
	}{io.MultiReader(io.LimitReader(file, 1<<20), m, file), file}, err
}

func (m midway) Read([]byte) (int, error) {
	if err := m.then(); err != nil {
		return 0, err
	}
	return 0, io.EOF
}

func TestACutLinkHarmsNothing(t *testing.T) {
	bothWays(t, func(t *testing.T, r route) {
		c := replacing(t, r)
		r.Proxy.CutAfter(5 << 20)
		result, err := c.Run(t.Context())
		if !errors.Is(err, ssh.ErrLost) || !strings.Contains(err.Error(), "connection to box was lost") || result.Bytes == 0 {
			t.Fatalf("got %v after %d bytes", err, result.Bytes)
		}
		if r.upload {
			if len(result.Leftovers) != 1 || !strings.Contains(err.Error(), result.Leftovers[0]) {
				t.Fatalf("the leftover is not named: %v", err)
			}
			// The next upload into that folder clears it.
			c.To, _ = connect(t, r.Server)
			c.Items[0].Target += "2"
			r.Proxy.CutAfter(1 << 40)
			_, err = c.Run(t.Context())
			check(t, errors.Join(err, os.Remove(r.target+"/f2")))
		}
		same(t, contents(t, r.target), map[string]string{"f": "old"})
	})
}

func TestCancelCleansUp(t *testing.T) {
	bothWays(t, func(t *testing.T, r route) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		c := replacing(t, r)
		c.From = midway{c.From, func() error { cancel(); return nil }}
		if result, err := c.Run(ctx); !errors.Is(err, context.Canceled) || result.Bytes == result.TotalBytes || result.Leftovers != nil {
			t.Errorf("got %+v, %v", result, err)
		}
		same(t, contents(t, r.target), map[string]string{"f": "old"})
	})
}

func TestCancelDoesNotWaitForAFrozenLink(t *testing.T) {
	bothWays(t, func(t *testing.T, r route) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		c := replacing(t, r)
		c.From = midway{c.From, func() error { r.Proxy.Freeze(true); cancel(); return nil }}
		_, err := c.Run(ctx)
		if !errors.Is(err, context.Canceled) || r.upload != strings.Contains(err.Error(), "does not answer") {
			t.Errorf("got %v", err)
		}
		if r.upload {
			r.Proxy.Freeze(false)
			eventually(t, "the late clean-up", func() bool { left, _ := os.ReadDir(r.target); return len(left) == 1 })
		}
		same(t, contents(t, r.target), map[string]string{"f": "old"})
	})
}

func TestAFullDiskEndsTheCopy(t *testing.T) {
	r := route{to: Local(), from: midway{Local(), func() error { return syscall.ENOSPC }}, source: t.TempDir(), target: t.TempDir()}
	_, err := replacing(t, r).Run(t.Context())
	if !errors.Is(err, ErrFull) || !strings.HasPrefix(err.Error(), r.target+"/f: the disk or your quota is full") {
		t.Errorf("got %v", err)
	}
	same(t, contents(t, r.target), map[string]string{"f": "old"})
}

func TestAFileThatAppearsMeanwhileStays(t *testing.T) {
	bothWays(t, func(t *testing.T, r route) {
		write(t, r.source+"/f", "new")
		c := r.copy("f", Replace)
		c.From = midway{c.From, func() error { return os.WriteFile(r.target+"/f", []byte("theirs"), 0o600) }}
		if result, err := c.Run(t.Context()); err != nil || !errors.Is(errors.Join(result.Problems...), fs.ErrExist) {
			t.Errorf("got %v, %v", result.Problems, err)
		}
		same(t, contents(t, r.target), map[string]string{"f": "theirs"})
	})
}

// limited starts a server whose SFTP has options of OpenSSH's sftp-server.
func limited(t *testing.T, options string) route {
	t.Parallel()
	r := route{from: Local(), source: t.TempDir(), target: t.TempDir()}
	r.to, _ = connect(t, sshd.Start(t, sshd.Options{NoSFTP: true, ServerConfig: []string{sftpServer + options}}))
	return r
}

func TestPermissionIsNamed(t *testing.T) {
	r := limited(t, "-R")
	result, err := replacing(t, r).Run(t.Context())
	check(t, err)
	err = errors.Join(result.Problems...)
	if !errors.Is(err, fs.ErrPermission) || !strings.HasPrefix(err.Error(), r.target+"/f: permission denied") {
		t.Errorf("got %v", err)
	}
	if result.Leftovers != nil {
		t.Errorf("left %v", result.Leftovers)
	}
}

func TestReplacingWithoutPosixRename(t *testing.T) {
	r := limited(t, "-P posix-rename")
	if _, ok := r.to.(remote).client.HasExtension("posix-rename@openssh.com"); ok {
		t.Fatal("the server still offers it")
	}
	result, err := replacing(t, r).Run(t.Context())
	check(t, errors.Join(append(result.Problems, err)...))
	same(t, contents(t, r.target), contents(t, r.source))
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func TestAFileThatShrinksIsNotTakenForWhole(t *testing.T) {
	t.Parallel()
	host, _ := connect(t, sshd.Start(t, sshd.Options{}))
	name := t.TempDir() + "/log"
	write(t, name, noise(32<<20))
	f, err := host.Open(name, 0)
	check(t, err)
	defer f.Close()
	_, err = io.Copy(writerFunc(func(p []byte) (int, error) { return len(p), os.Truncate(name, 0) }), f)
	if !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %v", err)
	}
}

func TestReplacingWithoutAShell(t *testing.T) {
	t.Parallel()
	r := route{from: Local(), source: t.TempDir(), target: t.TempDir()}
	r.to, _ = connect(t, sshd.Start(t, sshd.Options{ServerConfig: []string{"ForceCommand internal-sftp"}}))
	c := replacing(t, r)
	check(t, os.Link(r.target+"/f", r.target+"/twin"))
	result, err := c.Run(t.Context())
	check(t, errors.Join(append(result.Problems, err)...))
	want := content(t, r.source+"/f")
	same(t, contents(t, r.target), map[string]string{"f": want, "twin": want})
}
