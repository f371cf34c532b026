package termview

import (
	"cmp"
	"hash/maphash"
	"image"
	"unsafe"

	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/paint"
	"github.com/clipperhouse/displaywidth"

	"hearth/gui/internal/raster"
	"hearth/vt"
)

// floodBytes is more output in one frame than a program needs to draw a screen.
const floodBytes = 64 << 10

// rowImage is a drawn row. Its ImageOp is kept, because a new ImageOp means uploading a new texture.
type rowImage struct {
	picture  *image.RGBA
	op       paint.ImageOp
	complete bool
	arrivals int // the painter's count when it was drawn
	used     int // the last frame that showed it
}

// rowCache holds the rows of the last frame by their content, so a row that
// scrolls, or that a program draws again, costs nothing.
type rowCache struct {
	painter *raster.Painter
	images  map[uint64]*rowImage
	// free is images that no frame refers to any more, for their memory.
	free    []*rowImage
	frame   int
	keys    []uint64 // of each row of the frame, or 0 for an empty one
	hash    maphash.Hash
	scratch vt.Line
	matches []vt.Range
}

func (c *rowCache) begin(painter *raster.Painter) {
	if c.painter != painter {
		*c = rowCache{painter: painter, images: map[uint64]*rowImage{}}
	}
	c.frame++
}

// keep marks a row's image as needed in this frame.
func (c *rowCache) keep(key uint64) {
	if row := c.images[key]; row != nil {
		row.used = c.frame
	}
}

// freeOthers gives up the images that were not kept. The new rows are drawn in their memory,
// so a screen that changes in every frame needs only one screen of pixels.
func (c *rowCache) freeOthers() {
	for key, row := range c.images {
		if row.used != c.frame {
			delete(c.images, key)
			c.free = append(c.free, row)
		}
	}
}

func (c *rowCache) key(line *vt.Line, cursor raster.Cursor) uint64 {
	c.hash.Reset()
	_, _ = c.hash.Write(unsafe.Slice((*byte)(unsafe.Pointer(&line.Glyphs[0])), len(line.Glyphs)*int(unsafe.Sizeof(vt.Glyph{}))))
	for _, cluster := range line.Clusters {
		maphash.WriteComparable(&c.hash, cluster)
	}
	// A picture is hashed by its address. The last frame's pictures were still alive when this frame's were made, so no address is reused.
	for _, span := range line.Pictures {
		maphash.WriteComparable(&c.hash, span)
	}
	maphash.WriteComparable(&c.hash, cursor)
	return c.hash.Sum64()
}

// draw makes the image of a row, in place of any that it has.
func (c *rowCache) draw(key uint64, line *vt.Line, cursor raster.Cursor, arrivals int) *rowImage {
	row := c.images[key]
	if last := len(c.free) - 1; row == nil && last >= 0 {
		row, c.free = c.free[last], c.free[:last]
	} else if row == nil {
		row = &rowImage{picture: &image.RGBA{}}
	}
	row.complete, row.arrivals = c.painter.Draw(row.picture, line, cursor), arrivals
	row.op = paint.NewImageOp(row.picture)
	row.op.Filter = paint.FilterNearest // the default builds mipmaps
	row.used = c.frame
	c.images[key] = row
	return row
}

func (v *View) drawRows(gtx layout.Context) {
	c, f := &v.rows, v.frame
	c.begin(v.look.Painter)
	v.findInView()
	arrivals, cursorLit := c.painter.BeginFrame(), f.CursorVisible && v.cursorLit(gtx)
	if v.received > floodBytes {
		c.painter.SkipShaping()
	}
	c.keys = c.keys[:0]
	for y := range f.Lines {
		var key uint64
		if line, cursor := v.markedRow(y, cursorLit); len(line.Glyphs) > 0 {
			key = c.key(line, cursor)
			c.keep(key)
		}
		c.keys = append(c.keys, key)
	}
	c.freeOthers()
	for y, key := range c.keys {
		if key == 0 {
			continue
		}
		row := c.images[key]
		if row == nil || !row.complete && row.arrivals != arrivals {
			line, cursor := v.markedRow(y, cursorLit)
			row = c.draw(key, line, cursor, arrivals)
		}
		at := op.Offset(v.origin.Add(image.Pt(0, y*v.cell.Y))).Push(gtx.Ops)
		row.op.Add(gtx.Ops)
		paint.PaintOp{}.Add(gtx.Ops)
		at.Pop()
	}
}

// markedRow returns a row of the frame with all overlays applied. The line is valid until the next call.
func (v *View) markedRow(y int, cursorLit bool) (*vt.Line, raster.Cursor) {
	f := v.frame
	row := overlay{frame: f, line: f.Lines[y], scratch: &v.rows.scratch}
	number := f.Numbers[y]
	v.markSpans(&row, number)
	var cursor raster.Cursor
	if number == f.Cursor.Line {
		cursor = v.markCursor(&row, cursorLit && !v.modes.on())
	}
	if f.Caret != nil && number == f.Caret.Line {
		v.markCaret(&row)
	}
	v.markHints(&row, number)
	if count := len(row.line.Glyphs); count > 0 {
		if last := row.line.Glyphs[count-1]; last.Attr&vt.Italic != 0 || last.Rune > 0x7f {
			row.cells(0, count+1) // room for a glyph that extends beyond its cell
		}
	}
	return row.line, cursor
}

// findInView finds the visible search matches, and the link under the pointer.
func (v *View) findInView() {
	c, f, m := &v.rows, v.frame, &v.mouse
	c.matches, m.link = c.matches[:0], vt.Link{}
	v.pane.With(func(term *vt.Terminal) {
		if pattern := cmp.Or(v.Highlight, v.modes.pattern); pattern != nil {
			for from, to := range f.Stretches() {
				c.matches = term.Find(c.matches, pattern, term.SearchStart(from), to)
			}
		}
		if v.Searched != 0 {
			c.matches = term.KeepInOutput(c.matches, v.Searched)
		}
		m.reported = term.WantsMouse()
		if m.inside && !m.selecting && !v.blocks.covers(m.at) && (!m.reported || m.mods&vt.Ctrl != 0) {
			m.link = term.LinkAt(v.pointAt(term, m.at, 0))
		}
	})
}

// overlay is a copy-on-write line: it is copied when something is first drawn over it.
type overlay struct {
	frame         *vt.Frame
	line, scratch *vt.Line
}

// cells returns the existing columns from from to to-1, which the caller may change.
func (o *overlay) cells(from, to int) []vt.Glyph {
	to = min(to, o.frame.Cols)
	if from >= to {
		return nil
	}
	if s := o.scratch; o.line != s {
		s.Glyphs, s.Clusters = append(s.Glyphs[:0], o.line.Glyphs...), append(s.Clusters[:0], o.line.Clusters...)
		s.Pictures = o.line.Pictures
		o.line = s
	}
	for f := o.frame; len(o.line.Glyphs) < min(to+1, f.Cols); {
		o.line.Glyphs = append(o.line.Glyphs, vt.Glyph{Fg: f.Foreground, Bg: f.Background, Width: 1})
	}
	if o.line.Glyphs[from].Width == 0 && from > 0 {
		from--
	}
	if o.line.Glyphs[to-1].Width == 2 && to < o.frame.Cols {
		to++
	}
	return o.line.Glyphs[from:to]
}

// tint sets the background of cells. Text that would be unreadable on it gets the plain text colour.
func (o *overlay) tint(from, to int, behind vt.RGB) {
	cells := o.cells(from, to)
	for i := range cells {
		cells[i].Bg = behind
		if difference := brightness(cells[i].Fg) - brightness(behind); max(difference, -difference) < 60 {
			cells[i].Fg = o.frame.Foreground
		}
	}
}

func brightness(c vt.RGB) int {
	r, g, b := c.Channels()
	return (3*int(r) + 6*int(g) + int(b)) / 10
}

func (v *View) markSpans(row *overlay, number int) {
	for _, match := range v.rows.matches {
		from, to := match.Columns(number)
		row.tint(from, to, v.look.Match)
	}
	if selection := v.frame.Selection; !selection.Empty() {
		from, to := selection.Columns(number)
		row.tint(from, to, v.look.Selection)
	}
	cells := row.cells(v.mouse.link.Columns(number))
	for i := range cells {
		cells[i].Attr, cells[i].LineColor = cells[i].Attr.WithUnderline(vt.SingleUnderline), cells[i].Fg
	}
}

// markCursor draws an input method's unfinished text and a solid cursor into
// the row, and returns any other cursor for the painter.
func (v *View) markCursor(row *overlay, lit bool) raster.Cursor {
	f, col := v.frame, v.frame.Cursor.Col
	if text := v.keyboard.unfinished(); text != "" {
		col = max(0, min(col, f.Cols-1-displaywidth.String(text)))
		for graphemes := displaywidth.StringGraphemes(text); graphemes.Next() && col+graphemes.Width() < f.Cols; col += graphemes.Width() {
			row.cells(col, col+graphemes.Width())
			for i := range graphemes.Width() {
				underlined := vt.Attr(0).WithUnderline(vt.SingleUnderline)
				g := vt.Glyph{Fg: f.Foreground, Bg: f.Background, LineColor: f.CursorColor, Attr: underlined}
				if i == 0 {
					g.Rune, g.Width = ^rune(len(row.line.Clusters)), uint8(graphemes.Width())
					row.line.Clusters = append(row.line.Clusters, graphemes.Value())
				}
				row.line.Glyphs[col+i] = g
			}
		}
	}
	if !lit {
		return raster.Cursor{}
	}
	cells := row.cells(col, col+1)
	switch {
	case !v.focused:
		return raster.Cursor{Shown: true, Col: col, Color: f.CursorColor.Mix(f.Background, 90)}
	case f.CursorStyle.Shape != vt.BlockCursor:
		return raster.Cursor{Shown: true, Col: col, Color: f.CursorColor, Shape: f.CursorStyle.Shape}
	}
	for i := range cells {
		cells[i].Fg, cells[i].Bg = f.Background, f.CursorColor
	}
	return raster.Cursor{}
}
