package theme

import "image/color"

// tints has the shade of each host colour for a dark and for a light background.
var tints = map[string][2]uint32{
	"red": {0xff7b7b, 0xc01c28}, "orange": {0xffa24d, 0xa84a00}, "yellow": {0xe8d44d, 0x776300}, "green": {0x6fd17f, 0x16732b},
	"teal": {0x4fd1c5, 0x006f6b}, "blue": {0x6fb1ff, 0x155fc4}, "purple": {0xbf9bff, 0x7a3cc8}, "pink": {0xff8fc7, 0xb81e72},
}

// Tint returns the shade of a host's colour that is legible as text in this palette. It reports false for no colour.
func (p *Palette) Tint(name string) (color.NRGBA, bool) {
	shades, ok := tints[name]
	if !ok {
		return color.NRGBA{}, false
	}
	if p.isLight() {
		return p.readable(rgb(shades[1]), textContrast), true
	}
	return p.readable(rgb(shades[0]), textContrast), true
}
