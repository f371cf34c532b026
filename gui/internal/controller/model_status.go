package controller

import (
	"cmp"
	"context"
	"errors"

	"hearth/agentcore"
	"hearth/gui/internal/termview"
	"hearth/inference"
	"hearth/inference/gateway"
	"hearth/inference/profile"
	"hearth/sessions/hosts"
	"hearth/store/policy"
)

// modelRoute holds the inputs that decide which model serves the current view.
type modelRoute struct {
	profile string // the user's choice, if any
	model   string // likewise
	use     inference.Use
	// A pane sets host. A chat or a file sets only hostName.
	host     *hosts.Target
	hostName string
}

// modelStatus says where requests go from the view in front.
type modelStatus struct {
	text, today          string
	local, cloud, failed bool
}

// lookUpModel may block, and is safe from any goroutine.
func lookUpModel(ctx context.Context, core *agentcore.Core, route modelRoute) modelStatus {
	if text := lockedStatus(); text != "" {
		return modelStatus{text: text, failed: core.Policy().Err != nil}
	}
	connection, err := hostProfile(ctx, core, route.host)
	if err != nil {
		return modelStatus{text: "No agent on this host"}
	}
	if route.hostName != "" {
		connection, _ = core.Hosts.ProfileOf(route.hostName) // a request reports a record that cannot be read
	}
	p, err := core.Profiles.Choose(route.profile, connection, route.use)
	p = p.WithModel(route.model)
	switch {
	case errors.Is(err, inference.ErrNoProfile):
		return modelStatus{text: "No model yet"}
	case errors.Is(err, profile.ErrVacant):
		return modelStatus{text: "No model chosen"}
	case err != nil:
		return modelStatus{text: "No model · " + termview.Legible(err.Error())}
	case p.Masked() && p.Via != "":
		return modelStatus{text: "Model on " + termview.Legible(p.Via) + ", masked · " + termview.Legible(p.Model), cloud: true}
	case p.Masked():
		return modelStatus{text: "Model in the cloud · " + p.Name + " · " + termview.Legible(p.Model), cloud: true}
	}
	state := modelState(ctx, core, p)
	text := "Model on " + termview.Legible(cmp.Or(p.Via, "this computer")) + " · " + termview.Legible(p.Model) + stateWords[state]
	if cloud := core.Profiles.UnaskedCloud(p); cloud != "" {
		text += " · else " + cloud + " in the cloud"
	}
	return modelStatus{text: text, local: true, failed: state == gateway.ModelFailed}
}

// stateWords has no entry for a model that waits for its first request.
// A busy model is shown as ready, because the bar is not told when a request ends.
var stateWords = map[gateway.ModelState]string{
	gateway.ModelReady: " · ready", gateway.ModelBusy: " · ready",
	gateway.ModelSleeping: " · sleeping", gateway.ModelFailed: " · failed",
}

func modelState(ctx context.Context, core *agentcore.Core, p profile.Profile) gateway.ModelState {
	if p.Provider != profile.Local {
		return gateway.ModelStopped
	}
	models, _ := core.Gateway.LocalModels(ctx) // the AI Manager shows the error
	for _, m := range models {
		if m.Name == p.Model {
			return m.State
		}
	}
	return gateway.ModelStopped
}

// lockedStatus is what the status bar says in place of a model, or "".
func lockedStatus() string {
	switch p := policy.InForce(); {
	case p.Err != nil:
		return "AI is locked: the policy cannot be used"
	case !p.Allows(policy.AI):
		return "AI is turned off by the policy"
	}
	return ""
}
