package sessions

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"hearth/internal/testkit/sshd"
	"hearth/sessions/runner"
)

type liveResult struct {
	output string
	status int
	err    error
}

func (u *user) startLive(ctx context.Context, c runner.Command) <-chan liveResult {
	result := make(chan liveResult, 1)
	go func() {
		var output strings.Builder
		status, err := u.Live().Run(ctx, c, &output)
		result <- liveResult{output.String(), status, err}
	}()
	return result
}

func (u *user) expectLive(dir, line, output string, status int) {
	u.t.Helper()
	got := <-u.startLive(u.t.Context(), runner.Command{Line: line, Dir: dir, Limit: 30 * time.Second})
	if got != (liveResult{output, status, nil}) {
		u.t.Fatalf("%q gave %.200q, %d, %v; the screen is:\n%s", line, got.output, got.status, got.err, u.screen())
	}
}

func TestLiveCommands(t *testing.T) {
	eachShell(t, "bash,zsh,fish,dash", func(u *user) {
		u.write("it's here/file", "")
		u.run("alias echo=false; unalias echo 2>/dev/null; functions -e echo 2>/dev/null; alias ls='touch made'")
		u.expectLive(u.home, `printf '%s\n' 'a\b !! é' "$((1+2))"; exit 3`, "a\\b !! é\n3\n", 3)
		u.expectLive(filepath.Join(u.home, "it's here"), "ls", "file\n", 0)
		u.expectLive(u.home, "sleep 0.3; false", "", 1)
		u.expectLive(u.home, "cat <<'END' | tr '\t' _\none\t\\n'é'\nEND", "one_\\n'é'\n", 0)
		u.expectLive(u.home, `printf '10%%\r99%%\033]133;D;0\007\n'; sleep 0.1; echo more; exit 7`, "99%\nmore\n", 7)
		if _, err := os.Stat(filepath.Join(u.home, "made")); err == nil {
			u.t.Error("the user's alias ran")
		}
		u.see("exit 7")
	})
}

func TestLiveKeepsTheEnd(t *testing.T) {
	eachShell(t, "bash", func(u *user) {
		got := <-u.startLive(u.t.Context(), runner.Command{Line: "seq 400000", Dir: u.home})
		if got.err != nil || len(got.output) != liveKept || !strings.HasSuffix(got.output, "\n399999\n400000\n") {
			u.t.Errorf("%d bytes, %v", len(got.output), got.err)
		}
	})
}

func TestLiveStopsWithCtrlC(t *testing.T) {
	eachShell(t, "bash,zsh,fish,dash", func(u *user) {
		ctx, stop := context.WithCancel(u.t.Context())
		result := u.startLive(ctx, runner.Command{Line: "echo be''gun; sleep 600", Dir: u.home})
		u.see("begun")
		stop()
		if got := <-result; !errors.Is(got.err, context.Canceled) || got.output != "begun\n" {
			u.t.Fatalf("got %+v", got)
		}
		result = u.startLive(u.t.Context(), runner.Command{Line: "echo ag''ain; sleep 600", Dir: u.home})
		u.see("again")
		u.ctrl('c')
		if got := <-result; got.err != nil || got.status != 130 {
			u.t.Fatalf("after the user's Ctrl+C: %+v", got)
		}
		result = u.startLive(u.t.Context(), runner.Command{Line: "echo la''st; sleep 600", Dir: u.home})
		u.see("last")
		u.Close()
		if got := <-result; got.err == nil {
			u.t.Fatalf("after the pane's end: %+v", got)
		}
	})
}

func TestLiveWaitsForAnEmptyPrompt(t *testing.T) {
	defer func(usual time.Duration) { promptWait = usual }(promptWait)
	eachShell(t, "bash,zsh,fish,dash", func(u *user) {
		for _, keys := range []string{"rm -r ", "cat\r"} {
			promptWait = delayAfterKey + 100*time.Millisecond
			u.keys(keys)
			if keys == "cat\r" {
				u.await("cat", func() bool { _, busy := u.Busy(); return busy })
			}
			got := <-u.startLive(u.t.Context(), runner.Command{Line: "echo intruder", Dir: u.home})
			if got.err == nil || strings.Contains(u.screen(), "intruder") {
				u.t.Fatalf("after %q: %+v; the screen is:\n%s", keys, got, u.screen())
			}
			promptWait = time.Minute
			u.ctrl('c')
			u.expectLive(u.home, "echo fine", "fine\n", 0)
		}
	})
}

func TestLiveOnAHost(t *testing.T) {
	eachRemoteShell(t, "bash,fish,busybox", func(u *user, server *sshd.Server) {
		u.expectLive(server.Home, `echo "it's $((6*7))"; exit 5`, "it's 42\n", 5)
		u.expectLive("/", "pwd", "/\n", 0)
	})
}

func TestLiveLetsALineTypedAheadRunFirst(t *testing.T) {
	eachShell(t, "bash,zsh,fish,dash", func(u *user) {
		first := u.startLive(u.t.Context(), runner.Command{Line: "echo be''gun; sleep 0.8", Dir: u.home})
		u.see("begun")
		u.keys("sh -c 'timeout --foreground 0.5 cat >taken; exit 9'\r")
		<-first
		u.expectLive(u.home, "cat taken; echo second", "second\n", 0)
	})
}

func TestLiveReadsNoStartUpFileAndNoExportedFunction(t *testing.T) {
	t.Setenv("BASH_FUNC_uname%%", "() { echo function; }")
	eachShell(t, "bash,zsh,fish,dash", func(u *user) {
		u.write("start", "echo start-up\n")
		u.run("export BASH_ENV=" + filepath.Join(u.home, "start"))
		u.expectLive(u.home, "type -t uname", "file\n", 0)
	})
}
