package vt

import (
	"cmp"
	"image"
	"math"
	"slices"
)

// underBackgrounds is the z-index below which a picture lies under the backgrounds that programs set.
const underBackgrounds = math.MinInt32 / 2

// maxLayers is how many times the pictures of a line may cover its width. It bounds the time that drawing takes.
const maxLayers = 6

// PictureSpan is a picture as it shows in some columns of a Line.
type PictureSpan struct {
	Picture *Picture
	// Source is the part of the picture that is scaled to Target. Target is in pixels from the
	// line's top left corner, and usually reaches beyond the line.
	Source, Target image.Rectangle
	// From is the first column in which the picture shows, and To the first past it.
	From, To int
	// Z orders the spans. Those with a negative Z lie under the text.
	Z int32
}

// resolvePictures gives a line the pictures of its row, and glyphs for all columns that they cover.
func (t *Terminal) resolvePictures(line *Line, r *row, f *Frame) {
	strips := t.liveStrips(r)
	slices.SortStableFunc(strips, func(a, b strip) int { return cmp.Compare(a.picture.id, b.picture.id) })
	for _, s := range strips {
		for x := s.col; x < min(s.col+s.cols, t.cols); x++ {
			if t.showsIn(r.at(x), s.placement) {
				t.addPictureCell(line, s, s.col, x)
			}
		}
	}
	if len(t.pictures.byID) > 0 {
		t.resolvePlaceholders(line, r)
	}
	slices.SortStableFunc(line.Pictures, func(a, b PictureSpan) int { return cmp.Compare(a.Z, b.Z) })
	line.Pictures = topmost(line.Pictures, maxLayers*t.cols)
	for _, span := range line.Pictures {
		for len(line.Glyphs) < span.To {
			line.Glyphs = append(line.Glyphs, Glyph{Fg: f.Foreground, Bg: f.Background, Width: 1})
		}
	}
}

// topmost returns as many of the last spans as cover no more than the given number of cells.
func topmost(spans []PictureSpan, cells int) []PictureSpan {
	for i, span := range slices.Backward(spans) {
		cells -= span.To - span.From
		if cells < 0 {
			return spans[i+1:]
		}
	}
	return spans
}

// showsIn reports whether a placement shows in a cell that it lies over.
func (t *Terminal) showsIn(c cell, placed *placement) bool {
	switch {
	case placed.kind == inlinePlacement:
		return t.marks(c, placed)
	case placed.z < underBackgrounds:
		s := t.tables.style(c.style())
		return s.bg == 0 && s.attr&inverse == 0
	}
	return true
}

// addPictureCell shows a strip, which starts at column left, in column x.
func (t *Terminal) addPictureCell(line *Line, s strip, left, x int) {
	cell := t.cellSize()
	// A picture grows with the font, so that it keeps its cells.
	scale := func(p image.Point) image.Point { return image.Pt(p.X*cell.X/s.cell.X, p.Y*cell.Y/s.cell.Y) }
	target := image.Rectangle{Min: scale(s.target.Min), Max: scale(s.target.Max)}
	span := PictureSpan{
		Picture: s.picture.pixels, Source: s.source, Target: target.Add(image.Pt(left*cell.X, -s.index*cell.Y)),
		From: x, To: x + 1, Z: s.z,
	}
	if n := len(line.Pictures); n > 0 {
		last := &line.Pictures[n-1]
		if last.To == x && last.Picture == span.Picture && last.Source == span.Source && last.Target == span.Target && last.Z == span.Z {
			last.To++
			return
		}
	}
	line.Pictures = append(line.Pictures, span)
}
