package theme

import (
	"image/color"
	"testing"

	"pgregory.net/rapid"

	"hearth/internal/colorscheme"
	_ "hearth/internal/testkit/seeded"
	"hearth/sessions/hosts"
)

func checkContrast(t rapid.TB, name string, p Palette) {
	check := func(fg, surface color.NRGBA) {
		if ratio := contrast(fg, surface); ratio < 4.5 {
			t.Errorf("%s: %v on %v has a contrast of %.2f", name, fg, surface, ratio)
		}
	}
	check(p.OnAccent, p.Accent)
	check(p.Text, p.Line)
	colors := []color.NRGBA{p.Text, p.Dim, p.Accent, p.OK, p.NeedsYou, p.Error, p.Link}
	for _, name := range hosts.Colors {
		tint, ok := p.Tint(string(name))
		if !ok {
			t.Errorf("%s has no shade", name)
		}
		colors = append(colors, tint)
	}
	for _, fg := range colors {
		for _, surface := range []color.NRGBA{p.Background, p.Panel, p.Raised} {
			check(fg, surface)
		}
	}
}

func TestTextMeetsWCAGContrast(t *testing.T) {
	checkContrast(t, "dark", Dark())
	checkContrast(t, "light", Light())
	for _, v := range colorscheme.Variants() {
		checkContrast(t, v.Title, Derive(v))
	}
}

func TestAnySchemeGivesReadableText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pick := func() colorscheme.RGB {
			channel := func() uint8 { return rapid.Uint8().Draw(t, "channel") }
			return colorscheme.FromColor(color.NRGBA{R: channel(), G: channel(), B: channel()})
		}
		v := colorscheme.Variant{Foreground: pick(), Background: pick(), Accent: pick()}
		for i := range 5 {
			v.ANSI[i] = pick()
		}
		checkContrast(t, "drawn", Derive(v))
	})
}
