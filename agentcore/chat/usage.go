package chat

import (
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"hearth/agentcore/event"
	"hearth/agentcore/history"
	"hearth/inference"
	"hearth/inference/gateway"
	"hearth/inference/profile"
)

// Usage is an answer's token count and speed. A field is zero if it is not known.
type Usage struct {
	// Tokens counts the request and the answer, and ContextSize what the model has room for.
	Tokens      int `json:"tokens,omitempty"`
	ContextSize int `json:"context_size,omitempty"`
	// TokensPerSecond leaves out the wait for the first one.
	TokensPerSecond float64 `json:"tokens_per_second,omitempty"`
}

// Context returns a text such as "1,204 of 8,192 tokens", or empty.
func (u Usage) Context() string {
	switch used := humanize.Comma(int64(u.Tokens)); {
	case u.Tokens == 0:
		return ""
	case u.ContextSize == 0:
		return used + " tokens"
	default:
		return used + " of " + humanize.Comma(int64(u.ContextSize)) + " tokens"
	}
}

// Speed returns a text such as "9.4 tokens/s", or empty.
func (u Usage) Speed() string {
	switch {
	case u.TokensPerSecond == 0:
		return ""
	case u.TokensPerSecond < 20:
		return fmt.Sprintf("%.1f tokens/s", u.TokensPerSecond)
	}
	return fmt.Sprintf("%.0f tokens/s", u.TokensPerSecond)
}

// shortestTimed is the least time from which a speed is worked out. A reply that came in one piece has none.
const shortestTimed = 100 * time.Millisecond

func usageOf(counted inference.Usage, to gateway.Target, generating time.Duration) Usage {
	if counted.Prompt == 0 {
		return Usage{}
	}
	u := Usage{Tokens: counted.Prompt + counted.Completion}
	// For any other profile, the target's size is a guess.
	if p := to.Profile; p.ContextSize > 0 || p.Provider == profile.Local || p.Provider == profile.Ollama {
		u.ContextSize = to.ContextSize
	}
	if generating >= shortestTimed && counted.Completion > 1 {
		u.TokensPerSecond = float64(counted.Completion-1) / generating.Seconds()
	}
	return u
}

// usageOfRun is that of a run's last reply.
func usageOfRun(run history.StoredRun, to gateway.Target) Usage {
	for _, timed := range slices.Backward(run.Events) {
		if reply, ok := timed.Event.(event.Replied); ok {
			return usageOf(inference.Usage{Prompt: reply.Prompt, Completion: reply.Completion}, to, 0)
		}
	}
	return Usage{}
}

// stopwatch times a reply from its first piece to its last.
type stopwatch struct{ first, last time.Time }

// watch forwards events. A status event restarts the timing, since another reply follows it.
func (s *stopwatch) watch(on func(inference.Event)) func(inference.Event) {
	return func(e inference.Event) {
		s.last = time.Now()
		if e.Kind == inference.EventStatus {
			s.first = time.Time{}
		} else if s.first.IsZero() {
			s.first = s.last
		}
		on(e)
	}
}

func (s *stopwatch) elapsed() time.Duration {
	if s.first.IsZero() {
		return 0
	}
	return s.last.Sub(s.first)
}
