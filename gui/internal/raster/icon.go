package raster

import (
	"bytes"
	"sync"

	"github.com/go-text/typesetting/font"
	ot "github.com/go-text/typesetting/font/opentype"

	"hearth/assets"
	"hearth/vt"
)

// symbolsFont is the built-in Nerd Font, or nil in a program that was built without it.
// It is read when the first icon is needed, in the background.
var symbolsFont = sync.OnceValue(func() *font.Font {
	face, err := font.ParseTTF(bytes.NewReader(assets.SymbolsFont()))
	if err != nil {
		return nil
	}
	return face.Font
})

func hasGlyph(f *font.Font, r rune) bool {
	if f == nil {
		return false
	}
	_, ok := f.NominalGlyph(r)
	return ok
}

// isIcon reports whether r lies in one of Unicode's private use areas, where icon fonts have their glyphs.
func isIcon(r rune) bool { return r >= 0xe000 && r <= 0xf8ff || r >= 0xf0000 }

// isSeparator reports whether r is one of Powerline's shapes that are between two backgrounds.
func isSeparator(r rune) bool { return r >= 0xe0b0 && r <= 0xe0d7 && (r < 0xe0ce || r > 0xe0d1) }

// iconHasRoom reports whether the icon in column x may reach into the next cell.
// Prompts and file listings put a blank after an icon for that.
func iconHasRoom(glyphs []vt.Glyph, x int) bool {
	return x+1 < len(glyphs) && glyphs[x+1].Rune == 0 && glyphs[x+1].Bg == glyphs[x].Bg && !isSeparator(glyphs[x].Rune)
}

// overflows reports whether a font has a glyph for r that is clearly wider than a cell.
func (g *glyphMaker) overflows(face *font.Face, r rune) bool {
	id, ok := face.NominalGlyph(r)
	box, _ := face.GlyphExtents(id)
	return ok && box.Width*g.size/float32(face.Upem()) > 1.15*float32(g.Cell.X)
}

// icon fits a glyph to its cells by its bounding box, because the metrics of icon fonts do not match those of the text.
func (g *glyphMaker) icon(face *font.Face, r rune, cells int, builtIn bool) *sprite {
	id, _ := face.NominalGlyph(r)
	box, _ := face.GlyphExtents(id)
	width, height := box.Width, -box.Height
	if width <= 0 || height <= 0 {
		return blank
	}
	cellWidth, cellHeight := float32(g.Cell.X), float32(g.Cell.Y)
	scaleX, scaleY := cellWidth/width, cellHeight/height
	left, top := float32(0), float32(0)
	if !isSeparator(r) {
		room := cellWidth + 1
		if cells > 1 {
			room = 1.7 * cellWidth
		}
		em := g.size
		if builtIn {
			em *= 0.95 // its glyphs fill the whole em
		}
		scaleX = min(em/float32(face.Upem()), room/width, cellHeight/height)
		scaleY = scaleX
		left = max(0, (min(room, max(em, cellWidth))-width*scaleX)/2-0.5)
		middle := float32(g.baseline) - 0.35*g.size // the middle of a capital letter
		top = max(0, min(middle-height*scaleY/2, cellHeight-height*scaleY))
	}
	mask := g.fill(face, []placed{{id: id}}, cells*g.Cell.X+1, func(_ placed, p ot.SegmentPoint) (x, y float32) {
		return left + (p.X-box.XBearing)*scaleX, top + (box.YBearing-p.Y)*scaleY
	})
	return maskSprite(mask, 0, !isSeparator(r))
}
