package maths

import "hearth/agentcore/render/figure/internal/scene"

// Measures, in sizes of the text.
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

// box is an outline that starts at the origin, on its baseline.
type box struct {
	path                 scene.Path
	width, height, depth float64
	class                class
	limits               bool // its scripts go above and below
}

// put adds another box at x, raised by y.
func (b *box) put(other box, x, y float64) {
	b.path = append(b.path, other.path.Mapped(scene.Move(scene.Pt(x, -y)))...)
	b.width, b.height, b.depth = max(b.width, x+other.width), max(b.height, other.height+y), max(b.depth, other.depth-y)
}

func (b box) scaled(x, y float64) box {
	b.path, b.width, b.height, b.depth = b.path.Mapped(scene.Scale(x, y)), b.width*x, b.height*y, b.depth*y
	return b
}

// centred returns the box with its middle on the axis.
func (b box) centred() box {
	out := box{class: b.class, limits: b.limits}
	out.put(b, 0, axis-(b.height-b.depth)/2)
	return out
}

func bar(width, height float64) box {
	// Wound as the font's outlines are, so that overlaps do not cancel out.
	return box{path: scene.Rect(scene.Pt(0, -height), scene.Pt(width, height), 0), width: width, height: height}
}

// row sets boxes side by side. Scripts have no space around their operators.
func row(boxes []box, tight bool) (out box) {
	if len(boxes) == 1 {
		return boxes[0]
	}
	before := opening
	for i, b := range boxes {
		if b.class == binary && (before != ordinary && before != closing || i == len(boxes)-1) {
			b.class = ordinary // a sign
		}
		gap := 0.0
		switch {
		case i == 0 || b.class == spacing:
		case before == operator && b.class == ordinary, b.class == operator && (before == ordinary || before == closing || before == operator):
			gap = 0.17
		case tight:
		case (before == relation) != (b.class == relation) && before != opening:
			gap = 0.28
		case before == binary || b.class == binary:
			gap = 0.22
		case before == punctuation:
			gap = 0.17
		}
		x := out.width + gap
		out.put(b, x, 0)
		if out.width = x + b.width; b.class != spacing {
			before = b.class
		}
	}
	return out
}

func fraction(top, bottom box, line bool) (out box) {
	const gap = 0.16
	width := max(top.width, bottom.width) + 0.4
	out.put(top, (width-top.width)/2, axis+gap+max(top.depth, 0.15))
	out.put(bottom, (width-bottom.width)/2, axis-gap-max(bottom.height, 0.6))
	if out.width = width; line {
		out.put(bar(width-0.2, rule), 0.1, axis-rule/2)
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
	sign := scene.Lines(0.05, -hook+0.06, 0.24, -hook-0.06, 0.43, bottom-0.17, 0.7, -top, 0.78, -top, 0.78, -top+rule, 0.74, -top+rule, 0.42, bottom, 0.38, bottom, 0.16, -hook+0.04, 0.07, -hook+0.1)
	out.put(index, 0, hook+0.15)
	out.put(box{path: sign.Close(), width: 0.78, height: top, depth: bottom}, left, 0)
	out.put(bar(inside.width+0.12, rule), left+0.77, top-rule)
	out.put(inside, left+0.8, 0)
	return out
}

// grid sets cells in columns. aligns has l, c or r for each, and repeats.
func grid(rows [][]box, aligns string, gap func(column int) float64) (out box) {
	var widths []float64
	for _, cells := range rows {
		for i, cell := range cells {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], cell.width)
		}
	}
	y := 0.0
	for _, cells := range rows {
		line, x := box{height: 0.75, depth: 0.25}, 0.0
		for i, cell := range cells {
			line.put(cell, x+(widths[i]-cell.width)*map[byte]float64{'c': 0.5, 'r': 1}[aligns[i%len(aligns)]], 0)
			x += widths[i] + gap(i)
		}
		out.put(line, 0, y-line.height)
		y -= line.height + line.depth + 0.35
	}
	return out.centred()
}
