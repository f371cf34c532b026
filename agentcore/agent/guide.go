package agent

import (
	"context"
	"strings"

	"hearth/agentcore/conversation"
	"hearth/agentcore/event"
	"hearth/agentcore/internal/recipe"
	"hearth/agentcore/place"
	"hearth/agentcore/protocol"
	"hearth/agentcore/tool"
	"hearth/internal/text"
)

// progress tracks the results of a run's actions so far.
type progress struct {
	idle          int               // steps since the last new result
	results       map[string]string // the latest result of each call
	failures      int               // actions in a row that failed, or found nothing
	totalFailures int               // total of such actions
	errors        int               // actions in a row that failed, not counting those that only answered "no"
	// changed means that something was changed. unchecked means that no output has shown the result of that change yet.
	changed, unchecked bool
	declined           bool // the user has refused a step
	onlyPrinted        bool // the last command was a sed that replaces text, but not in its file
	broken             bool // the last edit has left a file that does not parse
	// followsUp means that the conversation had an earlier goal. steered means that the user sent a message during this run.
	followsUp, steered bool
	grant              int // the turns that the user is offered at the limit
}

// note records the result of a call, and reports whether it equals the call's previous result.
func (p *progress) note(call string, result tool.Result) (repeated bool) {
	if result.Failed || result.Empty {
		p.failures++
		p.totalFailures++
	} else {
		p.failures = 0
	}
	if result.Failed && !result.StatusIsResult {
		p.errors++
	} else {
		p.errors = 0
	}
	p.broken = result.Broken
	p.onlyPrinted = strings.HasPrefix(call, "sed 's") && !result.Changed && !result.Failed
	p.changed = p.changed || result.Changed
	if result.Changed || result.Ran {
		p.unchecked = result.Changed && result.Data == ""
	}
	call = strings.Join(strings.Fields(call), " ")
	outcome := strings.Join(strings.Fields(result.Note), " ") + result.Data
	if p.results[call] == outcome && !result.MayRepeat {
		return true
	}
	if p.results == nil {
		p.results = map[string]string{}
	}
	p.results[call], p.idle = outcome, 0
	return false
}

// getsHints reports whether the model is shown the files that the goal names, and suggested commands. A cloud model never
// gets them unasked.
func (r *run) getsHints() bool {
	return r.task.Kind == event.Act && !r.model.remote && !r.place.UsesPowerShell() && r.task.Program == nil
}

func (r *run) previewGoalPaths(ctx context.Context) place.PathPreview {
	if !r.getsHints() || r.confirmsEveryStep() || r.mayTouch(ctx) != nil {
		return place.PathPreview{}
	}
	purpose := place.ToRead
	switch {
	case r.changesText():
		purpose = place.ToEdit
	case r.changeIsPending():
		purpose = place.ToManage
	case r.goal().Counts():
		purpose = place.ToCount
	}
	preview := r.place.PreviewPaths(ctx, r.goal(), purpose)
	if preview.Text != "" {
		r.session.secrets.Learn(preview.Text)
		r.Emit(event.Notice{Text: text.Line("Looked at what the goal names: " + strings.Join(preview.Paths, ", "))})
	}
	return preview
}

func (r *run) giveHints() {
	about := recipe.Subject{Folder: r.pathPreview.Folder, File: r.pathPreview.File, Sample: r.pathPreview.Sample, Rows: r.pathPreview.Rows}
	var recipes []string
	if r.getsHints() && r.fileToWrite() == "" && r.pathPreview.Mentioned == nil {
		recipes = recipe.For(r.task.Goal, about)
	}
	if r.pathPreview.Text != "" {
		r.remind(conversation.Part{Data: r.pathPreview.Text + "\n" + recipe.Fields(recipes, about), Keep: "preview"})
	}
	if len(recipes) > 0 {
		r.remind(conversation.Part{Note: "Patterns that may help:\n" + strings.Join(recipes, "\n"), Keep: "recipes"})
	}
}

// guide adds a reminder for a small model before a turn, and returns what it may do. docs/evaluation.md explains each reminder.
func (r *run) guide() protocol.Step {
	p := &r.progress
	// No reminder: the model was just told what to do, or an earlier turn may hold the answer, or the user has added to the goal.
	if r.verification.draft != nil || r.turn == 1 && p.followsUp || p.steered {
		return protocol.OneCall
	}
	if r.turn == 1 {
		r.conversation.Say(r.nextReplyHint())
		if r.model.writesBlocks() && !r.confirmsEveryStep() && !r.place.UsesPowerShell() && !r.changeIsPending() {
			r.attempts = attempts{start: r.conversation.Fork(), known: r.task.Goal + r.conversation.Latest("recipes").Note}
		}
		return protocol.LookFirst
	}
	if r.endAttempts() {
		return protocol.OneCall
	}
	finish, giveUp := `reply "done".`, ""
	if r.model.writesBlocks() {
		finish, giveUp = "reply with ANSWER: and your answer.", " If the goal cannot be reached, reply with BLOCKED: and the reason."
	}
	next := "Go on, or if that answers the goal, " + finish
	switch {
	case p.changed && p.failures > 0:
		next = "That check failed. Try another way, or if the goal is reached all the same, " + finish + " Say what you changed."
	case p.failures > 1:
		next = "That failed again. Stop guessing: read a file, or use a much simpler command and pattern." + giveUp
	case p.failures == 1:
		next = "That failed or found nothing. Try another way, unless that is the answer."
	case r.changeIsPending():
		next = "Nothing has been changed yet. Goal: " + text.Line(r.task.Goal) + "\n" + r.nextReplyHint()
	case p.broken:
		next = "Fix that."
	case p.unchecked:
		next = "Check the result with one command, in a code block."
	case p.changed:
		next = "Go on, or if the goal is reached, " + finish + " Say what you changed."
	}
	r.conversation.Say(next)
	return protocol.OneCall
}
