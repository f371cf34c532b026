package files

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"hearth/internal/testkit/sshd"
	"hearth/sessions/ssh"
	"hearth/sessions/sshconfig"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func connect(t testing.TB, server *sshd.Server) (FS, *ssh.Conn) {
	t.Helper()
	config, err := sshconfig.Load(server.ConfigFile)
	check(t, err)
	settings, err := config.Resolve(t.Context(), server.Alias, sshconfig.Overrides{})
	check(t, err)
	conn, err := new(ssh.Pool).Connect(t.Context(), settings, nil)
	check(t, err)
	t.Cleanup(conn.Release)
	host, err := Remote(t.Context(), conn)
	check(t, err)
	return host, conn
}

// route is one direction of a copy between two folders, which the test can both read.
type route struct {
	*sshd.Server
	from, to       FS
	source, target string
	upload         bool
}

func bothWays(t *testing.T, test func(*testing.T, route)) {
	t.Helper()
	t.Parallel()
	for _, name := range []string{"upload", "download"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := route{
				Server: sshd.Start(t, sshd.Options{}),
				to:     Local(),
				source: t.TempDir(),
				target: t.TempDir(),
				upload: name == "upload",
			}
			r.from, _ = connect(t, r.Server)
			if r.upload {
				r.from, r.to = r.to, r.from
			}
			test(t, r)
		})
	}
}

func (r route) copy(name string, choice Choice) Copy {
	return Copy{From: r.from, To: r.to, Items: []Item{{r.source + "/" + name, r.target + "/" + name}}, Meter: &Meter{},
		Existing: func(context.Context, Conflict) (Choice, error) { return choice, nil }}
}

func write(t testing.TB, name, content string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(name), 0o755))
	check(t, os.WriteFile(name, []byte(content), 0o644))
}

func noise(size int) string {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return string(data)
}

// contents maps each file under dir to its text, or that text's hash if it is long.
func contents(t testing.TB, dir string) map[string]string {
	t.Helper()
	return survey(t, dir, func(name string, info fs.FileInfo) string {
		if info.IsDir() {
			return ""
		}
		return content(t, name)
	})
}

func content(t testing.TB, name string) string {
	if target, err := os.Readlink(name); err == nil {
		return "-> " + target
	}
	data, err := os.ReadFile(name)
	check(t, err)
	if len(data) > 100 || len(data) == 0 {
		return fmt.Sprintf("%x", sha256.Sum256(data))
	}
	return string(data)
}

func attributes(t testing.TB, dir string) map[string]string {
	t.Helper()
	return survey(t, dir, func(_ string, info fs.FileInfo) string {
		if info.Mode()&fs.ModeSymlink != 0 {
			return ""
		}
		return fmt.Sprint(info.Mode(), info.ModTime().Unix())
	})
}

func survey(t testing.TB, dir string, describe func(string, fs.FileInfo) string) map[string]string {
	found := map[string]string{}
	check(t, filepath.Walk(dir, func(name string, info fs.FileInfo, err error) error {
		if err == nil && name != dir {
			if text := describe(name, info); text != "" {
				found[name[len(dir)+1:]] = text
			}
		}
		return err
	}))
	return found
}

func same(t testing.TB, got, want map[string]string) {
	t.Helper()
	if !maps.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for limit := time.Now().Add(30 * time.Second); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(limit) {
			t.Fatal("timed out waiting for", what)
		}
	}
}
