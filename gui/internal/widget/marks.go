package widget

import (
	"maps"
	"slices"

	"gioui.org/io/key"
)

// Chosen returns the marked rows in order, or without any the selected one.
func (l *Items) Chosen() []int {
	if len(l.Marked) == 0 && l.Selected() >= 0 {
		return []int{l.Selected()}
	}
	return slices.Sorted(maps.Keys(l.Marked))
}

// updateMarks updates the marks when the selection moves to a row.
// Shift marks the range from the anchor, Ctrl keeps the marks, and a plain move clears them.
func (l *Items) updateMarks(to int, held key.Modifiers) {
	switch {
	case !l.Multiple, held.Contain(key.ModShortcut):
	case held.Contain(key.ModShift):
		if len(l.Marked) == 0 {
			l.anchor = l.selected
		}
		l.markRange(min(l.anchor, to), max(l.anchor, to))
	default:
		l.Marked = nil
	}
}

func (l *Items) markRange(first, last int) {
	l.Marked = map[int]bool{}
	for i := max(first, 0); i <= min(last, l.count-1); i++ {
		l.Marked[i] = true
	}
}

// toggleMark marks or unmarks a row. If no row is marked yet, it marks the selected row too.
func (l *Items) toggleMark(row int) {
	if !l.Multiple || row >= l.count {
		return
	}
	if len(l.Marked) == 0 {
		l.Marked = map[int]bool{}
		if row != l.selected {
			l.Marked[l.selected] = true
		}
	}
	l.anchor = row
	if l.Marked[row] {
		delete(l.Marked, row)
	} else {
		l.Marked[row] = true
	}
}
