package manager

import (
	"strings"

	"gioui.org/layout"

	"hearth/gui/internal/page"
	"hearth/gui/internal/settings"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// General is the page of the [agent] and [models] settings.
type General struct {
	env           *page.Env
	frame         page.Frame
	agent, models settings.Group
}

// NewGeneral returns the page, without the [models] settings that are shown elsewhere.
func NewGeneral(env *page.Env, elsewhere func(key string) bool) *General {
	models := func(key string) bool { return strings.HasPrefix(key, "models.") && !elsewhere(key) }
	return &General{env: env, agent: section("agent."), models: settings.Group{Has: models}}
}

func section(prefix string) settings.Group {
	return settings.Group{Has: func(key string) bool { return strings.HasPrefix(key, prefix) }}
}

// Reload implements page.Page. Settings are always current.
func (*General) Reload() {}

// Topics implements page.Page.
func (g *General) Topics() []page.Topic {
	modelTopics := topics(g.env, &g.models, func() { g.frame.Scroll.StartAt(0) })
	agentTopics := topics(g.env, &g.agent, func() { g.frame.Scroll.StartAt(1) })
	return append(modelTopics, agentTopics...)
}

// topics lists a group's settings; reveal scrolls the group into view.
func topics(env *page.Env, group *settings.Group, reveal func()) (all []page.Topic) {
	for _, s := range group.Settings(env.Config()) {
		all = append(all, page.Topic{Label: s.Label, Words: s.Key + " " + s.Help, Go: func(layout.Context) {
			reveal()
			group.Focus(s)
		}})
	}
	return all
}

// Layout implements page.Page.
func (g *General) Layout(gtx layout.Context) layout.Dimensions {
	env, ui := g.env, g.env.UI
	block := func(title string, group *settings.Group) layout.Widget {
		return widget.Column(2*theme.Step, ui.Section(title).Layout, page.Rows(ui, group.Rows(gtx, ui, env.Config(), env.Save)...))
	}
	return g.frame.Layout(gtx, ui, "General", nil, block("Models", &g.models), block("Agent", &g.agent))
}
