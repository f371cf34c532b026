package xvfb

import (
	"os/exec"
	"syscall"
)

// dieWithParent covers a test binary that panics or times out, and so runs no clean-up.
func dieWithParent(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Pdeathsig = syscall.SIGTERM
}
