package pane

import (
	"cmp"
	"context"

	"hearth/agentcore/agent"
	"hearth/gui/internal/future"
	"hearth/gui/internal/termview"
	"hearth/sessions"
	"hearth/sessions/hosts"
)

// Machine is where a pane is, as its tab, its edge and the status bar show it.
type Machine struct {
	// Name is empty for the user's own account on this computer.
	Name string
	sessions.Location
	hosts.Traits
	// Joined is the host of a typed ssh, once the user has asked for its files and Hearth has logged in for them.
	Joined *hosts.Target

	lookup *future.Future[hosts.Traits]
}

// DescribeMachine names the pane's machine at once, and looks up its colour and its mode in the background.
func (p *Pane) DescribeMachine() {
	m, session, where := &p.Machine, p.Session, p.Session.Location()
	m.Location, m.Name = where, termview.Legible(where.Name(session.Host()))
	m.lookup.Discard()
	if m.Name == "" {
		m.Traits = hosts.Traits{}
		return
	}
	lookUp := func(ctx context.Context) (hosts.Traits, error) {
		return lookUpTraits(ctx, p.app.Core.Hosts, session, where)
	}
	// A host that cannot be looked up has no traits here. A run there reports the cause.
	m.lookup = future.Go(p.app.Context, p.Queue, lookUp, func(traits hosts.Traits, _ error) { m.Traits = traits })
}

// lookUpTraits may block.
func lookUpTraits(ctx context.Context, store *hosts.Store, session *sessions.Pane, where sessions.Location) (hosts.Traits, error) {
	host := cmp.Or(where.Typed, session.Target())
	if host == nil && session.Host() != "" { // it has not connected yet
		saved, err := store.Resolve(ctx, session.Host())
		if err != nil {
			return hosts.Traits{}, err
		}
		host = &saved
	}
	return store.TraitsAlong(ctx, host, where.Way)
}

// UsualMode is the mode of a run from this pane, unless the user chooses another.
func (p *Pane) UsualMode() agent.Mode {
	// Both values were validated. On an error, ParseMode returns a mode that asks first.
	mode, _ := agent.ParseMode(cmp.Or(string(p.Machine.Mode), p.settings().Agent.Mode))
	return mode
}
