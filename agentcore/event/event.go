// Package event is what a run reports. The window, the command line and the history all get the same events. [Marshal]
// writes one as a line of JSON, and a [Transcript] turns them into the steps that are shown and exported.
//
// A run's events begin with [Started] and end with [Ended]. Some are questions, such as an [Approval]; the agent emits the
// question, and gets the answer from its Approver. The text in an event is safe to display. Event types and their JSON
// names are stored in the history, so they must stay readable by later releases.
package event

import (
	"slices"
	"strings"

	"hearth/internal/text"
	"hearth/knowledge/gather"
	"hearth/sessions/route"
	"hearth/sessions/runner/sudo"
	"hearth/store/policy"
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
	Kind     Kind   `json:"kind"`
	Mode     string `json:"mode"`
	Run      string `json:"run,omitempty"` // its ID in the history; empty if it is not stored
	// Conversation is the ID of its conversation's first run. Continues says that the model knows of earlier ones.
	Conversation string `json:"conversation,omitempty"`
	Continues    bool   `json:"continues,omitempty"`
}

// Kind says what a run does with its goal.
type Kind string

// The kinds.
const (
	Act      Kind = "agent" // also meant by the empty Kind
	AskOnly  Kind = "ask"   // answers from the probe and the context; the model runs nothing
	Planning Kind = "plan"  // questions, options and a plan, and then Act if that is accepted
	Writing  Kind = "write" // writes one file, and asks no model
)

// OnlyAdvises reports whether a run of this kind is of use where nothing may be run.
func (k Kind) OnlyAdvises() bool { return k == AskOnly || k == Planning }

// Needs lists what the policy must allow for a run of this kind.
func (k Kind) Needs() []policy.Feature {
	switch k {
	case Planning:
		return []policy.Feature{policy.Planning}
	case Writing:
		return []policy.Feature{policy.Chat, policy.Changes}
	}
	return []policy.Feature{policy.Agent}
}

// PromptContext lists what is sent with the goal besides the user's words. It comes before the first request.
type PromptContext struct {
	Sources gather.Sources `json:"sources"`
}

// Probed says where the run works.
type Probed struct {
	User   string `json:"user"`
	Host   string `json:"host"`
	System string `json:"system"`
	Dir    string `json:"dir"`
	// Place is the machine as the user knows it, with the way into it, such as "root on web-prod".
	Place string `json:"place,omitempty"`
	// Sudo is empty in a run that cannot use it, and so does not probe for it.
	Sudo sudo.Access `json:"sudo,omitempty"`
	// Sandbox names what keeps commands that only read from writing; empty if nothing does.
	Sandbox string `json:"sandbox,omitempty"`
}

// Unsandboxed follows Probed where commands on this computer run with the gate as their only guard.
type Unsandboxed struct {
	Reason string `json:"reason"`
}

// Summary is the probe in one line.
func (p Probed) Summary() string {
	return strings.Join([]string{p.Who(), p.System, p.Dir}, " · ")
}

// Who names the account and the place as the user knows it, such as "deploy on web-prod".
func (p Probed) Who() string {
	first, _, _ := strings.Cut(p.Place, " ")
	switch {
	case p.Place == "": // a run that an earlier release stored
		return p.User + "@" + p.Host
	case strings.HasPrefix(p.Place, p.User+" ") || strings.HasPrefix(p.Place, p.User+"@"):
		return p.Place
	case first != p.Place && slices.Contains([]route.Kind{route.Container, route.Pod, route.Namespace}, route.Kind(first)):
		return p.User + " in " + p.Place
	}
	return p.User + " on " + p.Place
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
	Prompt     int     `json:"prompt_tokens"`
	Cached     int     `json:"cached_tokens"` // the part of Prompt that was not evaluated again
	Completion int     `json:"completion_tokens"`
	RunTokens  int     `json:"run_tokens"` // the run's total so far
	Masked     int     `json:"masked"`     // secrets kept from the model
	Reasoning  string  `json:"reasoning,omitempty"`
	Distinct   int     `json:"masked_distinct"` // the different values masked in the run so far
	Seconds    float64 `json:"seconds"`
	// Profile answered. FellBackFrom names the local profile that it stood in for.
	Profile      string `json:"profile"`
	FellBackFrom string `json:"fell_back_from,omitempty"`
	Warning      string `json:"warning,omitempty"` // about the profile's quota
	// Raw is the reply as the model wrote it, and Repair the validation error that it responds to, if any. Neither is stored
	// or exported: JSON's escapes could hide a secret from the masker.
	Raw    string `json:"-"`
	Repair string `json:"-"`
}

// Paused says that the run has paused after Control.Pause.
type Paused struct{}

// Resumed ends a pause.
type Resumed struct{}

// PasswordNeeded comes before each question for the sudo password, which goes to the context's ask.Asker.
type PasswordNeeded struct {
	User    string `json:"user"`
	Host    string `json:"host"`
	Attempt int    `json:"attempt"` // 1 to 4
}

// PasswordAccepted says that sudo took the password.
type PasswordAccepted struct{}

// Notice reports a detour, such as a reply that had to be repaired.
type Notice struct {
	Text string `json:"text"`
}

// NewNotice turns a clause into a sentence, and returns it as a Notice.
func NewNotice(clause string) Notice {
	return Notice{text.Line(text.Capitalize(clause) + ".")}
}

// Intent is the model's own account of what it does next.
type Intent struct {
	Summary string `json:"summary"`
}
