package theme

import (
	"image"
	"image/color"
	"math"

	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/op/paint"
)

// Gio stencils every clip path again in every frame, which a software renderer
// does slowly. So curves are rasterised once into small images, the sprites,
// and everything else is a plain rectangle.

// maxSprites bounds the cache, because resizing a window keeps producing new sizes.
const maxSprites = 256

type spriteKey struct {
	size image.Point
	box  Box
	icon Icon
	fg   color.NRGBA
}

type sprites map[spriteKey]paint.ImageOp

// sprite returns the image for key; shade colours each pixel, given its centre.
func (t *Theme) sprite(key spriteKey, shade func(x, y float64) color.RGBA) paint.ImageOp {
	if s, ok := t.sprites[key]; ok {
		return s
	}
	if t.sprites == nil || len(t.sprites) >= maxSprites {
		t.sprites = sprites{}
	}
	img := image.NewRGBA(image.Rectangle{Max: key.size})
	for y := range key.size.Y {
		for x := range key.size.X {
			img.SetRGBA(x, y, shade(float64(x)+0.5, float64(y)+0.5))
		}
	}
	s := paint.NewImageOp(img)
	s.Filter = paint.FilterNearest
	t.sprites[key] = s
	return s
}

// blit paints the part of s, placed at origin, that lies in part.
func blit(ops *op.Ops, s paint.ImageOp, origin image.Point, part image.Rectangle) {
	defer clip.Rect(part).Push(ops).Pop()
	defer op.Offset(origin).Push(ops).Pop()
	s.Add(ops)
	paint.PaintOp{}.Add(ops)
}

// cover premultiplies c by a coverage, in linear light as Gio blends.
func cover(c color.NRGBA, coverage float64) color.RGBA {
	a := clamp(coverage) * float64(c.A) / 255
	switch a {
	case 0:
		return color.RGBA{}
	case 1:
		return color.RGBA(c)
	}
	k := math.Pow(a, 1/2.2)
	scale := func(v uint8) uint8 { return uint8(float64(v)*k + 0.5) }
	return color.RGBA{R: scale(c.R), G: scale(c.G), B: scale(c.B), A: uint8(a*255 + 0.5)}
}

// stroked is like cover, for thin strokes.
// Blending in linear light makes light strokes look thicker and dark ones thinner, so this corrects the coverage.
func (p *Palette) stroked(fg color.NRGBA, coverage float64) color.RGBA {
	if fg.G > p.Panel.G {
		return cover(fg, math.Pow(clamp(coverage), 1.4))
	}
	return cover(fg, 1-math.Pow(1-clamp(coverage), 1.8))
}

func clamp(v float64) float64 { return min(max(v, 0), 1) }
