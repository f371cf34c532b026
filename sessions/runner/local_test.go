package runner

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"hearth/internal/replace"
)

func run(t *testing.T, l Local, dir, line string) (string, int) {
	t.Helper()
	var out strings.Builder
	status, err := l.Run(t.Context(), Command{Line: line, Dir: dir}, &out)
	if err != nil {
		t.Fatal(err)
	}
	return out.String(), status
}

func TestRun(t *testing.T) {
	dir := t.TempDir()
	run(t, Local{}, dir, `printf '#!/bin/sh\necho impostor' > ls; chmod +x ls; echo 'echo sourced' > rc`)
	t.Setenv("PATH", ".::"+os.Getenv("PATH"))
	t.Setenv("BASH_ENV", filepath.Join(dir, "rc"))
	t.Setenv("BASH_FUNC_cat%%", "() { echo function; }")
	t.Setenv("MY_KEY", "secret")
	t.Setenv("OTHER", "kept")
	for line, want := range map[string]struct {
		output string
		status int
	}{
		"pwd":                                {dir + "\n", 0},
		"echo a; echo b >&2; echo c; exit 7": {"a\nb\nc\n", 7},
		"kill -9 $$":                         {"", 137},
		"cat":                                {"", 0},
		"ls":                                 {"ls\nrc\n", 0},
		"echo $MY_KEY $OTHER $PAGER":         {"kept cat\n", 0},
		"true 2>/dev/null </dev/tty":         {"", 1},
		"-x 2>/dev/null":                     {"", 127},
	} {
		if output, status := run(t, Local{HiddenEnv: []string{"MY_KEY"}}, dir, line); output != want.output || status != want.status {
			t.Errorf("%s: %q, %d; want %v", line, output, status, want)
		}
	}
}

func TestWithoutBash(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if output, _ := run(t, Local{}, "/", "echo $0"); output != "sh\n" {
		t.Errorf("output %q", output)
	}
}

func TestMissingFolder(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "gone")
	if _, err := (Local{}).Run(t.Context(), Command{Line: "ls", Dir: dir}, io.Discard); err == nil || !strings.Contains(err.Error(), dir) {
		t.Errorf("error %v", err)
	}
}

type writerFunc func([]byte)

func (f writerFunc) Write(p []byte) (int, error) { f(p); return len(p), nil }

func TestCancelEndsEverythingStarted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var pids []string
	line := `sh -c 'trap "" TERM; echo $$; exec sleep 300' & timeout 300 sh -c 'echo $$; exec sleep 300'; echo late`
	_, err := Local{}.Run(ctx, Command{Line: line, Dir: "/"}, writerFunc(func(p []byte) {
		if ctx.Err() != nil {
			return
		}
		pids = append(pids, strings.Fields(string(p))...)
		if len(pids) == 2 {
			cancel()
		}
	}))
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("error %v", err)
	}
	awaitEnd(t, pids)
}

func awaitEnd(t *testing.T, pids []string) {
	t.Helper()
	for _, pid := range pids {
		for deadline := time.Now().Add(10 * time.Second); ; time.Sleep(10 * time.Millisecond) {
			if stat, err := os.ReadFile("/proc/" + pid + "/stat"); err != nil || strings.Contains(string(stat), ") Z ") {
				break
			} else if time.Now().After(deadline) {
				t.Fatalf("process %s lives on", pid)
			}
		}
	}
}

func TestTimeLimit(t *testing.T) {
	_, err := Local{}.Run(t.Context(), Command{Line: "sleep 300", Dir: "/", Limit: 50 * time.Millisecond}, io.Discard)
	if !errors.Is(err, ErrTimeLimit) {
		t.Errorf("error %v", err)
	}
}

func TestBackgroundJobDoesNotHoldTheRun(t *testing.T) {
	output, status := run(t, Local{}, "/", "sleep 300 & echo $!")
	pid, err := strconv.Atoi(strings.TrimSpace(output))
	if err != nil || status != 0 {
		t.Fatalf("%q, %d", output, status)
	}
	job, err := os.FindProcess(pid)
	if err == nil {
		err = job.Kill()
	}
	if err != nil {
		t.Errorf("the job did not outlive the command: %v", err)
	}
}

func TestFiles(t *testing.T) {
	dir, l, ctx := t.TempDir(), Local{}, t.Context()
	run(t, l, dir, "echo old > real; chmod 751 real; ln -s real link; ln -s nowhere dangling; mkfifo pipe")
	for _, name := range []string{"link", "a/b/new"} {
		if err := l.WriteFile(ctx, filepath.Join(dir, name), []byte("new\n"), replace.Precondition{}); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{"dangling", "pipe", "a"} {
		if l.WriteFile(ctx, filepath.Join(dir, name), nil, replace.Precondition{}) == nil {
			t.Errorf("%s was written", name)
		}
		if _, err := l.ReadFile(ctx, filepath.Join(dir, name), 10); err == nil {
			t.Errorf("%s was read", name)
		}
	}
	got, _ := run(t, l, dir, "cat real a/b/new; readlink link; ls -l real | cut -c1-10; ls -A | xargs")
	if want := "new\nnew\nreal\n-rwxr-x--x\na dangling link pipe real\n"; got != want {
		t.Errorf("%q, want %q", got, want)
	}
	if _, err := l.ReadFile(ctx, filepath.Join(dir, "link"), 3); !errors.Is(err, ErrTooLarge) {
		t.Errorf("error %v", err)
	}
}

func TestHardLinksAreKept(t *testing.T) {
	dir := t.TempDir()
	run(t, Local{}, dir, "echo old > a; ln a b")
	for _, content := range []string{"much longer\n", "x\n", ""} {
		if err := (Local{}).WriteFile(t.Context(), filepath.Join(dir, "a"), []byte(content), replace.Precondition{}); err != nil {
			t.Fatal(err)
		}
		if got, _ := run(t, Local{}, dir, "cat b"); got != content {
			t.Errorf("%q, want %q", got, content)
		}
	}
}
