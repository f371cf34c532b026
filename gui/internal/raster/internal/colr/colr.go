// Package colr draws the colour glyphs of OpenType's COLR table: version 0's layers, and version 1's graphs of paints.
// A variable paint is drawn as the font's default instance.
package colr

import (
	"image"
	"image/color"

	"github.com/go-text/typesetting/font"
	ot "github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/font/opentype/tables"
	"golang.org/x/image/vector"
)

// Limits on a glyph's graph, which a damaged font can make endless.
const (
	maxDepth  = 64
	maxPaints = 20000
)

// textColorIndex names the colour of the text in place of one of the palette.
const textColorIndex = 0xffff

// textColor is a grey that replaces the text's colour, because a drawn glyph is reused on any background.
var textColor = tables.ColorRecord{Red: 0x90, Green: 0x90, Blue: 0x90, Alpha: 0xff}

// Glyph is a colour glyph and its place. Transform takes font units to pixels.
type Glyph struct {
	ID        font.GID
	Transform Matrix
}

// Draw paints glyphs over each other, on a new picture of the given size.
func Draw(face *font.Face, glyphs []Glyph, size image.Point) *image.NRGBA {
	r := &renderer{face: face, size: size}
	canvas := r.newLayer()
	for _, glyph := range glyphs {
		if paint, ok := face.GlyphDataColor(glyph.ID); ok {
			r.paint(canvas, paint.Paint, glyph.Transform, nil)
		}
	}
	picture := image.NewNRGBA(image.Rectangle{Max: size})
	for i, c := range canvas {
		straight := c.straight()
		channel := func(v float32) uint8 { return uint8(max(0, min(v, 1))*255 + 0.5) }
		picture.SetNRGBA(i%size.X, i/size.X, color.NRGBA{channel(straight[0]), channel(straight[1]), channel(straight[2]), channel(c[3])})
	}
	return picture
}

// layer holds pixels, row by row. mask says how much of each pixel a paint may cover; a nil mask allows everything.
type (
	layer []rgba
	mask  []uint8
)

type renderer struct {
	face          *font.Face
	size          image.Point
	paths         vector.Rasterizer
	depth, paints int
}

func (r *renderer) newLayer() layer { return make(layer, r.size.X*r.size.Y) }

// paint draws a paint over what is on a layer.
func (r *renderer) paint(to layer, paint tables.PaintTable, transform Matrix, clip mask) {
	r.paints++
	r.depth++
	defer func() { r.depth-- }()
	if r.depth > maxDepth || r.paints > maxPaints {
		return
	}
	switch p := paint.(type) {
	case tables.PaintColrLayersResolved:
		for _, flat := range p {
			solid := tables.PaintSolid{PaletteIndex: flat.PaletteIndex, Alpha: fixedOne}
			r.paint(to, tables.PaintGlyph{GlyphID: flat.GlyphID, Paint: solid}, transform, clip)
		}
	case tables.PaintColrLayers:
		layers, _ := r.face.COLR.LayerList.Resolve(p) // none, if the font is damaged
		for _, child := range layers {
			r.paint(to, child, transform, clip)
		}
	case tables.PaintColrGlyph:
		if child, ok := r.face.GlyphDataColor(font.GID(p.GlyphID)); ok {
			r.paint(to, child.Paint, transform, clip)
		}
	case tables.PaintGlyph:
		r.paint(to, p.Paint, transform, r.outline(font.GID(p.GlyphID), transform, clip))
	case tables.PaintComposite:
		source, backdrop := r.newLayer(), r.newLayer()
		r.paint(source, p.SourcePaint, transform, nil)
		r.paint(backdrop, p.BackdropPaint, transform, nil)
		r.fill(to, clip, func(i int) rgba { return composite(source[i], backdrop[i], p.CompositeMode) })
	default:
		if child, inner := transformOf(paint); child != nil {
			r.paint(to, child, transform.after(inner), clip)
		} else if shade := r.shaderOf(paint); shade != nil {
			r.shade(to, shade, transform, clip)
		}
	}
}

// shade fills with a shader, which it asks for the colour at the middle of each pixel.
func (r *renderer) shade(to layer, shade shader, transform Matrix, clip mask) {
	inverse, ok := transform.inverse()
	if !ok {
		return
	}
	r.fill(to, clip, func(i int) rgba { return shade(inverse.apply(float64(i%r.size.X)+0.5, float64(i/r.size.X)+0.5)) })
}

func (r *renderer) fill(to layer, clip mask, colorAt func(i int) rgba) {
	for i := range to {
		cover := float32(1)
		if clip != nil {
			cover = float32(clip[i]) / 255
		}
		if cover > 0 {
			source := colorAt(i).times(cover)
			to[i] = source.plus(to[i].times(1 - source[3]))
		}
	}
}

// outline returns the part of clip that lies inside a glyph.
func (r *renderer) outline(id font.GID, transform Matrix, clip mask) mask {
	outline, _ := r.face.GlyphDataOutline(id)
	r.paths.Reset(r.size.X, r.size.Y)
	Trace(&r.paths, outline, func(p ot.SegmentPoint) (x, y float32) {
		px, py := transform.apply(float64(p.X), float64(p.Y))
		return float32(px), float32(py)
	})
	inside := image.NewAlpha(image.Rectangle{Max: r.size})
	r.paths.Draw(inside, inside.Rect, image.Opaque, image.Point{})
	for i, cover := range clip {
		inside.Pix[i] = uint8(int(inside.Pix[i]) * int(cover) / 255)
	}
	return inside.Pix
}

// Trace adds an outline to a rasterizer. place takes its points to pixels.
func Trace(paths *vector.Rasterizer, outline font.GlyphOutline, place func(ot.SegmentPoint) (x, y float32)) {
	for _, segment := range outline.Segments {
		ax, ay := place(segment.Args[0])
		bx, by := place(segment.Args[1])
		switch segment.Op {
		case ot.SegmentOpMoveTo:
			paths.ClosePath()
			paths.MoveTo(ax, ay)
		case ot.SegmentOpLineTo:
			paths.LineTo(ax, ay)
		case ot.SegmentOpQuadTo:
			paths.QuadTo(ax, ay, bx, by)
		case ot.SegmentOpCubeTo:
			cx, cy := place(segment.Args[2])
			paths.CubeTo(ax, ay, bx, by, cx, cy)
		}
	}
	paths.ClosePath()
}
