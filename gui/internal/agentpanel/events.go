package agentpanel

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"gioui.org/layout"
	"github.com/dustin/go-humanize/english"

	"hearth/agentcore/event"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

var stageActivities = map[event.StageName]string{
	event.StageQuestions: "Thinking of questions", event.StageOptions: "Weighing the options", event.StagePlan: "Writing the plan",
}

// apply turns an event into rows.
func (r *run) apply(e event.Event) {
	if _, announced := e.(event.PasswordNeeded); r.prompt != nil && r.prompt.checking && !announced {
		r.prompt = nil
	}
	switch e := e.(type) {
	case located: // Run again works in the same place
		r.locate = func(context.Context) (Place, error) { return e.Place, nil }
	case loaded:
		r.goal, r.title = cmp.Or(e.Goal, r.goal), cmp.Or(title(e.Goal), r.title)
		r.add(e.note())
	case event.Started:
		r.started, r.offer, r.activity = e, nil, "Looking at the session"
		if e.Profile != "" {
			r.add(note{icon: theme.IconSettings, text: "Profile " + e.Profile,
				detail: joined(when(e.Model != e.Profile, e.Model), when(e.Local, "on this computer"), when(e.Kind != event.AskOnly, e.Mode))})
		}
	case event.Probed:
		r.add(note{icon: theme.IconCheck, tone: good, text: "Looked at the session", detail: e.Summary()})
	case event.SentAlong:
		r.along = e
		r.add(alongAction(e))
	case event.Researched:
		r.add(researchAction(e))
	case event.Turn:
		r.turn, r.activity = e, "Thinking"
	case event.Stage:
		r.activity = cmp.Or(stageActivities[e.Name], "Thinking")
	case event.Waiting:
		r.activity = cmp.Or(when(e.Text != "", widget.Sentence(e.Text)), "Thinking")
	case event.Replied:
		r.replied(e)
	case event.Notice:
		r.add(note{icon: theme.IconInfo, detail: e.Text})
	case event.Unsandboxed:
		r.add(note{icon: theme.IconWarning, tone: caution, text: "No sandbox", detail: e.Reason})
	case event.Intent:
		if r.thought != nil && e.Summary != "" {
			r.thought.subject = e.Summary
		}
	case event.Paused:
		r.paused = true
	case event.Resumed:
		r.paused = false
	case event.PasswordAccepted:
		r.add(note{icon: theme.IconShield, tone: good, detail: "sudo accepted the password."})
	case event.Edited:
		r.add(editAction(e))
	case event.CommandSkipped:
		r.add(skippedAction(e))
	case event.CommandStarted:
		r.action, r.activity = commandAction(e.Command), ""
		r.add(r.action)
	case event.Output:
		r.action.print(e)
	case event.CommandEnded:
		r.action.finish(e)
	case asked:
		if !r.stopping {
			r.prompt, r.activity = e(r), ""
		}
	case withdrawn:
		r.prompt = nil
	case offered:
		if !r.stopping {
			r.offer, r.activity = renewOffer(r.offer, e), ""
		}
	case progressed:
		if r.offer != nil {
			r.offer.progress = e
		}
	case installed:
		r.add(note{icon: theme.IconCheck, tone: good, text: "Set up your first model"})
	case ended:
		r.finish(e)
	case undone:
		r.finishUndo(e)
	default:
		r.applyDecision(e)
	}
	r.rows = nil
}

// applyDecision keeps a record of what the user was asked, and said.
func (r *run) applyDecision(e event.Event) {
	said := func(text, detail string) { r.add(note{icon: theme.IconPerson, text: text, detail: detail}) }
	switch e := e.(type) {
	case event.Answered:
		switch {
		case e.Choice == event.AllowRun:
			r.add(note{icon: theme.IconPerson, tone: caution, detail: "You allowed this step and all later ones of this run."})
		case e.Choice == event.Revise:
			said("", "You edited the step.")
		case e.Reason != "":
			said("You declined", e.Reason)
		}
	case event.Questions:
		r.questions = e.Questions
	case event.Clarified:
		for i, answer := range e.Answers[:min(len(e.Answers), len(r.questions))] {
			said(r.questions[i].Text, cmp.Or(answer, "Left to the agent"))
		}
	case event.Options:
		r.options = e.Options
	case event.Pick:
		if e.Option > 0 && e.Option <= len(r.options) {
			said("You chose", r.options[e.Option-1].Title)
		}
		if e.Idea != "" {
			said("Your idea", e.Idea)
		}
	case event.Plan:
		r.plan = e
	case event.Acceptance:
		if e.Implement {
			r.add(r.planAction(r.plan))
		}
		if e.Feedback != "" {
			said("Your change", e.Feedback)
		}
	}
}

func (r *run) replied(e event.Replied) {
	last := r.reply
	r.reply, r.activity = e, "Thinking"
	if e.FellBackFrom != "" && e.Profile != last.Profile {
		r.add(note{icon: theme.IconGlobe, tone: caution, text: "Fallback", detail: e.Profile + " answers in place of " + e.FellBackFrom + "."})
	}
	if e.Warning != "" && last.Warning == "" {
		r.add(rowList{func(gtx layout.Context, ui *widget.UI) layout.Dimensions {
			return note{icon: theme.IconWarning, tone: caution, text: "Quota", detail: widget.Sentence(r.reply.Warning)}.layout(gtx, ui)
		}})
	}
	if e.Distinct > 0 && last.Distinct == 0 {
		r.add(rowList{func(gtx layout.Context, ui *widget.UI) layout.Dimensions {
			return note{icon: theme.IconShield, tone: good, text: "Masked before sending", detail: english.Plural(r.reply.Distinct, "secret", "")}.layout(gtx, ui)
		}})
	}
	r.reply.Warning, r.thought = cmp.Or(e.Warning, last.Warning), thoughtAction(e)
	if e.Repair != "" {
		r.add(debugAction("Repair", e.Repair))
	}
	if r.add(r.thought); !r.stored { // the History keeps no raw reply
		r.add(debugAction("Reply", e.Raw))
	}
}

func (r *run) finish(e ended) {
	r.end, r.endedAt = &e.Ended, r.ticked
	r.prompt, r.offer, r.activity, r.stopping, r.paused = nil, nil, "", false, false
	if e.Seconds > 0 {
		r.worked = time.Duration((e.Seconds - e.Waited) * float64(time.Second))
	}
	if r.action != nil && r.action.running {
		r.action.finish(event.CommandEnded{Exit: -1, Error: "stopped", Output: r.action.live})
	}
	// A long answer is read from its start, below the row that led to it.
	r.rows = nil
	r.scroll.StartAt(max(len(r.allRows())-1, 0))
	switch e.Outcome {
	case event.Failed:
		r.add(note{icon: theme.IconWarning, tone: bad, text: "The run failed"})
		r.add(causeRows(e.Reason))
		return
	case event.Blocked:
		r.add(note{icon: theme.IconWarning, tone: caution, text: "The agent could not reach the goal"})
		if e.Reason != "" {
			r.add(causeRows(e.Reason))
		}
	case event.Stopped:
		r.add(note{icon: theme.IconStop, tone: caution, text: "Stopped", detail: e.Reason + ". It will not resume."})
	case event.Declined, event.Cancelled:
		r.add(note{icon: theme.IconMinus, text: widget.Sentence(e.Reason) + "."})
	}
	if e.answer != nil && e.answer.Len() > 0 && !r.embedded {
		r.add(rowList{rule})
		r.add(r.proseRows(e.answer, &r.scroll))
	}
}

// joined lists the parts that are not empty.
func joined(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), " · ")
}
