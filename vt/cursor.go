package vt

const tabWidth = 8

type cursor struct {
	x, y int
	// pending says that the last column has been written, so the next
	// character wraps. The cursor stays on that column meanwhile.
	pending  bool
	pen      style
	charsets charsets
}

type savedCursor struct {
	cursor
	origin bool
}

func (t *Terminal) penChanged() { t.pen = t.tables.id(&t.cursor.pen).cell() }

// blank is the cell that erasing leaves: empty, on the pen's background.
func (t *Terminal) blank() cell {
	if t.cursor.pen.bg == 0 {
		return 0
	}
	return t.tables.id(&style{bg: t.cursor.pen.bg}).cell()
}

// addressable is the area that programs address: the margins in origin mode,
// or else the screen.
func (t *Terminal) addressable() rect {
	if t.modes&modeOrigin != 0 {
		return rect{t.top, t.left, t.bottom, t.right}
	}
	return rect{0, 0, t.rows, t.cols}
}

// moveTo takes a position within the addressable area, counted from 0.
func (t *Terminal) moveTo(x, y int) {
	area := t.addressable()
	t.cursor.x = clamp(area.left+x, area.left, area.right-1)
	t.cursor.y = clamp(area.top+y, area.top, area.bottom-1)
	t.cursor.pending = false
}

// position is the inverse of moveTo.
func (t *Terminal) position() (x, y int) {
	area := t.addressable()
	return max(0, t.cursor.x-area.left), max(0, t.cursor.y-area.top)
}

func (t *Terminal) withinSides() bool { return t.cursor.x >= t.left && t.cursor.x < t.right }

func (t *Terminal) withinMargins() bool {
	return t.withinSides() && t.cursor.y >= t.top && t.cursor.y < t.bottom
}

// Relative moves stop at a margin, unless the cursor starts beyond it.

func (t *Terminal) moveUp(n int) {
	limit := 0
	if t.cursor.y >= t.top {
		limit = t.top
	}
	t.cursor.y, t.cursor.pending = max(limit, t.cursor.y-n), false
}

func (t *Terminal) moveDown(n int) {
	limit := t.rows
	if t.cursor.y < t.bottom {
		limit = t.bottom
	}
	t.cursor.y, t.cursor.pending = min(limit-1, t.cursor.y+n), false
}

func (t *Terminal) moveRight(n int) {
	t.cursor.x, t.cursor.pending = min(t.edge()-1, t.cursor.x+n), false
}

func (t *Terminal) moveLeft(n int) {
	c, limit := &t.cursor, 0
	if c.x >= t.left {
		limit = t.left
	}
	wraps := t.modes&modeWrap != 0 && t.modes&modeReverseWrap != 0
	if wraps && c.pending {
		n--
	}
	c.pending = false
	if !wraps || c.x-n >= limit {
		c.x = max(limit, c.x-n)
		return
	}
	// Reverse wrap goes on at the right margin, and from the top to the bottom.
	beyond, width := n-(c.x-limit)-1, t.right-t.left
	c.x = t.right - 1 - beyond%width
	top, height := 0, t.rows
	if c.y >= t.top && c.y < t.bottom {
		top, height = t.top, t.bottom-t.top
	}
	c.y = top + ((c.y-top-1-beyond/width)%height+height)%height
}

func (t *Terminal) carriageReturn() {
	if t.cursor.x >= t.left || t.modes&modeOrigin != 0 {
		t.cursor.x = t.left
	} else {
		t.cursor.x = 0
	}
	t.cursor.pending = false
}

func (t *Terminal) tab(n int) {
	if t.cursor.pending && t.modes&modeMoreFix != 0 && t.modes&modeWrap != 0 {
		t.wrap()
	}
	for last := t.edge() - 1; n > 0 && t.cursor.x < last; {
		t.cursor.x++
		if t.tabs[t.cursor.x] {
			n--
		}
	}
}

func (t *Terminal) backTab(n int) {
	for first := t.addressable().left; n > 0 && t.cursor.x > first; {
		t.cursor.x--
		if t.tabs[t.cursor.x] {
			n--
		}
	}
	t.cursor.pending = false
}

// resizeTabs gives new columns the default stops.
func (t *Terminal) resizeTabs() {
	for x := len(t.tabs); x < t.cols; x++ {
		t.tabs = append(t.tabs, x%tabWidth == 0)
	}
}

func (t *Terminal) saveCursor() {
	t.screen.saved = savedCursor{t.cursor, t.modes&modeOrigin != 0}
}

func (t *Terminal) restoreCursor() {
	t.cursor = t.screen.saved.cursor
	t.modes.set(modeOrigin, t.screen.saved.origin)
	t.penChanged()
}
