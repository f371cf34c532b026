package vt

import (
	"strconv"
	"strings"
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

func (p *Palette) resolve(color ink, fallback RGB) RGB {
	switch {
	case color == 0:
		return fallback
	case color&directInk != 0:
		return RGB(color &^ directInk)
	}
	return p.Indexed[uint8(color-1)]
}

// dynamic is the colour that OSC 10, 11 or 12 names.
func (p *Palette) dynamic(number int) *RGB {
	return [...]*RGB{&p.Foreground, &p.Background, &p.Cursor}[number-10]
}

// paletteControl is OSC 4: pairs of an index and a colour or "?".
func (t *Terminal) paletteControl(text, end string) {
	for text != "" {
		var number, spec string
		number, text, _ = strings.Cut(text, ";")
		spec, text, _ = strings.Cut(text, ";")
		index, err := strconv.ParseUint(number, 10, 8)
		if err != nil {
			return
		}
		t.colorControl(&t.palette.Indexed[index], "4;"+strconv.Itoa(int(index)), spec, end)
	}
}

// dynamicColorControl is OSC 10 to 12; each further value is for the next one.
func (t *Terminal) dynamicColorControl(number int, text, end string) {
	for spec := range strings.SplitSeq(text, ";") {
		if number > 12 {
			return
		}
		t.colorControl(t.palette.dynamic(number), strconv.Itoa(number), spec, end)
		number++
	}
}

func (t *Terminal) colorControl(color *RGB, name, spec, end string) {
	if spec == "?" {
		r, g, b := color.Channels()
		t.replyf("\x1b]"+name+";rgb:%04x/%04x/%04x"+end, int(r)*0x101, int(g)*0x101, int(b)*0x101)
	} else if parsed, ok := parseColor(spec); ok {
		*color = parsed
		t.frames.repaint()
	}
}

// resetPalette is OSC 104.
func (t *Terminal) resetPalette(text string) {
	if text == "" {
		t.palette.Indexed = t.options.Palette.Indexed
	}
	for number := range strings.SplitSeq(text, ";") {
		if index, err := strconv.ParseUint(number, 10, 8); err == nil {
			t.palette.Indexed[index] = t.options.Palette.Indexed[index]
		}
	}
	t.frames.repaint()
}

// parseColor reads X11's rgb:r/g/b, whose channels are scaled, and #rgb,
// whose channels are the high bits. Each channel has 1 to 4 digits.
func parseColor(spec string) (RGB, bool) {
	var channels []string
	digits, scaled := strings.CutPrefix(spec, "rgb:")
	if scaled {
		channels = strings.SplitN(digits, "/", 4)
	} else if digits, ok := strings.CutPrefix(spec, "#"); ok && len(digits)%3 == 0 {
		n := len(digits) / 3
		channels = []string{digits[:n], digits[n : 2*n], digits[2*n:]}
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
