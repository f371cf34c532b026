package theme

import (
	"image"
	"testing"

	"gioui.org/op"
	"gioui.org/text"
	"github.com/go-text/typesetting/fontscan"
	"golang.org/x/image/math/fixed"
)

func TestShapesNeedNoFontAndTheirCacheIsBounded(t *testing.T) {
	th := New(Dark())
	for width := range 2 * maxSprites {
		th.DrawBox(new(op.Ops), image.Rect(0, 0, width, 8), Box{Fill: th.Raised, Radius: 6})
	}
	th.DrawIcon(new(op.Ops), IconMenu, image.Point{}, 16, th.Dim)
	if th.fonts.shaper != nil || th.Loading() || len(th.sprites) > maxSprites {
		t.Errorf("shaper %v, loading %v, %d sprites", th.fonts.shaper, th.Loading(), len(th.sprites))
	}
}

func TestPreloadHandsOverOneShaper(t *testing.T) {
	th, done := New(Dark()), make(chan struct{})
	th.Preload(func() { close(done) })
	<-done
	if th.Loading() {
		t.Error("still loading after done")
	}
	first := th.Shaper()
	th.Preload(func() { t.Error("loaded twice") })
	if first == nil || th.Shaper() != first {
		t.Error("the shaper changed")
	}
}

func TestEmbeddedFontsServeOnlyWhenNeeded(t *testing.T) {
	if n := len(fallbacks([]fontscan.Footprint{{Family: "inter"}, {Family: "jetbrainsmono"}})); n != 0 {
		t.Errorf("parsed %d embedded fonts although both families are installed", n)
	}
	shaper := text.NewShaper(text.NoSystemFonts(), text.WithCollection(fallbacks(nil)))
	advance := func(params text.Parameters, s string) fixed.Int26_6 {
		params.PxPerEm, params.MaxWidth = fixed.I(13), 100
		shaper.LayoutString(params, s)
		g, _ := shaper.NextGlyph()
		return g.Advance
	}
	mono := text.Parameters{Font: Font(Mono, false)}
	sans := text.Parameters{Font: Font(Sans, false)}
	bold := text.Parameters{Font: Font(Sans, true)}
	if advance(mono, "i") != advance(mono, "W") || advance(sans, "i") >= advance(sans, "W") || advance(bold, "W") <= advance(sans, "W") {
		t.Error("the fallbacks are not a fixed-width, a proportional and a bold face")
	}
}

func TestEveryIconHasStrokesInsideItsGrid(t *testing.T) {
	for icon := IconMenu; icon <= SpinnerIcon(SpinnerSteps-1); icon++ {
		if len(icon.strokes()) == 0 {
			t.Errorf("icon %d is empty", icon)
		}
		for _, s := range icon.strokes() {
			for _, v := range s {
				if v < strokeWidth || v > iconGrid-strokeWidth {
					t.Errorf("icon %d reaches %v", icon, v)
				}
			}
		}
	}
}
