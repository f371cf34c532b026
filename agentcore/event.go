package agentcore

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"hearth/agentcore/gate"
)

// Event is something that happened in a run. A run starts with Started and
// ends with Ended. All text in events is safe to display: it is valid UTF-8,
// and holds no control or invisible characters besides newline and tab.
type Event interface {
	// Type is the event's name in JSON.
	Type() string
}

// Started opens a run. Profile and Model are empty if no profile was found.
type Started struct {
	Goal     string `json:"goal"`
	Profile  string `json:"profile"`
	Model    string `json:"model"`
	Local    bool   `json:"local"` // the model runs on this computer
	MaxTurns int    `json:"max_turns"`
}

// Probed says where the run works.
type Probed struct {
	User   string `json:"user"`
	Host   string `json:"host"`
	System string `json:"system"`
	Dir    string `json:"dir"`
}

// Summary is the probe in one line.
func (p Probed) Summary() string {
	return strings.Join([]string{p.User + "@" + p.Host, p.System, p.Dir}, " · ")
}

// Turn says that the model is being asked for a decision.
type Turn struct {
	Number int `json:"number"`
	Of     int `json:"of"`
	// Closing marks the request for an answer after the last turn, whose Number it repeats.
	Closing bool `json:"closing,omitempty"`
}

// Waiting names what a turn waits for, such as "loading the model". The next event ends it.
type Waiting struct {
	Text string `json:"text"`
}

// Replied gives the cost of one request, in tokens.
type Replied struct {
	Prompt     int    `json:"prompt_tokens"`
	Cached     int    `json:"cached_tokens"` // the part of Prompt that was not evaluated again
	Completion int    `json:"completion_tokens"`
	RunTokens  int    `json:"run_tokens"` // the run's total so far
	Masked     int    `json:"masked"`     // secrets kept from the model
	Reasoning  string `json:"reasoning,omitempty"`
}

// Notice reports a detour, such as a reply that had to be repaired.
type Notice struct {
	Text string `json:"text"`
}

// Step is the model's own account of what it does next.
type Step struct {
	Summary string `json:"summary"`
}

// Approval is the question before a step that needs one. It lists all that the step would do, in order.
type Approval struct {
	User     string    `json:"user"`
	Host     string    `json:"host"`
	Summary  string    `json:"summary"`
	Edits    []Edit    `json:"edits"`
	Commands []Command `json:"commands"`
}

// Answered follows an Approval that the user has answered.
type Answered struct {
	Choice Choice `json:"choice"`
}

// Command is a command that the model proposed. ID counts from 1 through the run.
type Command struct {
	ID      int          `json:"id"`
	Line    string       `json:"command"`
	Purpose string       `json:"purpose"`
	Verdict gate.Verdict `json:"verdict"`
}

// Edit is the change to one file.
type Edit struct {
	Path    string     `json:"path"`
	Creates bool       `json:"creates"`
	Diff    []DiffLine `json:"diff"`
}

// DiffLine is a row of a diff. Number is its line in the old file, or for an added line in the new one.
type DiffLine struct {
	Kind   DiffKind `json:"kind"`
	Number int      `json:"number,omitempty"`
	Text   string   `json:"text"`
}

// DiffKind says what a DiffLine shows.
type DiffKind string

// The kinds of row. A note has no number, and stands for lines left out or a missing final newline.
const (
	DiffSame    DiffKind = "same"
	DiffRemoved DiffKind = "removed"
	DiffAdded   DiffKind = "added"
	DiffNote    DiffKind = "note"
)

// Edited says that a file was written, or with Error why not.
type Edited struct {
	Edit
	Error string `json:"error,omitempty"`
}

// CommandSkipped says why a command does not run.
type CommandSkipped struct {
	Command
	Reason string `json:"reason"`
}

// CommandStarted is followed by any Output, and then by CommandEnded.
type CommandStarted struct{ Command }

// Output is the next piece of what a running command prints. Pieces are
// limited in size and rate; Skipped counts the bytes dropped before this one.
type Output struct {
	ID      int    `json:"id"`
	Text    string `json:"text"`
	Skipped int64  `json:"skipped,omitempty"`
}

// CommandEnded holds the start and the end of all that a command printed.
// If it did not end by itself, Error says why and Exit is -1.
type CommandEnded struct {
	ID      int     `json:"id"`
	Exit    int     `json:"exit"`
	Seconds float64 `json:"seconds"`
	Output  string  `json:"output"`
	Error   string  `json:"error,omitempty"`
}

// Outcome is how a run ended.
type Outcome string

// The outcomes.
const (
	Done      Outcome = "done"
	Blocked   Outcome = "blocked"  // the model gave up, or gave no usable decision
	Declined  Outcome = "declined" // an approval was declined or could not be asked
	Cancelled Outcome = "cancelled"
	Failed    Outcome = "failed"
)

// Ended closes a run. Answer is the model's; Reason is Hearth's, where there is no answer.
type Ended struct {
	Outcome Outcome `json:"outcome"`
	Answer  string  `json:"answer,omitempty"`
	Reason  string  `json:"reason,omitempty"`
	Turns   int     `json:"turns"`
	Tokens  int     `json:"tokens"`
	Seconds float64 `json:"seconds"`
	// Err is the cause of a failure, for errors.Is.
	Err error `json:"-"`
}

// Type implements Event.
func (Started) Type() string { return "started" }

// Type implements Event.
func (Probed) Type() string { return "probed" }

// Type implements Event.
func (Turn) Type() string { return "turn" }

// Type implements Event.
func (Waiting) Type() string { return "waiting" }

// Type implements Event.
func (Replied) Type() string { return "replied" }

// Type implements Event.
func (Notice) Type() string { return "notice" }

// Type implements Event.
func (Step) Type() string { return "step" }

// Type implements Event.
func (Approval) Type() string { return "approval" }

// Type implements Event.
func (Answered) Type() string { return "answered" }

// Type implements Event.
func (Edited) Type() string { return "edited" }

// Type implements Event.
func (CommandSkipped) Type() string { return "command_skipped" }

// Type implements Event.
func (CommandStarted) Type() string { return "command_started" }

// Type implements Event.
func (Output) Type() string { return "output" }

// Type implements Event.
func (CommandEnded) Type() string { return "command_ended" }

// Type implements Event.
func (Ended) Type() string { return "ended" }

// MarshalEvent returns the event as one line of JSON, with its Type as "type".
func MarshalEvent(e Event) ([]byte, error) {
	var fields bytes.Buffer
	encoder := json.NewEncoder(&fields)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(e); err != nil {
		return nil, err
	}
	return slices.Concat(fmt.Appendf(nil, `{"type":%q,`, e.Type()), fields.Bytes()[1:]), nil
}
