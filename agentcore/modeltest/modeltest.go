// Package modeltest shows how well a model does as the agent. It asks a few questions about files that it makes up, and
// checks the answers. Every command runs in the sandbox, whatever the gate's verdict is.
package modeltest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"hearth/agentcore"
	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/agentcore/web"
	"hearth/inference/gateway"
	"hearth/internal/replace"
	"hearth/sessions/runner"
	"hearth/store/config"
)

const (
	maxTurns      = 6
	questionLimit = 3 * time.Minute
	commandLimit  = 20 * time.Second
)

// Result is how one question went.
type Result struct {
	Goal string
	// Answer is empty if the model gave none, and Reason then says why.
	Answer, Reason string
	Want           string
	Right          bool
	Took           time.Duration
}

// Progress is notified of each question, before it is asked and after.
type Progress struct {
	Asking   func(number, of int)
	Answered func(Result)
}

// Run tests the named profile. It leaves nothing in the user's history, and uses none of their rules, skills or tools.
func Run(ctx context.Context, models *gateway.Gateway, profile string, progress Progress) (results []Result, err error) {
	if _, err := runner.Sandbox(); err != nil {
		return nil, fmt.Errorf("the test runs a model's commands only in a sandbox, and there is none here: %w", err)
	}
	scratch, err := os.MkdirTemp("", "hearth-test-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	core := agentcore.Open(config.DirsUnder(filepath.Join(scratch, "home")), config.Default())
	defer func() { err = errors.Join(err, core.Close()) }()
	core.Agent.Gateway, core.Gatherer.Gateway = models, models

	all := questions()
	for i, q := range all {
		progress.Asking(i+1, len(all))
		dir := filepath.Join(scratch, fmt.Sprint("work", i+1))
		if err := writeFiles(dir, q.files); err != nil {
			return results, err
		}
		result, err := put(ctx, core.Agent, profile, q, dir)
		if err != nil {
			return results, err
		}
		progress.Answered(result)
		results = append(results, result)
	}
	return results, nil
}

func writeFiles(dir string, files map[string]string) error {
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// put asks one question. It fails where the profile is at fault, and not the model.
func put(ctx context.Context, a *agent.Agent, profile string, q question, dir string) (Result, error) {
	limited, cancel := context.WithTimeout(ctx, questionLimit)
	defer cancel()
	replied, start := false, time.Now()
	end := a.Run(limited, agent.Task{
		Goal: q.goal, Dir: dir, Profile: profile, Mode: agent.ReadOnly, Web: web.Off, MaxTurns: maxTurns, CommandLimit: commandLimit,
		Runner: confined{}, Env: runner.Env{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "LANG=C.UTF-8"},
		Emit: func(e event.Event) {
			if _, ok := e.(event.Replied); ok {
				replied = true
			}
		},
	})
	result := Result{Goal: q.goal, Want: q.want, Took: time.Since(start)}
	result.Reason = cmp.Or(end.Reason, end.Answer, string(end.Outcome))
	switch {
	case ctx.Err() != nil:
		return result, ctx.Err()
	case end.FellBackFrom != "":
		return result, fmt.Errorf("%s failed, and its fallback %s answered; `hearth profile test` shows why", end.FellBackFrom, end.Profile)
	case end.Outcome == event.Done:
		result.Answer, result.Right = end.Answer, q.isRight(end.Answer)
	case limited.Err() != nil:
		result.Reason = fmt.Sprintf("it took over %.0f minutes", questionLimit.Minutes())
	case !replied:
		return result, errors.New(result.Reason)
	}
	return result, nil
}

// confined runs commands on this computer without write access, the network or access to other programs.
type confined struct{ runner.Local }

var errReadOnly = errors.New("the test changes no file")

func (c confined) Run(ctx context.Context, command runner.Command, output io.Writer) (int, error) {
	command.Sandboxed = true
	command.Access = 0
	command.Job = nil
	return c.Local.Run(ctx, command, output)
}

func (confined) WriteFile(context.Context, string, []byte, replace.Precondition) error {
	return errReadOnly
}

func (confined) RemoveFile(context.Context, string, replace.Precondition) error { return errReadOnly }
