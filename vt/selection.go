package vt

import (
	"bytes"
	"strings"
	"unicode"
)

// Unit is the step by which a selection grows.
type Unit uint8

// The units. For characters and blocks a point names the boundary before
// its cell; for words and lines, the cell.
const (
	noSelection Unit = iota
	Characters
	Words
	WholeLines
	Block
)

// wordBreaks end a word; paths, URLs and addresses stay whole.
const wordBreaks = ",`|\"'()[]{}<>;│"

type selection struct {
	unit         Unit
	anchor, head Point
}

// Select starts a selection at p.
func (t *Terminal) Select(unit Unit, p Point) {
	p = t.clampPoint(p)
	t.selection, t.commands.chosen = selection{unit, p, p}, 0
}

// ExtendSelection moves the selection's free end, if there is a selection.
func (t *Terminal) ExtendSelection(p Point) { t.selection.head = t.clampPoint(p) }

// SelectAll selects the scrollback and the screen's text.
func (t *Terminal) SelectAll() {
	first, end := t.Lines()
	for end > first+1 && len(t.line(end-1).cells) == 0 {
		end--
	}
	t.selection = selection{Characters, Point{first, 0}, Point{end - 1, t.cols}}
}

// ClearSelection selects no text and no command.
func (t *Terminal) ClearSelection() { t.selection, t.commands.chosen = selection{}, 0 }

func (t *Terminal) clampPoint(p Point) Point {
	first, end := t.Lines()
	return Point{clamp(p.Line, first, end-1), clamp(p.Col, 0, t.cols)}
}

// deselectRows drops a selection on screen rows whose text moves or goes.
func (t *Terminal) deselectRows(from, to int) {
	if s, top := &t.selection, t.history.end(); s.unit != noSelection &&
		max(s.anchor.Line, s.head.Line) >= top+from && min(s.anchor.Line, s.head.Line) < top+to {
		t.ClearSelection()
	}
}

// Selection is the selected range. The zero value is empty.
type Selection struct {
	Range
	Block bool
}

// Empty reports whether nothing is selected.
func (s Selection) Empty() bool { return s.Start == s.End || s.Block && s.Start.Col == s.End.Col }

// Columns is the selected part of a line.
func (s Selection) Columns(line int) (from, to int) {
	if s.Block && line >= s.Start.Line && line <= s.End.Line {
		return s.Start.Col, s.End.Col
	}
	return s.Range.Columns(line)
}

// Selection is the selection, grown to whole units.
func (t *Terminal) Selection() Selection {
	s := t.selection
	first, _ := t.Lines()
	if s.unit == noSelection || max(s.anchor.Line, s.head.Line) < first {
		return Selection{}
	}
	start, end := s.anchor, s.head
	if end.Before(start) {
		start, end = end, start
	}
	if start.Line < first && s.unit != Block { // its start has left the scrollback
		start.Col = 0
	}
	start, end = t.clampPoint(start), t.clampPoint(end)
	switch s.unit {
	case Words:
		start, end = t.wordEdge(start, -1), t.wordEdge(end, 1)
		end.Col++
	case WholeLines:
		start, end = Point{t.lineStart(start.Line), 0}, Point{t.lineEnd(end.Line), t.cols}
	case Block:
		start.Col, end.Col = min(start.Col, end.Col), max(start.Col, end.Col)
	}
	return Selection{Range{start, end}, s.unit == Block}
}

// wordEdge is the last cell of p's word in a direction, across wrapped rows.
// Every frame asks, so it looks no further than a search does.
func (t *Terminal) wordEdge(p Point, step int) Point {
	p.Col = min(p.Col, t.cols-1)
	for last := p.Line + step*maxSearchRows; p.Line != last && t.inWord(p); {
		next, r := Point{p.Line, p.Col + step}, t.line(p.Line)
		if above := t.line(p.Line - 1); next.Col < 0 && above != nil && above.wrapped {
			next = Point{p.Line - 1, len(above.cells) - 1}
		} else if next.Col >= len(r.cells) && r.wrapped {
			next = Point{p.Line + 1, 0}
		}
		if !t.inWord(next) {
			break
		}
		p = next
	}
	return p
}

func (t *Terminal) inWord(p Point) bool {
	r := t.line(p.Line)
	if r == nil || p.Col < 0 {
		return false
	}
	c := r.at(r.start(p.Col))
	return c&cellCluster != 0 || !c.isBlank() && !unicode.IsSpace(c.code()) && !strings.ContainsRune(wordBreaks, c.code())
}

// SelectedText is the selection's text.
func (t *Terminal) SelectedText() string {
	s := t.Selection()
	if s.Empty() {
		return ""
	}
	if !s.Block {
		return t.text(s.Range)
	}
	var lines [][]byte
	for n := s.Start.Line; n <= s.End.Line; n++ {
		lines = append(lines, bytes.TrimRight(t.appendColumns(nil, t.line(n), s.Start.Col, s.End.Col), " "))
	}
	return string(bytes.Join(lines, []byte{'\n'}))
}
