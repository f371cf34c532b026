package colr

import (
	"math"

	"github.com/go-text/typesetting/font/opentype/tables"
)

// rgba is red, green, blue and alpha from 0 to 1, with the colours multiplied by alpha. rgb is a colour without alpha.
type (
	rgba [4]float32
	rgb  [3]float32
)

func (c rgba) times(f float32) rgba { return rgba{c[0] * f, c[1] * f, c[2] * f, c[3] * f} }
func (c rgba) plus(d rgba) rgba     { return rgba{c[0] + d[0], c[1] + d[1], c[2] + d[2], c[3] + d[3]} }

func (c rgba) straight() rgb {
	if c[3] == 0 {
		return rgb{}
	}
	return rgb{c[0] / c[3], c[1] / c[3], c[2] / c[3]}
}

// composite combines two colours as the W3C's "Compositing and Blending" defines the modes.
func composite(source, backdrop rgba, mode tables.CompositeMode) rgba {
	s, b := source[3], backdrop[3]
	if mode <= tables.CompositePlus {
		shares := [...][2]float32{
			tables.CompositeClear: {0, 0}, tables.CompositeSrc: {1, 0}, tables.CompositeDest: {0, 1},
			tables.CompositeSrcOver: {1, 1 - s}, tables.CompositeDestOver: {1 - b, 1},
			tables.CompositeSrcIn: {b, 0}, tables.CompositeDestIn: {0, s},
			tables.CompositeSrcOut: {1 - b, 0}, tables.CompositeDestOut: {0, 1 - s},
			tables.CompositeSrcAtop: {b, 1 - s}, tables.CompositeDestAtop: {1 - b, s},
			tables.CompositeXor: {1 - b, 1 - s}, tables.CompositePlus: {1, 1},
		}[mode]
		sum := source.times(shares[0]).plus(backdrop.times(shares[1]))
		return rgba{min(sum[0], 1), min(sum[1], 1), min(sum[2], 1), min(sum[3], 1)}
	}
	mixed := blend(source.straight(), backdrop.straight(), mode)
	overlap := rgba{mixed[0], mixed[1], mixed[2], 1}.times(s * b)
	return source.times(1 - b).plus(backdrop.times(1 - s)).plus(overlap)
}

func blend(source, backdrop rgb, mode tables.CompositeMode) rgb {
	switch mode {
	case tables.CompositeHslHue:
		return source.withSaturation(backdrop.saturation()).withLuminosity(backdrop.luminosity())
	case tables.CompositeHslSaturation:
		return backdrop.withSaturation(source.saturation()).withLuminosity(backdrop.luminosity())
	case tables.CompositeHslColor:
		return source.withLuminosity(backdrop.luminosity())
	case tables.CompositeHslLuminosity:
		return backdrop.withLuminosity(source.luminosity())
	}
	for i := range source {
		source[i] = blendChannel(source[i], backdrop[i], mode)
	}
	return source
}

func blendChannel(s, b float32, mode tables.CompositeMode) float32 {
	const tiny = 1e-6 // keeps a divisor from being zero
	switch mode {
	case tables.CompositeScreen:
		return s + b - s*b
	case tables.CompositeOverlay:
		return blendChannel(b, s, tables.CompositeHardLight)
	case tables.CompositeDarken:
		return min(s, b)
	case tables.CompositeLighten:
		return max(s, b)
	case tables.CompositeColorDodge:
		return min(1, b/max(1-s, tiny))
	case tables.CompositeColorBurn:
		return 1 - min(1, (1-b)/max(s, tiny))
	case tables.CompositeHardLight:
		if s <= 0.5 {
			return 2 * s * b
		}
		return blendChannel(2*s-1, b, tables.CompositeScreen)
	case tables.CompositeSoftLight:
		return softLight(s, b)
	case tables.CompositeDifference:
		return max(s-b, b-s)
	case tables.CompositeExclusion:
		return s + b - 2*s*b
	}
	return s * b
}

func softLight(s, b float32) float32 {
	if s <= 0.5 {
		return b - (1-2*s)*b*(1-b)
	}
	lightest := float32(math.Sqrt(float64(b)))
	if b <= 0.25 {
		lightest = ((16*b-12)*b + 4) * b
	}
	return b + (2*s-1)*(lightest-b)
}

func (c rgb) luminosity() float32 { return 0.3*c[0] + 0.59*c[1] + 0.11*c[2] }
func (c rgb) saturation() float32 { return max(c[0], c[1], c[2]) - min(c[0], c[1], c[2]) }

func (c rgb) withSaturation(saturation float32) rgb {
	lowest, old := min(c[0], c[1], c[2]), c.saturation()
	if old == 0 {
		return rgb{}
	}
	for i := range c {
		c[i] = (c[i] - lowest) * saturation / old
	}
	return c
}

// withLuminosity shifts a colour, and moves it towards grey as far as is needed to keep it in range.
func (c rgb) withLuminosity(luminosity float32) rgb {
	old, share := c.luminosity(), float32(1)
	for _, channel := range c {
		shifted := channel - old + luminosity
		if limit := max(0, min(shifted, 1)); limit != shifted && channel != old {
			share = min(share, (limit-luminosity)/(channel-old))
		}
	}
	for i := range c {
		c[i] = luminosity + share*(c[i]-old)
	}
	return c
}
