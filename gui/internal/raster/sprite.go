package raster

import (
	"image"
	"math"
	"sync"
)

// sprite is a glyph as a list of its painted pixels, which are about a quarter of a cell.
// Positions count from the corner of the glyph's cell, and stay within its row.
type sprite struct {
	dots []dot
	// solid is how many dots at the start have full cover.
	solid int
	// colors holds a pixel for each dot of a colour glyph, and is nil for one
	// that takes the text's colour.
	colors []pixel
	// left and right bound the dots' columns; right is the first past them.
	left, right int
}

type dot struct {
	x, y  int16
	cover uint16 // 1 to 256
}

// textCover thickens partial cover a little, since blending sRGB values
// directly makes thin strokes look thinner than they are.
var textCover = sync.OnceValue(func() *[256]uint16 {
	var table [256]uint16
	for i := range table {
		table[i] = uint16(math.Round(256 * math.Pow(float64(i)/255, 0.8)))
	}
	return &table
})

func exactCover(alpha uint8) uint16 { return uint16(alpha) + uint16(alpha>>7) }

// maskSprite takes a mask whose column shift is the cell's left edge.
func maskSprite(mask *image.Alpha, shift int, text bool) *sprite {
	s, table := &sprite{}, textCover()
	for y := range mask.Rect.Dy() {
		for x, alpha := range mask.Pix[y*mask.Stride:][:mask.Rect.Dx()] {
			switch {
			case alpha < 3:
			case text:
				s.add(x-shift, y, table[alpha])
			default:
				s.add(x-shift, y, exactCover(alpha))
			}
		}
	}
	for i, d := range s.dots {
		if d.cover == 256 {
			s.dots[s.solid], s.dots[i] = d, s.dots[s.solid]
			s.solid++
		}
	}
	return s
}

func colorSprite(picture *image.NRGBA) *sprite {
	s := &sprite{}
	for y := picture.Rect.Min.Y; y < picture.Rect.Max.Y; y++ {
		for x := picture.Rect.Min.X; x < picture.Rect.Max.X; x++ {
			if c := picture.NRGBAAt(x, y); c.A > 0 {
				s.add(x, y, exactCover(c.A))
				s.colors = append(s.colors, pixelOf(c.R, c.G, c.B))
			}
		}
	}
	return s
}

func (s *sprite) add(x, y int, cover uint16) {
	s.dots = append(s.dots, dot{int16(x), int16(y), cover})
	s.left, s.right = min(s.left, x), max(s.right, x+1)
}

// stamp is a faster draw for a single-colour sprite on a known background, so it need not read the pixels.
// pixels starts at the corner of the sprite's cell.
func (s *sprite) stamp(pixels []pixel, width int, fg, background pixel) {
	base := background.spread() << 8
	step := fg.spread() - background.spread() // a channel may borrow from the next; the sum below cancels that
	for _, d := range s.dots[:s.solid] {
		pixels[int(d.y)*width+int(d.x)] = fg
	}
	for _, d := range s.dots[s.solid:] {
		mixed := (base + step*uint64(d.cover)) >> 8 & channels
		pixels[int(d.y)*width+int(d.x)] = pixel(mixed | mixed>>24)
	}
}

// draw blends the sprite into a row of the given width, at column x.
func (s *sprite) draw(pixels []pixel, width, x int, fg pixel) {
	for i, d := range s.dots {
		if s.colors != nil {
			fg = s.colors[i]
		}
		if column := x + int(d.x); column >= 0 && column < width {
			p := &pixels[int(d.y)*width+column]
			*p = p.blend(fg.spread(), uint64(d.cover))
		}
	}
}
