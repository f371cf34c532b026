package agentpanel

import (
	"strings"
	"sync"

	"hearth/agentcore/event"
	"hearth/gui/internal/markdown"
	"hearth/inference/setup"
)

// liveBytes is the most output of a running command that is buffered until the next frame.
const liveBytes = 4 << 10

// The events that a worker adds to those of agentcore.
type (
	// asked builds a card, on the goroutine that draws.
	asked func(*run) *prompt
	// withdrawn closes a card that has timed out.
	withdrawn struct{}
	// ended is always a run's last event, even if the agent's loop never started.
	ended struct {
		event.Ended
		answer *markdown.View // or nil
	}
	offered struct {
		model   setup.Offer
		runtime error // why llama-server cannot be run
		tried   source
		problem error // why the last attempt failed
		reply   chan<- source
	}
	discovered struct{ options []*existingOption }
	progressed struct {
		setup.Step
		pace string
	}
	installed struct{}
	located   struct{ Place }
)

func (asked) Type() string      { return "asked" }
func (withdrawn) Type() string  { return "withdrawn" }
func (located) Type() string    { return "located" }
func (offered) Type() string    { return "offered" }
func (discovered) Type() string { return "discovered" }
func (progressed) Type() string { return "progressed" }
func (installed) Type() string  { return "installed" }

// inbox carries events from a worker to the frame loop. It is safe for concurrent use.
// It merges streaming events, because a hidden window may get no frames for hours.
// The run must not block meanwhile, and the buffer must not grow.
type inbox struct {
	mu     sync.Mutex
	events []event.Event
}

func (in *inbox) put(e event.Event) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if n := len(in.events); n > 0 {
		switch last := in.events[n-1].(type) {
		case event.Output:
			if next, ok := e.(event.Output); ok && next.ID == last.ID {
				in.events[n-1] = mergeOutput(last, next)
				return
			}
		case progressed, event.Waiting:
			if e.Type() == last.Type() {
				in.events[n-1] = e
				return
			}
		}
	}
	in.events = append(in.events, e)
}

func (in *inbox) take() []event.Event {
	in.mu.Lock()
	defer in.mu.Unlock()
	events := in.events
	in.events = nil
	return events
}

// mergeOutput joins two pieces of output, and keeps the last liveBytes.
func mergeOutput(last, next event.Output) event.Output {
	if next.Skipped > 0 {
		last.Text, last.Skipped = "", next.Skipped
	}
	last.Text += next.Text
	if over := len(last.Text) - liveBytes; over > 0 {
		last.Text = strings.Clone(strings.ToValidUTF8(last.Text[over:], ""))
		last.Skipped += int64(over)
	}
	return last
}
