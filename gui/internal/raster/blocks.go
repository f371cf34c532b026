package raster

import (
	"image"
	"math"
)

// quadrants describes U+2596 to U+259F: bit 0 is the upper left quarter, then
// upper right, lower left and lower right.
var quadrants = [...]uint8{4, 8, 1, 13, 9, 7, 11, 2, 6, 14}

func (c canvas) block(r rune) {
	eighths := func(left, top, right, bottom int) {
		c.fill(image.Rect((c.w*left+4)/8, (c.h*top+4)/8, (c.w*right+4)/8, (c.h*bottom+4)/8), 0xff)
	}
	switch {
	case r == '▀':
		eighths(0, 0, 8, 4)
	case r <= '█':
		eighths(0, int('█'-r), 8, 8)
	case r <= '▏':
		eighths(0, 0, int('▐'-r), 8)
	case r == '▐':
		eighths(4, 0, 8, 8)
	case r <= '▓':
		c.fill(c.Rect, uint8(64*(r-'▐')))
	case r == '▔':
		eighths(0, 0, 8, 1)
	case r == '▕':
		eighths(7, 0, 8, 8)
	default:
		for i := range 4 {
			if quadrants[r-'▖']>>i&1 != 0 {
				eighths(i%2*4, i/2*4, i%2*4+4, i/2*4+4)
			}
		}
	}
}

func (c canvas) braille(r rune) {
	size := max(1, c.w/4)
	for bit, at := range [8]image.Point{{0, 0}, {0, 1}, {0, 2}, {1, 0}, {1, 1}, {1, 2}, {0, 3}, {1, 3}} {
		if r>>bit&1 != 0 {
			x, y := c.w*(2*at.X+1)/4-size/2, c.h*(2*at.Y+1)/8-size/2
			c.fill(image.Rect(x, y, x+size, y+size), 0xff)
		}
	}
}

// powerline draws U+E0B0 to U+E0BF: an arrow, a half circle and two slants,
// each solid and as a line, each facing right and left.
func (c canvas) powerline(r rune) {
	w, h := float64(c.w), float64(c.h)
	shape, mirrored, line := (r-0xe0b0)/4, r&2 != 0, r&1 != 0
	c.shade(func(x, y float64) float64 {
		if mirrored {
			x = w - x
		}
		var depth float64
		switch off := math.Abs(y - h/2); shape {
		case 0:
			depth = (w*h/2 - x*h/2 - off*w) / math.Hypot(w, h/2)
		case 1:
			depth = (1 - math.Hypot(x/w, off/(h/2))) * min(w, h/2)
			if line {
				depth -= float64(c.stroke) / 2
			}
		case 2:
			depth = c.below(x, y)
		default:
			depth = c.below(x, h-y)
		}
		if line {
			return c.outline(depth)
		}
		return depth
	})
}
