package vt

import (
	"slices"
	"strings"
	"unicode"
)

// PrintAbovePrompt puts a faint heading and a text between the last output and the prompt, which moves down with
// whatever is typed at it. The text is never parsed, so nothing in it is executed. It reports false if there is no
// room.
func (t *Terminal) PrintAbovePrompt(heading, text string) bool {
	start, screenTop := t.lineStart(t.here().Line), t.history.end()
	if t.shell.atPrompt {
		start = min(start, t.shell.prompt.Line)
	}
	if t.OnAlternateScreen() || start < screenTop || t.top > 0 || t.bottom < t.rows || t.hasSideMargins() {
		return false
	}
	first, last := start-screenTop, t.rows-1
	for last > t.cursor.y && len(t.screen.rows[last].cells) == 0 {
		last--
	}
	var prompt []row
	for _, r := range t.screen.rows[first : last+1] {
		prompt = append(prompt, row{cells: slices.Clone(r.cells), wrapped: r.wrapped, mark: r.mark})
	}
	was, modes := t.cursor, t.modes
	t.cursor, t.modes = cursor{y: first}, t.modes&^modeInsert|modeWrap
	t.deselectRows(first, t.rows)
	for _, r := range t.screen.rows[first:] {
		r.reset(t.cols, 0)
	}
	t.printLines(heading, faint)
	t.printLines(text, 0)
	t.shell.prompt.Line += t.here().Line - start
	for i, saved := range prompt {
		if i > 0 {
			t.index()
		}
		r := t.row()
		r.cells = append(r.cells[:0], saved.cells...)
		r.wrapped = saved.wrapped
		r.mark = saved.mark
		r.version = 0
	}
	was.y = t.cursor.y - (last - was.y)
	t.cursor, t.modes = was, modes
	t.penChanged()
	return true
}

func (t *Terminal) printLines(text string, attr Attr) {
	t.cursor.pen = style{attr: attr}
	t.penChanged()
	for line := range strings.Lines(strings.ReplaceAll(text, "\t", "    ")) {
		for _, r := range line {
			if !unicode.IsControl(r) && !unicode.Is(unicode.Bidi_Control, r) {
				t.printRune(r)
			}
		}
		t.carriageReturn()
		t.index()
	}
}
