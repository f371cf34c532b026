package vt

// viewport is the part of the scrollback that the user looks at. Once
// scrolled back it stays on its text while output goes on.
type viewport struct {
	scrolled bool
	top      Point
}

// bottomView is ViewTop for a view that follows the output. Folds on the screen make room for scrollback.
func (t *Terminal) bottomView() int {
	folds := t.folds()
	first, end := t.Lines()
	return max(first, folds.line(folds.row(end)-t.rows))
}

// ViewTop is the line number of the view's first row.
func (t *Terminal) ViewTop() int {
	if !t.view.scrolled {
		return t.bottomView()
	}
	folds := t.folds()
	first, _ := t.Lines()
	return clamp(folds.line(folds.row(t.view.top.Line)), first, t.bottomView())
}

// ViewLine is the line number of a row of the view. For a fold it is the first hidden line.
func (t *Terminal) ViewLine(row int) int {
	folds := t.folds()
	return folds.line(folds.row(t.ViewTop()) + row)
}

// ViewRow is the row of the view that shows or hides a line. It may lie outside the view.
func (t *Terminal) ViewRow(line int) int {
	folds := t.folds()
	return folds.row(line) - folds.row(t.ViewTop())
}

// ScreenRow is the program's number for a row of the view, which differs while there are folds.
func (t *Terminal) ScreenRow(row int) int {
	folds := t.folds()
	return folds.line(folds.row(t.bottomView())+row) - t.history.end()
}

// ScrollTo puts a line at the top of the view, as far as that is possible.
func (t *Terminal) ScrollTo(line int) {
	first, _ := t.Lines()
	bottom := t.bottomView()
	line = clamp(line, first, bottom)
	t.view = viewport{scrolled: line < bottom || t.caret.shown, top: Point{Line: line}}
}

// ScrollBy moves the view down by rows, or up if that is negative.
func (t *Terminal) ScrollBy(rows int) { t.ScrollTo(t.ViewLine(rows)) }

// ScrollToBottom makes the view follow the output again.
func (t *Terminal) ScrollToBottom() { t.view = viewport{} }

// Reveal unfolds a line, and scrolls it to the middle if it is out of view.
func (t *Terminal) Reveal(line int) {
	t.unfold(line)
	if row := t.ViewRow(line); row < 0 || row >= t.rows {
		t.ScrollBy(row - t.rows/2)
	}
}

func (t *Terminal) unfold(line int) {
	if hidden, folded := t.folds().holding(line); folded {
		t.SetFolded(hidden.command.ID, false)
	}
}
