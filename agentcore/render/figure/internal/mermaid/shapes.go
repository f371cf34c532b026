package mermaid

import (
	"math"

	"hearth/agentcore/render/figure/internal/scene"
	"hearth/agentcore/render/typeset"
)

const slant = 10 // of the sides of a hexagon and the like

func (n *node) measure(s *scene.Scene, sideways bool) {
	n.text = s.Label(typeset.Span{Text: n.label, Size: textSize, Bold: n.shape == record || n.look.bold}, 200)
	w, h := n.text.Size.X, n.text.Size.Y
	n.size = scene.Pt(w+28, h+18)
	switch n.shape {
	case stadium:
		n.size.X += max(14, h/2)
	case subroutine, hexagon, leanRight, leanLeft, trapezoid, invertedTrapezoid, flag:
		n.size.X += 14
	case cylinder:
		n.size.Y += 16
	case page:
		n.size.Y += 8
	case circle:
		n.size = scene.Pt(1, 1).Mul(math.Hypot(w, h) + 16)
	case doubleCircle:
		n.size = scene.Pt(1, 1).Mul(math.Hypot(w, h) + 24)
	case diamond:
		n.size = scene.Pt(w*1.45+26, h*3.2+24-min(h, 14))
	case entry, exit:
		n.size = scene.Point{}
	case begin, finish:
		n.size = scene.Pt(16, 16)
	case fork:
		n.size = scene.Pt(70, 6)
		if sideways {
			n.size = scene.Pt(6, 70)
		}
	case record:
		for i, section := range n.sections {
			for k, line := range section {
				l := s.Label(typeset.Span{Text: line, Size: smallSize}, 400)
				n.lines[i] = append(n.lines[i], l)
				n.size = scene.Pt(max(n.size.X, l.Size.X+20), n.size.Y+l.Size.Y+2+10*float64(btoi(k == 0)))
			}
		}
	}
}

// outline returns the border of a box around the origin, and any lines within it.
func (n *node) outline() (border, detail scene.Path) {
	x, y, corner := n.size.X/2, n.size.Y/2, n.size.Mul(-0.5)
	switch n.shape {
	case rounded, group:
		return scene.Rect(corner, n.size, 9), nil
	case stadium:
		return scene.Rect(corner, n.size, y), nil
	case subroutine:
		detail = append(scene.Lines(7-x, -y, 7-x, y), scene.Lines(x-7, -y, x-7, y)...)
	case cylinder:
		top := scene.Move(scene.Pt(0, 7-y)).Mul(scene.Scale(x, 7))
		bottom := scene.Move(scene.Pt(0, y-7)).Mul(scene.Scale(x, 7))
		border = scene.Lines(-x, 7-y).Arc(top, math.Pi, math.Pi).Line(scene.Pt(x, y-7)).Arc(bottom, 0, math.Pi).Close()
		return border, scene.Lines(x, 7-y).Arc(top, 0, math.Pi)
	case page:
		wave := scene.Lines(-x, -y, x, -y, x, y-4).Quad(scene.Pt(x/2, y-10), scene.Pt(0, y-4)).Quad(scene.Pt(-x/2, y+2), scene.Pt(-x, y-4))
		return wave.Close(), nil
	case circle, begin, finish:
		return scene.Ellipse(scene.Point{}, x, y), nil
	case doubleCircle:
		return scene.Ellipse(scene.Point{}, x, y), scene.Ellipse(scene.Point{}, x-4, y-4)
	case diamond:
		return scene.Lines(0, -y, x, 0, 0, y, -x, 0).Close(), nil
	case hexagon:
		return scene.Lines(slant-x, -y, x-slant, -y, x, 0, x-slant, y, slant-x, y, -x, 0).Close(), nil
	case leanRight:
		return scene.Lines(slant-x, -y, x, -y, x-slant, y, -x, y).Close(), nil
	case leanLeft:
		return scene.Lines(-x, -y, x-slant, -y, x, y, slant-x, y).Close(), nil
	case trapezoid:
		return scene.Lines(slant-x, -y, x-slant, -y, x, y, -x, y).Close(), nil
	case invertedTrapezoid:
		return scene.Lines(-x, -y, x, -y, x-slant, y, slant-x, y).Close(), nil
	case flag:
		return scene.Lines(-x, -y, x, -y, x, y, -x, y, slant-x, 0).Close(), nil
	}
	return scene.Rect(corner, n.size, 3), detail
}

// reach returns how far a shape's border is from its middle, at an offset along that side. Both are parts of half its size.
func (s shape) reach(offset float64) float64 {
	switch s {
	case diamond:
		return 1 - math.Abs(offset)
	case circle, doubleCircle, begin, finish:
		return math.Sqrt(1 - offset*offset)
	}
	return 1
}
