package chatview

import (
	"fmt"
	"strings"

	"gioui.org/layout"

	"hearth/agentcore/render/richtext"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// follow opens a link of the answer, which may be a citation.
func (t *turn) follow(link string) {
	s := t.screen
	mark, cited := strings.CutPrefix(link, richtext.Cited)
	if !cited {
		s.host.OpenLink(link)
		return
	}
	if source, sent := t.Answer.Sources.Cited(mark); sent {
		s.env.Post(func(layout.Context) { s.host.OpenSource(source) })
		return
	}
	s.env.UI.Toast("No such excerpt went with this question, or its answer is not finished.")
}

// addSources adds a collapsible list of the context that was sent with the question. Each part links to its source.
func (t *turn) addSources() {
	if len(t.Answer.Sources) == 0 {
		return
	}
	t.addFold("sources", t.Answer.SourceSummary(), nil, func() {
		for i, source := range t.Answer.Sources {
			open := &t.fold(fmt.Sprint("source ", i)).button
			open.Label, open.Kind = "Open", widget.Plain
			t.head = append(t.head, func(gtx layout.Context) layout.Dimensions {
				ui := t.screen.env.UI
				if open.Clicked(gtx) {
					t.screen.env.Post(func(layout.Context) { t.screen.host.OpenSource(source) })
				}
				row := []layout.FlexChild{
					layout.Flexed(1, ui.Label(source.Heading()).Lines(1).Layout),
					layout.Rigid(ui.Label(fmt.Sprint(source.Tokens, " tokens")).Sized(theme.TextSmall).In(ui.Dim).Layout),
				}
				if source.Path != "" || source.Section != "" {
					row = append(row, layout.Rigid(open.Widget(ui)))
				}
				return widget.Pad(0, theme.Step).Layout(gtx, widget.Row(2*theme.Step, row...))
			})
			t.addLines(widget.Lines(strings.TrimSpace(source.Text)), true)
		}
	})
}

// manualSources returns links to the sections of the manual that an answer is based on.
func (t *turn) manualSources() (rows []layout.Widget) {
	s, ui := t.screen, t.screen.env.UI
	if !s.chat.Info().Manual || t.Answer.Text == "" {
		return nil
	}
	for _, source := range t.Answer.Cited() {
		if rows == nil {
			rows = append(rows, ui.Section("Sources").Layout)
		}
		link := &t.fold("cited " + source.Mark).button
		link.Label, link.Icon = "["+source.Mark+"] "+strings.TrimPrefix(source.Name, "The manual: "), theme.IconLink
		rows = append(rows, func(gtx layout.Context) layout.Dimensions {
			if link.Clicked(gtx) {
				s.env.Post(func(layout.Context) { s.host.OpenSource(source) })
			}
			return link.Layout(gtx, ui)
		})
	}
	return rows
}
