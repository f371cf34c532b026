package agentpanel

import (
	"context"
	"errors"
	"sync"
	"time"

	"hearth/inference"
	"hearth/inference/setup"
	"hearth/internal/system"
)

// source is the user's reply to the offer. The zero value only makes the worker check for a profile again.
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
		w.emit(offered{model, w.Installer.FindRuntime(), from, problem, reply})
		stop := w.discover(ctx)
		from = w.awaitSource(ctx, reply)
		stop()
		if ctx.Err() != nil {
			return false
		}
		if !w.lacksModel() { // another pane has set up a model meanwhile
			break
		}
		problem = w.install(ctx, model, from, dir)
		if ctx.Err() != nil {
			return false
		}
		if problem == nil && from != (source{}) {
			w.emit(installed{})
		}
	}
	return true
}

// discover looks for servers and tools in the background, so that the card can be used meanwhile. stop cancels the search and waits for it.
func (w worker) discover(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var search sync.WaitGroup
	if w.OpenWizard != nil {
		search.Go(func() {
			if found := w.Gateway.Discover(ctx); ctx.Err() == nil {
				w.emit(discovered{existingOptions(found, w.Gateway.CheckOnline() != nil)})
			}
		})
	}
	return func() {
		cancel()
		search.Wait()
	}
}

// awaitSource waits for the user's choice. It also returns when the setup assistant or another process has added a model.
func (w worker) awaitSource(ctx context.Context, reply <-chan source) source {
	for tick := time.Tick(time.Second); ; {
		select {
		case from := <-reply:
			return from
		case <-ctx.Done():
			return source{}
		case <-tick:
			if !w.lacksModel() {
				return source{}
			}
		}
	}
}

func (w worker) lacksModel() bool {
	_, err := w.Gateway.Resolve("")
	return errors.Is(err, inference.ErrNoProfile)
}

// install downloads or imports the one model that the goal needs, as the setup assistant would.
func (w worker) install(ctx context.Context, offer setup.Offer, from source, dir string) (err error) {
	model := offer.Candidate()
	if from.path != "" {
		model, err = setup.OnDisk(system.TypedPath(from.path, dir))
	}
	if err != nil || from == (source{}) {
		return err
	}
	plan, err := w.Installer.Review(ctx, setup.Picks{Text: &model})
	if err != nil {
		return err
	}
	var pace setup.Pace
	_, err = w.Installer.Install(ctx, plan, func(step setup.Step) {
		w.emit(progressed{step, pace.Describe(step.Progress, time.Now())})
	})
	return err
}
