package modelpage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"gioui.org/layout"
	"github.com/dustin/go-humanize"

	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/inference/setup"
)

const maxHits = 50

// search is the page's other view: Hugging Face's repositories, or one of them.
type search struct {
	words         widget.Field
	format        widget.Select
	submit, back  widget.Button
	wantsKeyboard bool

	cancel  context.CancelFunc
	asked   int // counts requests, so that the result of an older one is dropped
	doing   string
	problem error
	// hits is nil before the first search.
	hits    []setup.Hit
	listing *setup.Listing
	open    [maxHits]widget.Button
	get     []widget.Button
}

func (p *Page) startSearch() {
	s := &p.search
	p.searching, s.wantsKeyboard = true, true
	s.words.Placeholder, s.words.Icon = "Words, OWNER/NAME, or a model's address", theme.IconSearch
	s.format.Label, s.format.Options, s.format.Value = "Format", []string{"GGUF", "MLX"}, cmp.Or(s.format.Value, "GGUF")
	s.back.Label = "Back"
	s.submit.Label = "Search"
	s.submit.Kind = widget.Accent
	p.frame.Scroll.StartAt(0)
}

// lookUp starts a request to the hub, and cancels the previous one.
func lookUp[T any](p *Page, doing string, work func(context.Context) (T, error), found func(T)) {
	s := &p.search
	s.abandon()
	mine := s.asked
	s.doing = doing
	s.cancel = page.Go(p.env, work, func(result T, err error) {
		if mine != s.asked {
			return
		}
		s.doing, s.problem = "", err
		if err == nil {
			found(result)
			p.frame.Scroll.StartAt(0)
		}
	})
}

func (s *search) abandon() {
	s.asked, s.doing, s.problem = s.asked+1, "", nil
	if s.cancel != nil {
		s.cancel()
	}
}

func (p *Page) submitSearch() {
	s := &p.search
	words, forMLX := strings.TrimSpace(s.words.Text()), s.format.Value == "MLX"
	if strings.Contains(strings.Trim(words, "/"), "/") && !strings.Contains(words, " ") {
		repository, _ := setup.SplitReference(words)
		p.browse(repository)
		return
	}
	lookUp(p, "Searching…", func(ctx context.Context) ([]setup.Hit, error) { return p.in.Search(ctx, words, forMLX, maxHits) },
		func(hits []setup.Hit) { s.hits, s.listing = hits, nil })
}

func (p *Page) browse(repository string) {
	lookUp(p, "Reading "+repository+"…", func(ctx context.Context) (setup.Listing, error) { return p.in.Browse(ctx, repository) },
		func(l setup.Listing) { p.search.listing, p.search.get = &l, make([]widget.Button, len(l.Variants)) })
	p.frame.Scroll.StartAt(0)
}

func (p *Page) layoutSearch(gtx layout.Context) layout.Dimensions {
	s := &p.search
	if s.back.Clicked(gtx) {
		s.abandon()
		p.searching, s.listing = s.listing != nil && s.hits != nil, nil
		if !p.searching {
			return p.Layout(gtx)
		}
	}
	if s.words.Submitted(gtx) || s.submit.Clicked(gtx) || s.format.Changed(gtx) {
		p.submitSearch()
	}
	if s.wantsKeyboard && gtx.Enabled() {
		s.wantsKeyboard = false
		s.words.SelectAll()
		s.words.Focus(gtx)
	}
	bar := []layout.FlexChild{layout.Flexed(1, s.words.Widget(p.ui))}
	if setup.RunsMLX || p.env.Config().Models.MLXServer != "" {
		bar = append(bar, layout.Rigid(s.format.Widget(p.ui)))
	}
	blocks := []layout.Widget{widget.Row(gap, append(bar, layout.Rigid(s.submit.Widget(p.ui)))...)}
	switch {
	case s.doing != "":
		blocks = append(blocks, p.waiting(s.doing))
	case s.problem != nil:
		blocks = append(blocks, p.problem(s.problem))
	case s.listing != nil:
		blocks = append(blocks, p.variantBlocks(*s.listing)...)
	case s.hits == nil:
		const hint = "Your words go to Hugging Face when you press Enter. With none, it lists the most downloaded models."
		blocks = append(blocks, p.dim(hint))
	case len(s.hits) == 0:
		blocks = append(blocks, p.dim("No model's name holds that. Try fewer words."))
	default:
		blocks = append(blocks, page.Rows(p.ui, p.hitRows()...))
	}
	return p.frame.Layout(gtx, p.ui, "Search Hugging Face", []*widget.Button{&s.back}, blocks...)
}

func (p *Page) hitMarks(hit setup.Hit) (marks []layout.Widget) {
	if hit.Embeds {
		marks = append(marks, p.ui.Chip("Embedding", p.ui.Dim))
	}
	if hit.Gated {
		marks = append(marks, p.ui.Chip("gated", p.ui.NeedsYou))
	}
	return marks
}

func (p *Page) hitRows() (rows []layout.Widget) {
	for i, hit := range p.search.hits {
		rows = append(rows, p.show(entry{
			name: hit.Repository, details: facts(humanize.Comma(hit.Downloads)+" downloads", licence(hit.Licence)), marks: p.hitMarks(hit),
			buttons: []layout.Widget{p.button(&p.search.open[i], "Show sizes", func() { p.browse(hit.Repository) })},
		}))
	}
	return rows
}

func (p *Page) variantBlocks(l setup.Listing) []layout.Widget {
	usual, _ := l.Pick("")
	var rows []layout.Widget
	for i, c := range l.Variants {
		parts, get := "", &p.search.get[i]
		if len(c.Files) > 1 {
			parts = fmt.Sprintf("%d files", len(c.Files))
		}
		marks := []layout.Widget{p.fitChip(c.Fit)}
		if c.Name == usual.Name && c.Fit != setup.TooBig {
			get.Kind, marks = widget.Accent, []layout.Widget{p.ui.Chip("recommended", p.ui.Dim), marks[0]}
		}
		rows = append(rows, p.show(entry{
			name: c.Quantisation, details: facts(setup.Bytes(c.Size), parts, c.Requirements()), marks: marks,
			buttons: []layout.Widget{p.button(get, "Get", func() { p.take(l, c) })},
		}))
	}
	terms := "Licence: " + cmp.Or(licence(l.Licence), "not stated")
	heading := entry{name: l.Repository, marks: p.hitMarks(l.Hit),
		details: facts(terms, "commit "+usual.Commit[:7], "more bits give better answers and take more memory")}
	return []layout.Widget{p.show(heading), page.Rows(p.ui, rows...)}
}

func (p *Page) take(l setup.Listing, c setup.Candidate) {
	p.searching, p.tooBig = false, nil
	p.frame.Scroll.StartAt(0)
	if tooBig, ok := errors.AsType[*setup.TooBigError](l.Check(c)); ok {
		p.tooBig = &tooBigCard{TooBigError: tooBig, wanted: c}
	} else {
		p.pull(c)
	}
}
