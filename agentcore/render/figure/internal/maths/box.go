package maths

import (
	"image/color"

	"hearth/agentcore/render/figure/internal/scene"
)

// Measures, as multiples of the font size.
const (
	axis = 0.275 // the height of a fraction's bar
	rule = 0.055
)

// class decides the space around a box.
type class uint8

const (
	ordinary class = iota
	operator
	binary
	relation
	opening
	closing
	punctuation
	spacing
)

// A part is an outline in one colour: the text's, unless it has its own.
type part struct {
	path   scene.Path
	colour color.NRGBA
}

// box is outlines that start at the origin, on their baseline.
type box struct {
	parts                []part
	width, height, depth float64
	class                class
	limits               bool      // its scripts go above and below
	middle               string    // the delimiter of a \middle, whose height is not yet known
	breaks               []float64 // of a row: where a line may end
}

// outline returns a box that is as high and deep as a path.
func outline(path scene.Path, width float64) box {
	if len(path) == 0 {
		return box{width: width}
	}
	low, high := path.Bounds()
	return box{parts: []part{{path: path}}, width: width, height: -low.Y, depth: high.Y}
}

func (b box) mapped(m scene.Matrix) []part {
	parts := make([]part, len(b.parts))
	for i, p := range b.parts {
		parts[i] = part{p.path.Mapped(m), p.colour}
	}
	return parts
}

// put adds another box at x, raised by y.
func (b *box) put(other box, x, y float64) {
	b.parts = append(b.parts, other.mapped(scene.Move(scene.Pt(x, -y)))...)
	b.width = max(b.width, x+other.width)
	b.height = max(b.height, other.height+y)
	b.depth = max(b.depth, other.depth-y)
}

func (b box) scaled(x, y float64) box {
	b.parts = b.mapped(scene.Scale(x, y))
	b.width *= x
	b.height *= y
	b.depth *= y
	return b
}

// centred returns the box with its middle on the axis.
func (b box) centred() box {
	out := box{class: b.class, limits: b.limits}
	out.put(b, 0, axis-(b.height-b.depth)/2)
	return out
}

// coloured gives a colour to the parts that have none.
func (b box) coloured(c color.NRGBA) box {
	for i := range b.parts {
		if b.parts[i].colour.A == 0 {
			b.parts[i].colour = c
		}
	}
	return b
}

func bar(width, height float64) box {
	return outline(scene.Rect(scene.Pt(0, -height), scene.Pt(width, height), 0), width)
}

// gapBetween returns TeX's space between two classes. Scripts have none around their operators.
func gapBetween(before, after class, tight bool) float64 {
	switch {
	case before == operator && after == ordinary, after == operator && (before == ordinary || before == closing || before == operator):
		return 0.17
	case tight:
		return 0
	case (before == relation) != (after == relation) && before != opening && after != closing && after != punctuation:
		return 0.28
	case before == binary || after == binary:
		return 0.22
	case before == punctuation:
		return 0.17
	}
	return 0
}

// row sets boxes side by side.
func row(boxes []box, tight bool) (out box) {
	if len(boxes) == 1 {
		only := boxes[0]
		only.breaks = nil
		return only
	}
	before, x := opening, 0.0
	for i, b := range boxes {
		if b.class == binary && (before != ordinary && before != closing || i == len(boxes)-1) {
			b.class = ordinary // a sign
		}
		if i > 0 && b.class != spacing {
			gap := gapBetween(before, b.class, tight)
			x += gap
			if gap > 0 && (before == relation || before == binary || before == punctuation) {
				out.breaks = append(out.breaks, x-gap/2)
			}
		}
		out.put(b, x, 0)
		x += b.width
		if b.class != spacing {
			before = b.class
		}
	}
	out.width = x
	return out
}

// fraction stacks two boxes, whose size is a fraction of the surrounding font size.
func fraction(top, bottom box, size float64, line bool) (out box) {
	top, bottom = top.scaled(size, size), bottom.scaled(size, size)
	gap := 0.16 * size
	out.width = max(top.width, bottom.width) + 0.4*size
	out.put(top, (out.width-top.width)/2, axis+gap+max(top.depth, 0.15*size*size))
	out.put(bottom, (out.width-bottom.width)/2, axis-gap-max(bottom.height, 0.6*size))
	if line {
		out.put(bar(out.width-0.2*size, rule), 0.1*size, axis-rule/2)
	}
	return out
}

const scriptSize = 0.7

// scripts attaches a subscript and a superscript, either of which may be nil.
func scripts(base box, sub, sup *box) box {
	out := box{class: base.class}
	var low, high box
	if sub != nil {
		low = sub.scaled(scriptSize, scriptSize)
	}
	if sup != nil {
		high = sup.scaled(scriptSize, scriptSize)
	}
	if base.limits {
		width := max(base.width, low.width, high.width)
		out.put(base, (width-base.width)/2, 0)
		if sup != nil {
			out.put(high, (width-high.width)/2, base.height+0.15+high.depth)
		}
		if sub != nil {
			out.put(low, (width-low.width)/2, -base.depth-0.15-low.height)
		}
		return out
	}
	out.put(base, 0, 0)
	up, down := max(0.42, base.height-0.35, high.depth+0.15), max(0.18, base.depth-0.05, low.height-0.4)
	if sub != nil && sup != nil {
		down = max(down, low.height+high.depth-up+0.18)
	}
	if sup != nil {
		out.put(high, base.width+0.03, up)
	}
	if x := base.width; sub != nil {
		if base.class == operator && base.depth > 0.5 { // under the slant of an integral
			x -= 0.35
		}
		out.put(low, x, -down)
	}
	out.width += 0.04
	return out
}

func radical(inside, index box) (out box) {
	top, bottom := max(inside.height, 0.6)+0.2, inside.depth+0.05
	hook := min(0.55, (top+bottom)/2) - bottom
	index = index.scaled(0.55, 0.55)
	left := max(index.width-0.3, 0)
	right := 0.89 + inside.width
	sign := scene.Lines(
		0.05, -hook+0.06, 0.24, -hook-0.06, 0.43, bottom-0.17, 0.7, -top, right, -top, right, -top+rule,
		0.74, -top+rule, 0.42, bottom, 0.38, bottom, 0.16, -hook+0.04, 0.07, -hook+0.1,
	)
	out.put(index, 0, hook+0.15+index.depth)
	out.put(outline(sign.Close(), right), left, 0)
	out.put(inside, left+0.8, 0)
	return out
}

func framed(inside box) (b box) {
	const pad = 0.3
	width, top, bottom := inside.width+2*pad, inside.height+pad, -inside.depth-pad
	b.put(inside, pad, 0)
	b.put(bar(width, rule), 0, top-rule)
	b.put(bar(width, rule), 0, bottom)
	b.put(bar(rule, top-bottom), 0, bottom)
	b.put(bar(rule, top-bottom), width-rule, bottom)
	return b
}

// struck draws a line across a box, from a height on its left to one on its right.
func struck(b box, left, right float64) box {
	from, to := scene.Pt(-0.04, -left), scene.Pt(b.width+0.04, -right)
	along := to.Sub(from)
	across := scene.Pt(-along.Y, along.X).Mul(rule / 2 / along.Len())
	line := scene.Path{}.Move(from.Add(across)).Line(to.Add(across)).Line(to.Sub(across)).Line(from.Sub(across)).Close()
	b.put(outline(line, 0), 0, 0)
	return b
}
