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
	"hearth/gui/internal/widget"
)

const usage = "Type `agent` and a goal in your own words, for example `agent show the 5 largest files here`.\n" +
	"It looks around by itself, and asks before it changes anything."

// run is what the frame loop knows of one run.
type run struct {
	host        Host
	goal, title string
	session     *agent.Session
	task        agent.Task
	locate      Locate
	inbox       inbox
	cancel      context.CancelFunc

	control  agent.Control
	stored   bool // it is read from the History
	embedded bool // its answer is shown elsewhere

	started  event.Started
	along    event.SentAlong
	turn     event.Turn
	reply    event.Replied // the latest
	worked   time.Duration // without the waits for the user
	ticked   time.Time
	activity string // what it waits for, unless a row or a card says so
	end      *event.Ended
	endedAt  time.Time
	copied   time.Time

	stopping, paused, undoing bool

	// What the user was last asked, for the row of their answer.
	questions []event.Question
	options   []event.Option
	plan      event.Plan

	entries         []entry
	action, thought *action // the latest command, and the latest reply
	prompt          *prompt
	offer           *offer
	yielding        *card // it leaves room for the reasoning that was opened above it

	expanded bool  // rows start open
	debug    bool  // debug rows show
	rows     []row // of all entries; nil after a change
	scroll   widget.Scroll
	tab      runTab
}

func newRun(host Host, task agent.Task, locate Locate) *run {
	goal := strings.TrimSpace(task.Goal)
	return &run{host: host, task: task, goal: goal, locate: locate, title: title(goal), activity: "Starting", cancel: func() {}}
}

// title is the start of text, on one line.
func title(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	return fmt.Sprintf("%.300s", strings.Join(words, " "))
}

// explain turns the run into the hint for an empty goal.
func (r *run) explain() {
	r.title, r.activity, r.end = "What should the agent do?", "", &event.Ended{Outcome: event.Cancelled}
	r.add(r.proseRows(parsed(usage, r.host.Wake), nil))
}

func (r *run) unfinished() bool { return r.end == nil }

func (r *run) busy() bool { return r.unfinished() || r.undoing }

func (r *run) canPause() bool { return r.unfinished() && !r.stored && !r.stopping && r.offer == nil }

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

// doing says what a working run waits for, unless a row does.
func (r *run) doing() string {
	switch {
	case r.stopping:
		return "Stopping"
	case r.control.Paused() && r.unfinished():
		return "Pausing once this is finished"
	}
	return r.activity
}

// result is the text worth copying.
func (r *run) result() string {
	if state := r.state(); state != Done && state != Failed {
		return ""
	}
	return cmp.Or(r.end.Answer, r.end.Reason)
}

func (r *run) stop() {
	if r.busy() {
		r.cancel()
		r.stopping, r.paused, r.prompt, r.offer = true, false, nil, nil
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
	}
	r.entries, r.rows = append(r.entries, e), nil
}

func (r *run) shows(e entry) bool {
	a, ok := e.(*action)
	return !ok || !a.debug || r.debug
}

// actions yields the entries on show that can be opened.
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
			a.open, a.cached, r.rows = open, nil, nil
		}
	}
}

func (r *run) allRows() []row {
	if r.rows == nil {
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
	above := 0
	for _, e := range r.entries {
		if a, ok := e.(*action); ok && a == to {
			break
		} else if r.shows(e) {
			above += len(e.rows())
		}
	}
	r.scroll.StartAt(above)
}
