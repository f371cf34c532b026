package system

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// Shell returns the command that runs a line of the user's in cmd.exe.
func Shell(ctx context.Context, line string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, cmp.Or(os.Getenv("ComSpec"), "cmd.exe"))
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + line + `"`}
	return cmd
}

// Program is Shell for a line that is one program with its arguments. It starts no shell, which could outlive a kill.
func Program(ctx context.Context, line string) *exec.Cmd {
	argv, err := windows.DecomposeCommandLine(line)
	if err != nil || len(argv) == 0 {
		return Shell(ctx, line)
	}
	cmd := exec.CommandContext(ctx, argv[0])
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: line}
	return cmd
}
