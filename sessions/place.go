package sessions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"hearth/sessions/hosts"
	"hearth/sessions/route"
	"hearth/sessions/runner"
)

// Place is where the user of a pane is: a machine, an account, a folder and its variables.
type Place struct {
	// Host is nil for this computer. Route holds the further hops from there.
	Host  *hosts.Target
	Route route.Route
	// Dir is empty if the host does not report it.
	Dir string
	// Env is nil if the shell does not report it.
	Env  runner.Env
	Last *LastCommand
	// Own says that this is the shell that the pane started.
	Own bool
	// Program, if set, is running in the foreground, so there is no prompt.
	Program *Program
	// Note says what could not be found out.
	Note string

	// unconfirmed is the process id of the typed ssh that leads here, until the user has let the agent follow it.
	unconfirmed int
}

// maxHops is how deep places may nest.
const maxHops = 8

// Locate finds the pane's place. It follows tmux and screen, and after asking the ask.Asker of ctx also sudo,
// su, ssh and containers. Where it cannot tell the place, it asks whether to use the last one that it is sure of.
// If the user declines, the error is ask.ErrCancelled.
func (p *Pane) Locate(ctx context.Context) (Place, error) {
	if p.remote != nil && p.Target() == nil {
		return Place{}, fmt.Errorf("this pane has not connected to %s yet; connect it first", p.Host())
	}
	if place, ok := p.askOwnShell(ctx); ok {
		return place, nil
	}
	p.locating.Lock()
	defer p.locating.Unlock()
	w := p.newWalk()
	place, err := w.toEnd(ctx)
	if lost, ok := errors.AsType[lostError](err); ok {
		return w.offerLastKnownPlace(ctx, lost)
	}
	return place, err
}

// ownShellLimit is how long the pane's own shell may take to report its variables.
const ownShellLimit = 3 * time.Second

// askOwnShell returns the place of the pane's own shell, if that waits at its prompt and has our integration.
func (p *Pane) askOwnShell(ctx context.Context) (place Place, ok bool) {
	var answered chan struct{}
	p.mu.Lock()
	ok = p.catchesLines() && !p.shell.entered
	if ok && p.shell.dialect == "" {
		if p.shell.envAnswered == nil {
			p.shell.envAnswered = make(chan struct{})
			p.input.send([]byte(envKey))
		}
		answered = p.shell.envAnswered
	}
	p.mu.Unlock()
	if !ok {
		return Place{}, false
	}
	note := ""
	if answered != nil {
		select {
		case <-answered:
		case <-ctx.Done():
		case <-time.After(ownShellLimit):
			note = "The shell did not tell its variables, so some may be missing."
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	place = p.ownPlace()
	place.Note, p.shell.envAnswered = cmp.Or(note, place.Note), nil
	return place, true
}

// envKey is a key that the integration binds. It makes the shell report its variables.
const envKey = "\x1b[7772~"

// ownPlace is the place as the pane's own shell last reported it.
func (p *Pane) ownPlace() Place {
	place := Place{Dir: p.shell.directory, Env: p.shell.env, Own: true}
	if p.remote != nil {
		place.Host = p.remote.target
	}
	if last, ok := p.lastCommand(); ok {
		place.Last = &last
	}
	if place.Env == nil && p.shell.dialect == "" {
		place.Note = "The shell did not tell its variables, so some may be missing."
	}
	return place
}

func (p *Pane) lastEnv() runner.Env {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.shell.env
}
