// Package skillpage is the AI Manager's page of skills. Everything here belongs to the goroutine that draws.
package skillpage

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gioui.org/layout"
	"github.com/dustin/go-humanize/english"

	"hearth/gui/internal/page"
	"hearth/gui/internal/settings"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/internal/system"
	"hearth/knowledge/skills"
)

const byName, byState, byUse, bySize = "By name", "Enabled first", "Most used first", "Largest first"

// Page implements page.Page.
type Page struct {
	env             *page.Env
	frame           page.Frame
	options         settings.Group
	add, load, save widget.Button
	order           widget.Select
	buttons         page.RowButtons
	switches        map[string]*widget.Switch // by skill

	stats []skills.Stat
	err   error
	loads int
}

// New returns the page.
func New(env *page.Env) *Page {
	return &Page{
		env:      env,
		options:  settings.Group{Has: func(key string) bool { return strings.HasPrefix(key, "skills.") }},
		switches: map[string]*widget.Switch{},
		add:      widget.Button{Label: "Add a skill…", Kind: widget.Accent},
		load:     widget.Button{Label: "Import…"},
		save:     widget.Button{Label: "Export all…"},
		order:    widget.Select{Label: "Order", Options: []string{byName, byState, byUse, bySize}, Value: byName},
	}
}

// Reload implements page.Page.
func (p *Page) Reload() {
	p.loads++
	load := p.loads
	page.Go(p.env, func(context.Context) ([]skills.Stat, error) { return p.env.Core.Skills.Stats() }, func(stats []skills.Stat, err error) {
		if load != p.loads {
			return
		}
		slices.SortStableFunc(stats, func(a, b skills.Stat) int { return p.rank(b) - p.rank(a) })
		p.stats, p.err = stats, err
		for _, s := range stats {
			if p.switches[s.Name] == nil {
				p.switches[s.Name] = &widget.Switch{Label: "Use " + s.Name}
			}
			p.switches[s.Name].On = s.Enabled
		}
	})
}

func (p *Page) rank(s skills.Stat) int {
	switch {
	case p.order.Value == byUse:
		return s.Count
	case p.order.Value == bySize:
		return s.Tokens
	case p.order.Value == byState && s.Enabled:
		return 1
	}
	return 0
}

// Topics implements page.Page.
func (p *Page) Topics() (all []page.Topic) {
	for _, s := range p.options.Settings(p.env.Config()) {
		all = append(all, page.Topic{Label: s.Label, Words: s.Key + " " + s.Help, Go: func(layout.Context) { p.frame.Scroll.StartAt(0) }})
	}
	for _, s := range p.stats {
		words := "skill " + s.Description + " " + strings.Join(s.Tags, " ")
		all = append(all, page.Topic{Label: s.Name, Words: words, Go: func(layout.Context) { p.edit(s.Skill) }})
	}
	return all
}

// Layout implements page.Page.
func (p *Page) Layout(gtx layout.Context) layout.Dimensions {
	env, ui := p.env, p.env.UI
	switch {
	case p.add.Clicked(gtx):
		p.edit(skills.Skill{Enabled: true, Target: skills.Both})
	case p.load.Clicked(gtx):
		ui.AskPath(widget.Path{Kind: widget.AnyPath}, "Import which skill?", "A Markdown file, or a folder with a SKILL.md", "", "Import",
			func(path string) { p.importFrom(system.TypedPath(path, system.Home()), false) })
	case p.save.Clicked(gtx):
		p.export(p.stats...)
	case p.order.Changed(gtx):
		p.Reload()
	}
	var rows []layout.Widget
	if p.err != nil {
		rows = append(rows, ui.Label(widget.Sentence(p.err.Error())).In(ui.Error).Layout)
	}
	for _, s := range p.stats {
		rows = append(rows, p.row(gtx, s))
	}
	count := ui.Section(english.Plural(len(p.stats), "skill", ""))
	head := widget.Row(2*theme.Step, layout.Flexed(1, count.Layout), layout.Rigid(widget.Width(170, p.order.Widget(ui))))
	return p.frame.Layout(gtx, ui, "Skills", []*widget.Button{&p.load, &p.save, &p.add},
		page.Rows(ui, p.options.Rows(gtx, ui, env.Config(), env.Save)...), widget.Column(2*theme.Step, head, page.Rows(ui, rows...)))
}

func (p *Page) row(gtx layout.Context, s skills.Stat) layout.Widget {
	ui, on := p.env.UI, p.switches[s.Name]
	if on.Changed(gtx) {
		wanted := on.On
		p.env.Change(func(context.Context) error { return p.env.Core.Skills.Enable(s.Name, wanted) })
	}
	use := "never used"
	if s.Count > 0 {
		use = "used " + english.Plural(s.Count, "time", "") + ", last on " + s.Last.Local().Format("2 Jan 2006")
	}
	about := append([]string{targetLabels[slices.Index(targets, s.Target)], fmt.Sprint(s.Tokens, " tokens"), use}, s.Remarks()...)
	var right []layout.FlexChild
	for _, hint := range s.Hints {
		right = append(right, layout.Rigid(ui.Chip(hint, ui.NeedsYou)))
	}
	if label := "Delete…"; !s.Saved.IsZero() {
		if s.BuiltIn() {
			label = "Reset…"
		}
		right = append(right, p.buttons.Of(gtx, ui, s.Name, label, func() { p.remove(s.Skill, strings.TrimSuffix(label, "…")) }))
	}
	right = append(right, p.buttons.Of(gtx, ui, s.Name, "Export…", func() { p.export(s) }),
		p.buttons.Of(gtx, ui, s.Name, "Edit", func() { p.edit(s.Skill) }), layout.Rigid(on.Widget(ui)))
	description := ui.Label(s.Description).In(ui.Dim).Lines(1)
	title := widget.Row(2*theme.Step, layout.Rigid(ui.Label(s.Name).Bold().Lines(1).Layout), layout.Flexed(1, description.Layout))
	return page.Record(ui, title, strings.Join(about, " · "), right...)
}

func (p *Page) remove(s skills.Skill, verb string) {
	p.env.UI.Confirm(verb+" "+s.Name+"?", "What you wrote in it is lost, unless you have exported it.", verb, func() {
		p.env.Change(func(context.Context) error { return p.env.Core.Skills.Remove(s.Name) })
	})
}

func (p *Page) importFrom(path string, replace bool) {
	read := func(context.Context) (skills.Skill, error) { return p.env.Core.Skills.Import(path, replace) }
	page.Go(p.env, read, func(s skills.Skill, err error) {
		switch {
		case errors.Is(err, skills.ErrExists) && !replace:
			p.env.UI.Confirm("Replace "+s.Name+"?", "There is a skill of that name already.", "Replace", func() {
				p.importFrom(path, true)
			})
		case err != nil:
			p.env.Report(err)
		case s.Enabled:
			p.env.UI.Toast("Imported " + s.Name + ".")
		default:
			p.env.UI.Toast("Imported " + s.Name + ", switched off. Read it, then switch it on.")
		}
		p.Reload()
	})
}

func (p *Page) export(chosen ...skills.Stat) {
	count := english.Plural(len(chosen), "skill", "")
	folder := widget.Path{Kind: widget.FolderPath}
	p.env.UI.AskPath(folder, "Export "+count+" to which folder?", "A folder", "~/hearth-skills", "Export", func(dir string) {
		page.Go(p.env, func(context.Context) (string, error) {
			for _, s := range chosen {
				if _, err := s.Export(system.TypedPath(dir, system.Home())); err != nil {
					return "", err
				}
			}
			return system.TypedPath(dir, system.Home()), nil
		}, func(dir string, err error) {
			p.env.Report(err)
			if err == nil {
				p.env.UI.Toast("Exported " + count + " to " + dir + ".")
			}
		})
	})
}
