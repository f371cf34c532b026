package agentpanel

import (
	"gioui.org/layout"

	"hearth/agentcore/event"
	"hearth/gui/internal/locked"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/store/policy"
)

// Repeatable reports whether the shown run succeeded, and did something that a script could do again.
func (p *Panel) Repeatable() bool {
	if p.ShownRun() == "" || p.shown.busy() {
		return false
	}
	r := p.shown.conversation.subject()
	for a := range r.actions {
		if r.end.Outcome == event.Done && (a.command.Line != "" || a.category == theme.IconPencil) {
			return true
		}
	}
	return false
}

// workflowButton returns the Workflow button, or nothing if the shown run cannot become a script.
func (p *Panel) workflowButton(gtx layout.Context, ui *widget.UI) []layout.Widget {
	b, open := &p.reply.workflow, p.host.Services().Workflow
	if open == nil || !p.Repeatable() {
		return nil
	}
	b.Tooltip, b.Disabled = "Turn this run into a script", locked.Why(policy.AI)
	if b.Clicked(gtx) {
		open(p.ShownRun())
	}
	b.Label = "Workflow…"
	b.Kind = widget.Ghost
	b.NoFocus = true
	return []layout.Widget{b.Widget(ui)}
}
