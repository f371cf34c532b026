package theme

import (
	"image"
	"image/color"
	"math"

	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/op/paint"
)

// maxWholeBox is the area in pixels up to which a box is one sprite, and so
// one draw call.
const maxWholeBox = 128 * 128

// Box is a rounded rectangle, measured in pixels. A zero Fill leaves the
// inside untouched; a zero Width draws no border.
type Box struct {
	Fill, Border  color.NRGBA
	Radius, Width int
}

// Fill paints a plain rectangle.
func Fill(ops *op.Ops, r image.Rectangle, c color.NRGBA) {
	if c.A != 0 && !r.Empty() {
		paint.FillShape(ops, c, clip.Rect(r).Op())
	}
}

// DrawBox paints b over r, each pixel once.
func (t *Theme) DrawBox(ops *op.Ops, r image.Rectangle, b Box) {
	if r.Empty() || b.Fill.A == 0 && b.Width == 0 {
		return
	}
	b.Radius = min(max(b.Radius, b.Width), r.Dx()/2, r.Dy()/2)
	if r.Dx()*r.Dy() <= maxWholeBox {
		blit(ops, t.boxSprite(r.Size(), b), r.Min, r)
		return
	}
	n, w := b.Radius, b.Width
	x0, y0, x1, y1 := r.Min.X, r.Min.Y, r.Max.X, r.Max.Y
	if n > 0 {
		s := t.boxSprite(image.Pt(2*n, 2*n), b)
		blit(ops, s, r.Min, image.Rect(x0, y0, x0+n, y0+n))
		blit(ops, s, image.Pt(x1-2*n, y0), image.Rect(x1-n, y0, x1, y0+n))
		blit(ops, s, image.Pt(x0, y1-2*n), image.Rect(x0, y1-n, x0+n, y1))
		blit(ops, s, image.Pt(x1-2*n, y1-2*n), image.Rect(x1-n, y1-n, x1, y1))
	}
	Fill(ops, image.Rect(x0+n, y0+w, x1-n, y0+n), b.Fill)
	Fill(ops, image.Rect(x0+w, y0+n, x1-w, y1-n), b.Fill)
	Fill(ops, image.Rect(x0+n, y1-n, x1-n, y1-w), b.Fill)
	Fill(ops, image.Rect(x0+n, y0, x1-n, y0+w), b.Border)
	Fill(ops, image.Rect(x0+n, y1-w, x1-n, y1), b.Border)
	Fill(ops, image.Rect(x0, y0+n, x0+w, y1-n), b.Border)
	Fill(ops, image.Rect(x1-w, y0+n, x1, y1-n), b.Border)
}

func (t *Theme) boxSprite(size image.Point, b Box) paint.ImageOp {
	hx, hy, radius := float64(size.X)/2, float64(size.Y)/2, float64(b.Radius)
	return t.sprite(spriteKey{size: size, box: b}, func(x, y float64) color.RGBA {
		dx, dy := math.Abs(x-hx)-hx+radius, math.Abs(y-hy)-hy+radius
		outside := max(dx, dy) - radius // signed distance to the outline
		if dx > 0 && dy > 0 {
			outside = math.Hypot(dx, dy) - radius
		}
		outer, inner := clamp(0.5-outside), clamp(0.5-outside-float64(b.Width))
		switch {
		case b.Width == 0:
			return cover(b.Fill, outer)
		case b.Fill.A == 0:
			return cover(b.Border, outer-inner)
		default:
			return cover(Mix(b.Border, b.Fill, float32(inner)), outer)
		}
	})
}
