package agentpanel

import (
	"context"
	"slices"
	"strings"
	"time"

	"hearth/agentcore/event"
	"hearth/gui/internal/markdown"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// apply updates the run with an event from its worker.
func (r *run) apply(e event.Event) {
	if _, announced := e.(event.PasswordNeeded); r.prompt != nil && r.prompt.checking && !announced {
		r.prompt = nil
	}
	switch e := e.(type) {
	case located: // Run again and a reply work in the same place
		r.locate = func(context.Context) (Place, error) { return e.Place, nil }
	case asked:
		if !r.stopping {
			r.prompt = e(r)
		}
	case withdrawn:
		r.prompt = nil
	case offered:
		if !r.stopping {
			r.offer = renewOffer(r.offer, e)
		}
	case discovered:
		if r.offer != nil {
			r.offer.existing = e.options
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
	case event.Ended: // ignored: the worker then sends ended, with the parsed answer
	default:
		r.record(e)
	}
	r.rows = nil
}

// record adds an event of the agent to the transcript, and shows what has changed.
func (r *run) record(e event.Event) {
	previous, known := r.transcript.Reply, len(r.transcript.Steps)
	step := r.transcript.Add(e, r.ticked)
	c := r.conversation
	switch e := e.(type) {
	case event.Started:
		r.offer, r.activity = nil, ""
		if e.Profile != "" {
			c.profile = e.Profile
		}
	case event.Probed:
		r.add(r.sessionAction())
	case event.PromptContext:
		r.promptContext = e
	case event.Replied:
		r.noteReply(e, previous)
	case event.Paused:
		r.paused = true
	case event.Resumed:
		r.paused = false
	case event.PasswordAccepted:
		r.add(note{icon: theme.IconShield, tone: good, detail: "sudo accepted the password."})
	case event.Acceptance:
		r.implemented = e.Implement
	case event.UserSaid:
		c.markReceived()
	case event.JobEnded:
		c.jobs.remove(e.Number)
	case event.JobsLeft:
		c.idleSince = r.clock()
		if e.Answer != "" {
			r.showAnswer(e.Answer, parseMarkdown(e.Answer, r.host.Wake))
		}
	}
	if len(r.transcript.Steps) > known {
		r.addStep(step)
	} else if a := r.actionOf[step]; a != nil {
		a.refresh()
	}
}

func (r *run) finish(e ended) {
	r.transcript.Add(e.Ended, r.ticked)
	r.end, r.endedAt, r.conversation.idleSince = r.transcript.Ended, r.ticked, r.clock()
	r.prompt = nil
	r.offer = nil
	r.activity = ""
	r.stopping = false
	r.paused = false
	r.loading = false
	if e.Seconds > 0 {
		r.worked = time.Duration((e.Seconds - e.Waited) * float64(time.Second))
	}
	for a := range r.actions {
		a.cached = nil
		if a.running {
			a.abandon()
		}
	}
	if r.embedded { // the screen that embeds the run shows the answer from now on
		r.entries = slices.DeleteFunc(r.entries, func(e entry) bool {
			_, is := e.(answerRows)
			return is
		})
	}
	if r.answer == "" {
		r.scrollToNext()
	}
	r.noteOutcome(e.Ended)
	if r.answer == "" && e.answer != nil && e.answer.Len() > 0 && !r.embedded {
		r.answer = e.Answer
		r.add(r.answerRows(e.answer))
	}
}

// showAnswer shows the answer of a run that has not ended yet.
func (r *run) showAnswer(text string, view *markdown.View) {
	r.scrollToNext()
	r.answer = text
	r.add(r.answerRows(view))
}

// answerRows is the entry for a run's answer.
type answerRows struct{ rowList }

func (r *run) answerRows(view *markdown.View) answerRows {
	return answerRows{slices.Concat(rowList{space(gap)}, r.proseRows(view, &r.conversation.scroll), rowList{space(theme.Step)})}
}

// scrollToNext scrolls the last row to the top, so that a long answer that is added next is read from its start.
func (r *run) scrollToNext() {
	r.rows = nil
	r.conversation.scroll.StartAt(max(r.conversation.rowsBefore(r)+len(r.allRows())-1, 0))
}

func (r *run) noteOutcome(end event.Ended) {
	switch end.Outcome {
	case event.Failed:
		r.add(note{icon: theme.IconWarning, tone: bad, text: "The run failed"})
		r.add(causeRows(end.Reason))
	case event.Blocked:
		r.add(note{icon: theme.IconWarning, tone: caution, text: "The agent could not reach the goal"})
		if end.Reason != "" {
			r.add(causeRows(end.Reason))
		}
	case event.Stopped:
		r.add(note{icon: theme.IconStop, tone: caution, text: "Stopped", detail: end.Reason + "."})
	case event.Declined, event.Cancelled:
		r.add(note{icon: theme.IconMinus, text: widget.Sentence(end.Reason) + "."})
	}
}

// joined joins the parts that are not empty.
func joined(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), " · ")
}
