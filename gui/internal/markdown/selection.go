package markdown

import (
	"cmp"
	"math"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"hearth/agentcore/render/richtext"
)

// position is a position in an answer's text. It does not depend on how rows are wrapped.
type position struct{ row, cell, offset int }

func (a position) compare(b position) int {
	return cmp.Or(a.row-b.row, a.cell-b.cell, a.offset-b.offset)
}

func endOf(row int) position { return position{row: row, cell: math.MaxInt32} }

// selection is the selected range of an answer, and the drag that makes it. Its
// address is the tag that gets the drag and the focus.
type selection struct {
	anchor, head position
	dragging     bool
	pull         int // how far the pointer is dragged past the rows in view
	clicks       int
	lastPress    time.Duration
	focused      bool
	marked       Match // shown as a selection while there is none

	now           time.Time
	shown, before []*rowState // the rows laid out in this frame and in the last
}

func (s *selection) empty() bool { return s.anchor == s.head }

func (s *selection) ordered() (first, last position) {
	if s.anchor.compare(s.head) > 0 {
		return s.head, s.anchor
	}
	return s.anchor, s.head
}

// within returns the selected part of a paragraph that is size bytes long.
func (s *selection) within(row, cell, size int) (from, to int) {
	clamp := func(p position) int {
		switch order := (position{p.row, p.cell, 0}).compare(position{row, cell, 0}); {
		case order < 0:
			return 0
		case order > 0:
			return size
		}
		return min(p.offset, size)
	}
	first, last := s.ordered()
	if s.empty() {
		first, last = s.marked.start, s.marked.end
	}
	return clamp(first), clamp(last)
}

// selectWord selects around p, in its text, up to spaces, quotes and brackets, so that a path is one word.
func (s *selection) selectWord(p position, text string) {
	ends := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\"'`()[]{}<>,;|，。", r) }
	at := min(p.offset, len(text))
	s.anchor, s.head = position{p.row, p.cell, 0}, p
	if i := strings.LastIndexFunc(text[:at], ends); i >= 0 {
		_, size := utf8.DecodeRuneInString(text[i:])
		s.anchor.offset = i + size
	}
	word := text[s.anchor.offset:]
	if i := strings.IndexFunc(word, ends); i >= 0 {
		word = word[:i]
	}
	s.head.offset = s.anchor.offset + len(strings.TrimRight(word, ".:!?"))
}

// Selected returns the selected text, with the markers of lists and with tabs between cells.
func (v *View) Selected() string {
	if v.empty() {
		return ""
	}
	rows := v.stream.Rows()
	first, last := v.ordered()
	var out strings.Builder
	gap := false
	for i := first.row; i <= last.row && i < len(rows); i++ {
		row := &rows[i]
		cells := row.Cells
		if row.Kind == richtext.Prose || row.Kind == richtext.CodeLine {
			cells = [][]richtext.Span{row.Spans}
		}
		gap = gap || row.Gap
		if len(cells) == 0 {
			continue
		}
		if out.Len() > 0 && !row.Glued {
			out.WriteByte('\n')
			if gap {
				out.WriteByte('\n')
			}
		}
		gap = false
		if row.Marker != "" && first.row != last.row && first.compare(position{row: i}) <= 0 && last != (position{row: i}) {
			out.WriteString(strings.Repeat("  ", strings.Count(row.Nest, string(richtext.InList))-1) + row.Marker + " ")
		}
		var parts []string
		for n, cell := range cells {
			if (i > first.row || n >= first.cell) && (i < last.row || n <= last.cell) {
				text := richtext.String(cell)
				from, to := v.within(i, n, len(text))
				parts = append(parts, text[from:to])
			}
		}
		out.WriteString(strings.Join(parts, "\t"))
	}
	return strings.ToValidUTF8(out.String(), "")
}
