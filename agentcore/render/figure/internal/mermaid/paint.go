package mermaid

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"hearth/agentcore/render/figure/internal/scene"
	"hearth/agentcore/render/typeset"
)

const (
	textSize, smallSize = 13.0, 12.0
	lineWidth           = 1.25
)

func (g *graph) draw(s *scene.Scene) error {
	switch {
	case len(g.open) > 1:
		return errNotClosed
	case len(g.ids) == 0:
		return errors.New("the diagram is empty")
	case len(g.ids) > maxNodes:
		return errTooLarge
	}
	for _, e := range g.edges {
		for e.level = e.ends[0].parent; e.level != nil; e.level = e.level.parent {
			if child, _ := e.ends[1].within(e.level); child != nil {
				break
			}
		}
		from, _ := e.ends[0].within(e.level)
		if to, _ := e.ends[1].within(e.level); from == to && e.ends[0] != e.ends[1] {
			return fmt.Errorf("an arrow joins the group %.30q to a box within it", from.label)
		}
		e.text = text(s, e.label, smallSize)
	}
	if err := g.arrange(s, g.root, ""); err != nil {
		return err
	}
	g.root.paintChildren(s, scene.Point{})
	origins := make([]scene.Point, len(g.edges))
	for i, e := range g.edges {
		_, origins[i] = e.level.within(nil)
		e.paint(s, e.path.Mapped(scene.Move(origins[i])))
	}
	for i, e := range g.edges {
		caption(s, e.text, origins[i].Add(e.labelAt))
	}
	g.root.paintTitles(s, scene.Point{})
	return nil
}

func (n *node) paintTitles(s *scene.Scene, centre scene.Point) {
	for _, child := range n.children {
		if at := centre.Add(child.at); child.shape == group {
			caption(s, child.text, at.Add(child.text.Size.Sub(child.size).Mul(0.5)).Add(scene.Pt(10, 5)))
			child.paintTitles(s, at)
		}
	}
}

// caption writes over whatever lines pass beneath.
func caption(s *scene.Scene, l scene.Label, at scene.Point) {
	if size := l.Size.Add(scene.Pt(4, 0)); l.Size.X > 0 {
		s.Paint(scene.Rect(at.Sub(size.Mul(0.5)), size, 3), s.Paper)
		s.Write(l, at, s.Text)
	}
}

func (n *node) measure(s *scene.Scene, sideways bool) {
	n.text = s.Label(typeset.Span{Text: n.label, Size: textSize, Bold: n.shape == record}, 200)
	w, h := n.text.Size.X, n.text.Size.Y
	switch n.size = scene.Pt(w+28, h+18); n.shape {
	case stadium, subroutine, hexagon, slanted, flag:
		n.size.X += 14
	case cylinder:
		n.size.Y += 16
	case circle:
		n.size = scene.Pt(1, 1).Mul(math.Hypot(w, h) + 16)
	case diamond:
		n.size = scene.Pt(w*1.45+26, h*3.2+24-min(h, 14))
	case entry, exit:
		n.size = scene.Point{}
	case begin, finish:
		n.size = scene.Pt(16, 16)
	case fork:
		if n.size = scene.Pt(70, 6); sideways {
			n.size = scene.Pt(6, 70)
		}
	case record:
		for i, section := range n.sections {
			for k, line := range section {
				l := s.Label(typeset.Span{Text: line, Size: smallSize}, 400)
				n.lines[i], n.size = append(n.lines[i], l), scene.Pt(max(n.size.X, l.Size.X+20), n.size.Y+l.Size.Y+2+10*float64(btoi(k == 0)))
			}
		}
	}
}

func (n *node) paintChildren(s *scene.Scene, centre scene.Point) {
	for _, child := range n.children {
		child.paint(s, centre.Add(child.at))
		child.paintChildren(s, centre.Add(child.at))
	}
}

// outline returns the border of a box around the origin, and any lines within it.
func (n *node) outline() (border, detail scene.Path) {
	const inset = 10
	x, y, corner := n.size.X/2, n.size.Y/2, n.size.Mul(-0.5)
	switch n.shape {
	case rounded, group:
		return scene.Rect(corner, n.size, 9), nil
	case stadium:
		return scene.Rect(corner, n.size, y), nil
	case subroutine:
		detail = append(scene.Lines(7-x, -y, 7-x, y), scene.Lines(x-7, -y, x-7, y)...)
	case cylinder:
		top, bottom := scene.Move(scene.Pt(0, 7-y)).Mul(scene.Scale(x, 7)), scene.Move(scene.Pt(0, y-7)).Mul(scene.Scale(x, 7))
		return scene.Lines(-x, 7-y).Arc(top, math.Pi, math.Pi).Line(scene.Pt(x, y-7)).Arc(bottom, 0, math.Pi).Close(), scene.Lines(x, 7-y).Arc(top, 0, math.Pi)
	case circle, begin, finish:
		return scene.Ellipse(scene.Point{}, x, y), nil
	case diamond:
		return scene.Lines(0, -y, x, 0, 0, y, -x, 0).Close(), nil
	case hexagon:
		return scene.Lines(inset-x, -y, x-inset, -y, x, 0, x-inset, y, inset-x, y, -x, 0).Close(), nil
	case slanted:
		return scene.Lines(inset-x, -y, x, -y, x-inset, y, -x, y).Close(), nil
	case flag:
		return scene.Lines(-x, -y, x, -y, x, y, -x, y, inset-x, 0).Close(), nil
	}
	return scene.Rect(corner, n.size, 3), detail
}

func (n *node) paint(s *scene.Scene, at scene.Point) {
	border, detail := n.outline()
	border, detail = border.Mapped(scene.Move(at)), detail.Mapped(scene.Move(at))
	corner, fill, line := at.Sub(n.size.Mul(0.5)), s.Fill, s.Line
	switch n.shape {
	case group:
		s.Stroke(border, line, lineWidth)
		return
	case entry, exit:
		return
	case begin, fork:
		fill, line = s.Text, s.Text
	case diamond:
		line = s.Accent
	case note:
		fill, line = s.Paper, s.Accent
	case cylinder:
		at.Y += 5
	case record:
		at.Y = corner.Y + 9 + n.text.Size.Y/2
	}
	s.Paint(border, fill)
	s.Stroke(append(border, detail...), line, lineWidth)
	if s.Write(n.text, at, s.Text); n.shape == finish {
		s.Paint(scene.Ellipse(at, 4.5, 4.5), s.Text)
	}
	y := corner.Y + n.text.Size.Y + 18
	for _, lines := range n.lines {
		for i, l := range lines {
			if i == 0 {
				s.Stroke(scene.Lines(corner.X, y, corner.X+n.size.X, y), s.Line, 1)
				y += 10
			}
			s.Write(l, scene.Pt(corner.X+10+l.Size.X/2, y-4+l.Size.Y/2), s.Text)
			y += l.Size.Y + 2
		}
	}
}

func (e *edge) paint(s *scene.Scene, path scene.Path) {
	switch e.style {
	case unseen:
		return
	case dashed:
		s.Stroke(path, s.Dim, lineWidth, 4, 3)
	case thick:
		s.Stroke(path, s.Dim, 2*lineWidth)
	default:
		s.Stroke(path, s.Dim, lineWidth)
	}
	last := path[len(path)-1]
	tips := [2]scene.Point{path[0].To, last.To}
	for i, back := range [2]scene.Point{path[1].A.Sub(tips[0]), cmp.Or(last.B.Sub(tips[1]), path[len(path)-2].To.Sub(tips[1]))} {
		m := scene.Move(tips[i]).Mul(scene.Rotate(math.Atan2(back.Y, back.X)))
		e.marks[i].paint(s, m)
		l := text(s, e.notes[i], smallSize-1)
		s.Write(l, m.Apply(scene.Pt(12, 10+l.Size.X/2)), s.Dim)
	}
}

// length returns how far a line runs straight for its mark.
func (k mark) length() float64 {
	switch {
	case k == none:
		return 0
	case k < triangle:
		return 9
	}
	return 18
}

// paint draws a mark whose tip m puts at the origin, on a line that leaves along the x axis.
func (k mark) paint(s *scene.Scene, m scene.Matrix) {
	var lines, body scene.Path
	fill := s.Paper
	foot, ring := append(scene.Lines(0, -6, 10, 0, 0, 6), scene.Lines(0, 0, 10, 0)...), scene.Ellipse(scene.Pt(15, 0), 3.5, 3.5)
	switch k {
	case arrow:
		body, fill = scene.Lines(1, 0, 8, -3.5, 8, 3.5).Close(), s.Dim
	case openArrow:
		lines = scene.Lines(8, -4.5, 0.5, 0, 8, 4.5)
	case cross:
		lines = append(scene.Lines(2, -4, 10, 4), scene.Lines(2, 4, 10, -4)...)
	case dot:
		body, fill = scene.Ellipse(scene.Pt(4, 0), 3.5, 3.5), s.Dim
	case triangle:
		body = scene.Lines(1, 0, 13, -7, 13, 7).Close()
	case fullDiamond, emptyDiamond:
		if body = scene.Lines(1, 0, 9, -5, 17, 0, 9, 5).Close(); k == fullDiamond {
			fill = s.Dim
		}
	case exactlyOne:
		lines = append(scene.Lines(7, -6, 7, 6), scene.Lines(12, -6, 12, 6)...)
	case zeroOrOne:
		lines, body = scene.Lines(7, -6, 7, 6), ring
	case oneOrMore:
		lines = slices.Concat(foot, scene.Lines(13, -6, 13, 6))
	case zeroOrMore:
		lines, body = foot, ring
	}
	s.Paint(body.Mapped(m), fill)
	s.Stroke(append(lines, body...).Mapped(m), s.Dim, lineWidth)
}
