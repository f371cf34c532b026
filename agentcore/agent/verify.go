package agent

import (
	"maps"
	"slices"
	"strings"

	"hearth/agentcore/event"
	"hearth/agentcore/evidence"
	"hearth/agentcore/internal/wording"
	"hearth/agentcore/protocol"
	"hearth/internal/text"
)

// rejection is a reason to send an answer back to the model, worded for the model and for the user.
type rejection struct{ toModel, toUser string }

var (
	rejectNoCommand = rejection{
		"You have not looked yet. Reply with one command in a code block.",
		"The answer came before any command. Asking the model to look first.",
	}
	rejectNoChange = rejection{
		"Nothing has been changed yet. The goal asks you to make a change.",
		"The answer came before any change. Asking the model to make it.",
	}
	rejectUnchecked = rejection{
		"Before you finish: check that your change worked, with a command that reads. Then give your whole answer again.",
		"Asking the model to check its change.",
	}
	rejectSingleZero = rejection{
		"A 0 often comes from a wrong path or pattern. Check it with a different command.",
		"The answer rests on one command that found nothing. Asking the model to try another way.",
	}
	rejectIgnoredCondition = rejection{
		"Read the goal again: VALUES. Run one command that does all that the goal asks.",
		"The goal has a condition, but VALUES. Asking the model to check.",
	}
	rejectUntraced = rejection{
		"Before you finish: no output shows VALUES. Run a command that shows it, or leave it out. Then give your whole answer again.",
		"No output shows VALUES. Asking the model to check.",
	}
)

// verification tracks which of a run's answers were rejected, and why.
type verification struct {
	raised map[rejection]bool
	// draft is the answer that was sent back last, until the model has replied to that.
	draft *protocol.Move
}

// raise records a rejection, and reports whether it is new. Each one is used at most once per run.
func (v *verification) raise(o rejection) bool {
	if v.raised == nil {
		v.raised = map[rejection]bool{}
	}
	isNew := !v.raised[o]
	v.raised[o] = true
	return isNew
}

// sendBack returns an answer to the model if something is missing, and reports whether it did.
func (r *run) sendBack(move protocol.Move) bool {
	if r.task.Kind != event.Act || r.turn >= r.maxTurns() || !r.session.inbox.empty() {
		return false
	}
	v, p := &r.verification, &r.progress
	values := strings.Join(event.Evidence{Traces: r.traces(move.Text)}.Unverified(), ", ")
	var o rejection
	switch {
	case r.model.writesBlocks() && move.Raw == "" && p.results == nil && !p.followsUp &&
		r.pathPreview.Content == "" && v.raise(rejectNoCommand):
		o = rejectNoCommand
	case r.answerSkipsChange(move.Text) && v.raise(rejectNoChange):
		o = rejectNoChange
		o.toModel += "\n" + r.nextReplyHint()
	case move.Blocked:
		return false
	case p.unchecked && v.raise(rejectUnchecked):
		o = rejectUnchecked
	case r.ignoredCondition() != "" && v.raise(rejectIgnoredCondition):
		o, values = rejectIgnoredCondition, r.ignoredCondition()
	case values != "" && v.raise(rejectUntraced):
		o = rejectUntraced
	case r.isUnconfirmedZero(move.Text) && v.raise(rejectSingleZero):
		o = rejectSingleZero
	default:
		return false
	}
	r.conversation.Say(strings.Replace(o.toModel, "VALUES", values, 1))
	r.Emit(event.Notice{Text: text.Line(strings.Replace(o.toUser, "VALUES", values, 1))})
	v.draft, p.idle = &move, 0
	return true
}

// ignoredCondition describes a condition of a counting goal that a small model's commands ignored, or is empty.
func (r *run) ignoredCondition() string {
	p := &r.progress
	if !r.model.guided() || !r.goal().Counts() || p.results == nil || p.followsUp || p.steered {
		return ""
	}
	lines := slices.Collect(maps.Keys(p.results))
	for _, condition := range wording.Conditions(r.task.Goal) {
		if how := condition.Ignored(lines); how != "" {
			return how
		}
	}
	return ""
}

// isUnconfirmedZero reports whether a small model answers 0 after a single command.
func (r *run) isUnconfirmedZero(answer string) bool {
	return r.model.guided() && len(r.progress.results) == 1 && slices.Equal(evidence.Values(answer), []string{"0"})
}

// doubt says why a small model's answer may be wrong whatever its values are, or is empty.
func (r *run) doubt(answer string) string {
	p := &r.progress
	switch {
	case !r.model.guided():
	case r.answerSkipsChange(answer):
		return "the goal asks for a change, and none was made"
	case r.ignoredCondition() != "":
		return r.ignoredCondition()
	case r.attempts.made > 0 && slices.Contains(evidence.Values(answer), r.attempts.agreed()):
	case r.attempts.made > 0:
		return "no other command confirmed it"
	case p.errors > 1 && !p.changed:
		return "the last commands failed"
	case (p.failures > 0 || p.totalFailures > 1) && onlyNumber.MatchString(answer) && answer != "0":
		return "commands failed on the way to it"
	case p.failures > 1 && p.idle > 0 && r.goal().Counts():
		return "the model repeated a command that found nothing"
	case r.isUnconfirmedZero(answer):
		return "it rests on one command that found nothing"
	}
	return ""
}
