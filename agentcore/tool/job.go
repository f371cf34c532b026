package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"hearth/agentcore/event"
	"hearth/inference"
)

// Job waits for, reads or stops a command that goes on as a job.
type Job struct {
	Run  Run
	Jobs *Jobs
}

// Spec implements Tool.
func (Job) Spec() inference.ToolSpec {
	return newSpec("job", "Wait for a job to end, read its new output, or stop it.",
		required("job", aNumber, "The job's number."),
		required("action", aString+`,"enum":["wait","read","stop"]`, "What to do."),
		optional("seconds", aNumber, "How long to wait at most; 60 unless given."))
}

type jobArguments struct {
	Job     int
	Action  string
	Seconds float64
}

// Prepare implements Tool. Stopping needs no approval, since the job is the model's own.
func (t Job) Prepare(_ context.Context, call Call) (*Action, error) {
	arguments, err := decode[jobArguments](call)
	if err != nil {
		return nil, err
	}
	one := t.Jobs.find(arguments.Job)
	switch {
	case one == nil:
		return nil, fmt.Errorf("there is no job %d; it has ended, or Hearth was restarted and only its process is left", arguments.Job)
	case arguments.Action != "wait" && arguments.Action != "read" && arguments.Action != "stop":
		return nil, errors.New(`"action" must be "wait", "read" or "stop"`)
	}
	run := func(ctx context.Context, _ int) (Result, error) {
		switch arguments.Action {
		case "wait":
			seconds := min(cmp.Or(max(arguments.Seconds, 0), 60), longestWait.Seconds())
			t.wait(ctx, one, time.Duration(seconds*float64(time.Second)))
		case "stop":
			one.stop()
		}
		if t.Jobs.find(one.number) == nil {
			return Result{Note: "That job has ended already."}, ctx.Err()
		}
		result, _ := t.Jobs.report(t.Run, one)
		result.MayRepeat = arguments.Action == "wait"
		return result, ctx.Err()
	}
	return &Action{Verdict: harmless, Silent: true, Run: run}, nil
}

func (t Job) wait(ctx context.Context, one *job, most time.Duration) {
	t.Run.Emit(event.Waiting{Text: fmt.Sprint("waiting for job ", one.number)})
	end := one.exited
	if one.state() == background {
		end = one.done
	}
	select {
	case <-end:
	case <-time.After(most):
	case <-t.Run.Interrupted():
	case <-ctx.Done():
	}
}
