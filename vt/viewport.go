package vt

// viewport is the part of the scrollback that the user looks at. Once
// scrolled back it stays on its text while output goes on.
type viewport struct {
	scrolled bool
	top      Point
}

// ViewTop is the line number of the view's first row.
func (t *Terminal) ViewTop() int {
	if !t.view.scrolled {
		return t.history.end()
	}
	first, _ := t.Lines()
	return clamp(t.view.top.Line, first, t.history.end())
}

// ScrollTo puts a line at the top of the view, as far as that is possible.
func (t *Terminal) ScrollTo(line int) {
	first, _ := t.Lines()
	line = max(line, first)
	t.view = viewport{scrolled: line < t.history.end(), top: Point{Line: line}}
}

// ScrollBy moves the view down by lines, or up if that is negative.
func (t *Terminal) ScrollBy(lines int) { t.ScrollTo(t.ViewTop() + lines) }

// ScrollToBottom makes the view follow the output again.
func (t *Terminal) ScrollToBottom() { t.view = viewport{} }

// Reveal scrolls a line that is out of view to the middle.
func (t *Terminal) Reveal(line int) {
	if top := t.ViewTop(); line < top || line >= top+t.rows {
		t.ScrollTo(line - t.rows/2)
	}
}
