package copymode

import (
	"strings"
	"unicode"

	"hearth/vt"
)

// find is a search for a character within the caret's line.
type find struct {
	target rune
	step   int
	// before stops one character short of the target.
	before bool
}

// move performs a motion as often as the count says. It ignores other keys.
func (m *Mode) move(term *vt.Terminal, name string) {
	at, times := term.Caret(), max(m.count, 1)
	if row, vertical := m.targetRow(term, name, times); vertical {
		if m.column < 0 {
			m.column = at.Col
		}
		line := min(term.ViewLine(row), lastLine(term))
		term.MoveCaret(vt.Point{Line: line, Col: m.column}, false)
		return
	}
	m.column = -1
	t := text{term}
	for range times {
		next := m.step(t, at, name)
		if next == at {
			break
		}
		at = next
	}
	if at != term.Caret() {
		term.MoveCaret(at, name != "gg" && name != "G")
	}
}

// targetRow is the row of the view that a vertical motion leads to. The motions by pages also scroll.
func (m *Mode) targetRow(term *vt.Terminal, name string, times int) (row int, vertical bool) {
	_, rows := term.Size()
	pages := map[string]int{"ctrl+u": -(rows + 1) / 2, "ctrl+d": (rows + 1) / 2, "ctrl+b": -rows, "ctrl+f": rows}
	line := term.Caret().Line
	switch name {
	case "j":
		return term.ViewRow(line) + times, true
	case "k":
		return term.ViewRow(line) - times, true
	case "H":
		return 0, true
	case "M":
		return rows / 2, true
	case "L":
		return rows - 1, true
	case "ctrl+e", "ctrl+y":
		term.ScrollBy(times * directionOf(name == "ctrl+e"))
		return max(0, min(term.ViewRow(line), rows-1)), true
	case "ctrl+u", "ctrl+d", "ctrl+b", "ctrl+f":
		term.ScrollBy(times * pages[name])
		return term.ViewRow(line) + times*pages[name], true
	}
	return 0, false
}

func (m *Mode) step(t text, at vt.Point, name string) vt.Point {
	first, _ := t.Lines()
	switch name {
	case "h", "backspace":
		if previous, ok := t.next(at, -1); ok && at.Col == 0 && t.sameLine(previous, at) {
			return previous
		}
		return t.start(vt.Point{Line: at.Line, Col: max(0, at.Col-1)})
	case "l", " ":
		if cols, wrapped := t.RowExtent(at.Line); wrapped && at.Col+t.CharacterAt(at).Width >= cols {
			return vt.Point{Line: at.Line + 1}
		}
		return vt.Point{Line: at.Line, Col: min(at.Col+t.CharacterAt(at).Width, vt.MaxSide)}
	case "0", "home":
		return t.lineEdge(at, -1)
	case "^":
		return t.skip(t.lineEdge(at, -1), 1, func(p vt.Point) bool { return t.class(p, true) == blank && !t.endsLine(p) })
	case "$":
		return t.lineEdge(at, 1)
	case "gg":
		return vt.Point{Line: first}
	case "G":
		return vt.Point{Line: lastLine(t.Terminal)}
	case "w", "W":
		return t.nextWord(at, name == "W")
	case "e", "E", "b", "B":
		return t.wordEdge(at, directionOf(name == "e" || name == "E"), name == "E" || name == "B")
	case "{", "}":
		return t.seekLine(at, directionOf(name == "}"), func(line int) bool {
			return t.isBlank(line) && !t.isBlank(line-directionOf(name == "}"))
		})
	case "[", "]":
		return t.seekLine(at, directionOf(name == "]"), t.StartsPrompt)
	case "%":
		return t.matchingBracket(at)
	case "f", "F", "t", "T":
		return t.find(at, m.lastFind, m.count > 1)
	case ";":
		return t.find(at, m.lastFind, true)
	case ",":
		back := m.lastFind
		back.step = -back.step
		return t.find(at, back, true)
	}
	return at
}

// lastLine is the last line that holds text or the cursor.
func lastLine(term *vt.Terminal) int {
	_, end := term.Lines()
	_, rows := term.Size()
	_, cursorRow := term.CursorPosition()
	line := end - 1
	for line > end-rows+cursorRow && (text{term}).isBlank(line) {
		line--
	}
	return line
}

// selectWord implements iw.
func selectWord(term *vt.Terminal, big bool) {
	if unit, selecting := term.CaretUnit(); selecting {
		term.SelectWithCaret(unit)
	}
	t, at := text{term}, term.Caret()
	term.MoveCaret(t.runEdge(at, -1, big), true)
	term.SelectWithCaret(vt.Characters)
	term.MoveCaret(t.runEdge(at, 1, big), true)
}

// text reads a terminal as a sequence of characters. A line that does not wrap ends with one blank, for its line break.
type text struct{ *vt.Terminal }

func (t text) isBlank(line int) bool {
	cols, _ := t.RowExtent(line)
	return cols == 0
}

func (t text) endsLine(p vt.Point) bool {
	cols, wrapped := t.RowExtent(p.Line)
	return !wrapped && p.Col >= cols
}

// sameLine reports whether two neighbouring characters have no line break between them.
func (t text) sameLine(p, q vt.Point) bool {
	_, wrapped := t.RowExtent(min(p.Line, q.Line))
	return p.Line == q.Line || wrapped
}

// start is the first column of the character that covers p.
func (t text) start(p vt.Point) vt.Point {
	p.Col = t.CharacterAt(p).Col
	return p
}

// next is the character after p (step 1) or before it (step -1).
func (t text) next(p vt.Point, step int) (_ vt.Point, ok bool) {
	first, end := t.Lines()
	cols, wrapped := t.RowExtent(p.Line)
	if step > 0 {
		col := p.Col + t.CharacterAt(p).Width
		if col < cols || col == cols && !wrapped {
			return vt.Point{Line: p.Line, Col: col}, true
		}
		return vt.Point{Line: p.Line + 1}, p.Line+1 < end
	}
	if p.Col > 0 {
		return t.start(vt.Point{Line: p.Line, Col: min(p.Col-1, cols)}), true
	}
	cols, wrapped = t.RowExtent(p.Line - 1)
	if wrapped {
		cols = max(0, cols-1)
	}
	return t.start(vt.Point{Line: p.Line - 1, Col: cols}), p.Line > first
}

// skip moves on while a condition holds, and stops at the ends of the text.
func (t text) skip(p vt.Point, step int, while func(vt.Point) bool) vt.Point {
	for while(p) {
		next, ok := t.next(p, step)
		if !ok {
			break
		}
		p = next
	}
	return p
}

type class int

const (
	blank class = iota
	letter
	sign
)

// class classifies a character for word motions. With big, letters and punctuation are one class, as for vi's W.
func (t text) class(p vt.Point, big bool) class {
	switch r := t.CharacterAt(p).Rune; {
	case r == ' ':
		return blank
	case big || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
		return letter
	}
	return sign
}

func (t text) nextWord(at vt.Point, big bool) vt.Point {
	own := t.class(at, big)
	p := t.skip(at, 1, func(p vt.Point) bool { return t.class(p, big) == own })
	p = t.skip(p, 1, func(p vt.Point) bool { return t.class(p, big) == blank })
	if t.class(p, big) == blank {
		return t.runEdge(at, 1, big)
	}
	return p
}

// wordEdge is the next end of a word, or the previous start of one.
func (t text) wordEdge(at vt.Point, step int, big bool) vt.Point {
	p, ok := t.next(at, step)
	if !ok {
		return at
	}
	p = t.skip(p, step, func(p vt.Point) bool { return t.class(p, big) == blank })
	if t.class(p, big) == blank {
		return at
	}
	return t.runEdge(p, step, big)
}

// runEdge is the last character of the word at p in a direction, or p if that is a blank.
func (t text) runEdge(p vt.Point, step int, big bool) vt.Point {
	own := t.class(p, big)
	return t.skip(p, step, func(p vt.Point) bool {
		next, ok := t.next(p, step)
		return ok && own != blank && t.class(next, big) == own
	})
}

// lineEdge is the first or the last character of a line, across the rows that it wraps over.
func (t text) lineEdge(p vt.Point, step int) vt.Point {
	for t.sameLine(p, vt.Point{Line: p.Line + step}) {
		p.Line += step
	}
	cols, _ := t.RowExtent(p.Line)
	p.Col = 0
	if step > 0 {
		p.Col = max(0, cols-1)
	}
	return t.start(p)
}

// seekLine is the start of the next line that matches, or else of the last line in that direction.
func (t text) seekLine(at vt.Point, step int, matches func(line int) bool) vt.Point {
	first, _ := t.Lines()
	last, line := lastLine(t.Terminal), at.Line+step
	for line > first && line < last && !matches(line) {
		line += step
	}
	return vt.Point{Line: max(first, min(line, last))}
}

// find implements f, F, t and T. With again, t skips a target that is right next to the caret.
func (t text) find(at vt.Point, f find, again bool) vt.Point {
	for p := at; f.step != 0; {
		next, ok := t.next(p, f.step)
		if !ok || t.endsLine(next) || !t.sameLine(p, next) {
			break
		}
		switch found := t.CharacterAt(next).Rune == f.target; {
		case found && !f.before:
			return next
		case found && (p != at || !again):
			return p
		}
		p = next
	}
	return at
}

// matchingBracket returns the bracket that matches the next bracket in the line.
func (t text) matchingBracket(at vt.Point) vt.Point {
	const brackets = "()[]{}"
	p := t.skip(at, 1, func(p vt.Point) bool { return !t.endsLine(p) && !strings.ContainsRune(brackets, t.CharacterAt(p).Rune) })
	i := strings.IndexRune(brackets, t.CharacterAt(p).Rune)
	if i < 0 {
		return at
	}
	depth := 0
	p = t.skip(p, directionOf(i%2 == 0), func(p vt.Point) bool {
		switch t.CharacterAt(p).Rune {
		case rune(brackets[i]):
			depth++
		case rune(brackets[i^1]):
			depth--
		}
		return depth > 0
	})
	if depth > 0 {
		return at
	}
	return p
}
