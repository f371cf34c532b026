package theme

import (
	"image/color"

	"hearth/internal/colorscheme"
)

// The least contrast ratios, as WCAG defines them.
const (
	textContrast = 4.5 // of any text on any surface
	bodyContrast = 6.5 // of ordinary text, so that it stands out from dim text
)

// Derive returns the window's palette for a colour scheme. It keeps each colour of
// the scheme that is easy to read, and moves the others towards white or black until they are.
func Derive(v colorscheme.Variant) Palette {
	p := Palette{Background: v.Background.Color()}
	p.deriveSurfaces(v.Foreground.Color())
	p.Text = p.readable(v.Foreground.Color(), bodyContrast)
	p.Dim = p.readable(Mix(p.Text, p.Background, 0.4), textContrast)
	p.Accent = p.readable(v.Accent.Color(), textContrast)
	p.OnAccent = p.Background

	const red, green, yellow, blue = 1, 2, 3, 4
	p.Error = p.readable(v.ANSI[red].Color(), textContrast)
	p.OK = p.readable(v.ANSI[green].Color(), textContrast)
	p.NeedsYou = p.readable(v.ANSI[yellow].Color(), textContrast)
	p.Link = p.readable(v.ANSI[blue].Color(), textContrast)
	return p
}

// deriveSurfaces sets the surfaces in steps from the background towards the text.
func (p *Palette) deriveSurfaces(foreground color.NRGBA) {
	towards := p.readable(foreground, 10)
	if contrast(p.strongest(), Mix(p.Background, towards, 0.16)) < textContrast {
		// A middle grey has no contrast to spare, so the steps go the other way.
		strongest := p.strongest()
		towards = color.NRGBA{R: ^strongest.R, G: ^strongest.G, B: ^strongest.B, A: 0xff}
	}
	p.Panel = Mix(p.Background, towards, 0.04)
	p.Raised = Mix(p.Background, towards, 0.09)
	p.Line = Mix(p.Background, towards, 0.16)
}

func (p *Palette) isLight() bool { return colorscheme.FromColor(p.Background).IsLight() }

// strongest is black or white, whichever stands out more on the background.
func (p *Palette) strongest() color.NRGBA {
	if p.isLight() {
		return rgb(0x000000)
	}
	return rgb(0xffffff)
}

// readable moves fg towards black or white until it has a contrast on every surface that is set, or can go no further.
func (p *Palette) readable(fg color.NRGBA, least float64) color.NRGBA {
	const steps = 32
	strongest := p.strongest()
	for step := range steps {
		moved := Mix(fg, strongest, float32(step)/steps)
		if contrast(moved, p.Background) >= least && (p.Raised.A == 0 || contrast(moved, p.Raised) >= least) {
			return moved
		}
	}
	return strongest
}

func contrast(a, b color.NRGBA) float64 {
	return colorscheme.Contrast(colorscheme.FromColor(a), colorscheme.FromColor(b))
}
