//go:build unix

package sidecar

import (
	"os"
	"syscall"
)

// detached keeps the first user's Ctrl+C and hang-up away from the supervisor.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// kill ends the whole group, as llama-server may be a wrapper script. The
// server keeps nothing that a gentler signal would save.
func kill(p *os.Process) {
	_ = syscall.Kill(-p.Pid, syscall.SIGKILL) // fails only if all are gone
}
