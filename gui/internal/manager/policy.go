package manager

import (
	"strings"

	"gioui.org/layout"

	"hearth/gui/internal/page"
	"hearth/gui/internal/widget"
	"hearth/store/policy"
)

// Policy is the page that shows the administrator's policy.
type Policy struct {
	Env   *page.Env
	frame page.Frame
}

// Reload implements page.Page. A policy is read only at the start.
func (*Policy) Reload() {}

// Topics implements page.Page.
func (*Policy) Topics() []page.Topic {
	return []page.Topic{{Label: "What is locked", Words: "administrator organisation policy restrictions"}}
}

// Layout implements page.Page.
func (p *Policy) Layout(gtx layout.Context) layout.Dimensions {
	ui, force := p.Env.UI, p.Env.Core.Policy()
	about := ui.Label("Your administrator set this in " + strings.Join(force.Files, " and ") + ". No setting can lift it.").In(ui.Dim)
	switch {
	case force.Err != nil:
		const advice = "\n\nThe terminal and SSH work as usual. Start Hearth again once the file is fixed."
		about = ui.Label(force.Check(policy.AI).Error() + advice).In(ui.Error)
		return p.frame.Layout(gtx, ui, "Policy", nil, page.Rows(ui, about.Layout))
	case len(force.Files) == 0:
		about = ui.Label("Nothing is restricted. An administrator can do that in " + policy.SystemFile() + ".").In(ui.Dim)
	}
	var rows []layout.Widget
	for _, item := range force.Items() {
		fg := ui.Dim
		if item.Restricts {
			fg = ui.NeedsYou
		}
		setting := ui.Label(item.Key + " = " + item.Value).Mono().In(fg)
		rows = append(rows, page.Labelled(ui, item.Covers, "", widget.Width(260, setting.Layout)))
	}
	if force.Contact != "" {
		rows = append(rows, page.Labelled(ui, "Whom to ask", "", widget.Width(260, ui.Label(force.Contact).Layout)))
	}
	return p.frame.Layout(gtx, ui, "Policy", nil, about.Layout, page.Rows(ui, rows...))
}
