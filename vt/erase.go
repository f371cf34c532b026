package vt

// spared returns the attributes that protect a cell from an erase.
func (t *Terminal) spared(selective bool) Attr {
	var attr Attr
	if t.modes&modeGuards != 0 {
		attr = guarded
	}
	if selective {
		attr |= protected
	}
	return attr
}

// erase blanks columns from to to-1 of a row.
func (t *Terminal) erase(r *row, from, to int, spared Attr) {
	if to == t.cols {
		r.wrapped = false
	}
	blank := t.blank()
	if spared == 0 {
		r.fill(from, to, blank)
		return
	}
	if blank == 0 {
		to = min(to, len(r.cells))
	}
	t.spend(rowCost + max(0, to-from))
	for x := from; x < to; x++ {
		if t.tables.style(r.at(x).style()).attr&spared == 0 {
			r.fill(x, x+1, blank)
		}
	}
}

// eraseLine is EL and DECSEL.
func (t *Terminal) eraseLine(which int, spared Attr) {
	switch which {
	case 0:
		t.erase(t.row(), t.cursor.x, t.cols, spared)
	case 1:
		t.erase(t.row(), 0, t.cursor.x+1, spared)
	case 2:
		t.erase(t.row(), 0, t.cols, spared)
	}
	t.cursor.pending = false
}

// eraseDisplay is ED and DECSED.
func (t *Terminal) eraseDisplay(which int, spared Attr) {
	from, to := 0, t.rows
	switch which {
	case 0:
		from = t.cursor.y + 1
	case 1:
		to = t.cursor.y
	case 2:
	case 3:
		t.history.replace(nil, t.history.end())
		if len(t.pictures.all) > 0 {
			t.collect() // so that clearing gives their memory back
			t.spend(t.cols*t.rows + rowCost*len(t.pictures.all))
		}
		return
	default:
		return
	}
	t.eraseLine(which, spared)
	if spared == 0 {
		if c := t.cursor; which == 0 && c.x == 0 && c.y == 0 { // how some terminfo entries clear
			from = 0
		}
		t.clearRows(from, to)
		if s := t.shell; which == 0 && s.atPrompt && s.prompt.Line == t.here().Line && !t.OnAlternateScreen() {
			t.row().mark = Prompt // zsh erases between the mark and the prompt
		}
		return
	}
	for _, r := range t.screen.rows[from:to] {
		t.erase(r, 0, t.cols, spared)
	}
}

func (t *Terminal) clearRows(from, to int) {
	t.deselectRows(from, to)
	if from == 0 && t.screen == &t.primary && t.history.count > 0 {
		t.history.at(t.history.count - 1).wrapped = false
	}
	if to == t.rows && t.screen == &t.primary {
		t.shell.erasedFrom(Point{Line: t.history.end() + from})
		t.commands.cutAt(Point{Line: t.history.end() + from})
	}
	blank := t.blank()
	whole := from == 0 && to == t.rows
	for _, r := range t.rowsOf(rect{from, 0, to, t.cols}) {
		strips := r.strips
		r.reset(t.cols, blank)
		if !whole { // floating pictures go only with the whole screen
			r.strips = strips
		}
	}
	if whole && t.screen == &t.primary {
		t.pictures.overhangs = nil
	}
}

// ClearScrollback drops the scrollback and the lines above the current
// prompt, or without shell integration those above the cursor's line.
func (t *Terminal) ClearScrollback() {
	if !t.OnAlternateScreen() && t.top == 0 && t.bottom == t.rows && !t.hasSideMargins() {
		keep := t.lineStart(t.here().Line)
		if t.shell.atPrompt {
			keep = min(keep, t.shell.prompt.Line)
		}
		above := max(0, keep-t.history.end())
		t.scrollUp(above)
		t.cursor.y -= above
	}
	t.eraseDisplay(3, 0)
}
