// Package palette is a searchable list to choose from: every action of a window, or the items of one picker.
package palette

import (
	"slices"
	"strings"

	"gioui.org/layout"

	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// Palette belongs to the goroutine that draws the window. The zero value is closed.
type Palette struct {
	modal widget.Modal
	field widget.Field
	list  widget.List
}

// Open shows a picker of items.
func (p *Palette) Open(ui *widget.UI, items []widget.MenuItem) {
	p.open(ui, "Type to filter", func(query string) []widget.MenuItem { return Matching(items, query) })
}

// OpenCommands shows a window's actions. If none matches the query, it offers to pass that to searchManual.
func (p *Palette) OpenCommands(ui *widget.UI, items []widget.MenuItem, searchManual func(query string)) {
	p.open(ui, "Type a command", func(query string) []widget.MenuItem {
		if found := Matching(items, query); len(found) > 0 {
			return found
		}
		query = strings.TrimSpace(query)
		search := func(layout.Context) { searchManual(query) }
		return []widget.MenuItem{{Label: "Search the manual for “" + query + "”", Do: search}}
	})
}

func (p *Palette) open(ui *widget.UI, placeholder string, find func(query string) []widget.MenuItem) {
	p.field = widget.Field{Placeholder: placeholder, Icon: theme.IconSearch}
	p.list = widget.List{Label: "Commands", Driver: &p.field, Empty: "Nothing matches. Try fewer letters."}
	p.modal.Palette = true
	p.modal.Width = 560
	p.modal.Focus = p.field.Tag()
	shown := find("")
	list := func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Max.Y = min(gtx.Constraints.Max.Y, gtx.Dp(12*theme.ControlHeight))
		return p.list.Layout(gtx, ui, len(shown), func(gtx layout.Context, i int) layout.Dimensions { return row(gtx, ui, shown[i]) })
	}
	p.modal.Content = func(gtx layout.Context) layout.Dimensions {
		if p.field.Changed(gtx) {
			shown = find(p.field.Text())
			p.list.Select(0)
		}
		if i, ok := p.list.Activated(gtx, len(shown)); ok && shown[i].Disabled == "" {
			p.modal.Close()
			shown[i].Do(gtx)
			return layout.Dimensions{}
		}
		return layout.UniformInset(2*theme.Step).Layout(gtx, widget.Column(2*theme.Step, p.field.Widget(ui), list))
	}
	p.modal.Open(ui)
}

func row(gtx layout.Context, ui *widget.UI, item widget.MenuItem) layout.Dimensions {
	label, note := ui.Label(item.Label).Lines(1), item.Hint
	if item.Disabled != "" {
		label, note = label.In(ui.Faint()), item.Disabled
	}
	hint := ui.Label(note).Sized(theme.TextSmall).In(ui.Dim).Lines(1)
	return widget.Row(2*theme.Step, layout.Flexed(1, label.Layout), layout.Rigid(hint.Layout))(gtx)
}

// Matching returns the items that have every word of the query in their label or keywords, the best match first.
func Matching(items []widget.MenuItem, query string) []widget.MenuItem {
	words := strings.Fields(strings.ToLower(query))
	shown := slices.DeleteFunc(slices.Clone(items), func(item widget.MenuItem) bool { return rank(item, words) == noMatch })
	slices.SortStableFunc(shown, func(a, b widget.MenuItem) int { return rank(a, words) - rank(b, words) })
	return shown
}

const noMatch = -1

// rank is lower for a better match. Items that can be used come first. Among those, a label with the whole
// phrase beats one with the starts of words, which beats a keyword, which beats the middle of a word.
func rank(item widget.MenuItem, words []string) (rank int) {
	label := " " + strings.ToLower(item.Label)
	if item.Disabled != "" {
		rank = 1000
	}
	if !strings.Contains(label, " "+strings.Join(words, " ")) {
		rank += 5
	}
	for i, word := range words {
		switch {
		case i == 0 && strings.HasPrefix(label, " "+word):
		case strings.Contains(label, " "+word):
			rank++
		case strings.Contains(" "+item.Keywords, " "+word):
			rank += 8
		case strings.Contains(label, word):
			rank += 10
		default:
			return noMatch
		}
	}
	return rank
}
