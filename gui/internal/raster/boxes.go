package raster

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"strings"
)

// boxArms describes U+2500 to U+257F by their left, right, upper and lower
// arm: 1 is light, 2 heavy and 3 double. Arcs and diagonals have "----".
const boxArms = "" +
	"1100 2200 0011 0022 1100 2200 0011 0022 1100 2200 0011 0022 0101 0201 0102 0202 " +
	"1001 2001 1002 2002 0110 0210 0120 0220 1010 2010 1020 2020 0111 0211 0121 0112 " +
	"0122 0221 0212 0222 1011 2011 1021 1012 1022 2021 2012 2022 1101 2101 1201 2201 " +
	"1102 2102 1202 2202 1110 2110 1210 2210 1120 2120 1220 2220 1111 2111 1211 2211 " +
	"1121 1112 1122 2121 1221 2112 1212 2221 2212 2122 1222 2222 1100 2200 0011 0022 " +
	"3300 0033 0301 0103 0303 3001 1003 3003 0310 0130 0330 3010 1030 3030 0311 0133 " +
	"0333 3011 1033 3033 3301 1103 3303 3310 1130 3330 3311 1133 3333 ---- ---- ---- " +
	"---- ---- ---- ---- 1000 0010 0100 0001 2000 0020 0200 0002 1200 0012 2100 0021 "

const double = 3

// canvas draws the characters that must meet their neighbours exactly, and
// so are made to fit the cell instead of coming from a font.
type canvas struct {
	*image.Alpha
	w, h, stroke int
}

// drawn returns the sprite of such a character, or nil for any other.
func drawn(r rune, m Metrics) *sprite {
	box, block := r >= 0x2500 && r < 0x2580, r >= 0x2580 && r < 0x25a0
	braille, powerline := r >= 0x2800 && r < 0x2900, r >= 0xe0b0 && r < 0xe0c0
	if !box && !block && !braille && !powerline {
		return nil
	}
	c := canvas{image.NewAlpha(image.Rectangle{Max: m.Cell}), m.Cell.X, m.Cell.Y, m.stroke}
	switch {
	case block:
		c.block(r)
	case braille:
		c.braille(r)
	case powerline:
		c.powerline(r)
	case r >= '╭' && r <= '╰':
		c.arc(r == '╭' || r == '╰', r == '╭' || r == '╮')
	case r >= '╱' && r <= '╳':
		c.diagonals(r != '╲', r != '╱')
	default:
		c.lines(boxArms[5*(r-0x2500):][:4])
		c.dash(r)
	}
	return maskSprite(c.Alpha, 0, false)
}

func (c canvas) fill(area image.Rectangle, alpha uint8) {
	draw.Draw(c, area, image.NewUniform(color.Alpha{A: alpha}), image.Point{}, draw.Src)
}

// band is where a line of the given thickness lies in the middle of a side.
func band(side, thickness int) (from, to int) {
	return (side - thickness) / 2, (side-thickness)/2 + thickness
}

// lines draws double arms as a wide band with a channel cut out of it, and
// the single ones over that.
func (c canvas) lines(arms string) {
	weight := func(arm int) int { return int(arms[arm] - '0') }
	// paint draws an arm from its edge across a middle band of thickness reach.
	paint := func(arm, thickness, reach int, alpha uint8) {
		along, across := c.w, c.h
		if arm >= 2 {
			along, across = c.h, c.w
		}
		from, to := band(along, reach)
		if arm%2 == 0 {
			from = 0
		} else {
			to = along
		}
		near, far := band(across, thickness)
		area := image.Rect(from, near, to, far)
		if arm >= 2 {
			area = image.Rect(near, from, far, to)
		}
		c.fill(area, alpha)
	}
	crossing := func(arm int) (a, b int) { return weight(arm&2 ^ 2), weight(arm&2 ^ 3) }
	for _, channel := range []bool{false, true} {
		for arm := range 4 {
			switch a, b := crossing(arm); {
			case weight(arm) != double:
			case channel:
				paint(arm, c.stroke, c.stroke, 0)
			default:
				paint(arm, double*c.stroke, max(a, b, 1)*c.stroke, 0xff)
			}
		}
	}
	for arm := range 4 {
		a, b := crossing(arm)
		reach := max(a, b, 1) * c.stroke
		if a == double && b == double && weight(arm^1) == 0 {
			reach = -c.stroke // the arm ends at the nearer of the two lines
		}
		if w := weight(arm); w == 1 || w == 2 {
			paint(arm, w*c.stroke, reach, 0xff)
		}
	}
}

// dash cuts the gaps of a dashed line.
func (c canvas) dash(r rune) {
	dashes := 0
	for i, set := range []string{"╌╍╎╏", "┄┅┆┇", "┈┉┊┋"} {
		if strings.ContainsRune(set, r) {
			dashes = i + 2
		}
	}
	for i := 1; i <= dashes; i++ {
		if vertical := r&2 != 0; vertical {
			c.fill(image.Rect(0, c.h*i/dashes-max(1, c.h/dashes/3), c.w, c.h*i/dashes), 0)
		} else {
			c.fill(image.Rect(c.w*i/dashes-max(1, c.w/dashes/3), 0, c.w*i/dashes, c.h), 0)
		}
	}
}

// shade sets each pixel's coverage from how far its centre lies inside a shape.
func (c canvas) shade(depth func(x, y float64) float64) {
	for y := range c.h {
		for x := range c.w {
			cover := min(1, max(0, depth(float64(x)+0.5, float64(y)+0.5)+0.5))
			c.Pix[y*c.Stride+x] = max(c.Pix[y*c.Stride+x], uint8(cover*255))
		}
	}
}

// outline turns a shape's depth into that of a line along its edge.
func (c canvas) outline(depth float64) float64 { return float64(c.stroke)/2 - math.Abs(depth) }

func (c canvas) arc(right, down bool) {
	left, _ := band(c.w, c.stroke)
	top, _ := band(c.h, c.stroke)
	half := float64(c.stroke) / 2
	radius := float64(min(c.w, c.h))/2 - half
	c.shade(func(x, y float64) float64 {
		x, y = x-float64(left)-half, y-float64(top)-half
		if !right {
			x = -x
		}
		if !down {
			y = -y
		}
		x, y = radius-x, radius-y
		return c.outline(math.Hypot(max(x, 0), max(y, 0)) + min(0, max(x, y)) - radius)
	})
}

// below is how far a point lies under the cell's falling diagonal.
func (c canvas) below(x, y float64) float64 {
	w, h := float64(c.w), float64(c.h)
	return (y*w - x*h) / math.Hypot(w, h)
}

func (c canvas) diagonals(rising, falling bool) {
	if falling {
		c.shade(func(x, y float64) float64 { return c.outline(c.below(x, y)) })
	}
	if rising {
		c.shade(func(x, y float64) float64 { return c.outline(c.below(float64(c.w)-x, y)) })
	}
}
