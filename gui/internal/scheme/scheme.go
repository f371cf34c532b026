// Package scheme turns the appearance settings into colours.
package scheme

import (
	"image/color"

	"hearth/gui/internal/theme"
	"hearth/internal/colorscheme"
	"hearth/store/config"
	"hearth/vt"
)

// Colors is every colour of a window.
type Colors struct {
	Window           theme.Palette
	Terminal         vt.Palette
	Selection, Match vt.RGB
}

// Of returns the colours that a checked configuration asks for, given what the desktop prefers.
func Of(c config.Config, desktopIsLight bool) Colors {
	original := c.Variant(c.Appearance.WantsLight(desktopIsLight))
	v := withOverrides(original, c.Colors)
	window := windowPalette(v, original)

	var ansi [16]vt.RGB
	for i, color := range v.ANSI {
		ansi[i] = vt.RGB(color)
	}
	background := vt.RGB(v.Background)
	colors := Colors{
		Window:    window,
		Terminal:  vt.NewPalette(vt.RGB(v.Foreground), background, vt.RGB(v.Cursor), ansi),
		Selection: background.Mix(rgb(window.Link), 92),
		Match:     background.Mix(rgb(window.NeedsYou), 70),
	}
	if v.Selection != 0 || c.Colors.Selection != "" {
		colors.Selection = vt.RGB(v.Selection)
	}
	return colors
}

// windowPalette keeps the fixed palettes of Hearth's own scheme, unless its text or background is overridden.
func windowPalette(v, original colorscheme.Variant) theme.Palette {
	switch {
	case v.Family() != "hearth" || v.Foreground != original.Foreground || v.Background != original.Background:
		return theme.Derive(v)
	case v.Background.IsLight():
		return theme.Light()
	}
	return theme.Dark()
}

func withOverrides(v colorscheme.Variant, overrides config.Colors) colorscheme.Variant {
	override := func(text string, targets ...*colorscheme.RGB) {
		colors, _ := config.ParseColors(text)
		for i, color := range colors {
			*targets[i] = colorscheme.FromColor(color)
		}
	}
	var ansi []*colorscheme.RGB
	for i := range v.ANSI {
		ansi = append(ansi, &v.ANSI[i])
	}
	override(overrides.Palette, ansi...)
	override(overrides.Foreground, &v.Foreground)
	override(overrides.Background, &v.Background)
	override(overrides.Cursor, &v.Cursor)
	override(overrides.Selection, &v.Selection)
	return v
}

func rgb(c color.NRGBA) vt.RGB { return vt.RGB(colorscheme.FromColor(c)) }
