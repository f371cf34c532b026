// Package colorscheme holds the built-in colour schemes.
//
// A [Variant] is one set of colours, such as "Gruvbox Light". A family, such as "gruvbox",
// is a dark and a light variant, of which the theme picks one. [Find] takes the name of either.
package colorscheme

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"
	"unicode"
)

// RGB is a colour as 0xRRGGBB.
type RGB uint32

// FromColor drops the alpha of c.
func FromColor(c color.NRGBA) RGB { return RGB(c.R)<<16 | RGB(c.G)<<8 | RGB(c.B) }

// Color returns c as an opaque colour.
func (c RGB) Color() color.NRGBA {
	return color.NRGBA{R: uint8(c >> 16), G: uint8(c >> 8), B: uint8(c), A: 0xff}
}

// String is "#rrggbb".
func (c RGB) String() string { return fmt.Sprintf("#%06x", uint32(c)) }

// Contrast is the WCAG contrast ratio of two colours, from 1 to 21.
func Contrast(a, b RGB) float64 {
	first, second := a.luminance()+0.05, b.luminance()+0.05
	return max(first/second, second/first)
}

// IsLight reports whether black is easier to read on c than white.
func (c RGB) IsLight() bool { return Contrast(c, 0x000000) > Contrast(c, 0xffffff) }

func (c RGB) luminance() float64 {
	linear := func(channel uint8) float64 {
		v := float64(channel) / 255
		if v <= 0.04045 {
			return v / 12.92
		}
		return math.Pow((v+0.055)/1.055, 2.4)
	}
	return 0.2126*linear(uint8(c>>16)) + 0.7152*linear(uint8(c>>8)) + 0.0722*linear(uint8(c))
}

// Variant is one set of colours.
type Variant struct {
	Title                          string
	Foreground, Background, Cursor RGB
	// Accent marks the window's main button and the current tab.
	Accent RGB
	// Selection lies behind selected text. If it is zero, one is mixed from the other colours.
	Selection RGB
	// ANSI runs from black to bright white.
	ANSI [16]RGB
}

// Name is how a setting names the variant, such as "rose-pine-dawn".
func (v Variant) Name() string {
	return strings.NewReplacer(" ", "-", "é", "e").Replace(strings.ToLower(v.Title))
}

// Family returns the name of the first family that has the variant, or else the variant's own.
func (v Variant) Family() string {
	for _, f := range families {
		if f.dark == v.Title || f.light == v.Title {
			return f.name
		}
	}
	return v.Name()
}

type family struct{ name, dark, light string }

// Scheme holds the colours of a named scheme. Dark and Light are the same unless it names a family.
type Scheme struct {
	Name        string
	Dark, Light Variant
}

// Variants returns every built-in variant: Hearth's own, and then the others by family.
func Variants() []Variant { return slices.Clone(variants) }

// Find looks up a family, or else a variant. Letter case, spaces, - and _ make no difference.
func Find(name string) (Scheme, bool) {
	wanted := bare(name)
	for _, f := range families {
		if bare(f.name) == wanted {
			dark, _ := FindVariant(f.dark)
			light, _ := FindVariant(f.light)
			return Scheme{Name: f.name, Dark: dark, Light: light}, true
		}
	}
	v, ok := FindVariant(name)
	return Scheme{Name: v.Name(), Dark: v, Light: v}, ok
}

// FindVariant is Find for variants alone.
func FindVariant(name string) (Variant, bool) {
	wanted := bare(name)
	for _, v := range variants {
		if bare(v.Title) == wanted {
			return v, true
		}
	}
	return Variant{}, false
}

// bare returns a name in lower case, without separators and accents.
func bare(name string) string {
	return strings.Map(func(r rune) rune {
		r = unicode.ToLower(r)
		switch r {
		case ' ', '\t', '-', '_':
			return -1
		case 'é':
			return 'e'
		}
		return r
	}, name)
}
