package vt

import (
	"iter"
	"slices"
)

// Glyph is one column as it is drawn, with its colours resolved.
type Glyph struct {
	// Rune is 0 for a blank. A negative value n is Line.Clusters[^n].
	Rune              rune
	Fg, Bg, LineColor RGB // LineColor is the underline's colour
	Attr              Attr
	// Width is 1 or 2, or 0 for the second column of a wide character.
	Width uint8
}

// Line is a row as it is drawn, without its blank tail. It never changes, and
// frames share it for as long as the row stays the same.
type Line struct {
	Glyphs   []Glyph
	Clusters []string
	// Pictures are in the order in which they are drawn. Glyphs covers all their columns.
	Pictures []PictureSpan
	// Folded is the ID of the command for whose output this row stands, or 0.
	Folded int
}

// CursorShape is the cursor's outline.
type CursorShape uint8

// The shapes, in DECSCUSR's order.
const (
	BlockCursor CursorShape = iota
	UnderlineCursor
	BarCursor
)

// CursorStyle is how the cursor looks.
type CursorStyle struct {
	Shape CursorShape
	Blink bool
}

// number is DECSCUSR's parameter for the style.
func (s CursorStyle) number() int {
	if s.Blink {
		return 2*int(s.Shape) + 1
	}
	return 2*int(s.Shape) + 2
}

func (t *Terminal) cursorStyle() CursorStyle {
	style := t.options.Cursor
	if n := t.cursorRequest; n > 0 {
		style = CursorStyle{CursorShape((n - 1) / 2), n%2 == 1}
	}
	style.Blink = style.Blink || t.modes&modeBlinkCursor != 0
	return style
}

// Frame is the view at one moment. It never changes, so it can be drawn
// without the terminal's lock.
type Frame struct {
	Cols  int
	Lines []*Line
	Marks []Mark // one for each line
	// Numbers has the number of each line. It jumps after a fold, and goes past End where folds leave rows over.
	Numbers []int
	// Top is the line number of Lines[0], among those from First to End-1.
	Top, First, End int
	// Above and Total count rows, with a fold as one: those above the view, and all.
	Above, Total int
	// Scrolled says that there are rows below the view.
	Scrolled  bool
	Selection Selection

	// Commands are those that reach into the view. Chosen and Latest are IDs, or 0.
	Commands       []Command
	Chosen, Latest int
	// Pinned is the text of the first command, if that has scrolled out of view and may be shown over the first row.
	Pinned string
	// Caret is nil outside copy mode.
	Caret *Point

	Cursor        Point
	CursorVisible bool
	CursorStyle   CursorStyle

	Foreground, Background, CursorColor RGB
}

// Row is the row that shows a line. It reports false for a line that is folded or out of view.
func (f *Frame) Row(line int) (row int, shown bool) {
	row, shown = slices.BinarySearch(f.Numbers, line)
	return row, shown && f.Lines[row].Folded == 0
}

// Stretches yields the runs of lines between the folds, each as its first line and the one after its last.
func (f *Frame) Stretches() iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		start := 0
		for y := 0; y <= len(f.Lines); y++ {
			if y < len(f.Lines) && f.Lines[y].Folded == 0 {
				continue
			}
			if start < y && !yield(f.Numbers[start], f.Numbers[y-1]+1) {
				return
			}
			start = y + 1
		}
	}
}

type frameCache struct {
	lines, spare map[uint64]*Line // by row version
	version      uint64
	held         *Frame // what is shown during a synchronized update
	watched      bool   // a frame was taken since held was
}

// repaint forgets every line, for a change that no row's version shows.
func (c *frameCache) repaint() { clear(c.lines) }

// holdFrame keeps the picture from before a synchronized update. A program
// that updates faster than the window draws costs one copy a frame.
func (t *Terminal) holdFrame() {
	if c := &t.frames; t.modes&modeSynchronized == 0 && (c.watched || c.held == nil) {
		c.held, c.watched = t.capture(), false
		t.spend(t.cols * t.rows)
	}
}

// Synchronizing reports whether a program has asked that drawing wait.
func (t *Terminal) Synchronizing() bool { return t.modes&modeSynchronized != 0 }

// EndSynchronizing stops waiting for a program that takes too long.
func (t *Terminal) EndSynchronizing() { t.modes &^= modeSynchronized }

// Frame returns the view. Only rows that changed since the last one are copied.
func (t *Terminal) Frame() *Frame {
	t.frames.watched = true
	if t.Synchronizing() {
		return t.frames.held
	}
	return t.capture()
}

func (t *Terminal) capture() *Frame {
	f := &Frame{
		Cols: t.cols, Lines: make([]*Line, t.rows), Marks: make([]Mark, t.rows), Numbers: make([]int, t.rows),
		Top: t.ViewTop(), Selection: t.Selection(),
		Cursor: t.here(), CursorVisible: t.modes&modeShowCursor != 0, CursorStyle: t.cursorStyle(),
		Foreground: t.palette.Foreground, Background: t.palette.Background, CursorColor: t.palette.Cursor,
	}
	f.First, f.End = t.Lines()
	f.Cursor.Col = t.row().start(t.cursor.x)
	if t.modes&modeReverseVideo != 0 {
		f.Foreground, f.Background = f.Background, f.Foreground
	}
	c := &t.frames
	if c.lines == nil {
		c.lines, c.spare = map[uint64]*Line{}, map[uint64]*Line{}
	}
	folds := t.folds()
	top := folds.row(f.Top)
	f.Above, f.Total = top-f.First, folds.row(f.End)-f.First
	f.Scrolled = f.Above+t.rows < f.Total
	for y := range f.Lines {
		f.Numbers[y] = folds.line(top + y)
		if hidden, folded := folds.holding(f.Numbers[y]); folded {
			f.Lines[y] = t.summary(hidden, f)
			continue
		}
		r := t.line(f.Numbers[y])
		if r == nil {
			f.Lines[y] = &Line{}
			continue
		}
		line := c.lines[r.version]
		if line == nil {
			c.version++
			line, r.version = t.resolveRow(r, f), c.version
		}
		f.Lines[y], f.Marks[y], c.spare[r.version] = line, r.mark, line
	}
	clear(c.lines)
	c.lines, c.spare = c.spare, c.lines
	t.captureCommands(f)
	if t.caret.shown {
		at := t.Caret()
		at.Line = folds.line(folds.row(at.Line))
		f.Caret = &at
	}
	return f
}

func (t *Terminal) resolveRow(r *row, f *Frame) *Line {
	cells := r.cells
	for n := len(cells); n > 0 && cells[n-1].isBlank() && cells[n-1].style() == 0; n-- {
		cells = cells[:n-1]
	}
	line := &Line{Glyphs: make([]Glyph, len(cells))}
	var look Glyph
	var concealed bool
	for x, c := range cells {
		if x == 0 || c.style() != cells[x-1].style() {
			look, concealed = t.resolveStyle(c.style(), f)
		}
		g := look
		switch {
		case c&cellTail != 0:
			g.Width = 0
		case concealed || c.isBlank():
		case c&cellCluster != 0:
			g.Rune = ^rune(len(line.Clusters))
			line.Clusters = append(line.Clusters, t.tables.clusters[c.code()])
		default:
			g.Rune = c.code()
		}
		if c&cellWide != 0 {
			g.Width = 2
		}
		line.Glyphs[x] = g
	}
	if len(t.pictures.all) > 0 {
		t.resolvePictures(line, r, f)
	}
	return line
}

func (t *Terminal) resolveStyle(id styleID, f *Frame) (g Glyph, concealed bool) {
	s := t.tables.style(id)
	g = Glyph{
		Fg: t.palette.resolve(s.fg, f.Foreground), Bg: t.palette.resolve(s.bg, f.Background),
		Attr: s.attr & (Bold | Italic | Strike | Overline | underlineMask), Width: 1,
	}
	if s.fg == 0 {
		g.Fg = t.special.resolve(s.attr, g.Fg)
	}
	if s.attr&inverse != 0 {
		g.Fg, g.Bg = g.Bg, g.Fg
	}
	if s.attr&faint != 0 {
		g.Fg = g.Fg.Mix(g.Bg, 100)
	}
	g.LineColor = t.palette.resolve(s.underline, g.Fg)
	if s.link != 0 && s.attr.Underline() == NoUnderline {
		g.Attr, g.LineColor = g.Attr.WithUnderline(DottedUnderline), g.Fg.Mix(g.Bg, 128)
	}
	return g, s.attr&hidden != 0
}
