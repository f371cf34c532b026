package mermaid

import (
	"image/color"
	"slices"

	"hearth/agentcore/render/figure/internal/scene"
)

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
func (k mark) paint(s *scene.Scene, m scene.Matrix, fg color.NRGBA) {
	var lines, body scene.Path
	fill := s.Paper
	foot, ring := append(scene.Lines(0, -6, 10, 0, 0, 6), scene.Lines(0, 0, 10, 0)...), scene.Ellipse(scene.Pt(15, 0), 3.5, 3.5)
	switch k {
	case arrow:
		body, fill = scene.Lines(1, 0, 8, -3.5, 8, 3.5).Close(), fg
	case openArrow:
		lines = scene.Lines(8, -4.5, 0.5, 0, 8, 4.5)
	case cross:
		lines = append(scene.Lines(2, -4, 10, 4), scene.Lines(2, 4, 10, -4)...)
	case dot:
		body, fill = scene.Ellipse(scene.Pt(4, 0), 3.5, 3.5), fg
	case triangle:
		body = scene.Lines(1, 0, 13, -7, 13, 7).Close()
	case fullDiamond, emptyDiamond:
		body = scene.Lines(1, 0, 9, -5, 17, 0, 9, 5).Close()
		if k == fullDiamond {
			fill = fg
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
	s.Stroke(append(lines, body...).Mapped(m), fg, lineWidth)
}
