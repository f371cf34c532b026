package vt

import "unicode/utf8"

func (p *performer) Print(text []byte) {
	t := (*Terminal)(p)
	plain := t.modes&modeInsert == 0 && t.cursor.charsets.plain()
	for len(text) > 0 {
		if plain && !t.cursor.pending {
			if n := t.printRun(text); n > 0 {
				text = text[n:]
				continue
			}
		}
		r, size := utf8.DecodeRune(text)
		t.printRune(t.cursor.charsets.translate(r))
		text = text[size:]
	}
}

// edge is the first column that text at the cursor cannot reach.
func (t *Terminal) edge() int {
	if t.cursor.x < t.right {
		return t.right
	}
	return t.cols
}

// printRun is the hot path. It writes the start of text for as long as that
// stays in the row and joins no cluster, and returns the bytes that it used.
func (t *Terminal) printRun(text []byte) int {
	r, start, edge, pen := t.row(), t.cursor.x, t.edge(), t.pen
	r.extend(start)
	cutsFirst := r.at(start)&cellTail != 0
	afterCluster := t.clusterBefore(r, start)
	cells := r.cells[:edge]
	x, i, last := start, 0, rune(0)
	for i < len(text) && x < len(cells) {
		if c := text[i]; c < utf8.RuneSelf {
			cells[x], last, afterCluster = pen|cell(c), rune(c), false
			x++
			i++
			continue
		}
		char, size := utf8.DecodeRune(text[i:])
		class := classify(char)
		if afterCluster || class != narrow && (class != wide || x+1 == len(cells)) {
			break
		}
		cells[x], last = pen|cell(char), char
		if class == wide {
			cells[x] |= cellWide
			x++
			cells[x] = pen | cellTail
		}
		x++
		i += size
	}
	if i == 0 {
		return 0
	}
	if cutsFirst {
		cells[start-1] &= cellStyle
	}
	if x >= len(r.cells) {
		r.cells = r.cells[:x]
	} else if r.cells[x]&cellTail != 0 {
		r.cells[x] &= cellStyle
	}
	r.version, t.lastRune = 0, last
	t.advanceTo(x, edge)
	return i
}

func (t *Terminal) advanceTo(x, edge int) {
	t.cursor.x, t.cursor.pending = min(x, edge-1), x >= edge
}

// printRune is the general path.
func (t *Terminal) printRune(r rune) {
	class := classify(r)
	if r >= utf8.RuneSelf && t.join(r, class) || class.width() == 0 {
		return
	}
	t.lastRune = r
	t.put(t.pen|cell(r), class.width())
}

// put writes one character at the cursor, wrapping first if it has to.
func (t *Terminal) put(c cell, width int) {
	t.leavePicture()
	if t.cursor.pending || t.cursor.x+width > t.edge() {
		if t.modes&modeWrap != 0 {
			t.wrap()
		} else {
			t.cursor.x = t.edge() - width
		}
	}
	r, x, edge := t.row(), t.cursor.x, t.edge()
	if t.inserting() {
		r.shift(x, edge, width, 0)
	}
	cells := r.span(x, x+width)
	cells[0] = c
	if width == 2 {
		cells[0], cells[1] = c|cellWide, c&cellStyle|cellTail
	}
	t.advanceTo(x+width, edge)
}

// inserting reports whether text at the cursor pushes the row to the right.
func (t *Terminal) inserting() bool { return t.modes&modeInsert != 0 && t.withinSides() }

func (t *Terminal) wrap() {
	if r := t.row(); t.left == 0 && t.right == t.cols {
		end := t.cols
		if !t.cursor.pending { // a wide character left the last column empty
			end--
			r.fill(end, t.cols, 0)
		}
		r.extend(end)
		r.wrapped, r.version = true, 0
	}
	t.index() // first, since beyond the right margin nothing scrolls
	t.cursor.x = t.left
}

// repeat is REP. n is limited to what fills the screen between the margins.
func (t *Terminal) repeat(n int) {
	if t.lastRune == 0 {
		return
	}
	c, width := t.pen|cell(t.lastRune), classify(t.lastRune).width()
	n = min(n, (t.right-t.left)*t.rows)
	t.spend(n)
	for ; n > 0; n-- {
		if t.modes&modeInsert != 0 {
			t.spend(t.cols)
		}
		t.put(c, width)
		if x, edge := t.cursor.x, t.edge(); width == 1 && !t.cursor.pending && t.modes&modeInsert == 0 {
			run := min(n-1, edge-x)
			t.row().fill(x, x+run, c)
			t.advanceTo(x+run, edge)
			n -= run
		}
	}
}
