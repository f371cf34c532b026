// Package theme holds Hearth's look: colours, sizes, fonts, icons and the few shapes that controls are made of.
//
// A [Palette] is the set of colours. [Dark] and [Light] are built in, and [Derive] makes one from a colour scheme.
// A [Theme] adds one window's text shaper and image caches.
// Paths are slow in a software renderer, so rounded boxes, icons and text are rasterised once and then drawn as images.
//
// A Theme belongs to the goroutine that draws its window.
package theme

import (
	"image/color"

	"gioui.org/unit"
)

// Text sizes.
const (
	TextCaption unit.Sp = 11 // chips, key hints, section headings
	TextSmall   unit.Sp = 12 // status bar, tooltips
	TextBody    unit.Sp = 13
	TextChat    unit.Sp = 14
	TextHeading unit.Sp = 16
	TextTitle   unit.Sp = 20
)

// Sizes. Every gap and inset is a multiple of Step.
const (
	Step          unit.Dp = 4
	ControlHeight unit.Dp = 28
	Corner        unit.Dp = 6
	CardCorner    unit.Dp = 8
	IconSize      unit.Dp = 16
)

// Palette is the set of colour tokens. All are opaque.
type Palette struct {
	Background color.NRGBA // terminal, pages, fields
	Panel      color.NRGBA // bars, sidebars, cards
	Raised     color.NRGBA // buttons, chips, the selected row
	Line       color.NRGBA
	Text       color.NRGBA
	Dim        color.NRGBA
	Accent     color.NRGBA
	OnAccent   color.NRGBA // text on an Accent fill
	OK         color.NRGBA
	NeedsYou   color.NRGBA
	Error      color.NRGBA // only errors are red
	Link       color.NRGBA
}

// Dark returns the default palette.
func Dark() Palette {
	return Palette{
		Background: rgb(0x14161b), Panel: rgb(0x1b1e25), Raised: rgb(0x242832), Line: rgb(0x2f3441),
		Text: rgb(0xdde1ea), Dim: rgb(0x8f97a8), Accent: rgb(0xf0a35e), OnAccent: rgb(0x1a1208),
		OK: rgb(0x7fc98f), NeedsYou: rgb(0xe6c36a), Error: rgb(0xf07878), Link: rgb(0x7ab4f5),
	}
}

// Light returns the palette for a light desktop.
func Light() Palette {
	return Palette{
		Background: rgb(0xffffff), Panel: rgb(0xf5f6f8), Raised: rgb(0xe9ebf0), Line: rgb(0xd3d7df),
		Text: rgb(0x14171d), Dim: rgb(0x4d5565), Accent: rgb(0xab500c), OnAccent: rgb(0xffffff),
		OK: rgb(0x1c7236), NeedsYou: rgb(0x845f00), Error: rgb(0xbd2a2a), Link: rgb(0x1760bd),
	}
}

// Faint is the colour of a disabled control's text.
func (p *Palette) Faint() color.NRGBA { return Mix(p.Dim, p.Panel, 0.45) }

// Selection is the colour behind selected text.
func (p *Palette) Selection() color.NRGBA { return Mix(p.Background, p.Link, 0.3) }

// Theme is a palette with one window's shaper and image cache. Assign Palette
// to change the colours. It belongs to the goroutine that draws that window.
type Theme struct {
	Palette
	fonts   fonts
	sprites sprites
	runs    runs
}

// New returns a theme. It reads no font until text is drawn or Preload is called.
func New(p Palette) *Theme { return &Theme{Palette: p} }

// Mix returns the colour that lies the fraction t of the way from a to b.
func Mix(a, b color.NRGBA, t float32) color.NRGBA {
	mix := func(a, b uint8) uint8 { return uint8(float32(a)*(1-t) + float32(b)*t + 0.5) }
	return color.NRGBA{R: mix(a.R, b.R), G: mix(a.G, b.G), B: mix(a.B, b.B), A: mix(a.A, b.A)}
}

func rgb(c uint32) color.NRGBA {
	return color.NRGBA{R: uint8(c >> 16), G: uint8(c >> 8), B: uint8(c), A: 0xff}
}
