package event

import (
	"cmp"

	"hearth/agentcore/gate"
)

// Call is the use of a tool that is neither a command nor an edit. Calls and commands share one sequence of IDs.
type Call struct {
	ID   int    `json:"id"`
	Tool string `json:"tool"`
	// Arguments is JSON, indented for reading.
	Arguments string `json:"arguments"`
	// Preview, if set, says the same in words.
	Preview string       `json:"preview,omitempty"`
	Verdict gate.Verdict `json:"verdict"`
	// Rememberable says that the user may allow the tool permanently.
	Rememberable bool `json:"rememberable,omitempty"`
}

// Shown is the call's arguments, formatted for the user.
func (c Call) Shown() string { return cmp.Or(c.Preview, c.Arguments) }

// ToolSkipped says why a call is not made.
type ToolSkipped struct {
	Call
	Reason string `json:"reason"`
}

// ToolStarted is followed by ToolEnded.
type ToolStarted struct{ Call }

// ToolEnded holds what a call gave, or with Error why it failed.
type ToolEnded struct {
	ID      int     `json:"id"`
	Seconds float64 `json:"seconds"`
	Output  string  `json:"output"`
	Error   string  `json:"error,omitempty"`
}

// Job is a command that keeps running while the run continues. Number counts from 1 through the conversation.
type Job struct {
	Number int    `json:"job"`
	Line   string `json:"command"`
	// Background says that the command itself has ended, and has left something running.
	Background bool `json:"background,omitempty"`
	// Kept says that the user chose to keep it running when an earlier run ended.
	Kept bool `json:"kept,omitempty"`
}

// JobStarted says that the command ID has become a job. Unless that is in the
// Background, its CommandEnded comes later, at the latest as the run ends.
type JobStarted struct {
	Job
	ID int `json:"id"`
}

// JobEnded says that a job is over, and how.
type JobEnded struct {
	Job
	Result string `json:"result"`
}

// JobsLeft lists the jobs that still run when the model has finished. It is a question for the user.
type JobsLeft struct {
	Jobs []Job `json:"jobs"`
	// Answer is the one that Ended will have, so that it can be read before the user decides.
	Answer string `json:"-"`
}

// UserSaid is text that the user sent during the run, at the moment that the model gets it.
type UserSaid struct {
	Text string `json:"text"`
}

// Summarised says that a summary has taken the place of older messages, as the context was full.
type Summarised struct {
	Messages int `json:"messages"`
	// Text is the model's summary. If it is empty, only a list of what was done is kept.
	Text string `json:"text,omitempty"`
}

// LimitReached asks the user for More turns after the run has used all of its Turns.
type LimitReached struct {
	Turns int `json:"turns"`
	More  int `json:"more"`
}

// Extended says that the user has granted more turns, up to MaxTurns.
type Extended struct {
	MaxTurns int `json:"max_turns"`
}
