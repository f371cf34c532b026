package agentpanel

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"
	"unicode"

	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/internal/text"
)

const usage = "Type `agent` and a goal in your own words, for example `agent show the 5 largest files here`.\n" +
	"It looks around by itself, and asks before it changes anything."

// run is the frame loop's state of one run.
type run struct {
	host         Host
	conversation *conversation
	request
	goal, title string
	inbox       inbox
	cancel      context.CancelFunc
	control     agent.Control
	clock       func() time.Time

	stored   bool // it was loaded from the history
	embedded bool // its answer is shown elsewhere

	transcript    event.Transcript
	end           *event.Ended // from the transcript; nil until the run has ended
	answer        string       // set once it is shown
	promptContext event.PromptContext
	intent        string // the model's latest summary of what it is doing
	quota         string // the latest quota warning
	implemented   bool   // its plan was accepted

	worked   time.Duration // excluding the time spent waiting for the user
	ticked   time.Time
	activity string // what the panel itself is doing, before or after the agent works
	endedAt  time.Time
	copied   time.Time

	loading, stopping, paused, undoing bool

	entries    []entry
	actionOf   map[*event.Step]*action
	facts      *action // the row with the tokens and timings
	thought    *action // the reasoning of the latest reply, or nil
	prompt     *prompt
	offer      *offer
	shrunkCard *card // a card that shrinks to leave room for the reasoning expanded above it

	expanded bool  // rows start open
	debug    bool  // debug rows show
	rows     []row // of all entries; nil after a change
}

// newRun adds a run to a conversation.
func (p *Panel) newRun(c *conversation, from request) *run {
	goal := strings.TrimSpace(from.task.Goal)
	r := &run{
		host: p.host, conversation: c, request: from, goal: goal, title: title(goal), activity: "Starting", cancel: func() {},
		clock: p.clock, embedded: p.embedded, actionOf: map[*event.Step]*action{},
	}
	if len(c.runs) == 1 {
		c.runs[0].rows = nil // the first run now needs a row for its goal
	}
	c.runs, c.picked = append(c.runs, r), nil
	return r
}

// title is the start of text, on one line.
func title(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	return fmt.Sprintf("%.300s", strings.Join(words, " "))
}

// explain turns the run into the hint for an empty goal.
func (r *run) explain() {
	r.title = "New conversation"
	r.activity = ""
	r.end = &event.Ended{Outcome: event.Cancelled}
	r.add(r.proseRows(parseMarkdown(usage, r.host.Wake), nil))
}

func (r *run) unfinished() bool { return r.end == nil }

func (r *run) busy() bool { return r.unfinished() || r.undoing }

func (r *run) canPause() bool {
	return r.unfinished() && !r.stored && !r.stopping && r.offer == nil && r.answer == ""
}

func (r *run) canRunAgain() bool { return !r.busy() && !r.stored && r.goal != "" }

func (r *run) needsYou() bool {
	return r.prompt != nil && !r.prompt.checking || r.offer != nil && r.offer.open()
}

func (r *run) card() *card {
	switch {
	case r.prompt != nil:
		return &r.prompt.card
	case r.offer != nil:
		return &r.offer.card
	}
	return nil
}

func (r *run) state() State {
	switch {
	case r.needsYou():
		return NeedsYou
	case r.paused:
		return Paused
	case r.busy():
		return Working
	}
	return stateOf(r.end.Outcome)
}

func stateOf(outcome event.Outcome) State {
	return map[event.Outcome]State{event.Running: Working, event.Done: Done, event.Failed: Failed, event.Blocked: Failed}[outcome]
}

// doing returns the status text of a busy run. It is empty while a command's row shows the status.
func (r *run) doing() string {
	switch {
	case r.stopping:
		return "Stopping"
	case r.control.Paused() && r.unfinished():
		return "Pausing once this is finished"
	case r.activity != "" || !r.unfinished():
		return r.activity
	case r.working() != nil:
		return ""
	}
	return text.Capitalize(cmp.Or(r.transcript.Activity, "thinking"))
}

// working is the command or call that the run waits for, or nil.
func (r *run) working() *action {
	if steps := r.transcript.Steps; len(steps) > 0 && steps[len(steps)-1].State == event.Working {
		return r.actionOf[steps[len(steps)-1]]
	}
	return nil
}

// result is the text that CopyAnswer copies.
func (r *run) result() string {
	if r.unfinished() {
		return r.answer
	}
	if state := r.state(); state != Done && state != Failed {
		return ""
	}
	return cmp.Or(r.end.Answer, r.end.Reason)
}

func (r *run) stop() {
	if r.busy() {
		r.cancel()
		r.stopping = true
		r.paused = false
		r.prompt = nil
		r.offer = nil
	}
}

func (r *run) tick(now time.Time) {
	if r.state() == Working && r.unfinished() && !r.ticked.IsZero() {
		r.worked += now.Sub(r.ticked)
	}
	r.ticked = now
}

func (r *run) add(e entry) {
	if a, ok := e.(*action); ok {
		a.open = r.expanded && a.details != nil
		if a.step != nil {
			r.actionOf[a.step] = a
		}
	}
	r.entries, r.rows = append(r.entries, e), nil
}

func (r *run) shows(e entry) bool {
	a, ok := e.(*action)
	return !ok || !a.debug || r.debug
}

// actions yields the visible entries that can be expanded.
func (r *run) actions(yield func(*action) bool) {
	for _, e := range r.entries {
		if a, ok := e.(*action); ok && r.shows(a) && !yield(a) {
			return
		}
	}
}

func (r *run) unfold(open bool, which func(*action) bool) {
	for a := range r.actions {
		if which(a) && a.details != nil {
			a.open = open
			a.cached = nil
			r.rows = nil
		}
	}
}

// openingRows returns the rows with the run's goal. In a conversation of one run it is empty, because the header shows the goal.
func (r *run) openingRows() []row {
	if runs := r.conversation.runs; len(runs) > 1 {
		return []row{goalRow(r.goal, r == runs[0])}
	}
	return nil
}

func (r *run) allRows() []row {
	if r.rows == nil {
		r.rows = r.openingRows()
		for _, e := range r.entries {
			if r.shows(e) {
				r.rows = append(r.rows, e.rows()...)
			}
		}
	}
	return r.rows
}

// scrollTo brings an action to the top.
func (r *run) scrollTo(to *action) {
	above := r.conversation.rowsBefore(r) + len(r.openingRows())
	for _, e := range r.entries {
		if a, ok := e.(*action); ok && a == to {
			break
		} else if r.shows(e) {
			above += len(e.rows())
		}
	}
	r.conversation.scroll.StartAt(above)
}
