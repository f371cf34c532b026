package event

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"hearth/internal/text"
)

// maxLiveOutput is how much of a running command's output its Step holds.
const maxLiveOutput = 16 << 10

// Transcript turns the events of one run into steps. Whatever shows or
// exports a run reads it through one. The zero value is ready.
type Transcript struct {
	Started Started
	Place   Probed
	// Turn and Reply are the latest.
	Turn  Turn
	Reply Replied
	// Ended is nil while the run goes on.
	Ended *Ended
	Steps []*Step
	// Activity says what the run is doing, as in "thinking, turn 2 of 40".
	Activity string
	// Waited is how long the run has waited for the user, by the times of its events.
	Waited time.Duration

	open      map[int]*Step // the commands and calls under way, by ID
	questions []Question
	options   []Option
	waiting   time.Time // when the current wait began, or zero
}

// Step is one row of a run.
type Step struct {
	// Event began the step, and has its details.
	Event Event
	Time  time.Time
	State State
	// Title names the step, Text is prose about it, and Detail is output, a diff or a listing.
	Title, Text, Detail string
	// Command is the command line, or a tool's name and arguments.
	Command string
	Targets []Target
	// Exit is set once a command has ended by itself.
	Exit    *int
	Seconds float64
	Tokens  int
}

// State is the status of a step.
type State int

// The states. All but Noted are those of actions: commands, edits, lookups and calls.
const (
	Noted State = iota
	Working
	Succeeded
	Unsuccessful
	Skipped
)

// IsAction reports whether the step did something, or was meant to.
func (s *Step) IsAction() bool { return s.State != Noted }

// Result says in a few words how an action ended.
func (s *Step) Result() string {
	switch {
	case s.Exit != nil:
		return fmt.Sprint("exit ", *s.Exit)
	case s.State == Skipped:
		return "not run: " + s.Text
	case s.State == Working:
		return "did not end"
	}
	return cmp.Or(s.Text, "done")
}

// Add applies the next event. It returns the step that the event began or changed, or nil.
func (t *Transcript) Add(e Event, at time.Time) *Step {
	t.follow(e, at)
	if step := t.update(e); step != nil {
		return step
	}
	step := t.describe(e)
	if step.Title == "" {
		return nil
	}
	step.Event, step.Time = e, at
	t.Steps = append(t.Steps, &step)
	switch e := e.(type) {
	case CommandStarted:
		t.opened(e.ID, &step)
	case ToolStarted:
		t.opened(e.ID, &step)
	}
	return &step
}

func (t *Transcript) opened(id int, step *Step) {
	if t.open == nil {
		t.open = map[int]*Step{}
	}
	t.open[id] = step
}

// follow keeps the fields up to date that describe the run as a whole.
func (t *Transcript) follow(e Event, at time.Time) {
	if !t.waiting.IsZero() {
		t.Waited += at.Sub(t.waiting)
		t.waiting = time.Time{}
	}
	switch e := e.(type) {
	case Started:
		t.Started, t.Activity = e, "looking around"
	case Probed:
		t.Place = e
	case Turn:
		t.Turn, t.Activity = e, fmt.Sprintf("thinking, turn %d of %d", e.Number, e.Of)
	case Stage:
		t.Activity = "writing the " + string(e.Name)
	case Waiting:
		t.Activity = e.Text
	case Replied:
		t.Reply = e
	case CommandStarted:
		t.Activity = "$ " + strings.Join(strings.Fields(e.Line), " ")
	case ToolStarted:
		t.Activity = "using " + e.Tool
	case Questions:
		t.questions, t.waiting = e.Questions, at
	case Options:
		t.options, t.waiting = e.Options, at
	case Approval, PasswordNeeded, Paused, Plan, LimitReached, JobsLeft:
		t.waiting = at
	case Ended:
		t.Ended, t.Activity = &e, ""
	}
}

// update applies an event to the step under way that it belongs to, if there is one.
func (t *Transcript) update(e Event) *Step {
	var step *Step
	switch e := e.(type) {
	case Output:
		if step = t.open[e.ID]; step != nil {
			step.print(e)
		}
	case CommandEnded:
		if step = t.open[e.ID]; step != nil {
			step.end(e.Seconds, e.Output, e.Error, e.Exit != 0)
			if e.Error == "" {
				step.Exit = &e.Exit
			}
		}
		delete(t.open, e.ID)
	case ToolEnded:
		if step = t.open[e.ID]; step != nil {
			step.end(e.Seconds, e.Output, e.Error, false)
		}
		delete(t.open, e.ID)
	}
	return step
}

func (s *Step) print(e Output) {
	if e.Skipped > 0 {
		s.Detail += "\n[…]\n"
	}
	s.Detail += e.Text
	if over := len(s.Detail) - maxLiveOutput; over > 0 {
		s.Detail = strings.ToValidUTF8(s.Detail[over:], "")
	}
}

func (s *Step) end(seconds float64, output, problem string, failed bool) {
	s.State = Succeeded
	s.Seconds = seconds
	s.Detail = output
	s.Text = problem
	if failed || problem != "" {
		s.State = Unsuccessful
	}
}

// Actions returns the steps that did something, or were meant to.
func (t *Transcript) Actions() []*Step {
	return slices.DeleteFunc(slices.Clone(t.Steps), func(s *Step) bool { return !s.IsAction() })
}

// Heading is an action in one line: its command, or else its title.
func (s *Step) Heading() string {
	switch s.Event.(type) {
	case CommandStarted, CommandSkipped:
		return "$ " + s.Command
	}
	return cmp.Or(s.Command, s.Title)
}

// Retell returns actions with their results, for a model that did not take them itself.
func Retell(actions []*Step) string {
	const longestHeading, longestDetail = 500, 4000
	var b strings.Builder
	for _, s := range actions {
		detail := strings.TrimRight(text.Clip(s.Detail, longestDetail), "\n")
		fmt.Fprintf(&b, "%s (%s)\n%s\n", text.Clip(s.Heading(), longestHeading), s.Result(), detail)
	}
	return b.String()
}
