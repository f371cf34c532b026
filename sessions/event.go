package sessions

import (
	"slices"
	"time"

	"hearth/sessions/internal/tty"
	"hearth/vt"
)

// Event is something that the pane's owner should act on.
type Event interface{ isEvent() }

type (
	// Requested is a program's request: a bell, the clipboard, a notification.
	Requested struct{ vt.Event }
	// Relabelled says that Title, ReportedDirectory or Link may have changed.
	Relabelled struct{}
	// Moved says that Location has changed.
	Moved struct{}
	// AgentLine is an `agent …` line on which the user pressed Enter.
	AgentLine struct {
		Goal string
		// Ending is empty, AgentAsk or AgentPlan.
		Ending string
		// Place is nil if [Pane.Locate] must still find it. Otherwise it must be passed to [Pane.Confirm].
		Place *Place
	}
	// AgentBegun says that the user has typed an agent line's first word, and a space.
	AgentBegun struct{}
	// AgentTab is a Tab after an agent line's first word, and if Spaced a space.
	AgentTab struct {
		Word, Ending string
		Spaced       bool
	}
	// CommandEnded comes from shell integration.
	CommandEnded struct {
		Status int
		Took   time.Duration
	}
	// Faulted says that the screen was reset after a bug; the program goes on.
	Faulted struct{ Err error }
	// Exited is the last event. Err says why the program never started.
	Exited struct {
		Status int
		Err    error
		Lived  time.Duration
		Used   bool // the user typed into it
		// NoShell says that a host ended the session at once, as one does that allows only SFTP.
		NoShell bool
	}
)

func (Requested) isEvent()    {}
func (Relabelled) isEvent()   {}
func (Moved) isEvent()        {}
func (AgentLine) isEvent()    {}
func (AgentBegun) isEvent()   {}
func (AgentTab) isEvent()     {}
func (CommandEnded) isEvent() {}
func (Faulted) isEvent()      {}
func (Exited) isEvent()       {}

// maxEvents bounds what a program can pile up while the window does not draw.
const maxEvents = 16

// TakeEvents returns the events since the last call.
func (p *Pane) TakeEvents() []Event {
	p.mu.Lock()
	defer p.mu.Unlock()
	events := p.events
	p.events = nil
	return events
}

// offer queues an event that any program can cause, and so may be dropped.
func (p *Pane) offer(event Event) {
	if len(p.events) < maxEvents && !slices.Contains(p.events, event) {
		p.events = append(p.events, event)
	}
}

func (p *Pane) handle(event vt.Event) {
	switch event.Kind {
	case vt.Bell, vt.CopyRequested, vt.PasteRequested, vt.Notified:
		p.offer(Requested{event})
	case vt.TitleChanged:
		p.offer(Relabelled{})
	case vt.Resized:
		cols, rows := p.term.Size()
		p.setSize(tty.Size{Cols: cols, Rows: rows, Width: p.size.Width / p.size.Cols * cols, Height: p.size.Height / p.size.Rows * rows})
	default:
		p.handleShell(event)
	}
}
