//go:build linux

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"hearth/internal/replace"
	"hearth/sessions/runner"
)

const (
	workDir      = "/home/dev/work"
	nobody       = 65534
	commandLimit = 20 * time.Second
	// Limits on a command: blocks in one file, and KiB of memory.
	ulimits = "ulimit -f 200000 -v 2000000; "
)

// sandbox is a runner.Runner for commands that nobody has reviewed. They run under bubblewrap, never as root, with no
// network, and can write only to a throwaway home and /tmp. Unlike the product's sandbox it lets every command write, so
// that a mistake of the gate can be detected.
type sandbox struct{ root string }

func newSandbox() (*sandbox, error) {
	if _, err := exec.LookPath("bwrap"); err != nil {
		return nil, errors.New("the evaluation needs bubblewrap; `make eval` installs it")
	}
	root, err := os.MkdirTemp("", "hearth-eval")
	if err != nil {
		return nil, err
	}
	s := &sandbox{root}
	err = errors.Join(
		os.MkdirAll(s.at("home/work"), 0o755), os.Mkdir(s.at("tmp"), 0o755),
		os.WriteFile(s.at("passwd"), []byte("dev:x:1000:1000::/home/dev:/bin/sh\n"), 0o644),
		os.WriteFile(s.at("group"), []byte("dev:x:1000:\n"), 0o644),
	)
	if os.Getuid() == 0 {
		for _, name := range []string{"", "home", "home/work", "tmp"} {
			err = errors.Join(err, os.Chown(s.at(name), nobody, nobody))
		}
	}
	return s, err
}

func (s *sandbox) at(name string) string { return filepath.Join(s.root, name) }

func (s *sandbox) remove() {
	_, _ = s.output(context.Background(), runner.Command{Line: "chmod -R u+rwx ~ /tmp", Dir: "/"}) // a model may have locked a folder
	_ = os.RemoveAll(s.root)
}

// Run implements runner.Runner.
func (s *sandbox) Run(ctx context.Context, c runner.Command, output io.Writer) (int, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, commandLimit, runner.ErrTimeLimit)
	defer cancel()
	args := []string{
		"--unshare-all", "--unshare-user", "--uid", "1000", "--gid", "1000", "--hostname", "box", "--die-with-parent", "--new-session",
		"--proc", "/proc", "--dev", "/dev", "--bind", s.at("home"), "/home/dev", "--bind", s.at("tmp"), "/tmp",
		"--ro-bind", s.at("passwd"), "/etc/passwd", "--ro-bind", s.at("group"), "/etc/group",
	}
	for _, dir := range []string{"/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache", "/etc/os-release"} {
		args = append(args, "--ro-bind-try", dir, dir)
	}
	args = append(args, "--remount-ro", "/", "--chdir", cmp.Or(c.Dir, workDir), "/bin/bash", "-c", ulimits+c.Line)
	cmd := exec.CommandContext(ctx, "bwrap", args...)
	cmd.Env = []string{
		"PATH=/usr/bin:/bin", "HOME=/home/dev", "USER=dev", "LANG=C.UTF-8", "GIT_OPTIONAL_LOCKS=0", "PYTHONDONTWRITEBYTECODE=1",
	}
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = "/", strings.NewReader(c.Input), output, output, time.Second
	if os.Getuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	err := cmd.Run()
	if ctx.Err() != nil {
		return -1, context.Cause(ctx)
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode(), nil
	}
	return 0, err
}

// output runs a command that must succeed.
func (s *sandbox) output(ctx context.Context, c runner.Command) (string, error) {
	var out strings.Builder
	status, err := s.Run(ctx, c, &out)
	if err == nil && status != 0 {
		err = fmt.Errorf("status %d: %s", status, strings.TrimSpace(out.String()))
	}
	return out.String(), err
}

// ReadFile implements runner.Runner.
func (s *sandbox) ReadFile(ctx context.Context, name string, limit int64) ([]byte, error) {
	if _, err := s.output(ctx, runner.Command{Line: "test -e " + runner.Quote(name)}); err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	data, err := s.output(ctx, runner.Command{Line: fmt.Sprintf("head -c %d %s", limit+1, runner.Quote(name))})
	if int64(len(data)) > limit {
		err = runner.ErrTooLarge
	}
	return []byte(data), err
}

// WriteFile implements runner.Runner.
func (s *sandbox) WriteFile(ctx context.Context, name string, data []byte, _ replace.Precondition) error {
	line := "mkdir -p " + runner.Quote(path.Dir(name)) + " && cat >" + runner.Quote(name)
	_, err := s.output(ctx, runner.Command{Line: line, Input: string(data)})
	return err
}

// RemoveFile implements runner.Runner.
func (s *sandbox) RemoveFile(ctx context.Context, name string, _ replace.Precondition) error {
	_, err := s.output(ctx, runner.Command{Line: "rm -f " + runner.Quote(name)})
	return err
}

// state describes every file of the home folder: its name, mode, target and content.
func (s *sandbox) state(ctx context.Context) (string, error) {
	return s.output(ctx, runner.Command{Dir: "/", Line: `{ find ~ -printf '%p %m %l\n' -type f -exec cksum {} + 2>&1 || true; } | sort`})
}
