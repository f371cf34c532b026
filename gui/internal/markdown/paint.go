package markdown

import (
	"image"
	"image/color"
	"strings"

	"gioui.org/io/semantic"
	"gioui.org/op"
	"gioui.org/op/clip"
	"golang.org/x/image/math/fixed"

	"hearth/agentcore/render/richtext"
	"hearth/gui/internal/theme"
)

// draw draws the row's next paragraph, with its part of the selection.
func (v *View) draw(f frame, state *rowState, at image.Point) {
	n := len(state.placed)
	state.placed = append(state.placed, at)
	p := state.text(n)
	from, to := v.within(f.index, n, len(p.text))
	defer op.Offset(at).Push(f.Ops).Pop()
	p.draw(f, from, to)
}

// draw draws the text, of which the bytes from one offset to another are selected.
func (p *paragraph) draw(f frame, from, to int) {
	for _, r := range p.runs {
		if p.chips && p.spans[r.span].Style&richtext.Mono != 0 {
			f.ui.DrawBox(f.Ops, image.Rect(r.bounds.Min.X, r.bounds.Min.Y+1, r.bounds.Max.X, r.bounds.Max.Y-1), theme.Box{Fill: f.ui.Raised, Radius: p.em / 4})
		}
	}
	if from < to {
		p.drawSelection(f, from, to)
	}
	for _, r := range p.runs {
		span := &p.spans[r.span]
		ink := p.ink(&f.ui.Palette, span)
		if strings.TrimSpace(span.Text) != "" {
			f.ui.DrawGlyphs(f.Ops, r.glyphs, ink)
		}
		if y := (r.bounds.Min.Y + r.bounds.Max.Y) / 2; span.Style&richtext.Struck != 0 {
			theme.Fill(f.Ops, image.Rect(r.bounds.Min.X, y, r.bounds.Max.X, y+f.hairline()), ink)
		}
	}
	defer clip.Rect{Max: p.size}.Push(f.Ops).Pop()
	semantic.LabelOp(p.text).Add(f.Ops)
}

func (p *paragraph) drawSelection(f frame, from, to int) {
	for n, line := range p.lines {
		for i := 0; i < len(line); i++ {
			first := i
			for i < len(line) && line[i].start >= from && line[i].start < to {
				i++
			}
			if i > first {
				right := line[i-1].x + line[i-1].advance
				theme.Fill(f.Ops, image.Rect(line[first].x.Round(), n*p.lineHeight(), right.Round(), (n+1)*p.lineHeight()), f.ui.Selection())
			}
		}
	}
}

func (p *paragraph) ink(colours *theme.Palette, span *richtext.Span) color.NRGBA {
	switch {
	case span.Link != "" && span.Ink != richtext.Warning:
		return colours.Link
	case span.Ink == richtext.Plain && p.dim:
		return colours.Dim
	}
	return Colour(colours, span.Ink)
}

// Colour is that of an ink.
func Colour(colours *theme.Palette, ink richtext.Ink) color.NRGBA {
	return [...]color.NRGBA{
		richtext.Plain: colours.Text, richtext.Keyword: colours.Accent, richtext.Literal: colours.OK,
		richtext.Name: colours.Link, richtext.Comment: colours.Dim, richtext.Warning: colours.Error,
	}[ink]
}

// offsetAt returns the place in the text that is nearest to a point.
func (p *paragraph) offsetAt(at image.Point) int {
	if at.Y < 0 {
		return 0
	}
	n := at.Y / p.lineHeight()
	if n >= len(p.lines) || len(p.lines[n]) == 0 {
		return len(p.text)
	}
	line := p.lines[n]
	for i, c := range line {
		if x := fixed.I(at.X); x < c.x+c.advance || i == len(line)-1 {
			if leftHalf := x < c.x+c.advance/2; leftHalf != c.rtl {
				return c.start
			}
			return c.end
		}
	}
	return len(p.text)
}

// linkAt returns the target of the link at a point, if any, and its bounds.
func (p *paragraph) linkAt(at image.Point) (string, image.Rectangle) {
	for _, r := range p.runs {
		if at.In(r.bounds) {
			return p.spans[r.span].Link, r.bounds
		}
	}
	return "", image.Rectangle{}
}
