package raster

import (
	"bytes"
	"cmp"
	"io"
	"log"
	"os"
	"slices"
	"sync"

	"codeberg.org/go-fonts/dejavu/dejavusansmono"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/fontscan"
	"github.com/go-text/typesetting/language"

	"hearth/vt"
)

const (
	preferredFamily = "JetBrains Mono"
	embeddedFamily  = "DejaVu Sans Mono"
)

// variant is regular, bold, italic or both, as the low bits of a vt.Attr.
type variant uint8

const variants = 4

func variantOf(attr vt.Attr) variant { return variant(attr & (vt.Bold | vt.Italic)) }

func (v variant) bold() bool   { return vt.Attr(v)&vt.Bold != 0 }
func (v variant) italic() bool { return vt.Attr(v)&vt.Italic != 0 }

func (v variant) aspect() font.Aspect {
	aspect := font.Aspect{Style: font.StyleNormal, Weight: font.WeightNormal, Stretch: font.StretchNormal}
	if v.bold() {
		aspect.Weight = font.WeightBold
	}
	if v.italic() {
		aspect.Style = font.StyleItalic
	}
	return aspect
}

// typeface is a font, and the styles that must be synthesised because the font lacks them.
type typeface struct {
	font            *font.Font
	embolden, slant bool
	symbols         bool // it is the built-in Nerd Font
}

// Fonts is one family, with the system's fonts as fallback. Painters share it.
type Fonts struct {
	// Missing says that the family asked for is not installed.
	Missing bool

	primary [variants]typeface
	// mu guards the rest. Whoever holds it may be reading a large file, so
	// the frame loop never takes it.
	mu     sync.Mutex
	family string
	system *fontscan.FontMap
}

// LoadFonts reads the system's font index and one family; "" is the default.
// It takes milliseconds, or seconds the first time, so keep it off the frame loop.
func LoadFonts(family string) *Fonts {
	f := &Fonts{system: fontscan.NewFontMap(log.New(io.Discard, "", 0))}
	cache, _ := os.UserCacheDir()
	_ = f.system.UseSystemFonts(cache) // on error, the embedded font is used

	installed := func(name string) bool { return len(f.system.FindSystemFonts(name)) > 0 }
	generic := slices.Contains([]string{"", "monospace"}, font.NormalizeFamily(family))
	f.Missing = !generic && !installed(family)
	switch {
	case !generic && !f.Missing:
		f.family = family
	case installed(preferredFamily):
		f.family = preferredFamily
	default:
		f.family = embeddedFamily
	}
	if !installed(f.family) {
		f.addEmbedded()
	}
	for v := range variant(variants) {
		f.primary[v] = f.resolve('M', v, false)
		if f.primary[v].font == nil {
			f.addEmbedded() // the index names files that cannot be read
			f.primary[v] = f.resolve('M', v, false)
		}
	}
	return f
}

func (f *Fonts) addEmbedded() {
	if err := f.system.AddFont(bytes.NewReader(dejavusansmono.TTF), "embedded", embeddedFamily); err != nil {
		panic("raster: the embedded font is damaged: " + err.Error())
	}
}

// fallback finds a font for a character, reading it from disk if need be.
func (f *Fonts) fallback(r rune, v variant, emoji bool) typeface {
	f.mu.Lock()
	defer f.mu.Unlock()
	symbols := func() bool { return !emoji && hasGlyph(symbolsFont(), r) }
	// Other fonts use the private areas for glyphs of their own, so there the built-in symbols come first.
	if isIcon(r) && symbols() {
		return typeface{font: symbolsFont(), symbols: true}
	}
	found := f.resolve(r, v, emoji)
	if !hasGlyph(found.font, r) && symbols() {
		return typeface{font: symbolsFont(), symbols: true}
	}
	found.font = cmp.Or(found.font, f.primary[v].font)
	return found
}

func (f *Fonts) resolve(r rune, v variant, emoji bool) typeface {
	families := []string{f.family, embeddedFamily, fontscan.Monospace}
	if emoji {
		families = []string{fontscan.Emoji}
	}
	f.system.SetQuery(fontscan.Query{Families: families, Aspect: v.aspect()})
	f.system.SetScript(language.LookupScript(r))
	face := f.system.ResolveFace(r)
	if face == nil {
		return typeface{}
	}
	_, aspect := f.system.FontMetadata(face.Font)
	return typeface{
		font:     face.Font,
		embolden: v.bold() && aspect.Weight < font.WeightSemibold,
		slant:    v.italic() && aspect.Style != font.StyleItalic,
	}
}

// Family names the family in use.
func (f *Fonts) Family() string { return f.family }
