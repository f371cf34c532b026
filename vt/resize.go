package vt

import "slices"

// Resize changes the grid's size. The primary screen and its scrollback are reflowed; the alternate screen is cut,
// since its program redraws it.
func (t *Terminal) Resize(cols, rows int) {
	cols, rows = clampSize(cols, rows)
	if cols == t.cols && rows == t.rows {
		return
	}
	lifted, oldCols := t.liftStrips(), t.cols
	if t.OnAlternateScreen() {
		t.ClearSelection()
		t.reflow(cols, rows, lifted, &t.primary.saved.cursor)
		t.cropAlternate(cols, rows, &t.cursor, &t.alternate.saved.cursor)
	} else {
		if t.shell.atPrompt && cols != t.cols {
			t.cropPrompt(cols)
		}
		t.reflow(cols, rows, lifted, &t.cursor, &t.primary.saved.cursor)
		t.cropAlternate(cols, rows, &t.alternate.saved.cursor)
	}
	t.cols, t.rows = cols, rows
	t.restoreStrips(lifted, oldCols)
	t.resetMargins()
	t.resizeTabs()
	t.modes &^= modeSynchronized
	t.frames.held = nil
	t.frames.repaint()
}

// resizeForProgram obeys a program only where the user allows it.
func (t *Terminal) resizeForProgram(cols, rows int) {
	if t.options.ScreenReports && (cols != t.cols || rows != t.rows) {
		t.Resize(cols, rows)
		t.emit(Event{Kind: Resized})
		t.spend(turn)
	}
}

// cropPrompt cuts the rows that the shell is about to draw again. It finds their start by counting rows up, so
// reflowing them would leave a fragment or overwrite output.
func (t *Terminal) cropPrompt(cols int) {
	s, here := t.shell, t.here().Line
	first, last := t.lineStart(here), t.lineEnd(here)
	if !s.redrawsLast && s.prompt.Line+s.promptAbove >= first {
		first = min(first, s.prompt.Line)
	}
	for n := max(first, t.history.end()); n <= last; n++ {
		r := t.line(n)
		r.fill(cols, t.cols, 0)
		r.wrapped = false
	}
	t.cursor.x, t.cursor.pending = min(t.cursor.x, cols-1), false
}

func (t *Terminal) cropAlternate(cols, rows int, cursors ...*cursor) {
	if old := t.alternate.rows; old != nil {
		t.alternate.rows = newRows(cols, rows)
		for y, r := range t.alternate.rows[:min(rows, len(old))] {
			old[y].read(0, r.span(0, cols))
			r.trim()
			r.strips = old[y].strips
		}
	}
	for _, c := range cursors {
		c.x = min(c.x, cols-1)
		c.y = min(c.y, rows-1)
		c.pending = false
	}
}

// reflow wraps the primary screen and the scrollback at a new width. The
// cursors and every point that the terminal holds stay on their characters;
// the first cursor also stays on the screen.
func (t *Terminal) reflow(cols, rows int, lifted []*liftedStrip, cursors ...*cursor) {
	h := &t.history
	screenTop := Point{Line: h.end()}
	anchors := []*Point{
		&screenTop, &t.view.top, &t.selection.anchor, &t.selection.head,
		&t.shell.prompt, &t.shell.outputStart, &t.shell.lastOutput.Start, &t.shell.lastOutput.End,
	}
	t.commands.dropBefore(h.first)
	anchors = append(anchors, t.commands.anchors()...)
	anchors = append(anchors, &t.caret.at, &t.caret.anchor)
	for _, s := range lifted {
		anchors = append(anchors, &s.at)
	}
	places := make([]Point, len(cursors))
	for i, c := range cursors {
		places[i] = Point{h.end() + c.y, c.x}
		if c.pending {
			places[i].Col++
		}
		anchors = append(anchors, &places[i])
	}

	used := t.rows // blank rows under the cursor are not text
	for used > cursors[0].y+1 && len(t.primary.rows[used-1].cells) == 0 {
		used--
	}
	old := h.rows(h.count + used)
	for y, r := range t.primary.rows[:used] {
		old[h.count+y] = *r
		old[h.count+y].cells = slices.Clone(r.cells) // or one row would hold the whole old screen
	}
	first := h.first
	if 2*cols < t.cols {
		first += overflow(old[:h.count], (h.limit+rows+1)*cols)
	}
	all := rewrap(old[first-h.first:], first, cols, anchors)

	// Text comes back from the scrollback only to a screen that was full.
	top := max(0, len(all)-rows)
	if used < t.rows {
		top = max(top, screenTop.Line-first)
	}
	top = min(top, places[0].Line-first)
	t.primary.rows = newRows(cols, rows)
	for y, r := range all[top:min(len(all), top+rows)] {
		r.cells = append(t.primary.rows[y].cells, r.cells...)
		*t.primary.rows[y] = r
	}
	h.replace(slices.Clip(all[:top]), first)
	for i, c := range cursors {
		c.y = clamp(places[i].Line-h.end(), 0, rows-1)
		c.x, c.pending = min(places[i].Col, cols-1), places[i].Col == cols && t.modes&modeWrap != 0
	}
}

// overflow is how many of the oldest rows lie before the last room cells. Reflow skips them, since they would wrap into
// many rows and then be dropped anyway.
func overflow(rows []row, room int) int {
	for n, r := range slices.Backward(rows) {
		used := len(r.cells)
		for !r.wrapped && used > 0 && r.cells[used-1]&^cellStyle == 0 {
			used--
		}
		room -= used
		if room < 0 {
			return n
		}
	}
	return 0
}

// rewrap returns rows, which are numbered from first, wrapped at cols, and
// moves the anchors along. Cells are not copied unless a line lies in pieces.
func rewrap(rows []row, first, cols int, anchors []*Point) []row {
	anchors = slices.DeleteFunc(anchors, func(p *Point) bool { return p.Line < first })
	slices.SortFunc(anchors, func(a, b *Point) int { return a.Line - b.Line })
	wrapped := make([]row, 0, len(rows))
	for start, end := 0, 0; start < len(rows); start = end {
		for end++; end < len(rows) && rows[end-1].wrapped; {
			end++
		}
		line, at := rows[start:end], len(wrapped)
		if len(line) == 1 && len(line[0].cells) <= cols {
			wrapped = append(wrapped, line[0])
		} else {
			wrapped = appendWrapped(wrapped, line, cols)
		}
		for len(anchors) > 0 && anchors[0].Line < first+end {
			p := anchors[0]
			anchors = anchors[1:]
			for _, r := range line[:p.Line-first-start] {
				p.Col += len(r.cells)
			}
			y := at
			for ; y < len(wrapped)-1 && p.Col >= len(wrapped[y].cells); y++ {
				p.Col -= len(wrapped[y].cells)
			}
			if p.Col > len(wrapped[y].cells) { // in the blanks after the text
				p.Col = max(len(wrapped[y].cells), min(p.Col, cols-1))
			}
			p.Line = first + y
		}
	}
	for _, p := range anchors { // below the text
		p.Line, p.Col = p.Line+len(wrapped)-len(rows), min(p.Col, cols-1)
	}
	return wrapped
}

func appendWrapped(to, line []row, cols int) []row {
	cells, mark := joinCells(line), NoMark
	for _, r := range line {
		mark = max(mark, r.mark)
	}
	for len(cells) > cols && cells[len(cells)-1]&^cellStyle == 0 {
		cells = cells[:len(cells)-1] // erased cells need no row of their own
	}
	for ; len(cells) > cols; mark = NoMark {
		n := cols
		if cells[n]&cellTail != 0 {
			n--
		}
		to = append(to, row{cells: cells[:n], wrapped: true, mark: mark})
		cells = cells[n:]
	}
	return append(to, row{cells: cells, mark: mark})
}

// joinCells returns a line's cells as one slice. In the scrollback they
// nearly always lie end to end already.
func joinCells(line []row) []cell {
	cells, total := line[0].cells, 0
	for _, r := range line {
		total += len(r.cells)
	}
	for _, r := range line[1:] {
		n := len(cells)
		if len(r.cells) == 0 || n+len(r.cells) <= cap(cells) && &cells[:n+1][n] == &r.cells[0] {
			cells = cells[:n+len(r.cells)]
			continue
		}
		cells = make([]cell, 0, total)
		for _, r := range line {
			cells = append(cells, r.cells...)
		}
		break
	}
	return cells
}
