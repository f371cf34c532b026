// Package memorypage is the AI Manager's page of rules and reference files, and the card that remembers a rule.
// Everything here belongs to the goroutine that draws.
package memorypage

import (
	"cmp"
	"context"
	"strings"

	"gioui.org/layout"

	"hearth/gui/internal/locked"
	"hearth/gui/internal/page"
	"hearth/gui/internal/settings"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/knowledge/gather"
	"hearth/knowledge/memory"
	"hearth/store/policy"
)

// historyPage is how many more changes each click lists.
const historyPage = 10

// Page implements page.Page.
type Page struct {
	env          *page.Env
	frame        page.Frame
	options      settings.Group
	add, approve widget.Button
	buttons      page.RowButtons
	records
	listed, loads int
}

type records struct {
	rules    []memory.Rule
	files    []memory.Reference
	states   []string // of files
	declined []memory.Reference
	changes  []memory.Change
	err      error
}

// New returns the page.
func New(env *page.Env) *Page {
	return &Page{
		env: env, listed: historyPage, options: settings.Group{Has: func(key string) bool { return strings.HasPrefix(key, "memory.") }},
		add: widget.Button{Label: "Add a rule…", Kind: widget.Accent}, approve: widget.Button{Label: "Approve a file…"},
	}
}

// Reload implements page.Page.
func (p *Page) Reload() {
	p.loads++
	core, load := p.env.Core, p.loads
	page.Go(p.env, func(ctx context.Context) (r records, err error) {
		if r.rules, err = core.Memory.List(); err != nil {
			return r, err
		}
		if r.changes, err = core.Memory.History(); err != nil {
			return r, err
		}
		if r.declined, err = core.Memory.Declined(); err != nil {
			return r, err
		}
		r.files, err = core.Memory.References()
		for _, f := range r.files {
			r.states = append(r.states, gather.ReferenceState(ctx, f))
		}
		return r, err
	}, func(r records, err error) {
		r.err = err
		if load == p.loads {
			p.records = r
		}
	})
}

// Topics implements page.Page.
func (p *Page) Topics() []page.Topic {
	at := func(block int) func(layout.Context) { return func(layout.Context) { p.frame.Scroll.StartAt(block) } }
	all := []page.Topic{
		{Label: "Reference files", Words: "AGENTS.md approve digest", Go: at(1)},
		{Label: "History of the rules", Words: "undo memory", Go: at(3)},
	}
	for _, s := range p.options.Settings(p.env.Config()) {
		all = append(all, page.Topic{Label: s.Label, Words: s.Key + " " + s.Help, Go: at(2)})
	}
	for _, r := range p.rules {
		all = append(all, page.Topic{Label: r.Text, Words: "rule " + r.Host, Go: func(layout.Context) { p.edit("Edit the rule", r) }})
	}
	return all
}

func (p *Page) edit(title string, r memory.Rule) { openRule(p.env, title, r, func(memory.Change) {}) }

func (p *Page) change(do func(id string) (memory.Change, error), id string) func() {
	return func() {
		p.env.Change(func(context.Context) error {
			_, err := do(id)
			return err
		})
	}
}

// Layout implements page.Page.
func (p *Page) Layout(gtx layout.Context) layout.Dimensions {
	env, ui, store := p.env, p.env.UI, p.env.Core.Memory
	p.add.Disabled, p.approve.Disabled = locked.Why(policy.Memory), locked.Why(policy.Memory)
	if p.add.Clicked(gtx) {
		p.edit("Add a rule", memory.Rule{})
	}
	if p.approve.Clicked(gtx) {
		p.askForFile()
	}
	var rules, files []layout.Widget
	if p.err != nil {
		rules = append(rules, ui.Label(widget.Sentence(p.err.Error())).In(ui.Error).Layout)
	}
	for _, r := range p.rules {
		edit := p.buttons.Of(gtx, ui, r.ID, "Edit", func() { p.edit("Edit the rule", r) })
		forget := p.buttons.Of(gtx, ui, r.ID, "Forget", p.change(store.Remove, r.ID))
		rules = append(rules, page.Record(ui, ui.Label(r.Text).Layout, where(r), edit, forget))
	}
	for i, f := range p.files {
		files = append(files, page.Record(ui, ui.Label(f.Name()).Lines(2).Layout, "Approved for use "+f.Scope()+" · "+p.states[i],
			p.buttons.Of(gtx, ui, f.Name(), "Review", func() { p.review(f) }),
			p.buttons.Of(gtx, ui, f.Name(), "Revoke", func() { env.Change(func(context.Context) error { return store.Revoke(f) }) })))
	}
	for _, f := range p.declined {
		files = append(files, page.Record(ui, ui.Label(f.Name()).Lines(2).Layout, "Declined, and not sent",
			p.buttons.Of(gtx, ui, f.Name(), "Review", func() { p.review(f) }),
			p.buttons.Of(gtx, ui, f.Name(), "Ask again", func() { env.Change(func(context.Context) error { return store.Revoke(f) }) })))
	}
	group := func(title, empty string, rows []layout.Widget) layout.Widget {
		if len(rows) == 0 {
			rows = append(rows, ui.Label(empty).In(ui.Dim).Layout)
		}
		return widget.Column(2*theme.Step, ui.Section(title).Layout, page.Rows(ui, rows...))
	}
	return p.frame.Layout(gtx, ui, "Memory", []*widget.Button{&p.approve, &p.add},
		group("Rules", "No rules yet. Add what the model should always know, for every connection or for one.", rules),
		group("Reference files", "None is approved. A file such as AGENTS.md is sent only after you have read and approved it.", files),
		group("Settings", "", p.options.Rows(gtx, ui, env.Config(), env.Save)),
		group("History", "Changes to the rules are listed here, and can be undone.", p.history(gtx)),
	)
}

func where(r memory.Rule) string {
	if r.Host == "" {
		return everywhere
	}
	return onlyOn + r.Host
}

func (p *Page) history(gtx layout.Context) (rows []layout.Widget) {
	ui, store := p.env.UI, p.env.Core.Memory
	for _, c := range p.changes[:min(p.listed, len(p.changes))] {
		verb, r := c.Describe()
		about := widget.Sentence(verb) + " " + c.Time.Local().Format("2 Jan 2006 15:04") + " · " + where(r)
		if was := cmp.Or(c.Before.Text, r.Text); was != r.Text {
			about += " · was: " + was
		}
		undo := p.buttons.Of(gtx, ui, c.ID, "Undo", p.change(store.Undo, c.ID))
		rows = append(rows, page.Record(ui, ui.Label(r.Text).Layout, about, undo))
	}
	if len(rows) == 0 {
		return nil
	}
	foot := []layout.FlexChild{widget.Spring()}
	if len(p.changes) > p.listed {
		foot = append(foot, p.buttons.Of(gtx, ui, "", "Show more", func() { p.listed += historyPage }))
	}
	return append(rows, widget.Row(2*theme.Step, append(foot, p.buttons.Of(gtx, ui, "", "Clear the history…", func() {
		clearHistory := func(layout.Context) { p.env.Change(func(context.Context) error { return store.ClearHistory() }) }
		dialog := &widget.Dialog{
			Title:   "Clear the history?",
			Text:    "The rules stay. Those that were removed cannot be brought back.",
			Default: "Cancel",
			Actions: []widget.Action{{Label: "Cancel"}, {Label: "Clear", Do: clearHistory}},
		}
		dialog.Open(ui)
	}))...))
}
