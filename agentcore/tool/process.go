package tool

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
	"unicode/utf8"

	"hearth/agentcore/event"
	"hearth/internal/text"
	"hearth/sessions/runner"
)

// liveBytes holds all the 64,000 characters that a live shell keeps.
const liveBytes = 64_000 * utf8.UTFMax

// noLimit is given to the runner, since a process has a timer of its own, which the user can lift.
const noLimit = 10 * 365 * 24 * time.Hour

var errStopped = errors.New("stopped")

// process is a command that runs on a goroutine of its own, and so can outlast its step and its run.
type process struct {
	output  text.Capture
	read    int64 // how much of the output the model has been given
	started time.Time
	limit   time.Duration
	timer   *time.Timer
	cancel  context.CancelCauseFunc
	// detach releases the process without ending it. It is nil where that cannot be done.
	detach func()

	// exited is closed once the command's shell has ended, and done once nothing of it is left.
	exited, done chan struct{}
	status       int     // set before exited is closed
	seconds      float64 // set before exited is closed
	err          error   // set before done is closed
}

type processState int

const (
	running    processState = iota
	background              // the command has ended, and something that it started still holds its output
	over
)

func startProcess(ctx context.Context, shell runner.Commander, c runner.Command, live bool) *process {
	ctx, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	p := &process{started: time.Now(), limit: c.Limit, cancel: cancel, exited: make(chan struct{}), done: make(chan struct{})}
	p.timer = time.AfterFunc(c.Limit, func() { cancel(runner.ErrTimeLimit) })
	c.Limit = noLimit

	var once sync.Once
	exit := func(status int) {
		once.Do(func() {
			p.timer.Stop()
			p.status, p.seconds = status, event.Seconds(time.Since(p.started))
			close(p.exited)
		})
	}
	if live {
		p.output.Keep = liveBytes / 2
	} else if !c.Sandboxed {
		detached := make(chan struct{})
		p.detach = sync.OnceFunc(func() { close(detached) })
		c.Job = &runner.Job{Exited: exit, Detach: detached}
	}
	go func() {
		status := -1
		defer func() { // the caller's recover does not reach this goroutine
			if problem := recover(); problem != nil {
				p.err = fmt.Errorf("a bug in Hearth ended the command (%v); please report it", problem)
			}
			if p.err != nil && ctx.Err() != nil {
				p.err = context.Cause(ctx)
			}
			close(p.done)
			exit(status)
			cancel(nil)
		}()
		status, p.err = shell.Run(ctx, c, &p.output)
	}()
	return p
}

func (p *process) state() processState {
	select {
	case <-p.done:
		<-p.exited
		return over
	default:
	}
	select {
	case <-p.exited:
		return background
	default:
		return running
	}
}

// stop ends the command and all that it started, and waits for that.
func (p *process) stop() {
	p.cancel(errStopped)
	<-p.done
}

// problem is why the command did not end by itself, or nil.
func (p *process) problem() error {
	if p.state() != over {
		return nil
	}
	return p.err
}

// failed, outcome and ended describe a command that is no longer running.
func (p *process) failed() bool { return p.problem() != nil || p.status != 0 }

func (p *process) outcome() string {
	switch err := p.problem(); {
	case errors.Is(err, runner.ErrTimeLimit):
		return fmt.Sprintf("It ran past its time limit of %v, and was stopped", p.limit)
	case errors.Is(err, errStopped):
		return "It was stopped"
	case err != nil:
		return "It failed: " + text.Line(err.Error())
	}
	return fmt.Sprint("Exit status ", p.status)
}

func (p *process) ended(id int, output string) event.CommandEnded {
	end := event.CommandEnded{ID: id, Exit: p.status, Seconds: p.seconds, Output: output}
	if err := p.problem(); err != nil {
		end.Exit, end.Error = -1, text.Line(err.Error())
		if errors.Is(err, runner.ErrTimeLimit) {
			end.Error += fmt.Sprintf(" after %v; raise agent.command_seconds if it needs longer", p.limit)
		}
	}
	return end
}

// readAll returns the start and the end of the output so far.
func (p *process) readAll() string {
	p.read = p.output.Len()
	return p.output.String()
}

// readNew returns the end of what was printed since the last read.
func (p *process) readNew() (output string) {
	output, p.read = p.output.Since(p.read)
	return output
}
