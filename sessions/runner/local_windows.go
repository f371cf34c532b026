package runner

import (
	"context"
	"errors"
	"io"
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

// followJob is never called: on Windows all that a command starts ends with it.
func followJob(context.Context, *exec.Cmd, *Job, io.Writer) (int, error) {
	return 0, errors.ErrUnsupported
}
