package ssh

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hearth/internal/replace"
	"hearth/internal/testkit/sshd"
	"hearth/sessions/runner"
	"hearth/sessions/runner/sudo"
)

func TestSudoProbe(t *testing.T) {
	if !sshd.AsRoot(t) {
		return
	}
	for sudoers, want := range map[string]sudo.Access{
		sshd.SudoWithPassword: sudo.Password,
		sshd.SudoWithout:      sudo.Passwordless,
		sshd.SudoDenied:       sudo.Denied,
		sshd.SudoWithPassword + "\n" + sshd.SudoWithout:               sudo.Passwordless,
		sshd.SudoWithPassword + "\nsam ALL=(ALL) NOPASSWD: /bin/date": sudo.Partly,
	} {
		r := open(t, settings(t, sshd.Start(t, sshd.Options{Sudoers: sudoers})), nil).Runner()
		if got := must(sudo.Probe(t.Context(), r)); got != want {
			t.Errorf("%s: %s", sudoers, got)
		}
	}
}

func TestSudoPassword(t *testing.T) {
	t.Parallel()
	if !sshd.AsRoot(t) {
		return
	}
	s := sshd.Start(t, sshd.Options{Sudoers: sshd.SudoWithPassword})
	plain, ctx := open(t, settings(t, s), nil).Runner(), t.Context()
	wantError(t, sudo.Verify(ctx, plain, "wrong"), sudo.ErrWrongPassword)
	check(t, sudo.Verify(ctx, plain, sshd.AccountPassword))
	r := sudo.WithPassword(plain, sshd.AccountPassword)
	say := func(line string) string {
		var out strings.Builder
		status := must(r.Run(ctx, runner.Command{Line: line}, &out))
		return fmt.Sprint(out.String(), status)
	}
	for line, want := range map[string]string{
		"sudo id -un; sudo -n id -un; sudo -nu nobody id -un; sudo -u nobody -n id -un; " +
			"sudo -Hn id -un": "root\nroot\nnobody\nnobody\nroot\n0",
		"sudo -n echo -n a; sudo -- echo -n b; exit 4":                                  "ab4",
		"cat; sudo -n cat; echo piped | sudo -n cat | sudo -n cat":                      "piped\n0",
		`echo 1 | xargs sudo -n echo; sh -c 'sudo -n echo 2'; echo "$(sudo -n echo 3)"`: "1\n2\n3\n0",
	} {
		if got := say(line); got != want {
			t.Errorf("%s: %q", line, got)
		}
	}
	helper := strings.TrimSuffix(say(`sudo -n true; dirname "$(command -v sudo)"`), "\n0")
	if _, err := os.Stat(helper); err == nil || !strings.Contains(helper, "hearth-sudo") {
		t.Errorf("the helper %s: %v", helper, err)
	}
	const around = `for p in $(pgrep -s 0); do cat /proc/$p/cmdline /proc/$p/environ; done 2>/dev/null; find "$1" -type f -exec cat {} +`
	seen := say(`sudo -n sh -c '` + around + `' sh "$(dirname "$(command -v sudo)")"`)
	if strings.Contains(seen, "c0rrect") || !strings.Contains(seen, "HEARTH_SUDO=") {
		t.Errorf("the command's processes and files show:\n%q", seen)
	}
	if _, status := run(t, plain, runner.Command{Line: "sudo -n true"}); status == 0 {
		t.Error("an authentication was left behind")
	}

	stopped, cancel := context.WithCancel(ctx)
	pidFile, result := filepath.Join(s.Home, "pid"), make(chan error)
	go func() {
		_, err := r.Run(stopped, runner.Command{Line: `sudo -n sh -c 'echo $$ >tmp; mv tmp pid; exec sleep 300'; echo late`}, io.Discard)
		result <- err
	}()
	eventually(t, "the command runs", func() bool { _, err := os.Stat(pidFile); return err == nil })
	cancel()
	wantError(t, <-result, context.Canceled)
	eventually(t, "root's process ends", func() bool {
		stat, err := os.ReadFile("/proc/" + strings.TrimSpace(read(pidFile)) + "/stat")
		return err != nil || strings.Contains(string(stat), ") Z")
	})
}

func TestSudoFiles(t *testing.T) {
	t.Parallel()
	if !sshd.AsRoot(t) {
		return
	}
	s := sshd.Start(t, sshd.Options{Sudoers: sshd.SudoWithPassword})
	plain, ctx := open(t, settings(t, s), nil).Runner(), t.Context()
	root := sudo.AsRoot(sudo.WithPassword(plain, sshd.AccountPassword))
	run(t, root, runner.Command{Line: "mkdir etc; cd etc; echo old >f; chown 65534:5 f; chmod 640 f; ln -s f link; echo old >a; ln a b"})
	run(t, plain, runner.Command{Line: "touch mine"})
	in := func(name string) string { return filepath.Join(s.Home, name) }
	for name, want := range map[string]bool{"mine": false, "new/er": false, "etc/link": true, "etc/new/er": true} {
		if must(sudo.Needed(ctx, plain, in(name))) != want {
			t.Errorf("%s needs sudo: %v", name, !want)
		}
	}
	const content = "it's\r\n$new \\ caf\xe9"
	for _, name := range []string{"etc/link", "etc/a", "etc/new dir/it's"} {
		check(t, root.WriteFile(ctx, in(name), []byte(content), replace.Precondition{}))
		if got := string(must(root.ReadFile(ctx, in(name), 100))); got != content {
			t.Errorf("%s: %q", name, got)
		}
	}
	got, _ := run(t, root, runner.Command{Line: `cd etc; stat -c '%a %u %g' f */*; readlink link; cmp f b; ls -A | xargs`})
	if want := "640 65534 5\n644 0 0\nf\na b f link new dir\n"; got != want {
		t.Errorf("%q, want %q", got, want)
	}
	_, err := root.ReadFile(ctx, in("etc/f"), 3)
	wantError(t, err, runner.ErrTooLarge)
	_, err = root.ReadFile(ctx, in("etc/none"), 3)
	wantError(t, err, fs.ErrNotExist)
	wantError(t, root.WriteFile(ctx, in("etc"), nil, replace.Precondition{}), nil, "not a regular file")

	// The mount is in the server's namespace, and ends with the connection.
	run(t, root, runner.Command{Line: "mkdir small; mount -n -t tmpfs -o size=16k,mode=777 tmpfs small"})
	check(t, plain.WriteFile(ctx, in("small/f"), []byte("old"), replace.Precondition{}))
	for _, r := range []runner.Runner{plain, root} {
		wantError(t, r.WriteFile(ctx, in("small/f"), []byte(strings.Repeat("x", 100<<10)), replace.Precondition{}), runner.ErrNoSpace)
		if got, _ := run(t, plain, runner.Command{Line: "cat small/f; ls -A small"}); got != "oldf\n" {
			t.Errorf("after a full disk: %.40q", got)
		}
	}
	// With a hard link there is room for the new content once, but not for its way into the file.
	run(t, plain, runner.Command{Line: "ln small/f small/g"})
	wantError(t, root.WriteFile(ctx, in("small/f"), []byte(strings.Repeat("x", 10<<10)), replace.Precondition{}), runner.ErrNoSpace)
	if got, _ := run(t, plain, runner.Command{Line: "cat small/g"}); got != "old" {
		t.Errorf("a linked file after a full disk: %.40q", got)
	}
	check(t, root.WriteFile(ctx, in("small/f"), []byte("a"), replace.Precondition{}))
	if got, _ := run(t, plain, runner.Command{Line: "cat small/g"}); got != "a" {
		t.Errorf("a linked file that got shorter: %q", got)
	}
}
