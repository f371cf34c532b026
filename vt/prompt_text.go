package vt

import "strings"

// BeforeCursor is the cursor's line up to the cursor, with its blanks, across
// the rows that it has wrapped over on the screen.
func (t *Terminal) BeforeCursor() string {
	var text []byte
	end := t.afterText()
	for n := max(t.lineStart(end.Line), t.history.end()); n < end.Line; n++ {
		text = t.appendColumns(text, t.line(n), 0, t.cols)
	}
	text = t.appendColumns(text, t.row(), 0, end.Col)
	for range end.Col - len(t.row().cells) {
		text = append(text, ' ')
	}
	return string(text)
}

// RecentText is the text of up to n rows above the cursor's line.
func (t *Terminal) RecentText(n int) string {
	first, _ := t.Lines()
	end := t.lineStart(t.here().Line)
	return strings.Trim(t.text(Range{Point{Line: max(first, end-n)}, Point{Line: end}}), "\n")
}

// TextAboveCursor is the text of the screen's rows above the cursor's line. It works on the alternate screen too.
func (t *Terminal) TextAboveCursor() string {
	return strings.Trim(t.text(Range{Point{Line: t.history.end()}, Point{Line: t.lineStart(t.here().Line)}}), "\n")
}

// CursorPosition is the cursor's cell on the screen, counted from zero.
func (t *Terminal) CursorPosition() (column, row int) {
	at := t.here()
	return at.Col, at.Line - t.history.end()
}
