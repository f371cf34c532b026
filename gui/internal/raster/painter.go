// Package raster composes terminal rows on the CPU, from cached glyphs, into images that the GPU only has to place.
//
// [LoadFonts] reads a family, and a [Painter] draws a [vt.Line] with it at one size.
// Each glyph is rasterised once into a sprite.
// Box-drawing, block and Powerline characters are computed to fit the cell, and need no font.
//
// Drawing never waits for the disk.
// A glyph from a fallback font is made in the background, and ligatures have a budget for each frame.
// [Painter.Draw] reports a row that lacks either as incomplete, and the caller draws it again when
// the result of [Painter.BeginFrame] has increased.
//
// A Painter belongs to the frame loop. Several painters may share one [Fonts].
package raster

import (
	"image"
	"math"

	"hearth/vt"
)

// Painter draws rows in one font and size. It belongs to the frame loop.
type Painter struct {
	Metrics
	sprites   sprites
	ligatures ligatures
	arrived   int
	postponed bool // a row lacks ligatures, for which the frame had no time
	samples   []sample
}

// Options say how a painter draws its font.
type Options struct {
	Size       float32 // in pixels
	LineHeight float32 // a multiple of the font's own
	Ligatures  bool
	// Features is OpenType features with spaces or commas between, such as "ss01 -calt cv02=3".
	Features string
}

// NewPainter returns a painter that calls ready, from another goroutine, when glyphs that a row lacked can be drawn.
func NewPainter(fonts *Fonts, options Options, ready func()) *Painter {
	m := measure(fonts.primary[0].font, options.Size, options.LineHeight)
	maker := newGlyphMaker(m, parseFeatures(options))
	return &Painter{
		Metrics:   m,
		sprites:   sprites{fonts: fonts, maker: maker, ready: ready},
		ligatures: ligatures{fonts: fonts, maker: maker},
	}
}

// BeginFrame starts a frame. The result increases whenever missing glyphs have become available.
// Rows that were drawn incomplete should then be drawn again.
func (p *Painter) BeginFrame() int {
	if p.sprites.collect() || p.postponed {
		p.arrived++
	}
	p.postponed, p.ligatures.spent = false, 0
	return p.arrived
}

// SkipShaping skips the shaping of new words for the rest of the frame, for output that scrolls away too fast to be read.
// Their rows count as incomplete.
func (p *Painter) SkipShaping() { p.ligatures.spent = shapingBudget }

// Cursor describes a cursor that the painter draws. A solid block is not one: it only changes the colours of its cell.
type Cursor struct {
	Shown bool
	Col   int
	Shape vt.CursorShape // a block is drawn as its outline
	Color vt.RGB
}

// Draw paints a row into picture. It resizes picture, and reuses its memory if that is large enough.
// It reports whether every glyph was available.
func (p *Painter) Draw(picture *image.RGBA, line *vt.Line, cursor Cursor) (complete bool) {
	width := len(line.Glyphs) * p.Cell.X
	if size := 4 * width * p.Cell.Y; cap(picture.Pix) < size {
		picture.Pix = make([]byte, size)
	} else {
		picture.Pix = picture.Pix[:size]
	}
	picture.Stride, picture.Rect = 4*width, image.Rect(0, 0, width, p.Cell.Y)
	row := surface{pixelsOf(picture), width}

	for x := range line.Glyphs {
		fill(row.pixels[x*p.Cell.X:][:p.Cell.X], pixelOfRGB(line.Glyphs[x].Bg))
	}
	for y := 1; y < p.Cell.Y; y++ {
		copy(row.pixels[y*width:], row.pixels[:width])
	}
	over := line.Pictures
	for ; len(over) > 0 && over[0].Z < 0; over = over[1:] {
		p.drawPicture(row, &over[0])
	}
	complete = p.drawText(row, line, cursor)
	for i := range over {
		p.drawPicture(row, &over[i])
	}
	if cursor.Shown {
		p.drawCursor(row, cursor, max(1, int(line.Glyphs[cursor.Col].Width)))
	}
	return complete
}

func (p *Painter) drawText(row surface, line *vt.Line, cursor Cursor) (complete bool) {
	splitAt := -1
	if cursor.Shown {
		splitAt = cursor.Col
	}
	shaped, complete := p.ligatures.shapeRow(line.Glyphs, splitAt)
	if !complete && !p.postponed {
		p.postponed = true
		go p.sprites.ready()
	}
	clean := 0 // from this column of pixels on, the row holds only its backgrounds
	if len(line.Pictures) > 0 {
		clean = row.width
	}
	for x := range line.Glyphs {
		g, left := &line.Glyphs[x], x*p.Cell.X
		if g.Attr&^(vt.Bold|vt.Italic) != 0 {
			p.decorate(row, left, g)
			clean = max(clean, left+p.Cell.X)
		}
		if g.Rune == 0 {
			continue
		}
		var s *sprite
		if x < len(shaped) && shaped[x] != nil {
			s = shaped[x]
		} else if s = p.sprites.get(line, x); s == nil {
			complete = false
			continue
		}
		if left >= clean && s.colors == nil && s.left >= 0 && s.right <= p.Cell.X {
			s.stamp(row.pixels[left:], row.width, pixelOfRGB(g.Fg), pixelOfRGB(g.Bg))
			continue
		}
		s.draw(row.pixels, row.width, left, pixelOfRGB(g.Fg))
		clean = max(clean, left+s.right)
	}
	return complete
}

// surface is a row's pixels.
type surface struct {
	pixels []pixel
	width  int
}

func (s surface) fill(x, y, width, height int, fg pixel) {
	for y := max(y, 0); height > 0 && (y+1)*s.width <= len(s.pixels); y, height = y+1, height-1 {
		fill(s.pixels[y*s.width:][x:min(x+width, s.width)], fg)
	}
}

// decorate draws a cell's underline and other lines. Patterns depend on the position in the row, so that they continue across cells.
func (p *Painter) decorate(row surface, left int, g *vt.Glyph) {
	width, stroke, fg := p.Cell.X, p.stroke, pixelOfRGB(g.LineColor)
	if g.Attr&vt.Strike != 0 {
		row.fill(left, p.strike, width, stroke, pixelOfRGB(g.Fg))
	}
	if g.Attr&vt.Overline != 0 {
		row.fill(left, 0, width, stroke, pixelOfRGB(g.Fg))
	}
	tall := max(0, min(p.underline-stroke, p.Cell.Y-3*stroke)) // the top of lines three strokes high
	switch style := g.Attr.Underline(); style {
	case vt.SingleUnderline:
		row.fill(left, p.underline, width, stroke, fg)
	case vt.DoubleUnderline:
		row.fill(left, tall, width, stroke, fg)
		row.fill(left, tall+2*stroke, width, stroke, fg)
	case vt.DottedUnderline, vt.DashedUnderline:
		for x := left; x < left+width; x++ {
			if style == vt.DottedUnderline && x/stroke%2 == 0 || style == vt.DashedUnderline && (x-left)*8 < width*5 {
				row.fill(x, p.underline, 1, stroke, fg)
			}
		}
	case vt.CurlyUnderline:
		for x := range width {
			middle := float64(tall) + float64(stroke)*(1.5+math.Sin(2*math.Pi*float64(x)/float64(width)))
			for y := tall; y < min(tall+3*stroke, p.Cell.Y); y++ {
				cover := min(1, max(0, float64(stroke)/2+0.6-math.Abs(float64(y)+0.5-middle)))
				at := &row.pixels[y*row.width+left+x]
				*at = at.blend(fg.spread(), uint64(cover*256))
			}
		}
	}
}

func (p *Painter) drawCursor(row surface, cursor Cursor, cells int) {
	left, width, height := cursor.Col*p.Cell.X, cells*p.Cell.X, p.Cell.Y
	stroke, fg := p.stroke, pixelOfRGB(cursor.Color)
	switch cursor.Shape {
	case vt.BarCursor:
		row.fill(left, 0, 2*stroke, height, fg)
	case vt.UnderlineCursor:
		row.fill(left, height-2*stroke, width, 2*stroke, fg)
	default:
		row.fill(left, 0, width, stroke, fg)
		row.fill(left, height-stroke, width, stroke, fg)
		row.fill(left, 0, stroke, height, fg)
		row.fill(left+width-stroke, 0, stroke, height, fg)
	}
}
