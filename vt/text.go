package vt

import (
	"bytes"
	"strings"
)

// Range is the cells from Start up to, but without, End, in reading order.
type Range struct{ Start, End Point }

// Contains reports whether p is in the range.
func (r Range) Contains(p Point) bool { return !p.Before(r.Start) && p.Before(r.End) }

// Columns is the part of a line that the range covers; it may be empty.
func (r Range) Columns(line int) (from, to int) {
	if line < r.Start.Line || line > r.End.Line {
		return 0, 0
	}
	from, to = 0, MaxSide
	if line == r.Start.Line {
		from = r.Start.Col
	}
	if line == r.End.Line {
		to = r.End.Col
	}
	return from, to
}

// lineStart is the first row of the wrapped line that holds row n.
func (t *Terminal) lineStart(n int) int {
	for r := t.line(n - 1); r != nil && r.wrapped; r = t.line(n - 1) {
		n--
	}
	return n
}

// lineEnd is the last row of the wrapped line that holds row n.
func (t *Terminal) lineEnd(n int) int {
	for r := t.line(n); r != nil && r.wrapped && t.line(n+1) != nil; r = t.line(n) {
		n++
	}
	return n
}

// appendColumns appends the text of columns from to to-1.
func (t *Terminal) appendColumns(text []byte, r *row, from, to int) []byte {
	to = min(to, len(r.cells))
	for _, c := range r.cells[min(r.start(from), to):to] {
		text = t.appendText(text, c)
	}
	return text
}

// text joins wrapped rows, and cuts the blanks that end a line.
func (t *Terminal) text(area Range) string {
	var text []byte
	first, end := t.Lines()
	for n := max(first, area.Start.Line); n <= min(end-1, area.End.Line); n++ {
		r := t.line(n)
		from, to := area.Columns(n)
		text = t.appendColumns(text, r, from, to)
		if !r.wrapped && to >= len(r.cells) {
			text = bytes.TrimRight(text, " ")
		}
		if !r.wrapped && n < area.End.Line {
			text = append(text, '\n')
		}
	}
	return string(text)
}

// ScreenText is the screen with one line a row, a wide character once and
// trailing blanks cut.
func (t *Terminal) ScreenText() string {
	var text strings.Builder
	for _, r := range t.screen.rows {
		text.Write(bytes.TrimRight(t.appendColumns(nil, r, 0, t.cols), " "))
		text.WriteByte('\n')
	}
	return text.String()
}
