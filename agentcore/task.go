package agentcore

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"hearth/inference/gateway"
	"hearth/inference/mask"
	"hearth/sessions/hosts"
	"hearth/sessions/runner"
	"hearth/store/config"
)

// Kind is what a run does with its goal.
type Kind string

// The kinds.
const (
	Act      Kind = "agent" // also meant by the empty Kind
	AskOnly  Kind = "ask"   // answers from the probe and the context; the model runs nothing
	Planning Kind = "plan"  // questions, options and a plan, and then Act if that is accepted
	Writing  Kind = "write" // writes Task.File, and asks no model
)

// Mode says what happens to a step that needs approval.
type Mode int

// The modes. In none of them does a command run that the gate refuses.
const (
	ConfirmChanges Mode = iota // the user is asked
	ReadOnly                   // it is left out, and the model is told so
	ApproveAll                 // it runs: full access
	ConfirmEach                // the user is asked, also about steps that only read
)

var modeNames = []string{"confirm-changes", "read-only", "full-access", "confirm-each"}

// String is the mode's name in settings and events.
func (m Mode) String() string {
	if m < 0 || int(m) >= len(modeNames) {
		m = ConfirmChanges
	}
	return modeNames[m]
}

// ParseMode is the reverse of String.
func ParseMode(name string) (Mode, error) {
	if i := slices.Index(modeNames, strings.ToLower(name)); i >= 0 {
		return Mode(i), nil
	}
	return ConfirmChanges, fmt.Errorf("%q is no mode; use one of %s", name, strings.Join(modeNames, ", "))
}

// Choice is the user's answer to an Approval. Any other value declines.
type Choice string

// The choices.
const (
	AllowOnce Choice = "once" // all that the Approval lists
	AllowNext Choice = "next" // only its first edit or command; the rest is asked about again
	AllowRun  Choice = "run"  // this step and all later ones of the run
	Revise    Choice = "edit" // Response.Commands replace the model's, are gated, and are asked about again
	Decline   Choice = "decline"
)

// Response is a Choice and what goes with it.
type Response struct {
	Choice Choice
	// Reason goes to the model after Decline, and the run goes on. Without one, Decline ends it.
	Reason string
	// Commands holds the new text for Revise, by Command.ID. A blank one is left out of the step.
	Commands map[int]string
}

// Offer says when a run offers solution options before it acts.
type Offer string

// The times to offer options.
const (
	OfferNever     Offer = "never"     // also meant by the empty Offer
	OfferIfComplex Offer = "automatic" // one more request decides
	OfferAlways    Offer = "always"
)

// SudoCache says for how long a sudo password is kept, in memory only.
type SudoCache string

// The spans.
const (
	CacheStep    SudoCache = "step"
	CacheRun     SudoCache = "run"     // also meant by the empty SudoCache
	CacheSession SudoCache = "session" // until the Core is closed
)

// LastCommand is what the user ran before they called the agent.
type LastCommand struct {
	Line   string
	Exit   int // negative if unknown
	Output string
}

// Task is one run's goal and all that it needs. Its callbacks are called one at a time, on the goroutine
// of Run, which waits for them. Each gets a question that was just emitted, and must return when its ctx ends.
// Passwords are asked through the ask.Asker of Run's context.
type Task struct {
	Goal string
	Kind Kind
	// Host, if set, is where Core.Run works; otherwise that is this computer.
	Host    *hosts.Target
	Dir     string // every command starts here; absolute, or on a host relative to the home folder
	Profile string // empty means the host's, or else that of the agent's role
	Mode    Mode
	// MaxTurns and CommandLimit default to 8 and to runner.DefaultLimit.
	MaxTurns     int
	CommandLimit time.Duration
	Offer        Offer // needs Choose
	SudoCache    SudoCache
	Web          Web

	// Last and Selection, any text that the goal is about, reach the model as marked data.
	Last      *LastCommand
	Selection string
	// Attach, if set, returns a file that goes along too, or false. room is what the profile's input limit leaves, in characters.
	Attach func(ctx context.Context, room int) (File, bool)
	File   File
	// Secrets is the set of the conversation that the run is part of, if there is one. The run adds to it.
	Secrets *mask.Known
	// Control, if set, pauses the run.
	Control *Control
	// Swarm is the ID of the swarm that the run is part of. Such runs push no other out of the History.
	Swarm string

	// Core.Run fills in Gateway. It also fills in Runner, unless the caller sets one in place of this computer.
	Gateway *gateway.Gateway
	Runner  runner.Runner
	// Live, if set, runs the model's commands, as in the user's own shell. The probe, edits, and
	// commands that need a sudo password stay with Runner. It gets only Line, Dir and Limit.
	Live runner.Commander

	// Emit gets every event.
	Emit func(Event)
	// Review puts an Approval to the user. Approve is its short form, used if Review is nil.
	// If both are nil, a step that needs approval ends the run.
	Review  func(ctx context.Context, a Approval) Response
	Approve func(ctx context.Context, a Approval) Choice
	// Clarify returns answers in the order of the questions; a blank or missing one is left to the model.
	// If it is nil, the model is not asked for questions.
	Clarify func(ctx context.Context, q Questions) []string
	// Choose picks among options. If it is nil, planning takes the recommended one.
	Choose func(ctx context.Context, o Options) Pick
	// Accept decides on a plan. If it is nil, the run ends as Declined, with the plan as its answer.
	Accept func(ctx context.Context, p Plan) Acceptance
}

// NewTask returns a task as the settings have it.
func NewTask(settings config.Agent) Task {
	mode, _ := ParseMode(settings.Mode) // the settings were checked, and the fallback asks
	return Task{
		Mode: mode, MaxTurns: settings.MaxTurns, CommandLimit: time.Duration(settings.CommandSeconds) * time.Second,
		Offer: Offer(settings.Options), SudoCache: SudoCache(settings.SudoCache),
	}
}
