package sidecar

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"

	"hearth/internal/winjob"
)

// detached keeps the first user's Ctrl+C and closing console away from the supervisor.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}

// startChild makes the server die even with a supervisor that is killed.
func startChild(cmd *exec.Cmd) (kill func(), err error) {
	job, err := winjob.Start(cmd)
	return func() {
		job.Kill()
		job.Release()
	}, err
}

// reserve picks a loopback port, which every Windows build of llama-server can bind. The key guards it.
func (s *server) reserve(Spec) (args []string, err error) { return s.loopback() }
