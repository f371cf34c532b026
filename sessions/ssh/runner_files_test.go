//go:build linux

package ssh

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/pkg/xattr"

	"hearth/internal/replace"
	"hearth/internal/testkit/sshd"
	"hearth/sessions/runner"
	"hearth/sessions/runner/sudo"
)

// onEveryRoute runs a test for each way in which an edit reaches a file.
func onEveryRoute(t *testing.T, test func(t *testing.T, r runner.Runner, dir string)) {
	t.Parallel()
	routes := map[string]sshd.Options{
		"host":      {},
		"busybox":   {Shell: "busybox"},
		"sftp only": {ServerConfig: []string{"ForceCommand internal-sftp"}},
		"sudo":      {Sudoers: sshd.SudoWithPassword},
	}
	if !sshd.AsRoot(t) {
		return
	}
	t.Run("local", func(t *testing.T) { test(t, runner.Local{}, t.TempDir()) })
	for name, options := range routes {
		t.Run(name, func(t *testing.T) {
			s := sshd.Start(t, options)
			r := open(t, settings(t, s), nil).Runner()
			if options.Sudoers != "" {
				r = sudo.AsRoot(sudo.WithPassword(r, sshd.AccountPassword))
			}
			dir := filepath.Join(s.Home, "files")
			check(t, os.Mkdir(dir, 0o755))
			test(t, r, dir)
		})
	}
}

// aclForNobody is u::rw,u:65534:rw,g::-,m::rw,o::- as Linux stores it.
func aclForNobody() []byte {
	const noID = 0xffffffff
	acl := binary.LittleEndian.AppendUint32(nil, 2)
	for _, entry := range [][3]uint32{{0x01, 6, noID}, {0x02, 6, 65534}, {0x04, 0, noID}, {0x10, 6, noID}, {0x20, 0, noID}} {
		acl = binary.LittleEndian.AppendUint32(acl, entry[0]|entry[1]<<16)
		acl = binary.LittleEndian.AppendUint32(acl, entry[2])
	}
	return acl
}

func attributesOf(name string) string {
	info := must(os.Stat(name))
	stat := info.Sys().(*syscall.Stat_t)
	extended := map[string][]byte{}
	for _, key := range must(xattr.List(name)) {
		extended[key] = must(xattr.Get(name, key))
	}
	return fmt.Sprint(info.Mode(), stat.Uid, stat.Gid, stat.Nlink, extended)
}

func TestAnEditKeepsAllButTheContent(t *testing.T) {
	onEveryRoute(t, func(t *testing.T, r runner.Runner, dir string) {
		past := time.Unix(1e9, 0)
		names := []string{"acl", "plain", "setuid", "linked"}
		for _, name := range names {
			check(t, os.WriteFile(dir+"/"+name, []byte("old text"), 0o600))
			check(t, os.Chown(dir+"/"+name, 65534, 5))
		}
		check(t, xattr.Set(dir+"/acl", "system.posix_acl_access", aclForNobody()))
		check(t, xattr.Set(dir+"/acl", "user.note", []byte("kept")))
		check(t, os.Chmod(dir+"/setuid", os.ModeSetuid|0o755))
		check(t, os.Link(dir+"/linked", dir+"/twin"))
		// A new file would inherit this, and so open "plain" to another user.
		check(t, xattr.Set(dir, "system.posix_acl_default", aclForNobody()))

		for _, name := range names {
			file := dir + "/" + name
			check(t, os.Symlink(name, file+".link"))
			want := attributesOf(file)
			for _, content := range []string{"a longer text", "short"} {
				check(t, os.Chtimes(file, past, past))
				check(t, r.WriteFile(t.Context(), file+".link", []byte(content), replace.Expect(read(file), false)))
				if must(os.Stat(file)).ModTime().Equal(past) {
					t.Errorf("%s has kept its time", name)
				}
				if got := attributesOf(file); got != want || read(file) != content {
					t.Errorf("%s holds %q with %s, want %s", name, read(file), got, want)
				}
			}
		}
		if entries := must(os.ReadDir(dir)); len(entries) != 9 || read(dir+"/twin") != "short" {
			t.Errorf("the folder holds %v", entries)
		}
	})
}

func TestAnEditOfAChangedFileIsRefused(t *testing.T) {
	onEveryRoute(t, func(t *testing.T, r runner.Runner, dir string) {
		ctx, file := t.Context(), dir+"/f"
		wantError(t, r.WriteFile(ctx, file, []byte("mine"), replace.Expect("old", false)), replace.ErrChanged)
		check(t, os.WriteFile(file, []byte("new"), 0o600))
		wantError(t, r.WriteFile(ctx, file, []byte("mine"), replace.Expect("old", false)), replace.ErrChanged)
		wantError(t, r.WriteFile(ctx, file, []byte("mine"), replace.Expect("", true)), replace.ErrChanged)
		wantError(t, r.RemoveFile(ctx, file, replace.Expect("old", false)), replace.ErrChanged)
		check(t, r.RemoveFile(ctx, file, replace.Expect("new", false)))
		if entries := must(os.ReadDir(dir)); len(entries) != 0 {
			t.Errorf("the folder holds %v", entries)
		}
	})
}

func TestNoEditIsLostToAnother(t *testing.T) {
	onEveryRoute(t, func(t *testing.T, r runner.Runner, dir string) {
		const edits = 5
		file := dir + "/f"
		check(t, os.WriteFile(file, nil, 0o600))
		var writers sync.WaitGroup
		for _, writer := range []runner.Runner{r, r, runner.Local{}} {
			writers.Go(func() {
				for done := 0; done < edits; {
					before := read(file)
					err := writer.WriteFile(t.Context(), file, []byte(before+"x"), replace.Expect(before, false))
					if err == nil {
						done++
					} else if !errors.Is(err, replace.ErrChanged) {
						t.Error(err)
						return
					}
				}
			})
		}
		writers.Wait()
		if got := read(file); got != strings.Repeat("x", 3*edits) {
			t.Errorf("%d of %d reported edits stand", len(got), 3*edits)
		}
	})
}

func TestAnEditWithFewRightsIsMadeInPlace(t *testing.T) {
	t.Parallel()
	if !sshd.AsRoot(t) {
		return
	}
	s := sshd.Start(t, sshd.Options{Sudoers: sshd.SudoWithPassword})
	r := open(t, settings(t, s), nil).Runner()
	check(t, os.Mkdir(s.Home+"/closed", 0o755))
	for _, file := range []string{s.Home + "/roots", s.Home + "/closed/roots"} {
		check(t, errors.Join(os.WriteFile(file, []byte("old"), 0o600), os.Chmod(file, 0o666)))
		want := attributesOf(file)
		check(t, r.WriteFile(t.Context(), file, []byte("new"), replace.Expect("old", false)))
		if got := attributesOf(file); got != want || read(file) != "new" {
			t.Errorf("%s holds %q with %s, want %s", file, read(file), got, want)
		}
		check(t, os.Chmod(file, 0o644))
		wantError(t, r.WriteFile(t.Context(), file, nil, replace.Precondition{}), os.ErrPermission)
	}
	if left := must(filepath.Glob(s.Home + "/.hearth-*")); len(left) > 0 {
		t.Errorf("left %q", left)
	}
}
