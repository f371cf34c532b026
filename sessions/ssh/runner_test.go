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
	"time"

	"pgregory.net/rapid"

	"hearth/internal/replace"
	_ "hearth/internal/testkit/seeded"
	"hearth/internal/testkit/sshd"
	"hearth/sessions/runner"
)

func run(t testing.TB, r runner.Runner, c runner.Command) (string, int) {
	t.Helper()
	var out strings.Builder
	status, err := r.Run(t.Context(), c, &out)
	check(t, err)
	return out.String(), status
}

// stubborn ignores TERM, leaves the process group in part, and notes its process ids.
const stubborn = `trap '' TERM HUP; sleep 300 & a=$!; timeout 300 sh -c 'trap "" TERM; echo $$ >inner; exec sleep 300' & b=$!
while [ ! -s inner ]; do sleep 0.01; done; echo $$ $a $b $(cat inner) >tmp; rm inner; mv tmp pids; wait`

// interrupt starts stubborn, does something to it, and checks that none of it survives.
func interrupt(ctx context.Context, t *testing.T, r runner.Runner, action func()) error {
	t.Helper()
	dir := t.TempDir()
	result := make(chan error, 1)
	go func() {
		_, err := r.Run(ctx, runner.Command{Line: stubborn, Dir: dir}, io.Discard)
		result <- err
	}()
	var pids []byte
	eventually(t, "the command runs", func() bool {
		pids, _ = os.ReadFile(filepath.Join(dir, "pids"))
		return len(pids) > 0
	})
	action()
	err := <-result
	for pid := range strings.FieldsSeq(string(pids)) {
		eventually(t, "process "+pid+" ends", func() bool {
			stat, err := os.ReadFile("/proc/" + pid + "/stat")
			return err != nil || strings.Contains(string(stat), ") Z")
		})
	}
	return err
}

func TestRunnerUnderEachLoginShell(t *testing.T) {
	for _, shell := range []string{"bash", "zsh", "fish", "dash", "tcsh", "busybox"} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			s := sshd.Start(t, sshd.Options{Shell: shell})
			for _, rc := range []string{".bashrc", ".zshenv", ".cshrc"} {
				write(t, filepath.Join(s.Home, rc), "echo -n noise\n")
			}
			r := open(t, settings(t, s), nil).Runner()
			dir := filepath.Join(s.Home, "it's a \"$dir\" `x` !1 \\\nü*")
			check(t, os.Mkdir(dir, 0o700))
			out, status := run(t, r, runner.Command{
				Dir: dir, Line: "pwd; cat; echo 'a!b\\' >&2\necho ${BASH_VERSION:+bash} $PAGER; exit 7",
			})
			want := dir + "\na!b\\\nbash cat\n"
			if shell == "busybox" {
				want = dir + "\na!b\\\ncat\n"
			}
			if out != want || status != 7 {
				t.Errorf("got %q, %d", out, status)
			}
			if out, status := run(t, r, runner.Command{Line: "cat; exit 3", Input: "-n 'a' \\n %s\n"}); out != "-n 'a' \\n %s\n" ||
				status != 3 {
				t.Errorf("got %q, %d", out, status)
			}
			if out, status := run(t, r, runner.Command{Line: "kill -9 $$"}); out != "" || status != 137 {
				t.Errorf("got %q, %d", out, status)
			}
			_, err := r.Run(t.Context(), runner.Command{Dir: dir + "x", Line: "touch ran"}, io.Discard)
			wantError(t, err, nil, "is gone")

			ctx, cancel := context.WithCancel(t.Context())
			wantError(t, interrupt(ctx, t, r, cancel), context.Canceled)
			wantError(t, interrupt(t.Context(), t, r, s.Proxy.Cut), ErrLost, "may have run in part")
		})
	}
}

func TestRunnerKeepsTextAsText(t *testing.T) {
	r := open(t, settings(t, sshd.Start(t, sshd.Options{Shell: "dash"})), nil).Runner()
	rapid.Check(t, func(rt *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("a '\"\\$`!\n\r\t{}()#%;&ü\x01\x7f"))).Draw(rt, "text")
		if out, _ := run(t, r, runner.Command{Line: "printf %s " + runner.Quote(text)}); out != text {
			rt.Fatalf("got %q", out)
		}
	})
}

func TestRunnerLimitsAndLeftovers(t *testing.T) {
	t.Parallel()
	s := sshd.Start(t, sshd.Options{})
	write(t, filepath.Join(s.Home, ".bashrc"), "PATH=.:$PATH; ls() { echo fake; }; export -f ls\n")
	r := open(t, settings(t, s), nil).Runner()
	_, err := r.Run(t.Context(), runner.Command{Line: "sleep 300", Limit: 200 * time.Millisecond}, io.Discard)
	wantError(t, err, runner.ErrTimeLimit)
	if out, _ := run(t, r, runner.Command{Line: "ls -A; echo ${PATH%%/*}"}); out != ".bashrc\n\n" {
		t.Errorf("got %q", out)
	}
	if out, _ := run(t, r, runner.Command{Line: "(while [ ! -e go ]; do sleep 0.05; done; touch survived) & echo left"}); out != "left\n" {
		t.Errorf("got %q", out)
	}
	write(t, filepath.Join(s.Home, "go"), "")
	eventually(t, "the background job goes on", func() bool {
		_, err := os.Stat(filepath.Join(s.Home, "survived"))
		return err == nil
	})
	s.Proxy.Delay(50 * time.Millisecond)
	if out, _ := run(t, r, runner.Command{Line: "head -c 9000000 /dev/zero"}); len(out) != 9000000 {
		t.Errorf("got %d bytes", len(out))
	}
}

func TestRunnerOnAFrozenLink(t *testing.T) {
	t.Parallel()
	s := sshd.Start(t, sshd.Options{})
	quick := settings(t, s)
	quick.ServerAliveInterval = 300 * time.Millisecond
	conn := open(t, quick, nil)
	err := interrupt(t.Context(), t, conn.Runner(), func() {
		s.Proxy.Freeze(true)
		<-conn.Done()
		s.Proxy.Cut()
	})
	wantError(t, err, ErrLost, "no answer")
}

func TestRunnerOnARestrictedAccount(t *testing.T) {
	s := sshd.Start(t, sshd.Options{ServerConfig: []string{"ForceCommand echo Only git is allowed. >&2; exit 1"}})
	_, err := open(t, settings(t, s), nil).Runner().Run(t.Context(), runner.Command{Line: "true"}, io.Discard)
	wantError(t, err, nil, "did not start sh", "Only git")
}

func TestRunnerCancelsBehindAWrapper(t *testing.T) {
	t.Parallel()
	s := sshd.Start(t, sshd.Options{ServerConfig: []string{`ForceCommand sh -c "$SSH_ORIGINAL_COMMAND"; true`}})
	ctx, cancel := context.WithCancel(t.Context())
	wantError(t, interrupt(ctx, t, open(t, settings(t, s), nil).Runner(), cancel), context.Canceled)
}

func TestRunnerFiles(t *testing.T) {
	s := sshd.Start(t, sshd.Options{Shell: "dash"})
	r, ctx := open(t, settings(t, s), nil).Runner(), t.Context()
	file, link := filepath.Join(s.Home, "a/b/file"), filepath.Join(s.Home, "link")
	check(t, r.WriteFile(ctx, file, []byte("old"), replace.Precondition{}))
	check(t, os.Chmod(file, 0o750))
	check(t, os.Symlink("a/b/file", link))
	var big strings.Builder
	for i := range 200_000 {
		fmt.Fprintln(&big, i)
	}
	check(t, r.WriteFile(ctx, link, []byte(big.String()), replace.Precondition{}))
	if read(file) != big.String() || must(os.Stat(file)).Mode() != 0o750 || len(must(os.ReadDir(filepath.Dir(file)))) != 1 {
		t.Error("the file is not replaced in place")
	}
	if string(must(r.ReadFile(ctx, link, int64(big.Len())))) != big.String() {
		t.Error("it reads back otherwise")
	}
	check(t, r.WriteFile(ctx, file+".a", []byte("old"), replace.Precondition{}))
	check(t, os.Link(file+".a", file+".b"))
	for _, content := range []string{"much longer", "x"} {
		check(t, r.WriteFile(ctx, file+".a", []byte(content), replace.Precondition{}))
		if read(file+".b") != content {
			t.Error("a hard link was broken")
		}
	}
	_, err := r.ReadFile(ctx, file, 10)
	wantError(t, err, runner.ErrTooLarge, file)
	_, err = r.ReadFile(ctx, file+"x", 10)
	wantError(t, err, fs.ErrNotExist, file)
	_, err = r.ReadFile(ctx, s.Home, 10)
	wantError(t, err, nil, "not a regular file")
	check(t, os.Symlink("nothing", link+"2"))
	wantError(t, r.WriteFile(ctx, link+"2", nil, replace.Precondition{}), nil, "does not exist")

	s.Proxy.CutAfter(300_000)
	wantError(t, r.WriteFile(ctx, file, make([]byte, 2<<20), replace.Precondition{}), ErrLost)
	if read(file) != big.String() {
		t.Error("a broken write changed the file")
	}
}

func TestAHostWithNeitherSFTPNorAShell(t *testing.T) {
	server := sshd.Start(t, sshd.Options{NoSFTP: true, ServerConfig: []string{"ForceCommand echo menu"}})
	_, err := open(t, settings(t, server), nil).Runner().ReadFile(t.Context(), "/etc/hostname", 100)
	wantError(t, err, ErrNoSFTP, "no shell")
}

func TestACommandGetsExactlyTheGivenVariables(t *testing.T) {
	r := open(t, settings(t, sshd.Start(t, sshd.Options{})), nil).Runner()
	env := runner.Env{"PATH=/opt/x:.:/usr/bin:/bin", "NOTE=it's\n$(two) lines", "BASH_ENV=/etc/profile"}
	out, _ := run(t, r, runner.Command{Line: `echo "$PATH|$NOTE|$SSH_CONNECTION|$BASH_ENV"`, Env: env})
	if out != "/opt/x:/usr/bin:/bin|it's\n$(two) lines||\n" {
		t.Errorf("got %q", out)
	}
}
