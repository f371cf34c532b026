package pane

import (
	"cmp"
	"context"
	"strings"
	"sync/atomic"
	"time"

	"gioui.org/layout"

	"hearth/agentcore/agent"
	"hearth/gui/internal/future"
	"hearth/gui/internal/termview"
	"hearth/sessions"
	"hearth/sessions/hosts"
	"hearth/sessions/route"
)

// whereaboutsDelay is how soon after a frame a pane is asked where its command has led. It spares a flood a look in each frame.
const whereaboutsDelay = 150 * time.Millisecond

// Machine is where a pane is, as its tab, its edge and the status bar show it.
type Machine struct {
	// Name is empty for the user's own account on this computer.
	Name string
	hosts.Traits
	// TypedHost is set after a typed ssh in a local pane.
	TypedHost *hosts.Target
	// Joined says that the user has asked for its files, and that Hearth has logged in for them.
	Joined bool

	Led         sessions.Whereabouts
	Multiplexed bool

	lookup   *future.Future[machineFacts]
	watching atomic.Bool
}

// machineFacts is the part of a Machine that takes time to find.
type machineFacts struct {
	traits    hosts.Traits
	typedHost *hosts.Target
}

// watchMachine notices a typed ssh, sudo or docker exec, and its end. It asks for a frame only then.
func (p *Pane) watchMachine() {
	m, session := &p.Machine, p.Session
	if m.watching.Swap(true) {
		return
	}
	was, wasMultiplexed := m.Led, m.Multiplexed
	time.AfterFunc(whereaboutsDelay, func() {
		m.watching.Store(false)
		led, multiplexed := session.Whereabouts(), session.Multiplexed()
		if led.Inside == was.Inside && led.Hop.Same(was.Hop) && multiplexed == wasMultiplexed {
			return
		}
		p.Queue.Post(func(layout.Context) {
			m.Led, m.Multiplexed, m.TypedHost, m.Joined = led, multiplexed, nil, false
			p.DescribeMachine()
		})
	})
}

// DescribeMachine names the pane's machine at once, and looks up its colour and its mode in the background.
func (p *Pane) DescribeMachine() {
	m, session, led := &p.Machine, p.Session, p.Machine.Led
	m.Name = termview.Legible(cmp.Or(led.Host, session.Host()))
	if led.Inside != "" {
		m.Name = strings.TrimSuffix(led.Inside+" on "+m.Name, " on ")
	}
	m.lookup.Discard()
	if session.Host() == "" && led.Host == "" {
		m.Traits = hosts.Traits{}
		return
	}
	lookUp := func(ctx context.Context) (machineFacts, error) {
		return lookUpMachine(ctx, p.app.Core.Hosts, session, led)
	}
	// A host that cannot be looked up has no traits here. A run there reports the cause.
	m.lookup = future.Go(p.app.Context, p.Queue, lookUp, func(facts machineFacts, _ error) {
		m.Traits, m.TypedHost = facts.traits, facts.typedHost
	})
}

// lookUpMachine may block.
func lookUpMachine(ctx context.Context, book *hosts.Book, session *sessions.Pane, led sessions.Whereabouts) (facts machineFacts, err error) {
	host := session.Target()
	var way route.Route
	switch {
	case session.Host() == "":
		typed, err := book.ResolveCommandLine(ctx, led.Hop.Argv[1:], session.Directory(), nil)
		if err != nil {
			return facts, err
		}
		host, facts.typedHost = &typed, &typed
	case host == nil: // it has not connected yet
		saved, err := book.Resolve(ctx, session.Host())
		if err != nil {
			return facts, err
		}
		host = &saved
	case led.Host != "":
		way = route.Route{led.Hop}
	case led.Inside != "":
		way = route.Route{{Name: led.Inside}}
	}
	facts.traits, err = book.TraitsAlong(ctx, host, way)
	return facts, err
}

// UsualMode is the mode of a run from this pane, unless the user chooses another.
func (p *Pane) UsualMode() agent.Mode {
	mode, _ := agent.ParseMode(cmp.Or(string(p.Machine.Mode), p.settings().Agent.Mode)) // both were checked, and the fallback asks
	return mode
}
