package vt

import (
	"image"
	"slices"
)

// maxStrips is how many pictures a row can show. One more takes the place of the oldest.
const maxStrips = 256

// strip is the part of a placement that lies on one row. Rows carry their strips,
// so a picture scrolls with its text, and costs the text nothing.
type strip struct {
	*placement
	index int // which of the placement's rows
}

// overhang is the part of a placement that lies below the screen, and waits for its lines to scroll in.
type overhang struct {
	next strip
	line int
}

// cellSize is the size of a cell in pixels. Until a window sets it, it is that of a VT340.
func (t *Terminal) cellSize() image.Point {
	if t.cellWidth <= 0 || t.cellHeight <= 0 {
		return image.Pt(10, 20)
	}
	return image.Pt(t.cellWidth, t.cellHeight)
}

// newPlacement adds a placement at the cursor's column to a picture. It covers the cells that target touches.
func (t *Terminal) newPlacement(picture *storedPicture, kind placementKind, source, target image.Rectangle) *placement {
	cell := t.cellSize()
	t.pictures.serial++
	placed := &placement{
		picture: picture, kind: kind, serial: t.pictures.serial,
		col:    t.cursor.x,
		cols:   clamp((target.Max.X+cell.X-1)/cell.X, 1, MaxSide),
		rows:   clamp((target.Max.Y+cell.Y-1)/cell.Y, 1, MaxSide),
		source: source, target: target, cell: cell,
	}
	picture.placements = append(picture.placements, placed)
	t.pictures.bytes += placed.cost()
	return placed
}

// newInlinePlacement stores a picture that is shown once, whole and at the given size, in place of text.
func (t *Terminal) newInlinePlacement(pixels *Picture, size image.Point) *placement {
	picture := &storedPicture{pixels: pixels}
	t.storePicture(picture)
	placed := t.newPlacement(picture, inlinePlacement, image.Rectangle{Max: pixels.Size()}, image.Rectangle{Max: size})
	placed.z = -1 // the cells draw nothing, and the cursor's outline must show
	return placed
}

// placeScrolling lays a placement on the rows from the cursor's on, and leaves the cursor on the last of them.
func (t *Terminal) placeScrolling(placed *placement) {
	for index := range placed.rows {
		if index > 0 {
			if !t.canIndex() {
				return
			}
			t.index()
		}
		t.cover(t.cursor.y, strip{placed, index})
	}
}

// canIndex reports whether index brings the cursor to another line.
func (t *Terminal) canIndex() bool {
	if t.cursor.y == t.bottom-1 {
		return t.withinSides()
	}
	return t.cursor.y < t.rows-1
}

// placeAt lays a placement on the rows from y on, without scrolling.
func (t *Terminal) placeAt(y int, placed *placement) {
	shown := min(placed.rows, t.rows-y)
	for index := range shown {
		t.cover(y+index, strip{placed, index})
	}
	if s := &t.pictures; shown < placed.rows && placed.kind == floatingPlacement && !t.OnAlternateScreen() && len(s.overhangs) < maxStrips {
		s.overhangs = append(s.overhangs, overhang{strip{placed, shown}, t.history.end() + t.rows})
	}
}

// placeOverhangs gives the lines that have just scrolled in their strips.
func (t *Terminal) placeOverhangs() {
	var waiting []overhang
	for _, o := range t.pictures.overhangs {
		if o.next.picture == nil {
			continue
		}
		for o.next.index < o.next.rows && t.line(o.line) != nil {
			t.addStrip(t.line(o.line), o.next)
			o.next.index++
			o.line++
		}
		if o.next.index < o.next.rows {
			waiting = append(waiting, o)
		}
	}
	t.pictures.overhangs = waiting
}

// cover puts a strip on row y of the screen.
func (t *Terminal) cover(y int, s strip) {
	r := t.screen.rows[y]
	if s.kind == inlinePlacement {
		r.fill(s.col, min(s.col+s.cols, t.cols), t.marker(s.placement, t.cursor.pen.bg))
		// A reflow must not join the row to its neighbours, which would move its cells sideways.
		r.wrapped = false
		t.unwrap(y - 1)
	}
	t.addStrip(r, s)
}

func (t *Terminal) addStrip(r *row, s strip) {
	strips := append(slices.DeleteFunc(t.liveStrips(r), s.hides), s)
	r.strips = t.tables.addStrips(strips[max(0, len(strips)-maxStrips):])
	r.version = 0
	t.spend(len(strips) * t.cols)
}

// hides reports whether s covers an older strip permanently. Programs play an animation by piling up frames without ids.
func (s strip) hides(older strip) bool {
	samePlace := s.index == older.index && s.col == older.col && s.target == older.target && s.cell == older.cell && s.z == older.z
	return samePlace && s.kind == older.kind && s.picture.id == 0 && older.picture.id == 0 && s.picture.pixels.Opaque
}

// liveStrips returns a new slice of the row's strips that still show something.
func (t *Terminal) liveStrips(r *row) []strip {
	return slices.DeleteFunc(slices.Clone(t.tables.stripsOf(r)), func(s strip) bool {
		if s.picture == nil {
			return true
		}
		if s.kind != inlinePlacement || s.col >= t.cols {
			return false
		}
		covered := r.cells[min(s.col, len(r.cells)):min(s.col+s.cols, len(r.cells))]
		return !slices.ContainsFunc(covered, func(c cell) bool { return t.marks(c, s.placement) })
	})
}

// marker is the cell that an inline placement leaves: an erased one, whose style names the placement.
// The picture shows only over such cells, so whatever overwrites or erases text also erases the picture.
func (t *Terminal) marker(placed *placement, background cellColor) cell {
	return t.tables.id(&style{bg: background, underline: placed.markerColor(), attr: pictured}).cell()
}

func (p *placement) markerColor() cellColor { return directColor | cellColor(p.serial)&(directColor-1) }

func (t *Terminal) isMarker(c cell) bool {
	return c&^cellStyle == 0 && t.tables.style(c.style()).attr&pictured != 0
}

// marks reports whether a cell is a marker of the placement.
func (t *Terminal) marks(c cell, placed *placement) bool {
	return t.isMarker(c) && t.tables.style(c.style()).underline == placed.markerColor()
}

// leavePicture moves a cursor that a picture has left on its last row to the next row.
// A picture does not do so itself, since one that ends at the bottom of the screen must not scroll it.
// Instead it leaves a wrap pending, so that the next text does not erase it.
func (t *Terminal) leavePicture() {
	if !t.cursor.pending || !t.isMarker(t.row().at(t.cursor.x)) {
		return
	}
	atEdge := t.cursor.x == t.edge()-1
	t.index()
	if atEdge {
		t.carriageReturn()
	}
}
