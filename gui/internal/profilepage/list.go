package profilepage

import (
	"cmp"
	"context"
	"image"
	"image/color"
	"slices"

	"gioui.org/io/event"
	"gioui.org/layout"

	"hearth/gui/internal/locked"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/inference"
	"hearth/inference/profile"
	"hearth/store/policy"
)

// list is the view of all profiles and their roles.
type list struct {
	*Page
	sheet               sheet
	add, guide          widget.Button
	getLocal, connect   widget.Button
	items               map[string]*item
	standard            widget.Select
	text, coding, agent widget.Select
	journal, security   widget.Select
	embedding           widget.Select
}

// item holds the controls of one profile.
type item struct {
	shown            profile.Profile
	test, edit, more widget.Button
	connectionTest   connectionTest
}

// role is the select for one role. unset is its option for no profile.
type role struct {
	use         inference.Use
	choice      *widget.Select
	unset, help string
}

func (l *list) init(p *Page) {
	l.Page, l.items = p, map[string]*item{}
	l.add.Label, l.guide = "Add", widget.Button{Label: "Setup wizard", Kind: widget.Accent}
	l.getLocal.Label, l.connect.Label = "Get a local model", "Find or connect"
	for _, b := range []*widget.Button{&l.add, &l.guide, &l.getLocal, &l.connect} {
		b.Disabled = locked.Why(policy.NewProfiles)
	}
	l.standard.Label = "Default"
	l.text.Label = "Text"
	l.coding.Label = "Coding"
	l.agent.Label = "Agent"
	l.embedding.Label = "Embedding"
	l.journal.Label, l.security.Label = "Journal", "Security"
}

func (l *list) roleChoices() []role {
	return []role{
		{inference.ForText, &l.text, "As the default", "Questions and explanations."},
		{inference.ForCoding, &l.coding, "As the default", "Commands and scripts."},
		{inference.ForAgent, &l.agent, "As for coding", "Runs of the agent, unless the host names a profile."},
		{inference.ForJournal, &l.journal, "As for text", "Summaries of journals."},
		{inference.ForSecurity, &l.security, "As for coding", "Security fixes in the snippet editor."},
		{inference.ForEmbedding, &l.embedding, "None", "Vectors, to search by meaning."},
	}
}

func (l *list) showRoles() { l.sheet.focusOn(l.standard.Label) }

func (l *list) item(p profile.Profile) *item {
	it := l.items[p.Name]
	if it == nil {
		it = &item{edit: widget.Button{Label: "Edit"}, more: widget.Button{Label: "More", Kind: widget.IconOnly, Icon: theme.IconMore}}
		l.items[p.Name] = it
	}
	// A test's result no longer holds once the profile has changed.
	p.Detected = profile.Detected{}
	if it.shown != p {
		it.shown = p
		it.connectionTest.clear()
	}
	return it
}

func (l *list) update(gtx layout.Context) {
	profiles := l.env.Core.Profiles
	switch {
	case l.guide.Clicked(gtx), l.connect.Clicked(gtx):
		l.OpenWizard()
	case l.add.Clicked(gtx):
		l.edit(profile.Profile{})
	case l.getLocal.Clicked(gtx):
		l.env.Perform("model_setup")
	case l.standard.Changed(gtx):
		name := l.standard.Value
		l.roles.Default = name
		l.env.Change(func(context.Context) error { return profiles.SetDefault(name) })
	}
	for _, r := range l.roleChoices() {
		if r.choice.Changed(gtx) {
			name := r.choice.Value
			if name == r.unset && !l.has(name) {
				name = ""
			}
			l.env.Change(func(context.Context) error { return profiles.SetRole(r.use, name) })
		}
	}
	for _, p := range l.profiles {
		switch it := l.item(p); {
		case it.edit.Clicked(gtx):
			l.edit(p)
		case !it.test.Clicked(gtx):
		case it.connectionTest.running():
			it.connectionTest.clear()
		default:
			it.connectionTest.start(l.env, p, "")
		}
	}
}

func (l *list) layout(gtx layout.Context) layout.Dimensions {
	ui := l.env.UI
	var rows []row
	switch {
	case len(l.profiles) > 0:
		for _, p := range l.profiles {
			rows = append(rows, l.profileRow(p))
		}
		rows = append(card(ui, "", rows...), card(ui, "Roles", l.roleRows()...)...)
	case l.loaded:
		rows = card(ui, "No profile yet",
			entry(ui, color.NRGBA{}, "A model on this computer",
				"Hearth picks one that fits. It is private, and works offline.", &l.getLocal),
			entry(ui, color.NRGBA{}, "A server, a cloud service or a tool",
				"Ollama, LM Studio, Anthropic, OpenAI, Claude Code and others.", &l.connect))
	}
	return l.sheet.layout(gtx, ui, "Profiles", []*widget.Button{&l.add, &l.guide}, rows)
}

func (l *list) roleRows() []row {
	ui := l.env.UI
	l.standard.Options, l.standard.Value = l.names(false), l.roles.Default
	rows := []row{selectRow(ui, &l.standard, "For whatever has no profile of its own.")}
	for _, r := range l.roleChoices() {
		r.choice.Options = append([]string{r.unset}, l.names(r.use == inference.ForEmbedding)...)
		r.choice.Value = cmp.Or(l.roles.Of(r.use), r.unset)
		rows = append(rows, selectRow(ui, r.choice, r.help))
	}
	return rows
}

func (l *list) profileRow(p profile.Profile) row {
	ui, it := l.env.UI, l.item(p)
	it.test.Label = "Test"
	if it.connectionTest.running() {
		it.test.Label = "Stop"
	}
	dot, where := ui.OK, "on "+cmp.Or(p.Via, "this computer")
	if p.Masked() {
		dot, where = ui.Link, "secrets masked"
	}
	if p.Masked() && p.Via != "" {
		where = "via " + p.Via + " · " + where
	}
	title := []layout.Widget{ui.Label(p.Name).Bold().Lines(1).Layout}
	if p.Name == l.roles.Default {
		title = append(title, ui.Chip("Default", ui.Accent))
	}
	for _, r := range l.roleChoices() {
		if l.roles.Of(r.use) == p.Name {
			title = append(title, ui.Chip(r.choice.Label, ui.Dim))
		}
	}
	about := ui.Label(describe(p) + " · " + where).In(ui.Dim).Lines(2)
	parts := []layout.Widget{widget.Row(2*theme.Step,
		layout.Rigid(ui.Dot(dot)),
		layout.Flexed(1, widget.Column(2, widget.Flow(2*theme.Step, 2, title...), about.Layout)),
		layout.Rigid(it.test.Widget(ui)), layout.Rigid(it.edit.Widget(ui)),
		layout.Rigid(func(gtx layout.Context) layout.Dimensions {
			open := it.more.Clicked(gtx)
			dims := it.more.Layout(gtx, ui)
			if open {
				ui.OpenMenu(gtx, image.Rectangle{Max: dims.Size}, l.menu(p)...)
			}
			return dims
		}))}
	if spent := l.spent[p.Name]; spent.Limit > 0 || spent.Cost > 0 {
		parts = append(parts, usage(ui, spent))
	}
	if it.connectionTest.text != "" {
		parts = append(parts, it.connectionTest.line(ui))
	}
	return row{p.Name, []event.Tag{it.test.Tag(), it.edit.Tag(), it.more.Tag()}, widget.Column(2*theme.Step, parts...)}
}

func (l *list) menu(p profile.Profile) []widget.MenuItem {
	standard := widget.MenuItem{Label: "Use as the default", Checked: p.Name == l.roles.Default, Do: func(layout.Context) {
		l.env.Change(func(context.Context) error { return l.env.Core.Profiles.SetDefault(p.Name) })
	}}
	if p.Embeds {
		standard.Disabled = "It makes embeddings, and cannot chat"
	}
	return []widget.MenuItem{
		standard,
		{Label: "Reset the count of tokens", Do: func(layout.Context) { l.resetSpent(p.Name) }},
		{},
		{Label: "Delete", Do: func(layout.Context) { l.remove(p.Name) }},
	}
}

func (p *Page) resetSpent(name string) {
	const text = "Its tokens and their cost start from zero. The cycle stays as it is."
	p.env.UI.Confirm("Reset the count of "+name+"?", text, "Reset", func() {
		p.env.Change(func(context.Context) error { return p.env.Core.Profiles.ResetSpent(name) })
	})
}

func usage(ui *widget.UI, spent profile.Spending) layout.Widget {
	fg := []color.NRGBA{ui.Dim, ui.NeedsYou, ui.NeedsYou, ui.Error}[spent.Level]
	parts := []layout.Widget{ui.Label(spent.String()).Sized(theme.TextSmall).In(fg).Layout}
	if spent.Limit > 0 {
		parts = slices.Insert(parts, 0, ui.Progress("Quota", min(1, float32(spent.Input+spent.Output)/float32(spent.Limit))))
	}
	return widget.Column(theme.Step, parts...)
}
