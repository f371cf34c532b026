//go:build patched

package patchtest

import (
	"image"
	"image/color"
	"slices"
	"strings"
	"testing"

	"gioui.org/font"
	"gioui.org/text"
	"golang.org/x/image/math/fixed"

	"hearth/gui/internal/theme"
	"hearth/internal/testkit/xvfb"
)

func waitForSelection(t *testing.T, d *xvfb.Display, s xvfb.Selection, want string) {
	t.Helper()
	xvfb.Wait(t, string(s)+" to hold "+digest(want), func() bool { return d.Selection(s) == want })
}

func TestSelectionsAreSeparate(t *testing.T) {
	d := xvfb.Start(t)
	p := startProbe(t, d)
	d.Key("F1", "F2", "F12") // reading an empty selection must not block later reads
	p.until(t, "up:F12")

	d.SetSelection(xvfb.Clipboard, "their copy ü")
	d.SetSelection(xvfb.Primary, "their selection ü")
	d.Key("F1")
	p.until(t, "paste:their copy ü")
	d.Key("F2")
	p.until(t, "paste:their selection ü")

	d.Key("F3")
	waitForSelection(t, d, xvfb.Clipboard, "copied ö")
	if got := d.Selection(xvfb.Primary); got != "their selection ü" {
		t.Errorf("copying changed PRIMARY to %q", got)
	}
	d.Key("F4")
	waitForSelection(t, d, xvfb.Primary, "selected ö")
	if got := d.Selection(xvfb.Clipboard); got != "copied ö" {
		t.Errorf("selecting changed CLIPBOARD to %q", got)
	}
	d.Key("F2")
	p.until(t, "paste:selected ö")
}

func TestLargeSelections(t *testing.T) {
	d := xvfb.Start(t)
	p := startProbe(t, d)
	ours := largeText()
	theirs := strings.ToUpper(ours)

	d.SetSelection(xvfb.Clipboard, theirs)
	d.Key("F1")
	p.until(t, "paste:"+digest(theirs))

	d.Key("F5")
	p.until(t, "up:F5")
	waitForSelection(t, d, xvfb.Clipboard, ours)
	d.Key("F1")
	p.until(t, "paste:"+digest(ours))
}

func TestPointerLeavesTheWindow(t *testing.T) {
	d := xvfb.Start(t)
	p := startProbe(t, d)
	xvfb.Wait(t, "the probe's colour on the screen", func() bool {
		return p.Screenshot().At(199, 99) == color.RGBA(probeColor)
	})
	p.Move(image.Pt(50, 50))
	p.Move(image.Pt(500, 500))
	p.until(t, "leave")
}

// This can only fail where Inter or JetBrains Mono is installed: the embedded fonts have no such ligatures.
func TestCommandsHaveNoLigatures(t *testing.T) {
	shaper := theme.New(theme.Dark()).Shaper()
	for _, face := range []font.Typeface{theme.Mono, theme.Sans} {
		glyphs := func(s string) (ids []text.GlyphID) {
			shaper.LayoutString(text.Parameters{Font: font.Font{Typeface: face}, PxPerEm: fixed.I(13), MaxWidth: 1000}, s)
			for g, ok := shaper.NextGlyph(); ok; g, ok = shaper.NextGlyph() {
				ids = append(ids, g.ID)
			}
			return ids
		}
		if together, apart := glyphs("->"), append(glyphs("-"), glyphs(">")...); !slices.Equal(together, apart) {
			t.Errorf("%s draws -> as glyphs %v, but its characters as %v", face, together, apart)
		}
	}
}
