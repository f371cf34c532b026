package mermaid

import (
	"cmp"
	"fmt"
	"image/color"
	"math"

	"hearth/agentcore/render/figure/internal/scene"
)

const (
	textSize, smallSize = 13.0, 12.0
	lineWidth           = 1.25
)

// layOut places all boxes and lines.
func (g *graph) layOut(s *scene.Scene) error {
	switch {
	case len(g.open) > 1:
		return errNotClosed
	case len(g.ids) == 0:
		return errEmpty
	case len(g.ids) > maxNodes:
		return errTooLarge
	}
	g.applyStyles()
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
	return g.arrange(s, g.root, "")
}

func (g *graph) draw(s *scene.Scene) error {
	if err := g.layOut(s); err != nil {
		return err
	}
	g.root.paintChildren(s, scene.Point{})
	origins := make([]scene.Point, len(g.edges))
	for i, e := range g.edges {
		_, origins[i] = e.level.within(nil)
		e.paint(s, e.path.Mapped(scene.Move(origins[i])))
	}
	for i, e := range g.edges {
		captionOn(s, e.text, origins[i].Add(e.labelAt), e.level.paper(s), e.look)
	}
	return nil
}

// caption writes over whatever lines pass beneath.
func caption(s *scene.Scene, l scene.Label, at scene.Point) { captionOn(s, l, at, s.Paper, look{}) }

func captionOn(s *scene.Scene, l scene.Label, at scene.Point, paper color.NRGBA, style look) {
	if size := l.Size.Add(scene.Pt(4, 0)); l.Size.X > 0 {
		s.Paint(scene.Rect(at.Sub(size.Mul(0.5)), size, 3), paper)
		s.Write(l, at, style.textColor(s, paper))
	}
}

func (n *node) paintChildren(s *scene.Scene, centre scene.Point) {
	for _, child := range n.children {
		child.paint(s, centre.Add(child.at))
		child.paintChildren(s, centre.Add(child.at))
	}
}

// paper returns the background colour of a group.
func (n *node) paper(s *scene.Scene) color.NRGBA {
	if n == nil {
		return s.Paper
	}
	return scene.Over(n.look.fill, n.parent.paper(s))
}

func (n *node) paint(s *scene.Scene, at scene.Point) {
	border, detail := n.outline()
	border, detail = border.Mapped(scene.Move(at)), detail.Mapped(scene.Move(at))
	corner, fill, line := at.Sub(n.size.Mul(0.5)), s.Fill, s.Line
	switch n.shape {
	case group:
		fill, at = n.parent.paper(s), at.Add(n.titleAt)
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
	fill = scene.Over(n.look.fill, fill)
	if n.look.stroke.A > 0 {
		line = scene.Legible(n.look.stroke, n.parent.paper(s), lineContrast)
	}
	fg := n.look.textColor(s, fill)
	s.Paint(border, fill)
	s.Stroke(append(border, detail...), line, cmp.Or(n.look.width, lineWidth), n.look.dashes...)
	s.Write(n.text, at, fg)
	if n.shape == finish {
		s.Paint(scene.Ellipse(at, 4.5, 4.5), s.Text)
	}
	y := corner.Y + n.text.Size.Y + 18
	for _, lines := range n.lines {
		for i, l := range lines {
			if i == 0 {
				s.Stroke(scene.Lines(corner.X, y, corner.X+n.size.X, y), s.Line, 1)
				y += 10
			}
			s.Write(l, scene.Pt(corner.X+10+l.Size.X/2, y-4+l.Size.Y/2), fg)
			y += l.Size.Y + 2
		}
	}
}

func (e *edge) paint(s *scene.Scene, path scene.Path) {
	width, dashes := lineWidth, e.look.dashes
	switch {
	case e.style == unseen:
		return
	case e.style == dashed && dashes == nil:
		dashes = []float64{4, 3}
	case e.style == thick:
		width *= 2
	}
	fg := scene.Legible(cmp.Or(e.look.stroke, s.Dim), s.Paper, 1.5*lineContrast)
	s.Stroke(path, fg, cmp.Or(e.look.width, width), dashes...)
	last := path[len(path)-1]
	tips := [2]scene.Point{path[0].To, last.To}
	for i, back := range [2]scene.Point{path[1].A.Sub(tips[0]), cmp.Or(last.B.Sub(tips[1]), path[len(path)-2].To.Sub(tips[1]))} {
		m := scene.Move(tips[i]).Mul(scene.Rotate(math.Atan2(back.Y, back.X)))
		e.marks[i].paint(s, m, fg)
		l := text(s, e.notes[i], smallSize-1)
		along, across := l.Size.Y/2, l.Size.X/2
		if math.Abs(back.X) > math.Abs(back.Y) {
			along, across = across, along
		}
		s.Write(l, m.Apply(scene.Pt(4+along, 9+across)), s.Dim)
	}
}
