// Package knowledgepage is the AI Manager's page of knowledge stores.
package knowledgepage

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"gioui.org/layout"

	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/inference"
	"hearth/knowledge"
)

const gap = 2 * theme.Step

// Page lists the stores, each on a card.
type Page struct {
	env     *page.Env
	ui      *widget.UI
	library *knowledge.Library
	frame   page.Frame

	records
	// reloads counts reloads, so that the result of an older one is dropped.
	reloads int
	loaded  bool
	syncing map[string]knowledge.Progress
	cards   map[string]*card

	create, manPages, setup widget.Button
}

type records struct {
	stores   []knowledge.Store
	embedder string
	// leaves says what each role sends off this computer.
	leaves map[inference.Use]string
}

// New returns the page, and reads nothing yet.
func New(env *page.Env) *Page {
	p := &Page{
		env: env, ui: env.UI, library: env.Core.Knowledge, cards: map[string]*card{},
		create: widget.Button{Label: "New store", Kind: widget.Accent}, manPages: widget.Button{Label: "Add man pages"},
		setup: widget.Button{Label: "Get an embedding model"},
	}
	p.library.OnChange(env.Context, func() { env.Post(func(layout.Context) { p.follow() }) })
	return p
}

// follow updates the progress of syncs. It reloads the records only when a sync has moved to another stage.
func (p *Page) follow() {
	before := p.syncing
	p.syncing = p.library.Syncing()
	if len(p.syncing) == 0 || !maps.EqualFunc(before, p.syncing, func(a, b knowledge.Progress) bool { return a.Stage == b.Stage }) {
		p.Reload()
	}
}

// Reload implements page.Page.
func (p *Page) Reload() {
	p.reloads++
	mine := p.reloads
	p.syncing = p.library.Syncing()
	page.Go(p.env, func(context.Context) (r records, err error) {
		roles, failed := p.env.Core.Profiles.Roles()
		r.embedder, r.leaves = roles.Embedding, map[inference.Use]string{}
		for _, role := range knowledge.Roles() {
			r.leaves[role], _ = p.library.Leaves(role) // a role without a usable profile sends nothing
		}
		r.stores, err = p.library.List()
		return r, cmp.Or(err, failed)
	}, func(r records, err error) {
		if mine == p.reloads {
			p.env.Report(err)
			p.records, p.loaded = r, true
		}
	})
}

// Topics implements page.Page.
func (p *Page) Topics() []page.Topic {
	topics := []page.Topic{
		{
			Label: "New knowledge store",
			Words: "rag documents folder files index pdf embedding",
			Go:    func(layout.Context) { p.askSource("") },
		},
		{Label: "Add man pages", Words: "knowledge manual", Go: func(layout.Context) { p.addManPages() }},
	}
	for i, s := range p.stores {
		scrollTo := func(layout.Context) { p.frame.Scroll.StartAt(i + 1) }
		topics = append(topics, page.Topic{Label: s.Name, Words: "knowledge store", Go: scrollTo})
	}
	return topics
}

// Layout implements page.Page.
func (p *Page) Layout(gtx layout.Context) layout.Dimensions {
	p.manPages.Disabled = ""
	if at := slices.IndexFunc(p.stores, func(s knowledge.Store) bool { return slices.Contains(s.Sources, knowledge.ManPages) }); at >= 0 {
		p.manPages.Disabled = "They are in the store " + p.stores[at].Name + "."
	}
	switch {
	case p.create.Clicked(gtx):
		p.askSource("")
	case p.manPages.Clicked(gtx):
		p.addManPages()
	case p.setup.Clicked(gtx):
		p.env.Perform("model_setup")
	}
	blocks := []layout.Widget{page.Rows(p.ui, p.method())}
	for _, s := range p.stores {
		if p.cards[s.Name] == nil {
			p.cards[s.Name] = newCard(p)
		}
		blocks = append(blocks, p.cards[s.Name].widget(s))
	}
	if p.loaded && len(p.stores) == 0 {
		blocks = append(blocks, page.Rows(p.ui, p.titled("No store yet",
			"A store indexes folders of notes, code or PDFs. Models then answer from the passages that fit a question, and cite them.")))
	}
	return p.frame.Layout(gtx, p.ui, "Knowledge", []*widget.Button{&p.manPages, &p.create}, blocks...)
}

func (p *Page) method() layout.Widget {
	switch {
	case !p.loaded:
		return p.dim("Reading…")
	case p.embedder != "":
		about := "The profile " + p.embedder + " makes the vectors. Folders are watched while this window is open."
		return p.titled("Search by keywords and meaning", about)
	}
	const hint = "With an embedding model, a passage is also found by other words of the same meaning."
	return beside(p.titled("Search by keywords", hint), p.setup.Widget(p.ui))
}

func (p *Page) dim(text string) layout.Widget { return p.ui.Label(text).In(p.ui.Dim).Layout }

func (p *Page) titled(title, details string) layout.Widget {
	return widget.Column(2, p.ui.Label(title).Bold().Lines(1).Layout, p.dim(details))
}

func beside(main layout.Widget, controls ...layout.Widget) layout.Widget {
	row := []layout.FlexChild{layout.Flexed(1, main)}
	for _, w := range controls {
		row = append(row, layout.Rigid(w))
	}
	return widget.Row(gap, row...)
}

// sync runs change, if there is one, and then syncs the store. Its card shows how that goes.
func (p *Page) sync(name string, change func(context.Context) error) {
	page.Go(p.env, func(ctx context.Context) (knowledge.Result, error) {
		if change != nil {
			if err := change(ctx); err != nil {
				return knowledge.Result{}, err
			}
			p.library.Stop(name) // a running sync still uses the old sources
		}
		return p.library.Sync(ctx, name, nil)
	}, func(result knowledge.Result, err error) {
		if err == nil {
			p.ui.Toast(result.Changes() + ".")
		} else if result.Problem == "" {
			p.env.Report(err)
		}
		p.Reload()
	})
}
