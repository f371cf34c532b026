package agentpanel

import (
	"gioui.org/layout"

	"hearth/agentcore/event"
	"hearth/gui/internal/locked"
	"hearth/gui/internal/widget"
	"hearth/store/policy"
)

// Repeatable reports whether the shown run succeeded, and did something that a script could do again.
func (p *Panel) Repeatable() bool {
	if p.ShownRun() == "" || p.shown.busy() || p.shown.end.Outcome != event.Done {
		return false
	}
	for a := range p.shown.actions {
		if a.category != 0 {
			return true
		}
	}
	return false
}

// workflowButton has the button, if the shown run gets one.
func (p *Panel) workflowButton(gtx layout.Context, ui *widget.UI) []layout.FlexChild {
	b, open := &p.header.workflow, p.host.Services().Workflow
	if open == nil || !p.Repeatable() {
		return nil
	}
	if b.Tooltip, b.Disabled = "Turn this run into a script", locked.Why(policy.AI); b.Clicked(gtx) {
		open(p.ShownRun())
	}
	return []layout.FlexChild{p.button(ui, b, widget.Plain, "Workflow…", "")}
}
