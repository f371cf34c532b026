package vt

// index moves the cursor down a row, and scrolls at the bottom margin.
func (t *Terminal) index() {
	t.cursor.pending = false
	switch {
	case t.cursor.y == t.bottom-1:
		if t.withinSides() {
			t.scrollUp(1)
		}
	case t.cursor.y < t.rows-1:
		t.cursor.y++
	}
}

func (t *Terminal) reverseIndex() {
	t.cursor.pending = false
	switch {
	case t.cursor.y == t.top:
		if t.withinSides() {
			t.shiftRows(t.top, 1)
		}
	case t.cursor.y > 0:
		t.cursor.y--
	}
}

func (t *Terminal) hasSideMargins() bool { return t.left > 0 || t.right < t.cols }

// scrollUp scrolls the region. What leaves the top of the primary screen
// goes to the scrollback.
func (t *Terminal) scrollUp(n int) {
	if t.top > 0 || t.screen != &t.primary || t.hasSideMargins() {
		t.shiftRows(t.top, -n)
		return
	}
	if t.bottom < t.rows {
		t.deselectRows(t.bottom, t.rows) // their line numbers change
	}
	n = min(n, t.bottom)
	t.spend(n * (t.cols + t.rows))
	for range n {
		t.history.push(t.screen.rows[0])
		t.rotateUp(0)
	}
	if t.pictures.overhangs != nil {
		t.placeOverhangs()
	}
}

// rotateUp drops row top and adds a blank one at the bottom margin.
func (t *Terminal) rotateUp(top int) {
	rows := t.screen.rows[top:t.bottom]
	first := rows[0]
	copy(rows, rows[1:])
	rows[len(rows)-1] = first
	first.reset(t.cols, t.blank())
}

func (t *Terminal) rotateDown(top int) {
	rows := t.screen.rows[top:t.bottom]
	last := rows[len(rows)-1]
	copy(rows[1:], rows)
	rows[0] = last
	last.reset(t.cols, t.blank())
}

// shiftRows moves the region's rows from top on down by n, or up if n is
// negative.
func (t *Terminal) shiftRows(top, n int) {
	t.deselectRows(top, t.bottom)
	if t.screen == &t.primary {
		t.commands.cutAt(Point{Line: t.history.end() + top})
	}
	count := min(max(n, -n), t.bottom-top)
	switch {
	case !t.hasSideMargins():
		t.unwrap(top - 1)
		t.spend(count * (t.cols + t.rows))
		for range count {
			if n > 0 {
				t.rotateDown(top)
			} else {
				t.rotateUp(top)
			}
		}
	case n > 0:
		t.copyRect(rect{top, t.left, t.bottom - count, t.right}, t.left, top+count)
		t.fillRect(rect{top, t.left, top + count, t.right}, t.blank())
	default:
		t.copyRect(rect{top + count, t.left, t.bottom, t.right}, t.left, top)
		t.fillRect(rect{t.bottom - count, t.left, t.bottom, t.right}, t.blank())
	}
}

// unwrap ends the line at row y, whose next row no longer goes on with it.
func (t *Terminal) unwrap(y int) {
	if y >= 0 {
		t.screen.rows[y].wrapped = false
	}
}

// insertLines is IL, or DL if n is negative.
func (t *Terminal) insertLines(n int) {
	if t.withinMargins() {
		t.shiftRows(t.cursor.y, n)
		t.carriageReturn()
	}
}

// insertChars is ICH, or DCH if n is negative.
func (t *Terminal) insertChars(n int) {
	if t.withinSides() {
		t.row().shift(t.cursor.x, t.right, n, t.blank())
		t.cursor.pending = false
	}
}

// shiftColumns moves the region's columns from left on right by n, or left
// if n is negative. With the cursor outside the region nothing moves.
func (t *Terminal) shiftColumns(left, n int) {
	if !t.withinMargins() {
		return
	}
	for _, r := range t.rowsOf(rect{t.top, left, t.bottom, t.right}) {
		r.shift(left, t.right, n, t.blank())
	}
}

// sideIndex is DECFI for a step of 1 and DECBI for -1.
func (t *Terminal) sideIndex(step int) {
	if x := t.cursor.x; step > 0 && x == t.right-1 || step < 0 && x == t.left {
		t.shiftColumns(t.left, -step)
	} else {
		t.cursor.x, t.cursor.pending = clamp(x+step, 0, t.cols-1), false
	}
}

// setMargins is DECSTBM; top counts from 1.
func (t *Terminal) setMargins(top, bottom int) {
	bottom = min(bottom, t.rows)
	if top < bottom {
		t.top, t.bottom = top-1, bottom
		t.moveTo(0, 0)
	}
}

// setSideMargins is DECSLRM; left counts from 1.
func (t *Terminal) setSideMargins(left, right int) {
	right = min(right, t.cols)
	if left < right {
		t.left, t.right = left-1, right
		t.moveTo(0, 0)
	}
}
