package vt

import (
	"regexp"
	"unicode/utf8"
)

// maxSearchRows cuts a line that wraps further, at multiples of this number,
// so that one step of a search stays short. No match crosses such a cut.
const maxSearchRows = 256

// continues reports whether row n and the next are searched as one text.
func (t *Terminal) continues(n int) bool {
	r := t.line(n)
	return r != nil && r.wrapped && t.line(n+1) != nil && (n+1)%maxSearchRows != 0
}

// SearchStart is the row at which the searched text that holds row n starts.
func (t *Terminal) SearchStart(n int) int {
	for t.continues(n - 1) {
		n--
	}
	return n
}

// Find appends the matches in the lines that start at rows from to to-1.
// A long search calls it for a few hundred rows at a time.
func (t *Terminal) Find(matches []Range, pattern *regexp.Regexp, from, to int) []Range {
	first, end := t.Lines()
	var text []byte
	n := max(from, first)
	for t.continues(n - 1) {
		n++
	}
	for ; n < min(to, end); n++ {
		start := n
		text = t.appendColumns(text[:0], t.line(n), 0, t.cols)
		for t.continues(n) {
			n++
			text = t.appendColumns(text, t.line(n), 0, t.cols)
		}
		walk := textWalk{t: t, at: Point{Line: start}, last: n}
		for _, found := range pattern.FindAllIndex(text, -1) {
			if found[0] < found[1] {
				matches = append(matches, Range{walk.seek(found[0]), walk.past(found[1] - 1)})
			}
		}
	}
	return matches
}

// textWalk turns rising byte offsets in a line's text into cells.
type textWalk struct {
	t      *Terminal
	at     Point
	offset int // of the cell at
	last   int // the line's last row
}

func (w *textWalk) seek(offset int) Point {
	for {
		r := w.t.line(w.at.Line)
		if w.at.Col >= len(r.cells) && w.at.Line < w.last {
			w.at = Point{Line: w.at.Line + 1}
			continue
		}
		var buffer [maxCluster + utf8.UTFMax]byte
		size := len(w.t.appendText(buffer[:0], r.at(w.at.Col)))
		if offset < w.offset+size {
			return w.at
		}
		w.offset += size
		w.at.Col++
	}
}

// past is the point after the character that holds offset.
func (w *textWalk) past(offset int) Point {
	p := w.seek(offset)
	if w.t.line(p.Line).at(p.Col)&cellWide != 0 {
		p.Col++
	}
	p.Col++
	return p
}
