package settings

import (
	"image"
	"image/color"
	"slices"
	"strings"

	"gioui.org/layout"

	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/internal/colorscheme"
	"hearth/store/config"
)

const (
	themeKey       = "appearance.theme"
	schemeKey      = "appearance.scheme"
	lightSchemeKey = "appearance.light_scheme"
)

// ownScheme stands for an empty appearance.light_scheme.
const ownScheme = "The colour scheme's own"

// schemeChoice is a row of the scheme picker.
type schemeChoice struct {
	title   string
	variant colorscheme.Variant
	// save is what choosing it changes.
	save []config.Change
}

// schemeChoices returns the rows for one of the two scheme settings.
func schemeChoices(c config.Config, key string) (choices []schemeChoice) {
	if key == lightSchemeKey {
		own := c
		own.Appearance.LightScheme = ""
		choices = append(choices, schemeChoice{ownScheme, own.Variant(true), []config.Change{{Key: key}}})
	}
	custom := c.CustomScheme.Variants()
	for i, v := range slices.Concat(custom, colorscheme.Variants()) {
		name, family := v.Name(), v.Family()
		if i < len(custom) {
			name, family = config.Custom, config.Custom
		}
		choices = append(choices, schemeChoice{v.Title, v, schemeChanges(c, key, name, family, v.Background.IsLight())})
	}
	return choices
}

// schemeChanges returns the changes that make a setting show a variant.
// Where it can, it stores the variant's family, so that a later change of theme finds the other variant.
func schemeChanges(c config.Config, key, name, family string, light bool) []config.Change {
	switch {
	case key == lightSchemeKey, c.Appearance.Theme == "system" && light:
		return []config.Change{{Key: key, Value: name}}
	case c.Appearance.Theme == "system":
		return []config.Change{{Key: key, Value: family}}
	case light && c.Appearance.LightScheme != "":
		return []config.Change{{Key: themeKey, Value: "light"}, {Key: lightSchemeKey, Value: name}}
	case light:
		return []config.Change{{Key: themeKey, Value: "light"}, {Key: key, Value: family}}
	}
	return []config.Change{{Key: themeKey, Value: "dark"}, {Key: key, Value: family}}
}

// ChooseScheme opens the picker for the scheme that shows now.
func (l Pickers) ChooseScheme() {
	if l.Env.Config().Appearance.Theme == "system" && l.DesktopIsLight() {
		l.chooseScheme(lightSchemeKey)
	} else {
		l.chooseScheme(schemeKey)
	}
}

type schemePicker struct {
	previewer
	ui         *widget.UI
	all, found []schemeChoice
	clear      widget.Button
}

func (l Pickers) chooseScheme(key string) {
	c := l.Env.Config()
	p := &schemePicker{previewer: previewer{pickers: l}, ui: l.Env.UI, all: schemeChoices(c, key)}
	p.found = p.all
	p.clear = widget.Button{Label: "Clear them", Small: true, NoFocus: true}
	p.picker = widget.Picker{
		Field: widget.Field{Placeholder: "Search colour schemes", Icon: theme.IconSearch},
		List:  widget.List{Label: "Colour schemes", Empty: "No scheme matches. Try fewer letters, or dark or light."},
		Width: 480, Rows: 10, Len: func() int { return len(p.found) }, OnQuery: p.search, Row: p.layoutRow, Below: p.layoutFooter,
	}
	// Preview the light or dark theme that this setting is for, whatever the desktop prefers.
	light := key == lightSchemeKey || c.Appearance.Theme == "light"
	if key == lightSchemeKey {
		p.onlyShown = []config.Change{{Key: themeKey, Value: "light"}}
	} else if c.Appearance.Theme == "system" {
		p.onlyShown = []config.Change{{Key: themeKey, Value: "dark"}}
	}
	p.picker.List.Select(slices.IndexFunc(p.all, func(choice schemeChoice) bool { return choice.variant == c.Variant(light) }))
	p.open(func(row int) []config.Change { return p.found[row].save })
}

func (p *schemePicker) search(query string) {
	words := strings.Fields(strings.ToLower(query))
	p.found = slices.DeleteFunc(slices.Clone(p.all), func(choice schemeChoice) bool {
		return !holdsAll(strings.ToLower(choice.title)+" "+choice.variant.Name()+" "+shade(choice.variant), words)
	})
}

func shade(v colorscheme.Variant) string {
	if v.Background.IsLight() {
		return "light"
	}
	return "dark"
}

func (p *schemePicker) layoutRow(gtx layout.Context, i int) layout.Dimensions {
	choice := p.found[i]
	return widget.Row(2*theme.Step,
		layout.Flexed(1, p.ui.Label(choice.title).Lines(1).Layout),
		layout.Rigid(func(gtx layout.Context) layout.Dimensions { return layoutSwatch(gtx, p.ui, choice.variant) }),
	)(gtx)
}

// layoutSwatch draws the text colour and six others on a variant's background.
func layoutSwatch(gtx layout.Context, ui *widget.UI, v colorscheme.Variant) layout.Dimensions {
	colors := append([]colorscheme.RGB{v.Foreground}, v.ANSI[1:7]...)
	dot, gap := gtx.Dp(10), gtx.Dp(5)
	size := image.Pt(len(colors)*(dot+gap)+gap, dot+2*gap)
	ui.DrawBox(gtx.Ops, image.Rectangle{Max: size}, theme.Box{Fill: v.Background.Color(), Border: ui.Line, Width: gtx.Dp(1), Radius: gap})
	for i, c := range colors {
		x := gap + i*(dot+gap)
		ui.DrawBox(gtx.Ops, image.Rect(x, gap, x+dot, gap+dot), theme.Box{Fill: c.Color(), Radius: dot})
	}
	return layout.Dimensions{Size: size}
}

func (p *schemePicker) layoutFooter(gtx layout.Context) layout.Dimensions {
	var parts []layout.Widget
	if row := p.picker.List.Selected(); row >= 0 && row < len(p.found) {
		parts = append(parts, sampleSession(p.ui, p.found[row].variant))
	}
	if clearing := p.pickers.Env.Config().Colors.Clearing(); len(clearing) > 0 {
		if p.clear.Clicked(gtx) {
			p.pickers.SaveAll(clearing...)
		}
		warning := p.ui.Label("Your settings under Colours replace parts of every scheme.").Sized(theme.TextSmall).In(p.ui.NeedsYou)
		parts = append(parts, widget.Row(2*theme.Step, layout.Flexed(1, warning.Layout), layout.Rigid(p.clear.Widget(p.ui))))
	}
	hint := p.ui.Label("↑ ↓ preview").Sized(theme.TextSmall).In(p.ui.Dim)
	return widget.Column(2*theme.Step, append(parts, p.buttons(hint.Layout))...)(gtx)
}

// sampleSession shows sample terminal output in a variant, because the settings screen hides the terminal.
func sampleSession(ui *widget.UI, v colorscheme.Variant) layout.Widget {
	var text strings.Builder
	var spans []widget.Span
	add := func(part string, fg color.NRGBA) {
		text.WriteString(part)
		spans = append(spans, widget.Span{End: text.Len(), Color: fg})
	}
	add("~/shop ", v.ANSI[4].Color())
	add("main ", v.ANSI[5].Color())
	add("$ make test\n", v.Foreground.Color())
	add("41 passed  ", v.ANSI[2].Color())
	add("2 skipped  ", v.ANSI[3].Color())
	add("1 failed  ", v.ANSI[1].Color())
	add("cart_test.go", v.ANSI[6].Color())
	return func(gtx layout.Context) layout.Dimensions {
		card := widget.Card{Fill: v.Background.Color(), Inset: widget.Pad(12, 8)}
		return card.Layout(gtx, ui, ui.Label(text.String()).Mono().Styled(spans).Layout)
	}
}
