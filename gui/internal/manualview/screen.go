// Package manualview shows the manual, with a list of its pages and a search.
// Everything here belongs to the goroutine that draws.
package manualview

import (
	"context"
	"image"
	"slices"
	"sort"
	"strings"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/unit"

	"hearth/gui/internal/markdown"
	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/knowledge/manual"
)

const maxFound = 20

// asking is the first row of the search results, which asks the query as a question.
var asking = manual.Section{Heading: "Ask the manual"}

// Screen is the manual.
type Screen struct {
	env *page.Env
	ask func(question string)

	query widget.Field
	list  widget.List
	// listed holds the first section of each page, or the search results.
	listed   []manual.Section
	selected int

	page   int
	parts  []part
	starts []int // the first row of each part, and then the number of rows
	style  markdown.Style
	scroll widget.Scroll
}

// New returns the screen at the first page. ask puts a question to the manual, and open follows a link out of it.
func New(env *page.Env, ask, open func(string)) *Screen {
	s := &Screen{env: env, ask: ask, query: widget.Field{Placeholder: "Search, or ask", Icon: theme.IconSearch}}
	s.list = widget.List{Label: "Pages", Driver: &s.query}
	s.style = markdown.Style{Scroll: &s.scroll, Open: func(link string) {
		switch _, _, ours := manual.Find(manual.Pages()[s.page].Name, link); {
		case ours:
			env.Post(func(layout.Context) { s.Show(link) }) // later, because this frame has already counted its rows
		case strings.Contains(link, "://"):
			open(link)
		default:
			env.UI.Toast("That page is in Hearth's source: " + strings.TrimPrefix(link, "../"))
		}
	}}
	s.listPages()
	s.turnTo(0, 0)
	return s
}

// Tag returns the control to focus when the manual is shown.
func (s *Screen) Tag() event.Tag { return s.query.Tag() }

// Show goes to an address, or to the target of a link on the current page.
func (s *Screen) Show(link string) {
	if page, section, ok := manual.Find(manual.Pages()[s.page].Name, link); ok {
		s.query.SetText("")
		s.turnTo(page, section)
		s.listPages()
	}
}

// Search fills in the search field, and shows the best match.
func (s *Screen) Search(query string) {
	s.query.SetText(query)
	s.search(query)
}

func (s *Screen) listPages() {
	s.listed, s.selected = nil, s.page
	for _, p := range manual.Pages() {
		s.listed = append(s.listed, p.Sections[0])
	}
	s.list.Select(s.page)
}

func (s *Screen) turnTo(page, section int) {
	if page != s.page || s.parts == nil {
		s.page = page
		s.parts = partsOf(s.env, manual.Pages()[page])
		s.starts = []int{0}
		for i, p := range s.parts {
			s.starts = append(s.starts, s.starts[i]+p.rows())
		}
	}
	first := slices.IndexFunc(s.parts, func(p part) bool { return p.section == section })
	s.scroll.StartAt(s.starts[first])
}

func (s *Screen) search(query string) {
	find := func(context.Context) ([]manual.Section, error) { return manual.Search(query), nil }
	page.Go(s.env, find, func(found []manual.Section, _ error) {
		if query == strings.TrimSpace(s.query.Text()) {
			s.listed, s.selected = append([]manual.Section{asking}, found[:min(maxFound, len(found))]...), -1
			s.list.Select(min(1, len(found)))
		}
	})
}

func (s *Screen) update(gtx layout.Context) {
	for name, pages := range map[key.Name]int{key.NamePageUp: -1, key.NamePageDown: 1} {
		if widget.Pressed(gtx, s.Tag(), name) {
			s.scroll.Turn(pages)
		}
	}
	changed, query := s.query.Changed(gtx), strings.TrimSpace(s.query.Text())
	if changed && query == "" {
		s.listPages()
	} else if changed {
		s.search(query)
	}
	switch i, chosen := s.list.Activated(gtx, len(s.listed)); {
	case s.listed[i] == asking && chosen && len(s.listed) > 1:
		s.ask(query)
	case s.listed[i] != asking && (chosen || i != s.selected):
		page, section, _ := manual.Find("", s.listed[i].Address)
		s.turnTo(page, section)
		s.selected = i
	}
}

// Layout draws the manual to fill the constraints.
func (s *Screen) Layout(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	s.update(gtx)
	s.style.Size = unit.Sp(s.env.Config().Chat.FontSize)
	return page.Beside(gtx, ui, 260, func(gtx layout.Context) layout.Dimensions {
		return layout.Flex{Axis: layout.Vertical, Gap: gtx.Dp(2 * theme.Step)}.Layout(gtx, layout.Rigid(s.query.Widget(ui)),
			layout.Flexed(1, func(gtx layout.Context) layout.Dimensions { return s.list.Layout(gtx, ui, len(s.listed), s.layoutRow) }))
	}, func(gtx layout.Context) layout.Dimensions {
		margin := max(4*theme.Step, (gtx.Metric.PxToDp(gtx.Constraints.Max.X)-820)/2)
		s.scroll.Layout(gtx, ui, s.starts[len(s.parts)]+1, func(gtx layout.Context, row int) layout.Dimensions {
			i := sort.SearchInts(s.starts, row+1) - 1
			if i == len(s.parts) {
				return layout.Dimensions{Size: image.Pt(0, gtx.Dp(8*theme.Step))}
			}
			inset := widget.Pad(margin, 0)
			if row == s.starts[i] {
				inset.Top = 5 * theme.Step
			}
			return inset.Layout(gtx, func(gtx layout.Context) layout.Dimensions {
				return s.parts[i].layout(gtx, ui, row-s.starts[i], &s.style)
			})
		})
		return layout.Dimensions{Size: gtx.Constraints.Max}
	})
}

func (s *Screen) layoutRow(gtx layout.Context, i int) layout.Dimensions {
	ui := s.env.UI
	found := s.listed[i]
	if found == asking {
		if len(s.listed) == 1 {
			return ui.Label("No page matches. Try other words.").In(ui.Dim).Layout(gtx)
		}
		return ui.Label(found.Heading).In(ui.Link).Layout(gtx)
	}
	if found.Heading == found.Title {
		return ui.Label(found.Title).Lines(1).Layout(gtx)
	}
	return widget.Pad(0, theme.Step).Layout(gtx, widget.Column(0,
		ui.Label(found.Heading).Lines(1).Layout, ui.Label(found.Title).Sized(theme.TextCaption).In(ui.Dim).Lines(1).Layout))
}
