package agentpanel

import (
	"context"
	"errors"
	"fmt"
	"time"

	"hearth/agentcore"
	"hearth/gui/internal/markdown"
	"hearth/inference"
	"hearth/inference/setup"
	"hearth/internal/ask"
)

// worker is the part of a run that blocks. It has its own goroutine, and shares
// only the inbox with the frame loop.
type worker struct {
	Services
	goal   string
	locate Locate
	inbox  *inbox
	wake   func()
}

// worker returns the function that carries out the run.
func (r *run) worker(host Host) func() {
	w := worker{Services: host.Services(), goal: r.goal, locate: r.locate, inbox: &r.inbox, wake: host.Wake}
	ctx, cancel := context.WithCancel(ask.With(context.Background(), w.Asker))
	r.cancel = cancel
	return func() {
		defer cancel()
		w.emit(w.work(ctx))
	}
}

func (w worker) emit(e agentcore.Event) {
	w.inbox.put(e)
	w.wake()
}

func failure(reason string) ended {
	return ended{Ended: agentcore.Ended{Outcome: agentcore.Failed, Reason: reason}}
}

func (w worker) work(ctx context.Context) (end ended) {
	defer func() {
		if problem := recover(); problem != nil {
			end = failure(fmt.Sprintf("Hearth has a bug, which ended this run: %v\nThe terminal is not affected. Please report it.", problem))
		}
	}()
	place, err := w.locate(ctx)
	if errors.Is(err, context.Canceled) {
		return ended{Ended: agentcore.Ended{Outcome: agentcore.Cancelled, Reason: "nothing was run"}}
	} else if err != nil {
		return failure(err.Error())
	}
	w.emit(located{place})
	localDir := place.Dir
	if place.Host != nil {
		localDir = ""
	}
	if !w.ensureModel(ctx, localDir) {
		return ended{Ended: agentcore.Ended{Outcome: agentcore.Cancelled,
			Reason: "no model was set up. Run again returns to the offer, and a download resumes where it stopped"}}
	}
	result := w.Run(ctx, agentcore.Task{
		Goal: w.goal, Host: place.Host, Dir: place.Dir, Approve: w.approve,
		MaxTurns: w.Settings.Agent.MaxTurns, CommandLimit: time.Duration(w.Settings.Agent.CommandSeconds) * time.Second,
		Emit: w.emit,
	})
	return ended{result, markdown.Parse(result.Answer)}
}

func (w worker) approve(ctx context.Context, a agentcore.Approval) agentcore.Choice {
	reply := make(chan agentcore.Choice, 1)
	w.emit(asked{a, reply})
	select {
	case choice := <-reply:
		return choice
	case <-ctx.Done():
		return agentcore.Decline
	}
}

// source is the user's reply to the offer. The zero value only has the worker
// look for a profile again.
type source struct {
	download bool
	path     string
}

// ensureModel offers a first model until there is a profile, or ctx ends.
func (w worker) ensureModel(ctx context.Context, dir string) bool {
	var (
		from    source
		problem error
	)
	for w.lacksModel() {
		model, reply := setup.Recommend(), make(chan source, 1)
		w.emit(offered{model, setup.CheckRuntime(w.Settings.Models.LlamaServer), from, problem, reply})
		select {
		case from = <-reply:
		case <-ctx.Done():
			return false
		}
		if !w.lacksModel() { // another pane was quicker
			break
		}
		if problem = w.install(ctx, model, from, dir); ctx.Err() != nil {
			return false
		}
		if problem == nil && from != (source{}) {
			w.emit(installed{})
		}
	}
	return true
}

func (w worker) lacksModel() bool {
	_, err := w.Gateway.Resolve("")
	return errors.Is(err, inference.ErrNoProfile)
}

func (w worker) install(ctx context.Context, model setup.Offer, from source, dir string) (err error) {
	switch {
	case from.download:
		var (
			began time.Time
			had   int64 // from an earlier try, which must not count as speed
		)
		_, err = w.Installer.Download(ctx, model, func(now setup.Progress) {
			e := progressed{Progress: now}
			if began.IsZero() {
				began, had = time.Now(), now.Done
			} else if took := time.Since(began).Seconds(); took >= 1 {
				e.speed = float64(max(now.Done-had, 0)) / took
			}
			w.emit(e)
		})
	case from.path != "":
		_, err = w.Installer.Import(setup.TypedPath(from.path, dir), "")
	}
	return err
}
