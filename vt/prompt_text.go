package vt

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
