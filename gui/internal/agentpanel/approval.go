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
	"hearth/gui/internal/locked"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/store/policy"
)

const (
	// maxInline is the longest command that is shown without a frame of its own.
	maxInline = 80
	// shortDiff is the most rows that a diff may have and still be shown above the commands of its step.
	shortDiff = 8
)

// approvalPrompt builds the card that asks before a step changes something. It never truncates the step.
func approvalPrompt(r *run, e event.Approval, reply func(agent.Response)) *prompt {
	rows, mustSee := approvalRows(e)
	q := &prompt{rows: fixed(rows), mustSee: mustSee, color: e.Color, replyHint: "Decline, and say what to do instead"}
	q.takesReply = always(func(reason string) { reply(agent.Response{Choice: event.Decline, Reason: reason}) })
	allow := func(key event.Choice, label, short, tip string) {
		grant := func() { reply(agent.Response{Choice: key}) }
		q.choices = append(q.choices, &choice{key: key, label: label, short: short, tip: tip, grants: true, do: grant})
	}
	// open replaces this card with one that has text fields.
	open := func(next *prompt, label string) {
		next.wantsKeyboard, next.escape = true, func() { r.prompt = q }
		next.takesReply, next.color = q.takesReply, q.color
		next.choices = []*choice{
			{key: event.AllowOnce, label: label, do: next.submit},
			{key: event.Decline, label: "Back", do: next.escape},
		}
		r.prompt = next
	}
	allow(event.AllowOnce, "Allow once", "", "")
	if e.Size() > 1 {
		allow(event.AllowNext, "Next step only", "Next only", "Allows the first of these, and asks again about the rest")
	}
	allow(event.AllowRun, "Allow for this run", "This run", "Later steps of this run will not ask")
	q.choice(event.AllowRun).locked = cmp.Or(locked.Why(policy.Unasked), when(e.NotWholeRun != "", "Each step asks, since "+e.NotWholeRun))
	if rules := e.Rememberable(); len(rules) > 0 {
		tip := "From now on `" + strings.Join(rules, "` and `") + "` runs unasked "
		allow(event.AllowHere, "Always in this folder", "Always here", tip+"in this folder")
		if e.Remote {
			allow(event.AllowOnHost, "Always on this host", "On this host", tip+"on this host")
		}
	}
	if tools := e.RememberableTools(); len(tools) > 0 {
		tip := "From now on " + english.WordSeries(tools, "and") + " runs unasked, with any arguments"
		allow(event.AllowTool, "Always allow "+english.PluralWord(len(tools), "this tool", "these tools"), "Always", tip)
	}
	if len(e.Commands) > 0 {
		edit := func() { open(editPrompt(e.Commands, reply), "Review") }
		q.choices = append(q.choices, &choice{key: event.Revise, label: "Edit…", tip: "Change the commands first", do: edit})
	}
	explain := func() { open(reasonPrompt(e, reply), "Decline and go on") }
	q.choices = append(q.choices,
		&choice{key: Explain, label: "Decline with a reason…", short: "Reason…", do: explain},
		cancelChoice(func() { reply(agent.Response{Choice: event.Decline}) }))
	return q
}

func editPrompt(commands []event.Command, reply func(agent.Response)) *prompt {
	q := &prompt{inline: true}
	for i, c := range commands {
		field := &widget.Field{Label: fmt.Sprint("Command ", i+1), Placeholder: "Left out", Mono: true, Multiline: true}
		field.SetText(c.Line)
		q.fields = append(q.fields, field)
	}
	// One row holds all the fields, so that Tab reaches those out of view.
	q.rows = fixed([]row{
		heading("Edit before it runs", "Enter shows the step again. An empty line is left out."),
		func(gtx layout.Context, ui *widget.UI) layout.Dimensions {
			var fields []layout.Widget
			for _, f := range q.fields {
				fields = append(fields, f.Widget(ui))
			}
			return widget.Pad(0, theme.Step).Layout(gtx, widget.Column(theme.Step, fields...))
		},
	})
	q.submit = func() {
		lines := map[int]string{}
		for i, c := range commands {
			lines[c.ID] = q.fields[i].Text()
		}
		reply(agent.Response{Choice: event.Revise, Commands: lines})
	}
	return q
}

func reasonPrompt(e event.Approval, reply func(agent.Response)) *prompt {
	rows, _ := approvalRows(e)
	rows[0] = heading("Why not?", "Nothing of this step is done. The model gets your reason, and goes on.")
	q := &prompt{rows: fixed(rows), fields: []*widget.Field{{Placeholder: "Your reason, or what to do instead"}}}
	q.submit = func() {
		q.wantsKeyboard = true
		if q.typed() != "" {
			reply(agent.Response{Choice: event.Decline, Reason: q.typed()})
		}
	}
	return q
}

// approvalRows returns the card's content. The first mustSee rows name everything that the step does.
func approvalRows(e event.Approval) (rows []row, mustSee int) {
	changes := len(e.Edits)
	for _, c := range e.Commands {
		// A verdict may also need approval because of a secret file, or because the model asked for it. Those are not counted as changes.
		if c.Verdict.Level != gate.ReadOnly && c.Verdict.Reason != "" && gate.Check(c.Line).Level != gate.ReadOnly {
			changes++
		}
	}
	what := english.Plural(changes, "change needs", "changes need") + " your approval"
	if changes == 0 || len(e.Calls) > 0 { // Hearth cannot know what a tool call changes
		what = "This step needs your approval"
	}
	rows, mustSee = stepRows(e)
	if rules := e.Rememberable(); len(rules) > 0 {
		rows = slices.Insert(rows, mustSee, remark("“Always” remembers: "+strings.Join(rules, ", ")))
		mustSee++
	}
	return append([]row{placeHeading(what, e)}, rows...), mustSee + 1
}

// placeHeading returns a heading that says where, and as which user, a step would run. A host that has a colour is highlighted.
func placeHeading(text string, e event.Approval) row {
	if e.Color == "" {
		return heading(text, "as "+e.Who())
	}
	return func(gtx layout.Context, ui *widget.UI) layout.Dimensions {
		as := strings.TrimSpace("as " + strings.TrimSuffix(e.Who(), e.Place))
		parts := []layout.Widget{
			ui.Label(text).Bold().In(ui.NeedsYou).Layout, ui.Label(as).In(ui.Dim).Layout, ui.MachineBadge(e.Place, e.Color),
		}
		return widget.Pad(0, theme.Step).Layout(gtx, widget.Flow(gap, 2, parts...))
	}
}

// StepRows returns the rows of the approval card for a step, for use in a widget.Scroll.
// The first mustSee rows name everything that the step does. Any further rows are diffs.
func StepRows(ui *widget.UI, e event.Approval) (_ []layout.Widget, mustSee int) {
	rows, mustSee := stepRows(e)
	return widgets(ui, rows), mustSee
}

// stepRows lists the files, commands and tool calls in the order in which they run.
// Diffs follow the list, so that they cannot push a command out of view. Only a single short diff is shown inside the list.
func stepRows(e event.Approval) (rows []row, mustSee int) {
	var diffs []row
	for _, edit := range e.Edits {
		verb := "Edit"
		if edit.Creates {
			verb = "Create"
		}
		rows = append(rows, intent(verb, edit.Path, counts(edit), joined("can be undone", when(edit.Sudo, "with sudo"))))
		diff := append(diffRows(edit), space(theme.Step))
		switch {
		case len(e.Edits) == 1 && len(edit.Diff) <= shortDiff && e.Size() > 1:
			rows = append(rows, diff...)
		case e.Size() == 1:
			diffs = diff
		default:
			diffs = slices.Concat(diffs, []row{intent("", edit.Path, "", "")}, diff)
		}
	}
	for _, c := range e.Commands {
		rows = append(rows, commandRows(c)...)
	}
	for _, call := range e.Calls {
		rows = append(rows, intent("Use", call.Tool, "", reasonOf(call.Verdict)))
		rows = append(rows, scriptRows(call.Shown())...)
	}
	return append(rows, diffs...), len(rows)
}

func commandRows(c event.Command) []row {
	reason := reasonOf(c.Verdict)
	if c.Remembered != "" {
		reason = "always allowed: " + c.Remembered
	}
	var targets []row
	for _, target := range c.Targets {
		targets = append(targets, intent(target.Name+":", target.Value, ""))
	}
	if len(c.Line) <= maxInline && !strings.ContainsAny(c.Line, "\n\t") {
		return append([]row{intent("Run", c.Line, c.Purpose, reason, c.UndoNote())}, targets...)
	}
	// The command comes first, so that the model's words cannot push it out of view.
	footer := intent("", "", c.Purpose, reason, c.UndoNote())
	return slices.Concat([]row{intent("Run", "", "", "")}, scriptRows(c.Line), targets, []row{footer})
}

func reasonOf(verdict gate.Verdict) string {
	if verdict.Level == gate.ReadOnly {
		return "read-only"
	}
	return verdict.Reason
}

// intent returns a row that says what would be done.
// The purpose comes from the model and the verdicts from Hearth, so they are styled differently.
func intent(verb, subject, purpose string, verdicts ...string) row {
	return func(gtx layout.Context, ui *widget.UI) layout.Dimensions {
		var parts []layout.Widget
		if verb != "" {
			parts = append(parts, ui.Label(verb).Bold().Layout)
		}
		if subject != "" {
			parts = append(parts, ui.Label(subject).Mono().Layout)
		}
		if purpose != "" {
			parts = append(parts, ui.Label(purpose).In(ui.Dim).Layout)
		}
		for _, verdict := range verdicts {
			if verdict != "" {
				parts = append(parts, tag(ui, verdict))
			}
		}
		return widget.Pad(0, 5).Layout(gtx, widget.Flow(gap, theme.Step, parts...))
	}
}

// tag is a chip that wraps its text instead of truncating it.
func tag(ui *widget.UI, s string) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		call, size := record(gtx, func(gtx layout.Context) layout.Dimensions {
			return widget.Pad(gap, 2).Layout(gtx, ui.Label(s).Sized(theme.TextCaption).In(ui.Dim).Layout)
		})
		ui.DrawBox(gtx.Ops, rectangle(size), theme.Box{Fill: ui.Raised, Radius: gtx.Dp(9)})
		call.Add(gtx.Ops)
		return layout.Dimensions{Size: size}
	}
}
