package vt

// liftedStrip is a strip that is off its row during a reflow.
type liftedStrip struct {
	strip
	at Point // the start of its row, which the reflow moves
	// cropped says that the right edge of the screen cut the strip, rather than text or an erase.
	cropped bool
}

// primaryLine is line for the primary screen, whichever screen shows.
func (t *Terminal) primaryLine(n int) *row {
	if n < t.history.first || n >= t.history.end()+len(t.primary.rows) {
		return nil
	}
	return t.primaryRow(n)
}

// liftStrips takes all strips off the primary screen and the scrollback, from the top down.
func (t *Terminal) liftStrips() []*liftedStrip {
	if len(t.tables.strips) == 0 {
		return nil
	}
	t.pictures.overhangs = nil
	var lifted []*liftedStrip
	for n := t.history.first; n < t.history.end()+t.rows; n++ {
		r := t.primaryLine(n)
		for _, s := range t.liveStrips(r) {
			cropped := s.col >= t.cols || t.marks(r.at(t.cols-1), s.placement)
			lifted = append(lifted, &liftedStrip{strip: s, at: Point{Line: n}, cropped: cropped})
		}
		r.strips = 0
	}
	return lifted
}

// restoreStrips puts lifted strips back after a reflow from oldCols. Pictures are never wrapped:
// a narrower screen crops them, and a wider one shows the rest again.
func (t *Terminal) restoreStrips(lifted []*liftedStrip, oldCols int) {
	tops := map[*placement]int{}
	for _, s := range lifted {
		line := s.at.Line
		if s.kind == floatingPlacement { // it stays in one piece, however the text beneath it wraps
			if _, ok := tops[s.placement]; !ok {
				tops[s.placement] = line - s.index
			}
			line = tops[s.placement] + s.index
		}
		r := t.primaryLine(line)
		if r == nil {
			continue
		}
		if s.kind == inlinePlacement && s.cropped {
			t.uncrop(r, s.placement, oldCols)
		}
		t.addStrip(r, s.strip)
	}
}

// uncrop marks the cells of a placement from column from on, as far as they hold no text.
func (t *Terminal) uncrop(r *row, placed *placement, from int) {
	from = max(from, placed.col)
	to := min(placed.col+placed.cols, t.cols)
	if from >= to {
		return
	}
	// A row of the scrollback has no room to grow where it lies.
	r.cells = append(make([]cell, 0, t.cols), r.cells...)
	r.extend(to)
	marker := t.marker(placed, 0)
	for x := from; x < to; x++ {
		if r.cells[x] == 0 {
			r.cells[x] = marker
		}
	}
}
