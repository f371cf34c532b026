package sessions

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"hearth/internal/ask"
	"hearth/sessions/hosts"
	"hearth/sessions/route"
	"hearth/sessions/runner/stream"
	"hearth/sessions/ssh"
)

// maxVisits is how many visits a pane keeps. It needs several for the panes of a tmux.
const maxVisits = 16

// visit is a hop that the user has let the agent take. It lasts as long as the process that it follows,
// so that the question and the password come once.
type visit struct {
	pid int
	hop route.Hop
	// machine is the far side of the hop. For an ssh from this computer, host is set instead, and so is conn unless the
	// agent is disabled there.
	machine stream.Machine
	host    *hosts.Target
	conn    *ssh.Conn
}

// visitFor returns the visit for the hop that a walk has come to, and asks the user if it is a new one.
func (p *Pane) visitFor(ctx context.Context, w *walk) (visit, error) {
	v := visit{pid: w.front.Process.PID, hop: *w.front.Hop}
	if known, ok := p.knownVisit(v); ok {
		return known, nil
	}
	far := route.Describe(w.machine, v.hop)
	direct := v.hop.Kind == route.SSH && w.hops == 0 && w.place.Host == nil && p.hosts != nil
	if direct {
		target, err := p.hosts.ResolveCommandLine(ctx, v.hop.Argv[1:], v.hop.Dir, w.front.Process.Env)
		if err != nil {
			return v, lostError{err}
		}
		target = p.loginOf(v.pid).shared(target)
		if p.agentDisabled(ctx, &target) {
			return visit{host: &target}, nil // the agent is disabled there, so there is nothing to ask
		}
		v.host, far = &target, target.Settings.User+" on "+target.Name
	} else if err := p.hosts.CheckHop(ctx, v.hop); err != nil {
		return v, err
	}

	preposition := "as "
	if !direct && v.hop.Kind == route.SSH {
		preposition = "on "
	} else if !direct && v.hop.ChangesMachine() {
		preposition = "in "
	}
	_, err := ask.From(ctx).Ask(ctx, ask.Question{
		Title: "Let the agent act " + preposition + far + "?", Accept: "Act there",
		Text: "You went there in this pane. The agent takes the same way, and its commands, edits and undo happen there.",
	})
	if err != nil {
		return v, err
	}
	if direct {
		v.conn, err = p.hosts.Connect(ctx, *v.host)
	} else {
		way := route.Route{v.hop}
		v.machine, err = route.Open(ctx, w.machine, way)
		v.hop = way[0]
	}
	switch {
	case errors.Is(err, ask.ErrCancelled), errors.Is(err, ssh.ErrCancelled):
		return v, ask.ErrCancelled
	case err != nil:
		return v, fmt.Errorf("nothing was run, since the agent cannot follow you: %w", err)
	}
	p.keepVisit(v)
	return v, nil
}

// Join logs in to the host of a typed ssh, and keeps that connection until the pane is back at its own prompt.
func (p *Pane) Join(ctx context.Context, host hosts.Target) error {
	conn, err := p.hosts.Connect(ctx, host)
	if err == nil {
		p.keepVisit(visit{conn: conn})
	}
	return err
}

func (p *Pane) knownVisit(wanted visit) (visit, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	i := slices.IndexFunc(p.visits, func(v visit) bool { return v.pid == wanted.pid && v.hop.Same(wanted.hop) })
	if i < 0 {
		return visit{}, false
	}
	return p.visits[i], true
}

func (p *Pane) keepVisit(v visit) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.visits = append(p.visits, v)
	if p.program == nil {
		p.endVisits(0)
	}
	p.endVisits(maxVisits)
}

// endVisits forgets all but the latest visits, with their passwords and connections.
func (p *Pane) endVisits(keep int) {
	for ; len(p.visits) > keep; p.visits = p.visits[1:] {
		if conn := p.visits[0].conn; conn != nil {
			go conn.Release()
		}
		p.visits[0] = visit{}
	}
}
