package agentpanel

import (
	"cmp"
	"fmt"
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

// maxInline is the longest command that is shown without a frame of its own.
const maxInline = 80

// approvalPrompt is the card before a step that changes something. It cuts nothing off.
func approvalPrompt(r *run, e event.Approval, reply func(agent.Response)) *prompt {
	q := &prompt{rows: fixed(approvalRows(e))}
	allow := func(key event.Choice, label, short, tip string) {
		q.choices = append(q.choices, &choice{key: key, label: label, short: short, tip: tip, grants: true, do: func() { reply(agent.Response{Choice: key}) }})
	}
	// open puts a card for typing in this one's place.
	open := func(next *prompt, label string) {
		next.wantsKeyboard, next.escape = true, func() { r.prompt = q }
		next.choices = []*choice{{key: event.AllowOnce, label: label, do: next.submit}, {key: event.Decline, label: "Back", do: next.escape}}
		r.prompt = next
	}
	allow(event.AllowOnce, "Allow once", "Once", "")
	if len(e.Edits)+len(e.Commands) > 1 {
		allow(event.AllowNext, "Next step only", "Next only", "Allows the first of these, and asks again about the rest")
	}
	allow(event.AllowRun, "Allow for this run", "This run", "Later steps of this run will not ask")
	q.choice(event.AllowRun).locked = locked.Why(policy.Unasked)
	if len(e.Commands) > 0 {
		q.choices = append(q.choices, &choice{key: event.Revise, label: "Edit…", tip: "Change the commands first", do: func() { open(editPrompt(e.Commands, reply), "Review") }})
	}
	q.choices = append(q.choices,
		&choice{key: Explain, label: "Decline with a reason…", short: "Reason…", do: func() { open(reasonPrompt(e, reply), "Decline and go on") }},
		cancelling(func() { reply(agent.Response{Choice: event.Decline}) }))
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
	rows := approvalRows(e)
	rows[0] = heading("Why not?", "Nothing of this step is done. The model gets your reason, and goes on.")
	q := &prompt{rows: fixed(rows), fields: []*widget.Field{{Placeholder: "Your reason, or what to do instead"}}}
	q.submit = func() {
		if q.wantsKeyboard = true; q.typed() != "" {
			reply(agent.Response{Choice: event.Decline, Reason: q.typed()})
		}
	}
	return q
}

func approvalRows(e event.Approval) []row {
	changes := len(e.Edits)
	var rows []row
	for _, edit := range e.Edits {
		verb := "Edit"
		if edit.Creates {
			verb = "Create"
		}
		rows = append(append(rows, intent(verb, edit.Path, "", joined("can be undone", when(edit.Sudo, "with sudo")))), diffRows(edit.Diff)...)
		rows = append(rows, space(theme.Step))
	}
	for _, c := range e.Commands {
		reason := ""
		if c.Verdict.Level != gate.ReadOnly {
			reason = c.Verdict.Reason
		}
		if reason != "" && gate.Check(c.Line).Level != gate.ReadOnly { // the verdict also asks for a secret file, or at the model's wish
			changes++
		}
		if len(c.Line) <= maxInline && !strings.ContainsAny(c.Line, "\n\t") {
			rows = append(rows, intent("Run", c.Line, c.Purpose, cmp.Or(reason, "read-only")))
			continue
		}
		// The command comes first, so that the model's words cannot push it out of view.
		rows = append(append(rows, intent("Run", "", "", "")), scriptRows(c.Line)...)
		rows = append(rows, intent("", "", c.Purpose, cmp.Or(reason, "read-only")))
	}
	what := english.Plural(changes, "change needs", "changes need") + " your approval"
	if changes == 0 {
		what = "This step needs your approval"
	}
	return append([]row{heading(what, "as "+e.User+"@"+e.Host)}, rows...)
}

// intent says what would be done. The purpose is the model's claim and the
// verdict is the gate's, so they look different.
func intent(verb, subject, purpose, verdict string) row {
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
		if verdict != "" {
			parts = append(parts, tag(ui, verdict))
		}
		return widget.Pad(0, 5).Layout(gtx, widget.Flow(gap, theme.Step, parts...))
	}
}

// tag is a chip that wraps rather than cut its text.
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
