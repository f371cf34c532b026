package vt

import (
	"unicode/utf8"

	"hearth/vt/internal/parser"
)

// rect is an area of the screen; bottom and right are the first ones past it.
type rect struct{ top, left, bottom, right int }

func (r rect) empty() bool { return r.top >= r.bottom || r.left >= r.right }

// rectAt reads the four parameters that start at i.
func (t *Terminal) rectAt(seq *parser.Sequence, i int) rect {
	area := t.addressable()
	return rect{
		top:    min(area.top+seq.Or(i, 1), area.bottom) - 1,
		left:   min(area.left+seq.Or(i+1, 1), area.right) - 1,
		bottom: min(area.top+seq.Or(i+2, t.rows), area.bottom),
		right:  min(area.left+seq.Or(i+3, t.cols), area.right),
	}
}

// rowsOf returns the rows of an area that the caller is about to visit.
func (t *Terminal) rowsOf(area rect) []*row {
	if area.empty() {
		return nil
	}
	t.spend((area.bottom - area.top) * (area.right - area.left + rowCost))
	return t.screen.rows[area.top:area.bottom]
}

func (t *Terminal) fillRect(area rect, c cell) {
	for _, r := range t.rowsOf(area) {
		r.fill(area.left, area.right, c)
	}
}

// copyRect copies an area to x, y; the two may overlap.
func (t *Terminal) copyRect(from rect, x, y int) {
	width, height := min(from.right-from.left, t.cols-x), min(from.bottom-from.top, t.rows-y)
	if width <= 0 {
		return
	}
	t.spend(len(t.rowsOf(from)) * width)
	var buffer [MaxSide]cell
	for i := range height {
		if y > from.top {
			i = height - 1 - i
		}
		t.screen.rows[from.top+i].read(from.left, buffer[:width])
		copy(t.screen.rows[y+i].span(x, x+width), buffer[:width])
	}
}

// rectOperation performs the VT420 sequences with the intermediate byte $.
func (t *Terminal) rectOperation(seq *parser.Sequence) {
	switch seq.Final {
	case 'v': // DECCRA
		area := t.addressable()
		t.copyRect(t.rectAt(seq, 0), area.left+seq.Or(6, 1)-1, area.top+seq.Or(5, 1)-1)
	case 'x': // DECFRA
		if char := rune(seq.At(0)); char >= ' ' && char <= 0xff && classify(char) == narrow {
			t.fillRect(t.rectAt(seq, 1), t.pen|cell(char))
		}
	case 'z': // DECERA
		t.fillRect(t.rectAt(seq, 0), t.blank())
	case '{': // DECSERA
		area := t.rectAt(seq, 0)
		for _, r := range t.rowsOf(area) {
			t.erase(r, area.left, area.right, protected)
		}
	case 'r', 't': // DECCARA, DECRARA
		t.changeAttributes(seq)
	}
}

func (t *Terminal) changeAttributes(seq *parser.Sequence) {
	const underline = Attr(SingleUnderline) << underlineShift
	var on, off, flip Attr
	for i := 4; i < max(5, seq.Len()); i++ {
		var attr Attr
		switch seq.At(i) {
		case 0:
			attr = Bold | underline | blink | inverse
		case 1, 22:
			attr = Bold
		case 4, 24:
			attr = underline
		case 5, 25:
			attr = blink
		case 7, 27:
			attr = inverse
		}
		switch code := seq.At(i); {
		case seq.Final == 't' && code < 20:
			flip ^= attr
		case seq.Final == 't':
		case code == 0 || code > 20:
			on, off = on&^attr, off|attr
		default:
			on |= attr
		}
	}
	restyle := func(c cell) cell {
		s := t.tables.style(c.style())
		if (on|off|flip)&underline != 0 {
			s.attr = s.attr.WithUnderline(min(s.attr.Underline(), SingleUnderline))
		}
		s.attr = (s.attr&^off | on) ^ flip
		return t.tables.id(&s).cell()
	}
	area, before, after := t.rectAt(seq, 0), cell(0), restyle(0)
	for y := area.top; y < area.bottom; y++ {
		from, to := area.left, area.right
		if t.rectExtent != 2 { // a stream of characters, not a rectangle
			if y > area.top {
				from = 0
			}
			if y < area.bottom-1 {
				to = t.cols
			}
		}
		r := t.screen.rows[y]
		r.extend(to)
		r.version = 0
		t.spend(t.cols)
		if r.at(to)&cellTail != 0 { // both halves of a character have one style
			to++
		}
		for x := r.start(from); x < to; x++ {
			if style := r.cells[x] & cellStyle; style != before {
				before, after = style, restyle(style)
			}
			r.cells[x] = r.cells[x]&^cellStyle | after
		}
	}
}

// checksum is DECRQCRA's, as xterm 379 computes it: the negated sum of the
// codes' low bytes and the attributes. Plain erased cells after the first
// count for nothing.
func (t *Terminal) checksum(area rect) uint16 {
	sum, first := 0, true
	for _, r := range t.rowsOf(area) {
		for x := area.left; x < area.right; x, first = x+1, false {
			c := r.at(x)
			attr := t.tables.style(c.style()).attr
			code := int(c.code() & 0xff)
			switch {
			case c == 0 && !first:
				continue
			case attr&hidden != 0 || c&^cellStyle == 0:
				code = ' '
			case c&cellTail != 0:
				code = 0xff
			case c&cellCluster != 0:
				base, _ := utf8.DecodeRuneInString(t.tables.clusters[c.code()])
				code = int(base & 0xff)
			}
			for bit, set := range []bool{attr.Underline() != NoUnderline, attr&inverse != 0, attr&blink != 0, attr&Bold != 0} {
				if set {
					code += 0x10 << bit
				}
			}
			sum += code
		}
	}
	return uint16(-sum)
}
