package theme

import (
	"hash/maphash"
	"image"
	"image/color"
	"image/draw"
	"time"

	"gioui.org/f32"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/op/paint"
	"gioui.org/text"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"
)

// Runs that are no longer drawn are dropped after this much has been rasterised, or this time has passed.
// Labels with a count or a time in them would otherwise fill the cache in any long session.
const (
	maxRunBytes = 4 << 20
	maxRunAge   = time.Minute
)

// outliner is implemented by the patched Gio's shaper. Without it, text is drawn as paths.
type outliner interface {
	Outline(text.GlyphID) (outline font.GlyphOutline, scale float32, ok bool)
}

// A run is a piece of one line of text, as an image.
type run struct {
	image  paint.ImageOp
	bounds image.Rectangle // from the first glyph's dot; empty if it has to be a path
	emoji  bool            // some glyphs are pictures, which the image lacks
}

// runs caches in two generations: a run that is drawn moves to the newer one.
type runs struct {
	newer, older map[uint64]run
	bytes        int // of newer
	swept        time.Time
	raster       vector.Rasterizer
	outlines     map[text.GlyphID]outline
	shades       map[color.NRGBA]*[256][4]uint8
}

// outline is a cached result of the outliner, which is slow.
type outline struct {
	font.GlyphOutline
	scale  float32
	traced bool
}

func (c *runs) outline(source outliner, id text.GlyphID) outline {
	const most = 4096
	o, ok := c.outlines[id]
	if !ok {
		if c.outlines == nil || len(c.outlines) >= most {
			c.outlines = map[text.GlyphID]outline{}
		}
		o.GlyphOutline, o.scale, o.traced = source.Outline(id)
		c.outlines[id] = o
	}
	return o
}

var runSeed = maphash.MakeSeed()

// Sweep drops the images of text that is no longer drawn. Call it between frames.
func (t *Theme) Sweep(now time.Time) {
	if c := &t.runs; c.bytes > maxRunBytes || now.Sub(c.swept) > maxRunAge {
		c.older = c.newer
		c.newer = nil
		c.bytes = 0
		c.swept = now
	}
}

// DrawGlyphs paints glyphs of one line where the shaper put them, from a cached
// image if it can.
func (t *Theme) DrawGlyphs(ops *op.Ops, glyphs []text.Glyph, fg color.NRGBA) {
	r := t.run(glyphs, fg)
	if r.bounds.Empty() {
		t.TraceGlyphs(ops, glyphs, fg)
		return
	}
	place := r.bounds.Add(image.Pt(glyphs[0].X.Floor(), int(glyphs[0].Y)))
	blit(ops, r.image, place.Min, place)
	if r.emoji {
		defer op.Offset(image.Pt(glyphs[0].X.Round(), int(glyphs[0].Y))).Push(ops).Pop()
		t.Shaper().Bitmaps(glyphs).Add(ops)
	}
}

// TraceGlyphs paints glyphs of one line as a path, which keeps no image but
// costs time in every frame.
func (t *Theme) TraceGlyphs(ops *op.Ops, glyphs []text.Glyph, fg color.NRGBA) {
	dot := f32.Pt(float32(glyphs[0].X)/64, float32(glyphs[0].Y))
	defer op.Affine(f32.AffineId().Offset(dot)).Push(ops).Pop()
	paint.FillShape(ops, fg, clip.Outline{Path: t.Shaper().Shape(glyphs)}.Op())
	t.Shaper().Bitmaps(glyphs).Add(ops)
}

func (t *Theme) run(glyphs []text.Glyph, fg color.NRGBA) run {
	source, ok := any(t.Shaper()).(outliner)
	if !ok {
		return run{}
	}
	var h maphash.Hash
	h.SetSeed(runSeed)
	maphash.WriteComparable(&h, fg)
	for _, g := range glyphs {
		maphash.WriteComparable(&h, struct {
			id  text.GlyphID
			dot fixed.Point26_6
		}{g.ID, dotOf(g, glyphs[0])})
	}
	c, key := &t.runs, h.Sum64()
	r, ok := c.newer[key]
	if ok {
		return r
	}
	if r, ok = c.older[key]; !ok {
		r = t.rasterise(source, glyphs, fg)
	}
	if c.newer == nil {
		c.newer = map[uint64]run{}
	}
	c.newer[key] = r
	c.bytes += 4*r.bounds.Dx()*r.bounds.Dy() + 128
	return r
}

// dotOf returns g's origin, measured from the pixel where first begins.
func dotOf(g, first text.Glyph) fixed.Point26_6 {
	return fixed.Point26_6{X: g.X - fixed.I(first.X.Floor()), Y: 0}.Sub(g.Offset)
}

func (t *Theme) rasterise(source outliner, glyphs []text.Glyph, fg color.NRGBA) run {
	c := &t.runs
	var extent fixed.Rectangle26_6
	for _, g := range glyphs {
		extent = extent.Union(g.Bounds.Add(dotOf(g, glyphs[0])))
	}
	bounds := image.Rect(extent.Min.X.Floor(), extent.Min.Y.Floor(), extent.Max.X.Ceil(), extent.Max.Y.Ceil()).Inset(-1)
	c.raster.Reset(bounds.Dx(), bounds.Dy())
	c.raster.DrawOp = draw.Src
	emoji := false
	for _, g := range glyphs {
		o := c.outline(source, g.ID)
		emoji = emoji || !o.traced
		dot := dotOf(g, glyphs[0]).Sub(fixed.P(bounds.Min.X, bounds.Min.Y))
		trace(&c.raster, o.GlyphOutline, o.scale, float32(dot.X)/64, float32(dot.Y)/64)
	}
	mask := image.NewAlpha(c.raster.Bounds())
	c.raster.Draw(mask, mask.Rect, image.Opaque, image.Point{})

	shades, img := t.shades(fg), image.NewRGBA(mask.Rect)
	for i, a := range mask.Pix {
		*(*[4]uint8)(img.Pix[4*i:]) = shades[a]
	}
	r := run{image: paint.NewImageOp(img), bounds: bounds, emoji: emoji}
	r.image.Filter = paint.FilterNearest
	return r
}

// shades returns the pixel of a colour for each coverage.
func (t *Theme) shades(fg color.NRGBA) *[256][4]uint8 {
	const most = 64
	c := &t.runs
	if c.shades[fg] == nil {
		if c.shades == nil || len(c.shades) >= most {
			c.shades = map[color.NRGBA]*[256][4]uint8{}
		}
		c.shades[fg] = new([256][4]uint8)
		for a := range 256 {
			s := t.stroked(fg, float64(a)/255)
			c.shades[fg][a] = [4]uint8{s.R, s.G, s.B, s.A}
		}
	}
	return c.shades[fg]
}

func trace(z *vector.Rasterizer, outline font.GlyphOutline, scale, x, y float32) {
	for i, seg := range outline.Segments {
		var p [3]f32.Point
		for k, a := range seg.Args {
			p[k] = f32.Pt(x+a.X*scale, y-a.Y*scale)
		}
		switch seg.Op {
		case opentype.SegmentOpMoveTo:
			if i > 0 {
				z.ClosePath()
			}
			z.MoveTo(p[0].X, p[0].Y)
		case opentype.SegmentOpLineTo:
			z.LineTo(p[0].X, p[0].Y)
		case opentype.SegmentOpQuadTo:
			z.QuadTo(p[0].X, p[0].Y, p[1].X, p[1].Y)
		case opentype.SegmentOpCubeTo:
			z.CubeTo(p[0].X, p[0].Y, p[1].X, p[1].Y, p[2].X, p[2].Y)
		}
	}
	z.ClosePath()
}
