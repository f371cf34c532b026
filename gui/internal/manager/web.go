package manager

import (
	"context"
	"slices"
	"strings"

	"gioui.org/layout"

	"hearth/agentcore/event"
	"hearth/agentcore/web"
	"hearth/gui/internal/page"
	"hearth/gui/internal/settings"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/inference/gateway"
	"hearth/store/config"
)

// Web is the page of web search: its switch, its provider, and a field to try it.
type Web struct {
	env           *page.Env
	frame         page.Frame
	use, provider settings.Group

	key          widget.Field
	save, remove widget.Button
	vaulted      []string

	query     widget.Field
	search    widget.Button
	searching bool
	found     event.Lookup
}

// NewWeb returns the page.
func NewWeb(env *page.Env) *Web {
	w := &Web{
		env: env, use: section("web.e"),
		key: widget.Field{Secret: true}, save: widget.Button{Label: "Save key"}, remove: widget.Button{Label: "Remove"},
		query: widget.Field{Placeholder: "A query", Icon: theme.IconSearch}, search: widget.Button{Label: "Search"},
	}
	w.provider.Has = func(key string) bool {
		switch chosen := env.Config().Web.Provider; key {
		case "web.searxng_url":
			return chosen == "searxng"
		case "web.lmstudio_profile":
			return strings.HasPrefix(chosen, "lmstudio-")
		case "web.lmstudio_plugin":
			return chosen == config.WebMCPPlugin
		}
		return key == "web.provider"
	}
	return w
}

// Reload implements page.Page.
func (w *Web) Reload() {
	page.Go(w.env, func(context.Context) ([]string, error) { return w.env.Core.Vault.Names() }, func(names []string, _ error) {
		w.vaulted = names // a store that fails says so when a key is saved or used
	})
}

// Topics implements page.Page.
func (w *Web) Topics() []page.Topic {
	at := func(block int) func() { return func() { w.frame.Scroll.StartAt(block) } }
	trySearch := func(gtx layout.Context) {
		at(2)()
		w.query.Focus(gtx)
	}
	return append(append(topics(w.env, &w.use, at(0)), topics(w.env, &w.provider, at(1))...),
		page.Topic{Label: "Try a search", Words: "internet web tavily brave searxng mcp key", Go: trySearch})
}

// Layout implements page.Page.
func (w *Web) Layout(gtx layout.Context) layout.Dimensions {
	env, ui := w.env, w.env.UI
	provider := w.provider.Rows(gtx, ui, env.Config(), env.Save)
	if gateway.WebKeyName(env.Config().Web.Provider) != "" {
		provider = append(provider, w.keyRow(gtx))
	}
	titled := func(title string, rows []layout.Widget) layout.Widget {
		return widget.Column(2*theme.Step, ui.Section(title).Layout, page.Rows(ui, rows...))
	}
	return w.frame.Layout(gtx, ui, "Web search", nil,
		page.Rows(ui, w.use.Rows(gtx, ui, env.Config(), env.Save)...), titled("Provider", provider), titled("Try it", w.tryItRows(gtx)))
}

func (w *Web) keyRow(gtx layout.Context) layout.Widget {
	env, ui, provider := w.env, w.env.UI, w.env.Config().Web.Provider
	name := gateway.WebKeyName(provider)
	w.key.Placeholder, w.remove.Disabled = "The provider's API key", "No key is stored"
	if slices.Contains(w.vaulted, name) {
		w.key.Placeholder, w.remove.Disabled = "A key is in the vault. Enter another to replace it", ""
	}
	if entered, clicked := w.key.Submitted(gtx), w.save.Clicked(gtx); entered || clicked {
		key := w.key.Text()
		page.Go(env, func(ctx context.Context) (struct{}, error) {
			return struct{}{}, env.Core.Gateway.SaveWebKey(ctx, provider, key)
		}, func(_ struct{}, err error) {
			env.Report(err)
			if err == nil {
				w.key.SetText("")
				env.Save("web.enabled", "true")
				ui.Toast("The key is in the vault, and web search is on.")
				w.Reload()
			}
		})
	}
	if w.remove.Clicked(gtx) {
		env.Change(func(context.Context) error { return env.Core.Vault.Delete(name) })
	}
	return widget.Row(2*theme.Step, layout.Flexed(1, w.key.Widget(ui)), layout.Rigid(w.save.Widget(ui)), layout.Rigid(w.remove.Widget(ui)))
}

func (w *Web) tryItRows(gtx layout.Context) []layout.Widget {
	env, ui := w.env, w.env.UI
	if entered, clicked := w.query.Submitted(gtx), w.search.Clicked(gtx); (entered || clicked) && !w.searching {
		query := w.query.Text()
		w.searching, w.found = true, event.Lookup{}
		page.Go(env, func(ctx context.Context) (event.Lookup, error) {
			return web.LookUp(ctx, env.Core.Gateway, query, false), nil
		}, func(found event.Lookup, _ error) {
			w.searching, w.found = false, found
		})
	}
	button := w.search.Widget(ui)
	if w.searching {
		button = ui.Spinner("Searching")
	}
	const privacyNote = "Every query is masked, also a local model's, and is entered in the ledger. Offline mode stops it."
	rows := []layout.Widget{widget.Column(2*theme.Step,
		widget.Row(2*theme.Step, layout.Flexed(1, w.query.Widget(ui)), layout.Rigid(button)),
		ui.Label(privacyNote).Sized(theme.TextSmall).In(ui.Dim).Layout)}
	if w.found.Error != "" {
		rows = append(rows, ui.Label(widget.Sentence(w.found.Error)).In(ui.Error).Layout)
	}
	for _, h := range w.found.Hits {
		rows = append(rows, widget.Column(2, ui.Label(h.Title).Bold().Lines(1).Layout,
			ui.Label(h.URL).Sized(theme.TextSmall).In(ui.Accent).Lines(1).Layout, ui.Label(h.Snippet).In(ui.Dim).Lines(3).Layout))
	}
	return rows
}
