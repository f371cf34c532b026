package agentpanel

import (
	"strings"

	"gioui.org/layout"

	"hearth/agentcore/render/richtext"
	"hearth/gui/internal/markdown"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// parseMarkdown returns a finished view of Markdown text. It is safe from any goroutine.
func parseMarkdown(text string, wake func()) *markdown.View {
	view := markdown.NewView(wake)
	view.Append(text)
	view.Finish()
	return view
}

// proseRows returns the rows of an answer or a plan. Dragging a selection past the edge scrolls scroll, unless that is nil.
func (r *run) proseRows(view *markdown.View, scroll *widget.Scroll) rowList {
	style := &markdown.Style{Size: theme.TextBody, Open: r.follow, Scroll: scroll}
	rows := make([]row, view.Len())
	for i := range rows {
		rows[i] = func(gtx layout.Context, ui *widget.UI) layout.Dimensions { return view.Layout(gtx, ui, i, style) }
	}
	return rows
}

// follow opens a link, which may be a citation. A citation that the model invented is ignored.
func (r *run) follow(link string) {
	services := r.host.Services()
	mark, cited := strings.CutPrefix(link, richtext.Cited)
	if source, sent := r.promptContext.Sources.Cited(mark); cited && sent && services.OpenSource != nil {
		services.OpenSource(source)
	} else if !cited && services.OpenLink != nil {
		services.OpenLink(link)
	}
}
