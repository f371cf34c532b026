// Package profilepage is the AI Manager's page of profiles.
//
// A [Page] shows one of three views: the list of profiles and their roles, the editor, or the wizard.
// The editor and the wizard share one form, which turns its controls into a [profile.Profile], validates it, tests it and saves it.
// Reads, tests and saves run in the background through [page.Go].
//
// Everything here belongs to the goroutine that draws.
package profilepage

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"gioui.org/layout"

	"hearth/gui/internal/page"
	"hearth/inference/gateway"
	"hearth/inference/profile"
	"hearth/inference/service"
)

// Page shows the list, or in its place the editor or the wizard.
type Page struct {
	env *page.Env
	records
	reloads int
	list    list
	editor  *editor
	wizard  *wizard
}

// records holds the data that the page has read from the store.
type records struct {
	loaded   bool
	profiles []profile.Profile
	roles    profile.Roles
	spent    map[string]profile.Spending
	memories map[string]profile.Memory // by service
}

// New returns the page, without reading anything.
func New(env *page.Env) *Page {
	p := &Page{env: env}
	p.list.init(p)
	return p
}

// Reload implements page.Page.
func (p *Page) Reload() {
	p.reloads++
	mine := p.reloads
	page.Go(p.env, func(context.Context) (records, error) { return read(p.env.Core.Profiles) }, func(r records, err error) {
		p.env.Report(err)
		if mine == p.reloads {
			p.records = r
		}
	})
}

func read(from *profile.Registry) (r records, err error) {
	r = records{loaded: true, spent: map[string]profile.Spending{}, memories: map[string]profile.Memory{}}
	if r.profiles, err = from.List(); err == nil {
		r.roles, err = from.Roles()
	}
	for _, one := range r.profiles {
		if err == nil {
			r.spent[one.Name], err = from.Spent(one)
		}
	}
	for _, s := range service.All() {
		if err == nil {
			r.memories[s.ID], err = from.Memory(s.ID)
		}
	}
	return r, err
}

// names lists the profiles that chat, or those that make embeddings.
func (r *records) names(embeds bool) (names []string) {
	for _, one := range r.profiles {
		if one.Embeds == embeds {
			names = append(names, one.Name)
		}
	}
	return names
}

func (r *records) has(name string) bool {
	return slices.ContainsFunc(r.profiles, func(one profile.Profile) bool { return one.Name == name })
}

// Topics implements page.Page.
func (p *Page) Topics() []page.Topic {
	var services []string
	for _, s := range service.All() {
		services = append(services, s.Name)
	}
	wizardWords := "add new scan cloud server tool API key " + strings.Join(services, " ")
	topics := []page.Topic{
		{Label: "Profile wizard", Words: wizardWords, Go: func(layout.Context) { p.OpenWizard() }},
		{
			Label: "Roles",
			Words: "default text coding agent journal summary security embedding",
			Go:    func(layout.Context) { p.leave(p.list.showRoles) },
		},
	}
	for _, one := range p.profiles {
		edit := func(layout.Context) { p.leave(func() { p.edit(one) }) }
		topics = append(topics, page.Topic{Label: one.Name, Words: "profile " + describe(one), Go: edit})
	}
	if len(p.profiles) == 0 {
		return topics
	}
	// A value is shown in the editor that is open, or else in the default profile's.
	extra := []profile.Field{{Label: labelFallback}, {Label: labelTrusted}, {Label: labelKeyPlace}}
	for _, f := range append(new(profile.Profile).Fields(), extra...) {
		topics = append(topics, page.Topic{Label: f.Label, Words: "profile " + f.Help, Go: func(layout.Context) {
			if p.editor != nil {
				p.editor.sheet.focusOn(f.Label)
				return
			}
			p.leave(func() {
				p.edit(p.profiles[0])
				p.editor.sheet.focusOn(f.Label)
			})
		}})
	}
	return topics
}

// OpenWizard shows the wizard, which starts by scanning for servers and tools.
func (p *Page) OpenWizard() {
	if p.wizard == nil {
		p.leave(func() { p.wizard = newWizard(p) })
	}
}

// OpenWizardFor shows the wizard with what a scan found, or for the zero value with the cloud services.
func (p *Page) OpenWizardFor(found gateway.Found) {
	p.leave(func() {
		p.wizard = newWizard(p)
		if found.Service.ID == "" {
			p.wizard.turnTo(stageService)
		} else {
			p.wizard.take(found)
		}
	})
}

func (p *Page) edit(one profile.Profile) { p.editor = newEditor(p, one) }

// leave goes back to the list and then calls then. It asks first if changes would be lost.
func (p *Page) leave(then func()) {
	done := func() {
		p.close()
		then()
	}
	if p.editor != nil && p.editor.form.changed() || p.wizard != nil && p.wizard.form.key.Text() != "" {
		p.env.UI.Confirm("Discard the changes?", "This profile has not been saved.", "Discard", done)
	} else {
		done()
	}
}

func (p *Page) close() {
	if p.editor != nil {
		p.editor.form.stop()
	}
	if p.wizard != nil {
		p.wizard.stop()
	}
	p.editor, p.wizard = nil, nil
}

func (p *Page) remove(name string) {
	const text = "Its key, its roles and its count of tokens go with it. No cloud takes over a local profile's work until you choose it."
	p.env.UI.Confirm("Delete "+name+"?", text, "Delete", func() {
		p.close()
		p.env.Change(func(context.Context) error { return p.env.Core.Gateway.RemoveProfile(name) })
	})
}

// Layout implements page.Page.
func (p *Page) Layout(gtx layout.Context) layout.Dimensions {
	// An update may switch the view, so each comes before any drawing.
	switch {
	case p.wizard != nil:
		p.wizard.update(gtx)
	case p.editor != nil:
		p.editor.update(gtx)
	default:
		p.list.update(gtx)
	}
	switch {
	case p.wizard != nil:
		return p.wizard.layout(gtx)
	case p.editor != nil:
		return p.editor.layout(gtx)
	}
	return p.list.layout(gtx)
}

func describe(p profile.Profile) string {
	s := service.Of(p)
	parts := []string{s.Name, p.Model}
	if s.Kind == service.Server || p.URL != s.Endpoint(p.Region) {
		_, address, _ := strings.Cut(p.URL, "://")
		parts = append(parts, address)
	} else {
		parts = append(parts, cmp.Or(p.Region, p.Command))
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}
