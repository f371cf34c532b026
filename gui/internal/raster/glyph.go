package raster

import (
	"bytes"
	"image"
	"image/png"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font"
	ot "github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/language"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/draw"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"

	"hearth/gui/internal/raster/internal/colr"
)

// character identifies a sprite: one grapheme cluster in one variant.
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

func placedAt(glyph *shaping.Glyph, x float32) placed {
	return placed{glyph.GlyphID, x + float32(glyph.XOffset)/64, float32(glyph.YOffset) / 64}
}

// glyphMaker turns characters into sprites. Each goroutine needs its own.
type glyphMaker struct {
	Metrics
	features features
	faces    map[*font.Font]*font.Face
	// alternates says whether the features replace single glyphs of a font, such as 0 with a slashed one.
	alternates map[*font.Font]bool
	shaper     shaping.HarfbuzzShaper
	paths      vector.Rasterizer
}

func newGlyphMaker(m Metrics, f features) *glyphMaker {
	return &glyphMaker{Metrics: m, features: f, faces: map[*font.Font]*font.Face{}, alternates: map[*font.Font]bool{}}
}

func (g *glyphMaker) face(of *font.Font) *font.Face {
	if g.faces[of] == nil {
		g.faces[of] = font.NewFace(of)
		_, g.alternates[of] = g.features.substitutions(of)
	}
	return g.faces[of]
}

func (g *glyphMaker) make(c character, from typeface) *sprite {
	face := g.face(from.font)
	runes, room := []rune(c.text), float32(c.cells()*g.Cell.X)
	glyphs, advance := g.shape(face, runes)
	if len(glyphs) > 0 {
		if _, ok := face.GlyphDataColor(glyphs[0].id); ok {
			return g.layered(face, glyphs, advance, int(room))
		}
		if bitmap, ok := face.GlyphDataBitmap(glyphs[0].id); ok && bitmap.Format == font.PNG {
			return g.picture(bitmap.Data, int(room))
		}
	}
	if from.symbols || isIcon(runes[0]) && g.overflows(face, runes[0]) {
		return g.icon(face, runes[0], c.cells(), from.symbols)
	}
	if isIcon(runes[0]) { // icons are designed for one cell
		room = float32(g.Cell.X)
	}
	scale := g.size / float32(face.Upem())
	if advance*scale > room+1 {
		scale = (room + 1) / advance
	}
	left := max(0, float32(math.Floor(float64(room-advance*scale)/2)))
	return g.text(face, glyphs, from, textLayout{left: left, scaleX: scale, scaleY: scale, from: -g.Cell.X, to: int(room) + g.Cell.X})
}

// ligature makes the sprite of a glyph that can reach over many cells, to either side.
func (g *glyphMaker) ligature(face *font.Face, glyph placed, from typeface) *sprite {
	const maxReach = 32 // in cells
	letter, _ := face.NominalGlyph('M')
	// Cells are whole pixels. The glyph is stretched to match, or the parts of a long arrow would not meet.
	layout := textLayout{scaleX: float32(g.Cell.X) / max(1, face.HorizontalAdvance(letter)), scaleY: g.size / float32(face.Upem())}
	box, _ := face.GlyphExtents(glyph.id)
	left, right := round((glyph.x+box.XBearing)*layout.scaleX), round((glyph.x+box.XBearing+box.Width)*layout.scaleX)
	layout.from = max(min(left, 0)-g.Cell.X, -maxReach*g.Cell.X)
	layout.to = min(max(right, 0)+g.Cell.X, maxReach*g.Cell.X)
	return g.text(face, []placed{glyph}, from, layout)
}

// textLayout places glyphs in a cell. All but the scales are in pixels from its left edge.
type textLayout struct {
	left           float32
	scaleX, scaleY float32
	from, to       int // the pixel columns that may be painted
}

func (g *glyphMaker) text(face *font.Face, glyphs []placed, from typeface, layout textLayout) *sprite {
	mask := g.fill(face, glyphs, layout.to-layout.from, func(glyph placed, p ot.SegmentPoint) (x, y float32) {
		x, y = (glyph.x+p.X)*layout.scaleX, (glyph.y+p.Y)*layout.scaleY*g.stretch
		if from.slant {
			x += 0.2 * (y - g.size/4)
		}
		return layout.left + x - float32(layout.from), float32(g.baseline) - y
	})
	if from.embolden {
		embolden(mask, g.stroke)
	}
	return maskSprite(mask, -layout.from, true)
}

// fill rasterises glyphs into a mask of a row's height.
func (g *glyphMaker) fill(face *font.Face, glyphs []placed, width int, place func(placed, ot.SegmentPoint) (x, y float32)) *image.Alpha {
	mask := image.NewAlpha(image.Rect(0, 0, width, g.Cell.Y))
	g.paths.Reset(width, g.Cell.Y)
	for _, glyph := range glyphs {
		outline, _ := face.GlyphDataOutline(glyph.id)
		colr.Trace(&g.paths, outline, func(p ot.SegmentPoint) (x, y float32) { return place(glyph, p) })
	}
	g.paths.Draw(mask, mask.Rect, image.Opaque, image.Point{})
	return mask
}

func (g *glyphMaker) shape(face *font.Face, runes []rune) (glyphs []placed, advance float32) {
	if len(runes) == 1 && !g.alternates[face.Font] {
		id, _ := face.NominalGlyph(runes[0]) // if it is missing: glyph 0, the font's box
		return []placed{{id: id}}, face.HorizontalAdvance(id)
	}
	for i, glyph := range g.shapeRun(face, runes) {
		if i == 0 || glyph.GlyphID != 0 { // a missing mark must not hide its letter
			glyphs = append(glyphs, placedAt(&glyph, advance))
			advance += float32(glyph.Advance) / 64
		}
	}
	return glyphs, advance
}

// shapeRun returns glyphs whose lengths are in font units.
func (g *glyphMaker) shapeRun(face *font.Face, runes []rune) []shaping.Glyph {
	input := shaping.Input{
		Text: runes, RunEnd: len(runes), Direction: di.DirectionLTR, Face: face,
		Size: fixed.I(int(face.Upem())), Script: language.LookupScript(runes[0]),
	}
	if runes[0] < utf8.RuneSelf {
		input.Script = language.Latin
	}
	// Emoji and other scripts join their clusters with the ligature features, so those are never switched off for them.
	input.FontFeatures = g.features
	if input.Script != language.Latin {
		input.FontFeatures = slices.DeleteFunc(slices.Clone(g.features), func(f shaping.FontFeature) bool { return f.Value == 0 })
	}
	return g.shaper.Shape(input).Glyphs
}

// layered fits glyphs of a COLR table into the middle of their cells.
func (g *glyphMaker) layered(face *font.Face, glyphs []placed, advance float32, room int) *sprite {
	extents, _ := face.FontHExtents()
	advance = max(advance, 1)
	// An emoji is about as high as it is wide, and its font's line is often higher than that.
	height := max(float32(face.Upem()), min(advance, extents.Ascender-extents.Descender))
	scale := float64(min(float32(room)/advance, float32(g.Cell.Y)/height))
	left := (float64(room) - float64(advance)*scale) / 2
	baseline := (float64(g.Cell.Y) + float64(extents.Ascender+extents.Descender)*scale) / 2
	var layers []colr.Glyph
	for _, glyph := range glyphs {
		transform := colr.Matrix{XX: scale, YY: -scale, DX: left + float64(glyph.x)*scale, DY: baseline - float64(glyph.y)*scale}
		layers = append(layers, colr.Glyph{ID: glyph.id, Transform: transform})
	}
	return colorSprite(colr.Draw(face, layers, image.Pt(room, g.Cell.Y)))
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
