//go:build unix

package typedssh

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/google/renameio/v2"
	"golang.org/x/term"

	"hearth/sessions/sshconfig"
)

// sshFailed is OpenSSH's status for any failure of its own.
const sshFailed = 255

// Install makes the link in dir lead to program, which must call [Run] if it is [Invoked].
func Install(dir, program string) error {
	if target, _ := os.Readlink(Link(dir)); target == program {
		return nil
	}
	return renameio.Symlink(program, Link(dir))
}

// Run runs the ssh of the PATH with the arguments of argv, and returns its exit status.
func Run(argv []string) int {
	announced := announcement(filepath.Dir(argv[0]), os.Getpid())
	os.Remove(announced) // a killed command with the same id may have left these
	os.Remove(announced + folderSuffix)

	program, err := findSSH()
	if err != nil {
		fmt.Fprintln(os.Stderr, "hearth:", err)
		return 127
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM)
	defer stop()
	args := argv[1:]
	line, err := sshconfig.ParseCommandLine(args)
	if err == nil && line.Plain && term.IsTerminal(syscall.Stdin) && term.IsTerminal(syscall.Stdout) {
		if m, ok := newMaster(ctx, program, args); ok {
			defer m.close()
			return keepConnected(ctx, m, line.Host, announced)
		}
	}
	if ctx.Err() != nil {
		return sshFailed
	}
	err = syscall.Exec(program, append([]string{"ssh"}, args...), os.Environ())
	fmt.Fprintf(os.Stderr, "hearth: cannot start %s: %v\n", program, err)
	return 126
}

func findSSH() (string, error) {
	program, err := exec.LookPath("ssh")
	if err != nil {
		return "", errors.New("ssh is not in the PATH; install OpenSSH's client, or use `hearth ssh`")
	}
	found, _ := os.Stat(program)
	path, _ := os.Executable()
	if self, err := os.Stat(path); err == nil && os.SameFile(found, self) {
		return "", fmt.Errorf("%s is Hearth's own link; take its folder out of the PATH", program)
	}
	return program, nil
}
