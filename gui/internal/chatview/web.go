package chatview

import (
	"cmp"
	"fmt"

	"gioui.org/layout"

	"hearth/agentcore/web"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// webOn reports whether the next question may use the web.
func (s *Screen) webOn() bool { return s.composer.web.Allows(s.answering(), s.env.Config().Web) }

// webChoice returns the web setting for the next question.
// If the button shows "off" it is off, even if the profile has been changed elsewhere since.
func (s *Screen) webChoice() web.Choice {
	if s.composer.loaded && !s.webOn() {
		return web.Off
	}
	return s.composer.web
}

func (s *Screen) whyNoWeb() string {
	if why := web.ProfileRefusal(s.answering()); why != "" {
		return widget.Sentence(why) + "."
	}
	return ""
}

// ToggleWeb turns web search on or off for this chat.
func (s *Screen) ToggleWeb() {
	if why := s.whyNoWeb(); why != "" {
		s.env.UI.Toast(why)
		return
	}
	if s.webOn() {
		s.composer.web = web.Off
		return
	}
	s.composer.web = web.On
	s.env.UI.Toast("This chat may now send masked queries to " + s.env.Config().Web.Provider + ".")
}

func (s *Screen) layoutWebSwitch(gtx layout.Context) layout.Dimensions {
	b := &s.composer.webSwitch
	if b.Clicked(gtx) {
		s.ToggleWeb()
		s.composer.field.Focus(gtx)
	}
	b.Label, b.Icon, b.Kind, b.Tooltip = "Web off", theme.IconGlobe, widget.Ghost, s.whyNoWeb()
	switch {
	case b.Tooltip != "":
		b.Label = "No web"
	case s.webOn():
		b.Label, b.Kind = "Web on", widget.Plain
	}
	return b.Layout(gtx, s.env.UI)
}

// addResearch adds a collapsible list of the web lookups, with a link to each source.
func (t *turn) addResearch() {
	research, ui := t.Answer.Research(), t.screen.env.UI
	if len(research.Lookups) == 0 {
		return
	}
	t.addFold("web", "Web research: "+research.Summary(), nil, func() {
		for _, l := range research.Lookups {
			if title := ui.Label(l.Title()).Bold().Lines(2).Layout; l.Error == "" {
				t.addLink(title, l.URL)
			} else {
				t.addLink(widget.Column(2, title, ui.Label(widget.Sentence(l.Error)).In(ui.Error).Layout), "")
			}
			for _, h := range l.Hits {
				address := ui.Label(h.URL).Sized(theme.TextSmall).In(ui.Dim).Lines(1)
				t.addLink(widget.Column(2, ui.Label(cmp.Or(h.Title, "Untitled")).Lines(1).Layout, address.Layout), h.URL)
			}
		}
		t.head = append(t.head, layout.Spacer{Height: 2 * theme.Step}.Layout)
	})
}

// addLink adds a row of content, with an Open button if address is set.
func (t *turn) addLink(content layout.Widget, address string) {
	s, open := t.screen, &t.fold(fmt.Sprint("link ", len(t.head))).button
	open.Label, open.Kind = "Open", widget.Plain
	t.head = append(t.head, func(gtx layout.Context) layout.Dimensions {
		row := []layout.FlexChild{layout.Flexed(1, content)}
		if open.Clicked(gtx) {
			s.host.OpenLink(address)
		}
		if address != "" {
			row = append(row, layout.Rigid(open.Widget(s.env.UI)))
		}
		return widget.Pad(0, theme.Step).Layout(gtx, widget.Row(2*theme.Step, row...))
	})
}
