// Package palette is the searchable list of every action.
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

// Open shows the palette with a menu's items.
func (p *Palette) Open(ui *widget.UI, items []widget.MenuItem) {
	p.field = widget.Field{Placeholder: "Type a command", Icon: theme.IconSearch}
	p.list = widget.List{Label: "Commands", Driver: &p.field, Empty: "No command matches. Try fewer letters."}
	p.modal.Palette, p.modal.Width, p.modal.Focus = true, 560, p.field.Tag()
	shown := matching(items, "")
	p.modal.Content = func(gtx layout.Context) layout.Dimensions {
		if p.field.Changed(gtx) {
			shown = matching(items, p.field.Text())
			p.list.Select(0)
		}
		if i, ok := p.list.Activated(gtx, len(shown)); ok && shown[i].Disabled == "" {
			p.modal.Close()
			shown[i].Do(gtx)
			return layout.Dimensions{}
		}
		return layout.UniformInset(2*theme.Step).Layout(gtx, widget.Column(2*theme.Step, p.field.Widget(ui), func(gtx layout.Context) layout.Dimensions {
			gtx.Constraints.Max.Y = min(gtx.Constraints.Max.Y, gtx.Dp(12*theme.ControlHeight))
			return p.list.Layout(gtx, ui, len(shown), func(gtx layout.Context, i int) layout.Dimensions { return row(gtx, ui, shown[i]) })
		}))
	}
	p.modal.Open(ui)
}

func row(gtx layout.Context, ui *widget.UI, item widget.MenuItem) layout.Dimensions {
	label, note := ui.Label(item.Label).Lines(1), item.Hint
	if item.Disabled != "" {
		label, note = label.In(ui.Faint()), item.Disabled
	}
	return widget.Row(2*theme.Step, layout.Flexed(1, label.Layout), layout.Rigid(ui.Label(note).Sized(theme.TextSmall).In(ui.Dim).Lines(1).Layout))(gtx)
}

// matching keeps the items that hold every word of the query. Those that can
// be used come first, and among them those that have it as a phrase, or at the
// start of words.
func matching(items []widget.MenuItem, query string) []widget.MenuItem {
	words := strings.Fields(strings.ToLower(query))
	rank := func(item widget.MenuItem) (rank int, ok bool) {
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
			case strings.Contains(label, word):
				rank += 10
			default:
				return 0, false
			}
		}
		return rank, true
	}
	shown := slices.DeleteFunc(slices.Clone(items), func(item widget.MenuItem) bool { _, ok := rank(item); return !ok })
	slices.SortStableFunc(shown, func(a, b widget.MenuItem) int {
		first, _ := rank(a)
		second, _ := rank(b)
		return first - second
	})
	return shown
}
