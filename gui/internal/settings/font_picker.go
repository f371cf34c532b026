package settings

import (
	"context"
	"slices"
	"strings"

	"gioui.org/layout"

	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/store/config"
)

const fontKey = "font.family"

type fontPicker struct {
	previewer
	ui *widget.UI
	// all and found are names of families. The empty one is the default.
	all, found []string
}

// ChooseFont opens the picker for the terminal's font.
func (l Pickers) ChooseFont() {
	p := &fontPicker{previewer: previewer{pickers: l}, ui: l.Env.UI}
	p.picker = widget.Picker{
		Field: widget.Field{Placeholder: "Search fixed-width fonts", Icon: theme.IconSearch},
		List:  widget.List{Label: "Fonts", Empty: "Reading the installed fonts…"},
		Width: 480, Rows: 10, Len: func() int { return len(p.found) }, OnQuery: p.search, Row: p.layoutRow, Below: p.layoutFooter,
	}
	p.open(func(row int) []config.Change { return []config.Change{{Key: fontKey, Value: p.found[row]}} })
	list := func(context.Context) ([]string, error) { return theme.FixedWidthFamilies(), nil }
	page.Go(l.Env, list, func(families []string, _ error) { p.fill(families) })
}

func (p *fontPicker) fill(families []string) {
	current := p.pickers.Env.Config().Font.Family
	isCurrent := func(family string) bool { return strings.EqualFold(family, current) }
	p.all = append([]string{""}, families...)
	if !slices.ContainsFunc(p.all, isCurrent) {
		p.all = slices.Insert(p.all, 1, current)
	}
	p.picker.List.Empty = "No fixed-width font matches. Settings take any other family by its name."
	p.search(p.picker.Field.Text())
	p.picker.List.Select(slices.IndexFunc(p.found, isCurrent))
}

func (p *fontPicker) search(query string) {
	words := strings.Fields(strings.ToLower(query))
	p.found = slices.DeleteFunc(slices.Clone(p.all), func(family string) bool {
		return !holdsAll(strings.ToLower(fontTitle(family)), words)
	})
}

func fontTitle(family string) string {
	if family == "" {
		return "Default"
	}
	return family
}

func (p *fontPicker) layoutRow(gtx layout.Context, i int) layout.Dimensions {
	return p.ui.Label(fontTitle(p.found[i])).Lines(1).Layout(gtx)
}

func (p *fontPicker) layoutFooter(gtx layout.Context) layout.Dimensions {
	sample := p.ui.Label("The quick brown fox jumps over the lazy dog\n0O 1lI| {}[]() -> != <= ~/src $PATH").Mono().Sized(theme.TextChat)
	if row := p.picker.List.Selected(); row >= 0 && row < len(p.found) && p.found[row] != "" {
		sample = sample.Family(p.found[row])
	}
	card := func(gtx layout.Context) layout.Dimensions {
		return widget.Card{Fill: p.ui.Background, Inset: widget.Pad(12, 8)}.Layout(gtx, p.ui, sample.Layout)
	}
	hint := p.ui.Label("↑ ↓ preview").Sized(theme.TextSmall).In(p.ui.Dim)
	return widget.Column(2*theme.Step, card, p.buttons(hint.Layout))(gtx)
}
