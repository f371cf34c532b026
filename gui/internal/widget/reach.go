package widget

import "gioui.org/io/event"

// Tag identifies the switch in focus queries.
func (s *Switch) Tag() event.Tag { return &s.control }

// Tag identifies the select in focus queries.
func (s *Select) Tag() event.Tag { return &s.control }

// Hovered reports whether the pointer is over the enabled button.
func (b *Button) Hovered() bool { return b.control.Hovered() }

// RevealAround shows row i and its neighbours, so that Tab can go on to them.
func (s *Scroll) RevealAround(i, rows int) {
	if i <= s.list.Position.First+1 {
		s.Reveal(max(0, i-1))
	} else {
		s.Reveal(min(i+1, rows-1))
	}
}

// Tag identifies the button in focus queries and key filters.
func (b *Button) Tag() event.Tag { return &b.control }
