package vt

import (
	"strings"
	"unicode"
)

// caret is the user's own cursor, which moves over the screen and the scrollback in copy mode.
// While it shows, the view does not follow the output.
type caret struct {
	shown bool
	at    Point
	// unit is noSelection, or else says how the text from anchor to at is selected.
	unit   Unit
	anchor Point
}

// ShowCaret puts the caret at the selection, or else at the cursor or as near to it as the view allows.
func (t *Terminal) ShowCaret() {
	at := t.here()
	if s := t.Selection(); !s.Empty() && t.ViewRow(s.Start.Line) >= 0 {
		at = s.Start
	}
	if t.ViewRow(at.Line) >= t.rows {
		at = Point{Line: t.ViewLine(t.rows - 1)}
	}
	t.ClearSelection()
	t.caret = caret{shown: true, at: at}
	t.ScrollBy(0)
}

// HideCaret drops the caret and its selection, and lets the view follow the output again.
func (t *Terminal) HideCaret() {
	t.caret = caret{}
	t.ClearSelection()
	t.ScrollToBottom()
}

// Caret is the first column of the character under the caret.
func (t *Terminal) Caret() Point { return t.onCharacter(t.caret.at) }

func (t *Terminal) onCharacter(p Point) Point {
	p = t.clampPoint(p)
	p.Col = t.line(p.Line).start(min(p.Col, t.cols-1))
	return p
}

// MoveCaret moves the caret with its selection, and scrolls no further than it takes to show it.
// With unfold it opens a fold that hides p, and without it rests on the fold's row.
func (t *Terminal) MoveCaret(p Point, unfold bool) {
	t.caret.at = t.onCharacter(p)
	if unfold {
		t.unfold(t.caret.at.Line)
	}
	row := t.ViewRow(t.caret.at.Line)
	t.ScrollBy(row - clamp(row, 0, t.rows-1))
	t.selectToCaret()
}

// CaretUnit says how the caret selects. It reports false if it does not.
func (t *Terminal) CaretUnit() (unit Unit, selecting bool) {
	return t.caret.unit, t.caret.unit != noSelection
}

// SelectWithCaret starts a selection at the caret, or changes the unit of the one that it has. The same unit again ends it.
func (t *Terminal) SelectWithCaret(unit Unit) {
	switch c := &t.caret; c.unit {
	case unit:
		c.unit = noSelection
		t.ClearSelection()
	case noSelection:
		c.unit, c.anchor = unit, t.Caret()
	default:
		c.unit = unit
	}
	t.selectToCaret()
}

// SwapCaret moves the caret to the other end of its selection.
func (t *Terminal) SwapCaret() {
	if c := &t.caret; c.unit != noSelection {
		other := c.anchor
		c.anchor = c.at
		t.MoveCaret(other, false)
	}
}

// selectToCaret selects from the anchor to the caret, with the characters at both ends. A fold at an end is selected whole.
func (t *Terminal) selectToCaret() {
	unit := t.caret.unit
	if unit == noSelection {
		return
	}
	start, end := t.onCharacter(t.caret.anchor), t.Caret()
	if end.Before(start) {
		start, end = end, start
	}
	folds := t.folds()
	if hidden, folded := folds.holding(start.Line); folded && unit != Block {
		start = Point{Line: hidden.from}
	}
	if hidden, folded := folds.holding(end.Line); folded && unit != Block {
		end = Point{hidden.to - 1, t.cols - 1}
	}
	right := &end
	if unit == Block && start.Col > end.Col {
		right = &start
	}
	right.Col += t.CharacterAt(*right).Width
	t.selection = selection{unit, start, end}
}

// Character is what a cell holds, for moving over text.
type Character struct {
	// Rune is the first of a cluster, and a space for a blank.
	Rune rune
	// Col is its first column.
	Col, Width int
}

// CharacterAt is the character that covers a cell.
func (t *Terminal) CharacterAt(p Point) Character {
	r := t.line(p.Line)
	if r == nil || p.Col < 0 {
		return Character{' ', p.Col, 1}
	}
	c := r.at(r.start(p.Col))
	character := Character{c.code(), r.start(p.Col), 1}
	if c&cellWide != 0 {
		character.Width = 2
	}
	switch {
	case c&cellCluster != 0:
		character.Rune = []rune(t.tables.clusters[c.code()])[0]
	case c.isBlank() || unicode.IsSpace(c.code()):
		character.Rune = ' '
	}
	return character
}

// RowExtent is the number of columns up to the end of a row's text, and whether that text goes on in the next row.
func (t *Terminal) RowExtent(line int) (cols int, wrapped bool) {
	r := t.line(line)
	if r == nil {
		return 0, false
	}
	cols = len(r.cells)
	for !r.wrapped && cols > 0 && r.cells[cols-1].isBlank() {
		cols--
	}
	return cols, r.wrapped && t.line(line+1) != nil
}

// StartsPrompt reports whether shell integration has marked a row.
func (t *Terminal) StartsPrompt(line int) bool {
	r := t.line(line)
	return r != nil && r.mark != NoMark
}

// WordAt is the run of letters, digits and underscores around a cell, within its row.
func (t *Terminal) WordAt(p Point) string {
	inWord := func(col int) bool {
		r := t.CharacterAt(Point{p.Line, col}).Rune
		return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r)
	}
	from, to := p.Col, p.Col
	for inWord(to) {
		to++
	}
	for to > p.Col && inWord(from-1) {
		from--
	}
	return strings.TrimSpace(t.text(Range{Point{p.Line, from}, Point{p.Line, to}}))
}
