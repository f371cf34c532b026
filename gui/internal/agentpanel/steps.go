package agentpanel

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gioui.org/layout"
	"github.com/dustin/go-humanize/english"

	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/agentcore/gate"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

var categoryIcons = map[event.Category]theme.Icon{
	event.CategoryRead: theme.IconFile, event.CategoryWrite: theme.IconPencil, event.CategoryDirectory: theme.IconFolder,
	event.CategoryPackages: theme.IconPackage, event.CategoryService: theme.IconService,
	event.CategoryNetwork: theme.IconGlobe, event.CategoryInspect: theme.IconSearch,
}

// addStep adds a row for a new step of the transcript, if the step needs one.
func (r *run) addStep(step *event.Step) {
	said := func(text, detail string) { r.add(note{icon: theme.IconPerson, text: text, detail: detail}) }
	switch e := step.Event.(type) {
	case event.CommandStarted:
		r.add(commandAction(step, e.Command))
	case event.CommandSkipped:
		r.add(commandAction(step, e.Command))
	case event.ToolStarted:
		r.add(callAction(step, e.Call))
	case event.ToolSkipped:
		r.add(callAction(step, e.Call))
	case event.Edited:
		r.add(editAction(step, e))
	case event.CommandChanged:
		r.add(changedAction(step, e))
	case event.JobStarted:
		r.markJob(e)
	case event.Replied:
		r.addReply(e)
	case event.Intent:
		r.addIntent(step.Text)
	case event.PromptContext:
		r.add(promptContextAction(e))
	case event.Evidence:
		r.add(evidenceAction(e))
	case event.Researched:
		r.add(researchAction(e))
	case event.Summarised:
		r.add(proseAction(theme.IconSteps, step.Title+" "+step.Text, step.Detail))
	case event.Notice:
		r.add(note{icon: theme.IconInfo, detail: step.Text})
	case event.Unsandboxed:
		if r == r.conversation.runs[0] {
			r.add(note{icon: theme.IconWarning, tone: caution, text: step.Title, detail: step.Text})
		}
	case event.JobEnded:
		r.add(note{icon: theme.IconInfo, detail: step.Title + ": " + title(step.Text)})
	case event.UserSaid:
		said(step.Text, "")
	case event.Extended, event.InstructionsAnswered:
		said(step.Title, step.Text)
	case event.Answered:
		r.noteAnswer(e)
	case event.Clarified:
		said(step.Detail, "")
	case event.Pick:
		said(step.Title, joined(step.Detail, step.Text))
	case event.Acceptance:
		if e.Implement {
			r.add(r.planAction())
		}
		if e.Feedback != "" {
			said("Your change", e.Feedback)
		}
	}
}

func (r *run) noteAnswer(e event.Answered) {
	switch {
	case e.Choice == event.AllowRun:
		r.add(note{icon: theme.IconPerson, tone: caution, detail: "You allowed this step and all later ones of this run."})
	case e.Choice == event.Revise:
		r.add(note{icon: theme.IconPerson, detail: "You edited the step."})
	case e.Reason != "":
		r.add(note{icon: theme.IconPerson, text: "You declined", detail: e.Reason})
	}
}

// noteReply adds a note on a fallback, a quota warning or masking, the first time that each occurs.
func (r *run) noteReply(e, previous event.Replied) {
	if e.FellBackFrom != "" && e.Profile != previous.Profile {
		detail := e.Profile + " answers in place of " + e.FellBackFrom + "."
		r.add(note{icon: theme.IconGlobe, tone: caution, text: "Fallback", detail: detail})
	}
	if e.Warning != "" && r.quota == "" {
		r.add(rowList{func(gtx layout.Context, ui *widget.UI) layout.Dimensions {
			return note{icon: theme.IconWarning, tone: caution, text: "Quota", detail: widget.Sentence(r.quota)}.layout(gtx, ui)
		}})
	}
	r.quota = cmp.Or(e.Warning, r.quota)
	if e.Distinct > 0 && previous.Distinct == 0 {
		r.add(rowList{func(gtx layout.Context, ui *widget.UI) layout.Dimensions {
			secrets := english.Plural(r.transcript.Reply.Distinct, "secret", "")
			return note{icon: theme.IconShield, tone: good, text: "Masked before sending", detail: secrets}.layout(gtx, ui)
		}})
	}
	if r.facts != nil {
		r.facts.cached = nil
	}
}

// addReply adds a row for a reply only if it has reasoning. Its tokens and time are in the session's row.
func (r *run) addReply(e event.Replied) {
	if e.Repair != "" {
		r.add(debugAction("Repair", e.Repair))
	}
	r.thought = nil
	if e.Reasoning != "" {
		r.thought = proseAction(theme.IconThought, "Thought", e.Reasoning)
		r.thought.reasoning, r.thought.chip = true, "reasoning"
		r.add(r.thought)
	}
	if !r.stored { // the History keeps no raw reply
		r.add(debugAction("Reply", e.Raw))
	}
}

// addIntent shows the model's summary of its next step. It reuses the row of the reply's reasoning, if there is one.
func (r *run) addIntent(summary string) {
	r.intent = summary
	if r.thought != nil {
		r.thought.subject = summary
	} else {
		r.add(proseAction(theme.IconThought, summary, ""))
	}
}

// markJob marks a command as a background job. The list of jobs shows its further output.
func (r *run) markJob(e event.JobStarted) {
	for a := range r.actions {
		if a.command.ID == e.ID {
			a.chip = fmt.Sprint("job ", e.Number)
			a.isJob = true
			a.cached = nil
		}
	}
}

// sessionAction is the row that says where the run works. It expands to the profile, the tokens and the timings.
func (r *run) sessionAction() *action {
	started := r.transcript.Started
	r.facts = &action{
		verb: "Looked at the session", subject: r.transcript.Place.Summary(), icon: theme.IconCheck, tone: good, prose: true,
		oneLine: true, details: r.costRows,
	}
	if started.Kind != event.AskOnly && started.Mode != agent.ConfirmChanges.String() {
		r.facts.chip = started.Mode
	}
	return r.facts
}

func (r *run) costRows() []row {
	started := r.transcript.Started
	rows := []row{remark(joined("Profile "+started.Profile, when(started.Model != started.Profile, started.Model),
		when(started.Local, "on this computer"), when(started.Kind != event.AskOnly, started.Mode)))}
	if r.end != nil {
		rows = append(rows, remark(joined("In all "+tokens(r.end.Tokens), clock(r.worked), english.Plural(r.end.Turns, "turn", ""))))
	}
	replies := 0
	for _, step := range r.transcript.Steps {
		if e, ok := step.Event.(event.Replied); ok {
			replies++
			rows = append(rows, remark(joined(
				fmt.Sprintf("Reply %d: %s sent, %d from the cache", replies, tokens(e.Prompt), e.Cached),
				fmt.Sprintf("%d written", e.Completion), fmt.Sprintf("%.1f s", e.Seconds),
				when(e.Masked > 0, fmt.Sprintf("%d masked", e.Masked)), when(e.FellBackFrom != "", e.Profile))))
		}
	}
	return rows
}

func verdictChip(verdict gate.Verdict) string {
	if verdict.Level == gate.ReadOnly {
		return "read-only"
	}
	return "approved"
}

func commandAction(step *event.Step, c event.Command) *action {
	a := &action{step: step, command: c, subject: title(c.Line), chip: verdictChip(c.Verdict)}
	if c.Remembered != "" {
		a.chip = "always allowed"
	}
	a.category = cmp.Or(categoryIcons[c.Category], theme.IconTerminal)
	a.details = func() (rows []row) {
		if len(c.Line) > 30 || c.Line != a.subject { // the closed row may have truncated the command
			rows = append(scriptRows(c.Line), space(theme.Step))
		}
		return append(rows, a.outputRows(joined(append(c.TargetLines(), c.Purpose)...))...)
	}
	a.refresh()
	return a
}

func callAction(step *event.Step, call event.Call) *action {
	arguments := strings.TrimPrefix(call.Line(), call.Tool)
	a := &action{step: step, verb: call.Tool, subject: title(arguments), chip: verdictChip(call.Verdict), category: theme.IconLink}
	a.details = func() []row {
		return slices.Concat(scriptRows(call.Shown()), []row{space(theme.Step)}, a.outputRows(""))
	}
	a.refresh()
	return a
}

// outputRows is what an opened command or call shows below its text.
func (a *action) outputRows(purpose string) (rows []row) {
	step := a.step
	over := !a.running && step.State != event.Skipped
	if about := joined(purpose, when(over, fmt.Sprintf("%.1f s", step.Seconds))); about != "" {
		rows = append(rows, remark(about))
	}
	switch {
	case !over:
		return rows
	case step.Detail == "":
		return append(rows, remark("It printed nothing."))
	}
	return append(rows, listing(widget.Lines(strings.TrimSuffix(step.Detail, "\n")), 0)...)
}

// refresh updates the row of a command or a tool call from the state of its step.
func (a *action) refresh() {
	step := a.step
	a.running = step.State == event.Working
	a.body = step.Detail
	a.cached = nil
	switch {
	case step.State == event.Skipped:
		a.icon, a.chip, a.problem = theme.IconMinus, "not run", widget.Sentence(step.Text)
	case step.Text == "stopped" || step.Text == "left running":
		a.icon, a.status = theme.IconMinus, step.Text
	case step.State == event.Unsuccessful:
		a.icon, a.tone, a.problem = theme.IconClose, bad, widget.Sentence(step.Text)
	case step.State == event.Succeeded:
		a.icon, a.tone = theme.IconCheck, good
	}
	if step.Exit != nil {
		a.status = step.Result()
	}
}

// abandon marks a step whose end the run never reported.
func (a *action) abandon() {
	a.running = false
	a.icon = theme.IconMinus
	a.status = "stopped"
}

func editAction(step *event.Step, e event.Edited) *action {
	a := &action{
		verb: "Edited", subject: e.Path, icon: theme.IconCheck, category: theme.IconPencil, tone: good,
		chip: when(e.Sudo, "with sudo"), status: counts(e.Edit), body: step.Detail,
	}
	switch {
	case e.Error != "":
		a.verb, a.icon, a.tone, a.status, a.problem = "Did not edit", theme.IconClose, bad, "", widget.Sentence(e.Error)
	case e.Creates:
		a.verb = "Created"
	}
	if len(e.Diff) > 0 {
		a.details = func() []row { return diffRows(e.Edit) }
	}
	return a
}

// changedAction is a row that expands to the diffs of the files that a command has changed.
func changedAction(step *event.Step, e event.CommandChanged) *action {
	a := proseAction(theme.IconUndo, step.Title, step.Detail)
	a.details = func() (rows []row) {
		for _, file := range e.Files {
			rows = append(append(rows, intent("", file.Path, "")), diffRows(file)...)
		}
		return rows
	}
	return a
}

// proseAction is a dim row of text. It expands to body, unless that is empty.
func proseAction(icon theme.Icon, subject, body string) *action {
	a := &action{subject: subject, icon: icon, prose: true, body: body}
	if body != "" {
		a.details = func() []row {
			return framed(widget.Lines(strings.TrimSpace(body)), func(l widget.Label) widget.Label { return l })
		}
	}
	return a
}

// debugAction shows the raw text that passed between Hearth and the model.
func debugAction(verb, text string) *action {
	return &action{
		verb: verb, subject: cmp.Or(title(text), "(empty)"), icon: theme.IconInfo, chip: "debug", debug: true, body: text,
		details: func() []row { return listing(widget.Lines(text), 0) },
	}
}

// planAction is the row of the latest plan.
func (r *run) planAction() *action {
	var plan event.Plan
	for _, step := range r.transcript.Steps {
		if e, ok := step.Event.(event.Plan); ok {
			plan = e
		}
	}
	return &action{
		verb: "Plan", subject: plan.Summary, icon: theme.IconSteps, tone: good, prose: true, body: plan.Markdown(),
		status: english.Plural(len(plan.Steps), "step", ""), details: func() []row { return r.planRows(plan) },
	}
}
