package runner

import (
	"os"
	"os/exec"

	"hearth/internal/winjob"
)

// supervise runs cmd so that it does not outlive this process.
func supervise(cmd *exec.Cmd, _ Command) error {
	job, err := winjob.Start(cmd)
	if err != nil {
		return err
	}
	defer job.Release()
	return cmd.Wait()
}

func exitStatus(state *os.ProcessState) int { return state.ExitCode() }
