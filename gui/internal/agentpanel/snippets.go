package agentpanel

import (
	"gioui.org/layout"

	"hearth/agentcore/snippet"
	"hearth/gui/internal/widget"
)

// keep offers the row's command to the snippet library.
func (p *Panel) keep(a *action) {
	c := a.command
	name := snippet.Name(c.Line, "bash")
	p.host.Services().SaveSnippet(snippet.Snippet{Name: name, Language: "bash", Description: c.Purpose, Text: c.Line})
}

func (p *Panel) canKeep(a *action) bool {
	return a.command.Line != "" && p.host.Services().SaveSnippet != nil
}

// RowSnippets returns a "Save as snippet" item for each command of the shown run.
func (p *Panel) RowSnippets() (items []widget.MenuItem) {
	if p.shown == nil {
		return nil
	}
	for a := range p.shown.conversation.actions {
		if p.canKeep(a) {
			save := func(layout.Context) { p.keep(a) }
			items = append(items, widget.MenuItem{Label: "Save as snippet: " + title(a.subject), Hint: a.status, Do: save})
		}
	}
	return items
}
