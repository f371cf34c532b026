package vt

import (
	"strconv"
	"strings"

	"golang.org/x/image/colornames"

	"hearth/vt/internal/xcms"
)

// RGB is a colour as 0xRRGGBB.
type RGB uint32

// Channels splits the colour.
func (c RGB) Channels() (r, g, b uint8) { return uint8(c >> 16), uint8(c >> 8), uint8(c) }

// Mix moves c towards other by a share from 0 to 256.
func (c RGB) Mix(other RGB, share uint32) RGB {
	a, b := uint32(c), uint32(other)
	redBlue := (a&0xff00ff*(256-share) + b&0xff00ff*share) >> 8 & 0xff00ff
	green := (a&0xff00*(256-share) + b&0xff00*share) >> 8 & 0xff00
	return RGB(redBlue | green)
}

// Palette is every colour that a program can name.
type Palette struct {
	Foreground, Background, Cursor RGB
	Indexed                        [256]RGB
}

// NewPalette adds xterm's colour cube and greys to a scheme's 16 colours.
func NewPalette(foreground, background, cursor RGB, ansi [16]RGB) Palette {
	p := Palette{Foreground: foreground, Background: background, Cursor: cursor}
	copy(p.Indexed[:], ansi[:])
	levels := [6]RGB{0, 95, 135, 175, 215, 255}
	for i := range 216 {
		p.Indexed[16+i] = levels[i/36]<<16 | levels[i/6%6]<<8 | levels[i%6]
	}
	for i := range RGB(24) {
		p.Indexed[232+i] = (8 + 10*i) * 0x010101
	}
	return p
}

func (p *Palette) resolve(color cellColor, fallback RGB) RGB {
	switch {
	case color == 0:
		return fallback
	case color&directColor != 0:
		return RGB(color &^ directColor)
	}
	return p.Indexed[uint8(color-1)]
}

// dynamic is the colour that OSC 10, 11 or 12 names.
func (p *Palette) dynamic(number int) *RGB {
	return [...]*RGB{&p.Foreground, &p.Background, &p.Cursor}[number-10]
}

// parseColor reads X11's rgb:r/g/b, whose channels are scaled, #rgb,
// whose channels are the high bits, names, and device-independent colours. Each channel has 1 to 4 digits.
func parseColor(spec string) (RGB, bool) {
	spec = strings.ToLower(spec)
	var channels []string
	digits, scaled := strings.CutPrefix(spec, "rgb:")
	if scaled {
		channels = strings.SplitN(digits, "/", 4)
	} else if digits, ok := strings.CutPrefix(spec, "#"); ok && len(digits)%3 == 0 {
		n := len(digits) / 3
		channels = []string{digits[:n], digits[n : 2*n], digits[2*n:]}
	} else if levels, ok := xcms.Parse(spec); ok {
		return RGB(levels[0])<<16 | RGB(levels[1])<<8 | RGB(levels[2]), true
	} else {
		return namedColor(strings.ReplaceAll(spec, " ", ""))
	}
	var color RGB
	for _, channel := range channels {
		value, err := strconv.ParseUint(channel, 16, 16)
		if err != nil || len(channel) > 4 {
			return 0, false
		}
		if bits := 4 * len(channel); scaled {
			value = value * 0xffff / (1<<bits - 1)
		} else {
			value <<= 16 - bits
		}
		color = color<<8 | RGB(value>>8)
	}
	return color, len(channels) == 3
}

// x11Colors are the names that mean something else in CSS.
var x11Colors = map[string]RGB{"gray": 0xbebebe, "green": 0x00ff00, "maroon": 0xb03060, "purple": 0xa020f0}

func namedColor(name string) (RGB, bool) {
	name = strings.Replace(name, "grey", "gray", 1)
	if color, ok := x11Colors[name]; ok {
		return color, true
	}
	if digits, ok := strings.CutPrefix(name, "gray"); ok {
		percent, err := strconv.ParseUint(digits, 10, 8)
		return RGB(float64(percent)*2.55+0.5) * 0x010101, err == nil && percent <= 100
	}
	c, ok := colornames.Map[name]
	return RGB(c.R)<<16 | RGB(c.G)<<8 | RGB(c.B), ok
}
