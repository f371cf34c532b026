package raster

import (
	"image"
	"math"

	"github.com/go-text/typesetting/font"
)

// Metrics is the geometry of a cell, in pixels.
type Metrics struct {
	Cell image.Point

	size     float32 // pixels to the em
	baseline int
	// stretch scales glyphs vertically until the x-height is a whole number of pixels.
	// This is the only hinting, and it keeps small text sharp.
	stretch           float32
	stroke            int // the thickness of lines
	underline, strike int // their top rows
}

func round(v float32) int { return int(math.Round(float64(v))) }

func measure(f *font.Font, size, lineHeight float32) Metrics {
	face, scale := font.NewFace(f), size/float32(f.Upem())
	extents, ok := face.FontHExtents()
	if !ok {
		extents = font.FontExtents{Ascender: 0.9 * float32(f.Upem()), Descender: -0.25 * float32(f.Upem())}
	}
	glyph, _ := face.NominalGlyph('M')
	m := Metrics{size: size, stretch: 1, stroke: max(1, round(size/14))}
	m.Cell.X = max(2, round(face.HorizontalAdvance(glyph)*scale))
	m.Cell.Y = max(4, round((extents.Ascender-extents.Descender+extents.LineGap)*scale*lineHeight))
	m.baseline = round((float32(m.Cell.Y) + (extents.Ascender+extents.Descender)*scale) / 2)

	xHeight := size / 2
	if glyph, ok := face.NominalGlyph('x'); ok {
		if box, ok := face.GlyphExtents(glyph); ok && box.YBearing*scale > 3 {
			xHeight = box.YBearing * scale
			m.stretch = float32(round(xHeight+0.1)) / xHeight
		}
	}
	m.underline = min(m.baseline+max(1, round(size/9)), m.Cell.Y-m.stroke)
	m.strike = max(0, m.baseline-round(xHeight/2)-(m.stroke+1)/2)
	return m
}
