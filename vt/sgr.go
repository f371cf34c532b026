package vt

import (
	"fmt"

	"hearth/vt/internal/parser"
)

// attrCodes pairs the attributes with the SGR codes that set them.
var attrCodes = [...]struct {
	attr Attr
	code int
}{{Bold, 1}, {faint, 2}, {Italic, 3}, {blink, 5}, {inverse, 7}, {hidden, 8}, {Strike, 9}, {Overline, 53}}

func (t *Terminal) selectGraphics(seq *parser.Sequence) {
	pen := &t.cursor.pen
	for i, n := 0, max(1, seq.Len()); i < n; i++ {
		switch code := seq.At(i); code {
		case 0:
			*pen = style{link: pen.link, attr: pen.attr & (protected | guarded)}
		case 30, 31, 32, 33, 34, 35, 36, 37:
			pen.fg = paletteColor(code - 30)
		case 40, 41, 42, 43, 44, 45, 46, 47:
			pen.bg = paletteColor(code - 40)
		case 90, 91, 92, 93, 94, 95, 96, 97:
			pen.fg = paletteColor(code - 90 + 8)
		case 100, 101, 102, 103, 104, 105, 106, 107:
			pen.bg = paletteColor(code - 100 + 8)
		case 38:
			i = readColor(seq, i, &pen.fg)
		case 48:
			i = readColor(seq, i, &pen.bg)
		case 58:
			i = readColor(seq, i, &pen.underline)
		case 39:
			pen.fg = 0
		case 49:
			pen.bg = 0
		case 59:
			pen.underline = 0
		case 4:
			u := SingleUnderline
			if seq.IsSub(i+1) && seq.At(i+1) <= int(DashedUnderline) {
				u = Underline(seq.At(i + 1))
			}
			pen.attr = pen.attr.WithUnderline(u)
		default:
			pen.attr = applyAttr(pen.attr, code)
		}
		for seq.IsSub(i + 1) {
			i++
		}
	}
	t.penChanged()
}

func applyAttr(attr Attr, code int) Attr {
	switch code {
	case 6:
		return attr | blink
	case 21:
		return attr.WithUnderline(DoubleUnderline)
	case 22:
		return attr &^ (Bold | faint)
	case 24:
		return attr.WithUnderline(NoUnderline)
	case 55:
		return attr &^ Overline
	}
	for _, known := range attrCodes {
		switch {
		case code == known.code:
			return attr | known.attr
		case code == known.code+20 && code < 30:
			return attr &^ known.attr
		}
	}
	return attr
}

// readColor reads the colour after parameter i, and returns the last parameter
// that it used. With colons, a colour space may be before the red.
func readColor(seq *parser.Sequence, i int, to *cellColor) int {
	switch seq.At(i + 1) {
	case 5:
		if index := seq.At(i + 2); index < 256 && i+2 < seq.Len() {
			*to = paletteColor(index)
		}
		return i + 2
	case 2:
		if seq.IsSub(i+1) && seq.IsSub(i+5) {
			i++
		}
		if r, g, b := seq.At(i+2), seq.At(i+3), seq.At(i+4); r|g|b < 256 && i+4 < seq.Len() {
			*to = directColor | cellColor(r<<16|g<<8|b)
		}
		return i + 4
	}
	return i + 1
}

// sgr is the parameters that select the style.
func (s style) sgr() string {
	text := []byte("0")
	for _, known := range attrCodes {
		if s.attr&known.attr != 0 {
			text = fmt.Appendf(text, ";%d", known.code)
		}
	}
	switch u := s.attr.Underline(); u {
	case NoUnderline:
	case SingleUnderline:
		text = append(text, ";4"...)
	default:
		text = fmt.Appendf(text, ";4:%d", u)
	}
	for i, color := range []cellColor{s.fg, s.bg, s.underline} {
		base, index := 30+10*i, int(color)-1
		switch {
		case color == 0:
		case color&directColor != 0:
			text = fmt.Appendf(text, ";%d:2::%d:%d:%d", base+8, uint8(color>>16), uint8(color>>8), uint8(color))
		case index < 16 && i < 2:
			text = fmt.Appendf(text, ";%d", base+index%8+index/8*60)
		default:
			text = fmt.Appendf(text, ";%d:5:%d", base+8, index)
		}
	}
	return string(text)
}
