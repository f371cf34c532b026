//go:build unix

package runner

import (
	"os"
	"os/exec"
	"syscall"
	"time"
)

// termGrace lets programs clean up, and sudo pass the signal on, before they are killed.
const termGrace = 200 * time.Millisecond

// supervise runs cmd so that it does not outlive this process.
func supervise(cmd *exec.Cmd, c Command) error {
	isolate(cmd)
	start := cmd.Start
	if _, err := Sandbox(); c.Sandboxed && err == nil {
		// sort and here-documents need a temporary folder. On a full disk, most commands still work without.
		scratch, err := os.MkdirTemp("", "hearth-scratch")
		if err == nil {
			defer os.RemoveAll(scratch)
			cmd.Env = append(cmd.Env, "TMPDIR="+scratch)
		}
		start = func() error { return confined(scratch, c.Access, cmd.Start) }
	}
	tie, err := newReaper()
	if err != nil {
		return err
	}
	defer tie.release()
	if err := start(); err != nil {
		return err
	}
	tie.hold(cmd.Process.Pid)
	return cmd.Wait()
}

// isolate gives the command a session of its own: it has no terminal to prompt on, and can be ended as a whole.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error {
		signalSession(cmd.Process.Pid, syscall.SIGTERM)
		time.Sleep(termGrace)
		signalSession(cmd.Process.Pid, syscall.SIGKILL)
		return nil
	}
}

func signalSession(leader int, signal syscall.Signal) {
	// A process that has already gone is the only likely failure.
	_ = syscall.Kill(-leader, signal)
	for _, pid := range sessionMembers(leader) {
		_ = syscall.Kill(pid, signal)
	}
}

func exitStatus(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}
