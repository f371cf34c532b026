package swarm

import (
	"context"
	"hash/maphash"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"hearth/agentcore/agent"
	"hearth/sessions/hosts"
	"hearth/store"
)

// All stands for every host, where a method takes a host's row index.
const All = -1

// Swarm is a swarm in this process. It is safe for concurrent use, and only Wait and Close block.
type Swarm struct {
	id           string
	store        Store
	spec         Spec
	options      Options
	resolver     hosts.Resolver
	parallel     int
	questions    *questions
	loginLimiter loginLimiter
	salt         maphash.Seed

	lifetime context.Context
	end      context.CancelFunc
	wake     chan struct{} // for coordinate
	closed   chan struct{}

	// Only coordinate uses these three.
	onDisk  State        // of the swarm, as last saved
	lock    *flock.Flock // nil if the swarm cannot be saved
	pending []store.Op

	mu       sync.Mutex
	info     Info
	members  []*member
	first    int  // the host that is tried first
	holdBack bool // the others wait for it, or for Proceed
	// standing holds the steps that are approved for all hosts, each with the hosts that have already used that approval.
	standing map[string]map[int]bool
	unsaved  error
	since    time.Time     // when it last became busy; zero while it is idle
	idle     chan struct{} // closed while every host has ended
}

// member is a host's row, and its live state while the swarm is open.
type member struct {
	Row
	activity   string
	transcript transcript
	control    agent.Control
	proposal   *proposal

	cancel  context.CancelFunc // set from the start of an attempt until its result is shown
	result  *Row               // waits to be saved
	restart bool               // Restart waits for the attempt to end
	dirty   bool
	since   time.Time // when it last started working; zero while it is not working
}

// setState sets the state. Only the time spent connecting or working counts in Seconds.
func (m *member) setState(state State, activity string) {
	m.Seconds, m.since = m.worked(), time.Time{}
	m.State, m.activity = state, activity
	if state == Connecting || state == Working {
		m.since = time.Now()
	}
}

func (m *member) worked() float64 {
	if m.since.IsZero() {
		return m.Seconds
	}
	return float64(int64(m.Seconds*1000)+time.Since(m.since).Milliseconds()) / 1000
}

// Status is a swarm at one moment. Its texts are not masked.
type Status struct {
	Saved
	// Activities say what each host does, and Pausing whether it is to pause.
	Activities []string
	Pausing    []bool
	Proposals  []Proposal
	// Holding means that the host to try first, whose index is First, has ended, and that the others wait for Proceed.
	Holding bool
	First   int
	// Unsaved says why results are not being saved.
	Unsaved error
}

// Status returns the swarm's current state.
func (s *Swarm) Status() Status {
	s.mu.Lock()
	defer s.mu.Unlock()
	status := Status{
		Saved:     Saved{Info: s.info, Spec: s.spec},
		Proposals: s.proposals(),
		Holding:   s.holding(),
		First:     s.first,
		Unsaved:   s.unsaved,
	}
	for _, m := range s.members {
		row, pausing := m.Row, m.control.Paused() && !m.State.Ended()
		row.Seconds = m.worked()
		if pausing && row.State == Waiting {
			row.State = Paused
		}
		status.Rows = append(status.Rows, row)
		status.Activities = append(status.Activities, m.activity)
		status.Pausing = append(status.Pausing, pausing)
	}
	status.Succeeded, status.Seconds = succeeded(status.Rows), s.seconds()
	markSlow(status.Rows)
	return status
}

func (s *Swarm) seconds() float64 {
	if s.since.IsZero() {
		return s.info.Seconds
	}
	return s.info.Seconds + float64(time.Since(s.since).Milliseconds())/1000
}

func (s *Swarm) holding() bool {
	return s.holdBack && s.members[s.first].State.Ended() && !s.members[s.first].restart &&
		slices.ContainsFunc(s.members, func(m *member) bool { return m.State == Waiting })
}

// Transcript returns what a host has done so far.
func (s *Swarm) Transcript(index int) []Line {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.members[index].transcript.lines()
}

// change alters a host, or All.
func (s *Swarm) change(index int, do func(*member)) {
	s.mu.Lock()
	for i, m := range s.members {
		if index == All || index == i {
			do(m)
		}
	}
	s.mu.Unlock()
	s.options.Changed()
}

// changeAndWake is like change, and also wakes coordinate.
func (s *Swarm) changeAndWake(index int, do func(*member)) {
	s.change(index, do)
	s.wakeCoordinator()
}

func (s *Swarm) wakeCoordinator() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// Pause keeps a host from starting, and an agent from its next step. A command or a script that runs is finished first.
func (s *Swarm) Pause(index int) { s.changeAndWake(index, func(m *member) { m.control.Pause() }) }

// Resume ends a pause.
func (s *Swarm) Resume(index int) { s.changeAndWake(index, func(m *member) { m.control.Resume() }) }

// Stop ends a host's work, and what it has started there.
func (s *Swarm) Stop(index int) {
	s.changeAndWake(index, func(m *member) { m.stop("it was stopped before its turn") })
}

func (m *member) stop(reason string) {
	m.restart = false
	if m.cancel != nil {
		m.cancel()
	} else if m.State == Waiting {
		m.result = &Row{State: NotStarted, Reason: reason}
	}
}

// Restart stops a host if it is working, and starts it again. Commands that it has run may therefore run twice.
func (s *Swarm) Restart(index int) {
	s.questions.forgetRefusals()
	s.changeAndWake(index, func(m *member) {
		if s.lifetime.Err() != nil {
			return
		}
		m.control.Resume()
		m.restart = true
		if m.cancel != nil {
			m.cancel()
		}
		if index == All {
			clear(s.standing)
			s.holdBack = s.spec.TryFirst && len(s.members) > 1
		}
		s.markBusy()
	})
}

// Proceed releases the hosts that wait for the one to try first.
func (s *Swarm) Proceed() { s.changeAndWake(s.first, func(*member) { s.holdBack = false }) }

// Idle returns a channel that is closed once every host has ended, and that is saved.
func (s *Swarm) Idle() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.idle
}

// Wait returns the status once every host has ended.
func (s *Swarm) Wait() Status {
	<-s.Idle()
	return s.Status()
}

// Close stops every host, and returns when that is saved.
func (s *Swarm) Close() {
	s.end()
	<-s.closed
}
