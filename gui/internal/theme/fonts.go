package theme

import (
	"io"
	"log"
	"os"
	"slices"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"codeberg.org/go-fonts/dejavu/dejavusansbold"
	"codeberg.org/go-fonts/dejavu/dejavusansmono"
	"gioui.org/font"
	"gioui.org/font/opentype"
	"gioui.org/text"
	"github.com/go-text/typesetting/fontscan"
	"golang.org/x/image/math/fixed"
)

// The typefaces, each with its embedded fallback.
const (
	Sans font.Typeface = "Inter, DejaVu Sans, emoji"
	Mono font.Typeface = "JetBrains Mono, DejaVu Sans Mono, emoji"
)

// Font returns a typeface, regular or bold. No other weight is safe: fallback
// looks only at fonts of the weight asked for, and few CJK fonts have more.
func Font(face font.Typeface, bold bool) font.Font {
	if bold {
		return font.Font{Typeface: face, Weight: font.Bold}
	}
	return font.Font{Typeface: face}
}

type fonts struct {
	shaper  *text.Shaper
	pending chan *text.Shaper // set from Preload until the shaper is taken
}

// Preload builds the shaper in the background and then calls done, from that
// goroutine, to ask for a frame. Until then Loading reports true.
func (t *Theme) Preload(done func()) {
	if t.fonts.shaper != nil || t.fonts.pending != nil {
		return
	}
	pending := make(chan *text.Shaper, 1)
	t.fonts.pending = pending
	go func() {
		s := newShaper()
		// The first use of a face parses its file.
		s.LayoutString(text.Parameters{Font: font.Font{Typeface: Sans}, PxPerEm: fixed.I(13), MaxWidth: 100}, "a")
		pending <- s
		done()
	}()
}

// Loading reports whether Shaper would have to wait for Preload.
func (t *Theme) Loading() bool {
	return t.fonts.pending != nil && len(t.fonts.pending) == 0
}

// Shaper returns the window's text shaper, building it on first use.
func (t *Theme) Shaper() *text.Shaper {
	f := &t.fonts
	if f.pending != nil {
		f.shaper, f.pending = <-f.pending, nil
	}
	if f.shaper == nil {
		f.shaper = newShaper()
	}
	return f.shaper
}

func newShaper() *text.Shaper {
	// Without a cache folder or an index no family counts as installed, and
	// the embedded fonts serve.
	dir, _ := os.UserCacheDir()
	installed, _ := fontscan.SystemFonts(log.New(io.Discard, "", 0), dir)
	return text.NewShaper(text.WithCollection(fallbacks(installed)))
}

// fallbacks parses only the embedded fonts that stand in for a missing family.
func fallbacks(installed []fontscan.Footprint) []font.FontFace {
	var faces []font.FontFace
	for _, f := range []struct {
		family string // as fontscan spells it
		ttf    []byte
	}{
		{"inter", dejavusans.TTF},
		{"inter", dejavusansbold.TTF},
		{"jetbrainsmono", dejavusansmono.TTF},
	} {
		if slices.ContainsFunc(installed, func(fp fontscan.Footprint) bool { return fp.Family == f.family }) {
			continue
		}
		parsed, err := opentype.ParseCollection(f.ttf)
		if err != nil {
			panic("theme: an embedded font is damaged: " + err.Error())
		}
		faces = append(faces, parsed...)
	}
	return faces
}
