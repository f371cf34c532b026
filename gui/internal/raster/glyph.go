package raster

import (
	"bytes"
	"image"
	"image/png"
	"math"
	"unicode"

	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font"
	ot "github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/language"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/draw"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"
)

// character is what a sprite shows: one grapheme cluster in one variant.
type character struct {
	text    string
	variant variant
	wide    bool
}

func (c character) cells() int {
	if c.wide {
		return 2
	}
	return 1
}

// isEmoji reports whether the character is a picture rather than a letter.
func (c character) isEmoji() bool {
	runes := []rune(c.text)
	for _, r := range runes {
		if r == '\ufe0e' || r == '\ufe0f' {
			return r == '\ufe0f'
		}
	}
	first := runes[0]
	return c.wide && (first >= 0x1f000 && first < 0x1fb00 || first >= 0x2300 && first < 0x2c00)
}

// placed is a glyph and its offset from the cluster's origin, in font units.
type placed struct {
	id   font.GID
	x, y float32
}

// glyphMaker turns characters into sprites. Each goroutine needs its own.
type glyphMaker struct {
	Metrics
	faces  map[*font.Font]*font.Face
	shaper shaping.HarfbuzzShaper
	paths  vector.Rasterizer
}

func newGlyphMaker(m Metrics) *glyphMaker {
	return &glyphMaker{Metrics: m, faces: map[*font.Font]*font.Face{}}
}

func (g *glyphMaker) make(c character, from typeface) *sprite {
	face := g.faces[from.font]
	if face == nil {
		face = font.NewFace(from.font)
		g.faces[from.font] = face
	}
	runes, room := []rune(c.text), float32(c.cells()*g.Cell.X)
	glyphs, advance := g.shape(face, runes)
	if len(glyphs) > 0 {
		if bitmap, ok := face.GlyphDataBitmap(glyphs[0].id); ok && bitmap.Format == font.PNG {
			return g.picture(bitmap.Data, int(room))
		}
	}

	scale, limit := g.size/float32(face.Upem()), room+1
	if unicode.Is(unicode.Co, runes[0]) { // icon fonts count on the next cell being blank
		limit += float32(g.Cell.X) * 0.6
	}
	if advance*scale > limit {
		scale = limit / advance
	}
	margin := g.Cell.X
	left := float32(margin) + max(0, float32(math.Floor(float64(room-advance*scale)/2)))
	mask := image.NewAlpha(image.Rect(0, 0, int(room)+2*margin, g.Cell.Y))
	g.paths.Reset(mask.Rect.Dx(), mask.Rect.Dy())
	for _, glyph := range glyphs {
		outline, _ := face.GlyphDataOutline(glyph.id)
		g.trace(outline, func(p ot.SegmentPoint) (x, y float32) {
			x, y = (glyph.x+p.X)*scale, (glyph.y+p.Y)*scale*g.stretch
			if from.slant {
				x += 0.2 * (y - g.size/4)
			}
			return left + x, float32(g.baseline) - y
		})
	}
	g.paths.Draw(mask, mask.Rect, image.Opaque, image.Point{})
	if from.embolden {
		embolden(mask, g.stroke)
	}
	return maskSprite(mask, margin, true)
}

func (g *glyphMaker) shape(face *font.Face, runes []rune) (glyphs []placed, advance float32) {
	if len(runes) == 1 {
		id, _ := face.NominalGlyph(runes[0]) // else glyph 0, the font's box
		return []placed{{id: id}}, face.HorizontalAdvance(id)
	}
	shaped := g.shaper.Shape(shaping.Input{
		Text: runes, RunEnd: len(runes), Direction: di.DirectionLTR, Face: face,
		Size: fixed.I(int(face.Upem())), Script: language.LookupScript(runes[0]),
	})
	for i, glyph := range shaped.Glyphs {
		if i == 0 || glyph.GlyphID != 0 { // a missing mark must not hide its letter
			glyphs = append(glyphs, placed{glyph.GlyphID, advance + float32(glyph.XOffset)/64, float32(glyph.YOffset) / 64})
			advance += float32(glyph.Advance) / 64
		}
	}
	return glyphs, advance
}

func (g *glyphMaker) trace(outline font.GlyphOutline, place func(ot.SegmentPoint) (x, y float32)) {
	for _, segment := range outline.Segments {
		ax, ay := place(segment.Args[0])
		bx, by := place(segment.Args[1])
		switch segment.Op {
		case ot.SegmentOpMoveTo:
			g.paths.ClosePath()
			g.paths.MoveTo(ax, ay)
		case ot.SegmentOpLineTo:
			g.paths.LineTo(ax, ay)
		case ot.SegmentOpQuadTo:
			g.paths.QuadTo(ax, ay, bx, by)
		case ot.SegmentOpCubeTo:
			cx, cy := place(segment.Args[2])
			g.paths.CubeTo(ax, ay, bx, by, cx, cy)
		}
	}
	g.paths.ClosePath()
}

// embolden smears a mask to the right.
func embolden(mask *image.Alpha, by int) {
	for range by {
		for y := range mask.Rect.Dy() {
			row := mask.Pix[y*mask.Stride:][:mask.Rect.Dx()]
			for x := len(row) - 1; x > 0; x-- {
				row[x] = uint8(min(255, int(row[x])+int(row[x-1])*2/3))
			}
		}
	}
}

// picture fits a colour bitmap into the middle of its cells.
func (g *glyphMaker) picture(data []byte, room int) *sprite {
	source, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return &sprite{}
	}
	size := source.Bounds().Size()
	scale := min(float32(room)/float32(size.X), float32(g.Cell.Y)/float32(size.Y))
	size = image.Pt(round(float32(size.X)*scale), round(float32(size.Y)*scale))
	corner := image.Pt(room, g.Cell.Y).Sub(size).Div(2)
	scaled := image.NewNRGBA(image.Rectangle{corner, corner.Add(size)})
	draw.BiLinear.Scale(scaled, scaled.Rect, source, source.Bounds(), draw.Src, nil)
	return colorSprite(scaled)
}
