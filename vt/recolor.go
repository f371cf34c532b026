package vt

import (
	"strconv"
	"strings"
)

// specialAttrs are the attributes that can have a colour, as OSC 5 numbers them.
var specialAttrs = [...]Attr{Bold, underlineMask, blink, inverse, Italic}

// specialColors stand in for the default foreground in text with those
// attributes, once they are both set and enabled.
type specialColors [len(specialAttrs)]struct {
	color        RGB
	set, enabled bool
}

func (s *specialColors) resolve(attr Attr, fallback RGB) RGB {
	for i, special := range s {
		if special.set && special.enabled && attr&specialAttrs[i] != 0 {
			return special.color
		}
	}
	return fallback
}

// colorIndex reads a colour's number in OSC 4 or 5. The special colours
// follow the 256 of the palette.
func colorIndex(osc int, number string) (index int, ok bool) {
	n, err := strconv.ParseUint(number, 10, 16)
	index = int(n) + 256*(osc-4)
	return index, err == nil && index < 256+len(specialAttrs)
}

// nextPair cuts the first two fields from text.
func nextPair(text string) (first, second, rest string) {
	first, rest, _ = strings.Cut(text, ";")
	second, rest, _ = strings.Cut(rest, ";")
	return first, second, rest
}

// paletteControl is OSC 4 and 5: pairs of an index and a colour or "?".
func (t *Terminal) paletteControl(osc int, text, end string) {
	for text != "" {
		var number, spec string
		number, spec, text = nextPair(text)
		index, ok := colorIndex(osc, number)
		if !ok {
			return
		}
		name := strconv.Itoa(osc) + ";" + strconv.Itoa(index-256*(osc-4))
		if index < 256 {
			t.colorControl(&t.palette.Indexed[index], name, spec, end)
			continue
		}
		special := &t.special[index-256]
		if !special.set {
			special.color = t.palette.Foreground
		}
		special.set = t.colorControl(&special.color, name, spec, end) || special.set
	}
}

// enableSpecialColors is OSC 6 and 106: pairs of an index and 0 or 1.
func (t *Terminal) enableSpecialColors(text string) {
	for text != "" {
		var number, flag string
		number, flag, text = nextPair(text)
		if index, ok := colorIndex(5, number); ok {
			t.special[index-256].enabled = flag != "0" && flag != ""
		}
	}
	t.frames.repaint()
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

func (t *Terminal) colorControl(color *RGB, name, spec, end string) (set bool) {
	if spec == "?" {
		r, g, b := color.Channels()
		t.replyf("\x1b]"+name+";rgb:%04x/%04x/%04x"+end, int(r)*0x101, int(g)*0x101, int(b)*0x101)
	} else if parsed, ok := parseColor(spec); ok {
		*color = parsed
		t.frames.repaint()
		return true
	}
	return false
}

// resetPalette undoes OSC 4 or 5 for the indexes in text, or for all.
func (t *Terminal) resetPalette(osc int, text string) {
	switch {
	case text != "":
	case osc == 4:
		t.palette.Indexed = t.options.Palette.Indexed
	default:
		for i := range t.special {
			t.special[i].set = false
		}
	}
	for number := range strings.SplitSeq(text, ";") {
		if index, ok := colorIndex(osc, number); ok && index < 256 {
			t.palette.Indexed[index] = t.options.Palette.Indexed[index]
		} else if ok {
			t.special[index-256].set = false
		}
	}
	t.frames.repaint()
}
