package knowledgepage

import (
	"context"
	"fmt"
	"strings"

	"gioui.org/layout"

	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/knowledge"
)

const shownHits = 10

// searchDialog is a dialog that shows what a question finds in a store.
type searchDialog struct {
	*Page
	store   string
	query   widget.Field
	scroll  widget.Scroll
	found   knowledge.Found
	status  string
	texts   [shownHits]widget.Selection
	cancel  context.CancelFunc
	queries int
}

func (p *Page) openSearch(store string) {
	t := &searchDialog{
		Page:   p,
		store:  store,
		query:  widget.Field{Label: "Question", Placeholder: "A question, or some keywords"},
		cancel: func() {},
	}
	stop := func(layout.Context) { t.cancel() }
	(&widget.Dialog{
		Title: "Search " + store, Width: 720, Body: t.layout, Focus: t.query.Tag(), Default: "Find", OnCancel: stop,
		Actions: []widget.Action{{Label: "Close", Do: stop}, {Label: "Find", KeepOpen: true, Do: t.run}},
	}).Open(p.ui)
}

func (t *searchDialog) run(layout.Context) {
	query := strings.TrimSpace(t.query.Text())
	if query == "" {
		return
	}
	t.cancel()
	t.queries++
	mine := t.queries
	t.status = "Searching…"
	t.cancel = page.Go(t.env, func(ctx context.Context) (knowledge.Found, error) {
		return t.library.Search(ctx, t.store, query, shownHits)
	}, func(found knowledge.Found, err error) {
		if mine != t.queries {
			return
		}
		t.found, t.status = found, widget.Sentence(found.Note)
		if err != nil {
			t.status = widget.Sentence(err.Error())
		} else if len(found.Excerpts) == 0 {
			t.status = strings.TrimSpace("Nothing matches. " + t.status)
		}
		t.scroll.StartAt(0)
	})
}

func (t *searchDialog) layout(gtx layout.Context) layout.Dimensions {
	parts := []layout.Widget{t.query.Widget(t.ui)}
	if t.status != "" {
		parts = append(parts, t.dim(t.status))
	}
	return widget.Column(gap, append(parts, func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Min.Y, gtx.Constraints.Max.Y = 0, gtx.Dp(400)
		return t.scroll.Layout(gtx, t.ui, len(t.found.Excerpts), t.hit)
	})...)(gtx)
}

func (t *searchDialog) hit(gtx layout.Context, i int) layout.Dimensions {
	e := t.found.Excerpts[i]
	place := t.ui.Label(fmt.Sprintf("%s:%d", short(e.Path), e.Line)).Bold().Lines(2)
	parts := []layout.Widget{beside(place.Layout, t.dim(fmt.Sprintf("%.2f", e.Score)))}
	if e.Heading != "" {
		parts = append(parts, t.ui.Label(e.Heading).Sized(theme.TextSmall).In(t.ui.Dim).Lines(1).Layout)
	}
	parts = append(parts, t.ui.Label(strings.ReplaceAll(e.Text, "\t", "    ")).Mono().Sized(theme.TextSmall).Selectable(&t.texts[i]).Layout)
	return layout.Inset{Bottom: gap}.Layout(gtx, func(gtx layout.Context) layout.Dimensions {
		return widget.Card{Fill: t.ui.Background}.Layout(gtx, t.ui, widget.Column(theme.Step, parts...))
	})
}
