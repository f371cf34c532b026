//go:build unix

package sidecar

import (
	"os/exec"
	"syscall"

	"hearth/internal/localsock"
)

// detached keeps the first user's Ctrl+C and hang-up away from the supervisor.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// startChild starts the server. The returned kill ends the whole group, as llama-server may be a wrapper script. The
// server keeps nothing that a gentler signal would save.
func startChild(cmd *exec.Cmd) (kill func(), err error) {
	cmd.SysProcAttr = processAttributes()
	return func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }, cmd.Start() // kill fails only if all are gone
}

// reserve picks llama-server's address, and returns the flags for it.
func (s *server) reserve(spec Spec) (args []string, err error) {
	s.Socket, err = localsock.Reserve(spec.file(".sock"))
	return []string{"--host", s.Socket}, err
}
