package gateway

import (
	"context"
	"errors"
	"slices"

	"hearth/inference"
	"hearth/inference/internal/sidecar"
	"hearth/inference/profile"
	"hearth/store/policy"
)

// ModelState is the status of a local model.
type ModelState = sidecar.State

// The states of a local model.
const (
	ModelStopped  = sidecar.Stopped
	ModelStarting = sidecar.Starting
	ModelLoading  = sidecar.Loading
	ModelReady    = sidecar.Ready
	ModelBusy     = sidecar.Busy
	ModelSleeping = sidecar.Sleeping
	ModelFailed   = sidecar.Failed
)

// ModelStatus is a local model and its sidecar, whichever process started that.
type ModelStatus struct {
	profile.Model
	State ModelState
	// Error says why it failed.
	Error string
	// Context is the size that it runs with, and Memory about what it takes now.
	Context int
	Memory  int64
	// GPULayers is all, auto for as many as fit, none, a number, or empty without a GPU.
	GPULayers string
}

// LocalModels returns the models in the order of their names. It starts and wakes none.
func (g *Gateway) LocalModels(ctx context.Context) ([]ModelStatus, error) {
	models, err := g.profiles.Models()
	servers := sidecar.List(ctx, runDir(g.settings()))
	// Profiles with different contexts run a model twice; the most active instance gives its state.
	order := []ModelState{ModelStopped, ModelFailed, ModelSleeping, ModelReady, ModelStarting, ModelLoading, ModelBusy}
	all := make([]ModelStatus, len(models))
	for i, m := range models {
		status := &all[i]
		status.Model, status.State = m, ModelStopped
		for _, s := range servers {
			if s.Spec.Model != m.Path {
				continue
			}
			if s.State.Loaded() {
				status.Memory += s.Spec.Need
			}
			if slices.Index(order, s.State) > slices.Index(order, status.State) {
				status.State = s.State
				status.Error = s.Error
				status.Context = s.Spec.ContextSize
				status.GPULayers = s.Spec.GPULayers
			}
		}
	}
	return all, err
}

// StartModel loads the named model, and keeps it for as long as this gateway is open.
func (g *Gateway) StartModel(ctx context.Context, name string) error {
	p := profile.Profile{Provider: profile.Local, Model: name}
	all, err := g.profiles.List()
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(all, func(q profile.Profile) bool { return q.Provider == p.Provider && q.Model == name }); i >= 0 {
		p = all[i]
	}
	return g.load(ctx, p)
}

func (g *Gateway) load(ctx context.Context, p profile.Profile) error {
	if err := policy.InForce().Check(policy.AI); err != nil {
		return err
	}
	l, err := g.localModels.open(p, g.settings().forModels())
	if err != nil {
		return err
	}
	return l.serve(ctx, func(string) {}, func(context.Context, session) (bool, error) { return true, nil })
}

// Preload loads the model that req would go to, if Hearth runs that, since a request is about to come.
func (g *Gateway) Preload(ctx context.Context, req inference.Request) error {
	p, err := g.profileFor(req)
	if err != nil || p.Provider != profile.Local {
		return err
	}
	return g.load(ctx, p)
}

// StopModel ends the named model for every process. It waits for requests in flight.
func (g *Gateway) StopModel(ctx context.Context, name string) error {
	m, err := g.profiles.Model(name)
	if err != nil {
		return err
	}
	for _, s := range sidecar.List(ctx, runDir(g.settings())) {
		if s.Spec.Model == m.Path {
			err = errors.Join(err, sidecar.Stop(ctx, s.Spec))
		}
	}
	return err
}
