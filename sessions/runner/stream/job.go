package stream

import (
	"context"
	"io"
	"strconv"
	"time"

	"hearth/sessions/runner"
)

// The lines that are written to a process here go to the watcher of run.sh. A failed write shows as its end.

// readStatus reads the three digits after a job's end mark, or returns -1.
func readStatus(from io.Reader) int {
	digits := make([]byte, 3)
	_, _ = io.ReadFull(from, digits) // after a short read, the digits do not parse
	status, err := strconv.Atoi(string(digits))
	if err != nil {
		return -1
	}
	return status
}

func detached(job *runner.Job) <-chan struct{} {
	if job == nil {
		return nil
	}
	return job.Detach
}

// followJob waits for what a command that has ended left running.
func followJob(ctx context.Context, s Process, job *runner.Job, status int, drained <-chan struct{}) error {
	_, _ = io.WriteString(s, "exited\n")
	grace := time.After(pipeGrace)
	for {
		select {
		case <-grace:
			job.Exited(status)
		case <-drained:
			return nil
		case <-job.Detach:
			return detach(s)
		case <-ctx.Done():
			return awaitKill(ctx, s)
		}
	}
}

func detach(s Process) error {
	_, _ = io.WriteString(s, "detach\n")
	s.Flush()
	time.Sleep(100 * time.Millisecond) // for the server to pass the line on
	return runner.ErrDetached
}

// awaitKill gives the watcher time to end a command whose context has ended.
func awaitKill(ctx context.Context, s Process) error {
	select {
	case <-s.Done():
	case <-time.After(killGrace):
	}
	return context.Cause(ctx)
}
