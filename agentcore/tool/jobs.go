package tool

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"hearth/agentcore/event"
	"hearth/agentcore/place"
	"hearth/inference/mask"
	"hearth/internal/text"
)

// unreadOutputBytes is how much of a job's new output the model gets with each turn, unasked.
const unreadOutputBytes = 1000

// Jobs holds a conversation's commands that keep running while the model works, and after that. List, Output, Stop and
// Close are safe from any goroutine. Only the current run may call the other methods.
type Jobs struct {
	Secrets *mask.Known

	mu    sync.Mutex
	jobs  []*job // until their end has been reported
	count int
}

type job struct {
	*process
	number int
	line   string
	// commandID is that of a command whose end is still to be reported, or zero.
	commandID int
	// mustFinish says that stopping it halfway would do harm.
	mustFinish bool
	kept       atomic.Bool
}

func (j *job) describe() event.Job {
	return event.Job{Number: j.number, Line: j.line, Background: j.state() == background, Kept: j.kept.Load()}
}

func (j *Jobs) all() []*job {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.jobs)
}

func (j *Jobs) find(number int) *job {
	for _, one := range j.all() {
		if one.number == number {
			return one
		}
	}
	return nil
}

// Used reports whether the conversation has ever had a job.
func (j *Jobs) Used() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.count > 0
}

// List returns the jobs that still run.
func (j *Jobs) List() (list []event.Job) {
	for _, one := range j.all() {
		if one.state() != over {
			list = append(list, one.describe())
		}
	}
	return list
}

// Output returns the start and the end of what a job has printed.
func (j *Jobs) Output(number int) string {
	if one := j.find(number); one != nil {
		return j.Secrets.HidePasswords(one.output.String())
	}
	return ""
}

// Stop ends a job, and waits for that.
func (j *Jobs) Stop(number int) {
	if one := j.find(number); one != nil {
		one.stop()
	}
}

// Close detaches the jobs: they keep running, and their output is discarded. Read-only jobs are stopped.
func (j *Jobs) Close() {
	for _, one := range j.all() {
		if one.detach == nil {
			one.stop()
			continue
		}
		one.detach()
		select {
		case <-one.done:
		case <-time.After(2 * time.Second): // its runner cannot detach
			one.stop()
		}
	}
}

// adopt makes a job of a process, and returns what to tell the model.
func (j *Jobs) adopt(run Run, p *process, c command, where *place.Place) string {
	where.Retain()
	go func() {
		<-p.done
		where.Release()
	}()
	j.mu.Lock()
	j.count++
	added := &job{process: p, number: j.count, line: c.Line, mustFinish: c.Category == event.CategoryPackages && !c.reads}
	j.jobs = append(j.jobs, added)
	j.mu.Unlock()

	run.Emit(event.JobStarted{Job: added.describe(), ID: c.ID})
	if c.ended {
		return fmt.Sprintf(" What it started goes on in the background, as job %d.", added.number)
	}
	added.commandID = c.ID
	return fmt.Sprintf("It is still running, as job %d. Go on with something else, wait for it, or stop it. "+
		"It may be stopped when you finish, so wait if its result matters.", added.number)
}

// News returns what has happened to the jobs since the model was last told.
func (j *Jobs) News(run Run) (news []Result) {
	for _, one := range j.all() {
		if result, changed := j.report(run, one); changed {
			result.Data = text.Clip(result.Data, unreadOutputBytes)
			news = append(news, result)
		}
	}
	return news
}

// report tells the run and the model a job's status.
func (j *Jobs) report(run Run, one *job) (result Result, changed bool) {
	state := one.state()
	result = Result{Data: j.Secrets.HidePasswords(one.readNew()), MayRepeat: true}
	j.Secrets.Learn(result.Data)
	how := "is still running"
	if state != running && one.commandID != 0 {
		run.Emit(one.ended(one.commandID, j.Secrets.HidePasswords(one.output.String())))
		one.commandID, changed = 0, true
		how = "has ended. " + one.outcome() + ". What it started goes on in the background"
	}
	if state == over {
		j.mu.Lock()
		j.jobs = slices.DeleteFunc(j.jobs, func(other *job) bool { return other == one })
		j.mu.Unlock()
		run.Emit(event.JobEnded{Job: one.describe(), Result: one.shortOutcome()})
		how, result.Failed, changed = "has ended. "+one.outcome(), one.failed(), true
	}
	result.Note = fmt.Sprintf("Job %d (%s) %s.", one.number, text.Clip(one.line, 200), how)
	if result.Data == "" {
		result.Note += " No new output."
	} else {
		result.Note += " Its new output:"
	}
	return result, changed || result.Data != ""
}

func (j *job) shortOutcome() string {
	if j.problem() != nil {
		return strings.TrimPrefix(j.outcome(), "It ")
	}
	return fmt.Sprint("ended with exit status ", j.status)
}

// JobChoice is the user's decision about the jobs that are left when the model has finished.
type JobChoice int

// The choices.
const (
	// TidyJobs is for when nobody is asked. Background processes keep running, a package manager is waited for, and any other
	// command is stopped.
	TidyJobs JobChoice = iota
	KeepJobs
	StopJobs
	// AwaitJobs waits for the commands to end. Their background processes keep running.
	AwaitJobs
)

// Settle carries out a choice as a run ends, and returns the final reports. Once ctx has ended, nothing is waited for.
func (j *Jobs) Settle(ctx context.Context, run Run, choice JobChoice) []Result {
	for _, one := range j.all() {
		ownCommand := one.commandID != 0 && one.state() == running
		switch {
		case choice == StopJobs:
			one.stop()
		case choice == KeepJobs:
			one.timer.Stop()
			one.kept.Store(true)
		case !ownCommand:
		case choice == AwaitJobs || one.mustFinish:
			run.Emit(event.Waiting{Text: fmt.Sprint("waiting for job ", one.number)})
			select {
			case <-one.exited:
			case <-ctx.Done():
				one.stop()
			}
		default:
			one.stop()
		}
	}
	news := j.News(run)
	for _, one := range j.all() {
		if one.commandID != 0 {
			output, seconds := j.Secrets.HidePasswords(one.output.String()), event.Seconds(time.Since(one.started))
			run.Emit(event.CommandEnded{ID: one.commandID, Exit: -1, Seconds: seconds, Output: output, Error: "left running"})
			one.commandID = 0
		}
	}
	return news
}
