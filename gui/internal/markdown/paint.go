package markdown

import (
	"image"
	"image/color"
	"slices"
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
		span := &p.spans[r.span]
		top := r.baseline - p.ascent()
		area := image.Rect(r.bounds.Min.X, top+1, r.bounds.Max.X, top+p.lineHeight()-1)
		box := theme.Box{Fill: f.ui.Raised, Radius: p.em / 4}
		switch {
		case span.Style&richtext.Key != 0:
			box.Border, box.Width = f.ui.Dim, f.hairline()
			f.ui.DrawBox(f.Ops, area.Inset(1), box)
		case span.Style&richtext.Marked != 0:
			box.Fill = theme.Mix(f.ui.Background, f.ui.NeedsYou, 0.3)
			f.ui.DrawBox(f.Ops, area, box)
		case p.boxed(span):
			f.ui.DrawBox(f.Ops, area, box)
		}
	}
	if from < to {
		p.drawSelection(f, from, to)
	}
	for _, r := range p.runs {
		span := &p.spans[r.span]
		fg := p.textColor(&f.ui.Palette, span)
		if r.formula != nil {
			r.drawFormula(f.Ops)
		} else if strings.TrimSpace(span.Text) != "" {
			f.ui.DrawGlyphs(f.Ops, r.glyphs, fg)
		}
		rule := image.Rect(r.bounds.Min.X, r.baseline, r.bounds.Max.X, r.baseline+f.hairline())
		if span.Style&richtext.Struck != 0 {
			theme.Fill(f.Ops, rule.Sub(image.Pt(0, p.em*3/8)), fg)
		}
		if span.Style&richtext.Underlined != 0 {
			theme.Fill(f.Ops, rule.Add(image.Pt(0, p.em/7)), fg)
		}
	}
	defer clip.Rect{Max: p.size}.Push(f.Ops).Pop()
	semantic.LabelOp(p.text).Add(f.Ops)
}

func (p *paragraph) drawSelection(f frame, from, to int) {
	for _, l := range p.lines {
		line := l.clusters
		for i := 0; i < len(line); i++ {
			first := i
			for i < len(line) && line[i].start >= from && line[i].start < to {
				i++
			}
			if i > first {
				right := line[i-1].x + line[i-1].advance
				theme.Fill(f.Ops, image.Rect(line[first].x.Round(), l.top, right.Round(), l.bottom), f.ui.Selection())
			}
		}
	}
}

func (p *paragraph) textColor(colours *theme.Palette, span *richtext.Span) color.NRGBA {
	switch {
	case span.Link != "" && span.Class != richtext.Warning:
		return colours.Link
	case span.Class == richtext.Plain && p.dim:
		return colours.Dim
	}
	return Colour(colours, span.Class)
}

// Colour returns the palette's colour for a highlighting class.
func Colour(colours *theme.Palette, class richtext.Class) color.NRGBA {
	return [...]color.NRGBA{
		richtext.Plain: colours.Text, richtext.Keyword: colours.Accent, richtext.Literal: colours.OK,
		richtext.Name: colours.Link, richtext.Comment: colours.Dim, richtext.Warning: colours.Error,
	}[class]
}

// offsetAt returns the place in the text that is nearest to a point.
func (p *paragraph) offsetAt(at image.Point) int {
	if at.Y < 0 {
		return 0
	}
	n := slices.IndexFunc(p.lines, func(l textLine) bool { return at.Y < l.bottom })
	if n < 0 || len(p.lines[n].clusters) == 0 {
		return len(p.text)
	}
	line := p.lines[n].clusters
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

// A target is a span with a link or a tooltip.
type target struct {
	link, note string
	bounds     image.Rectangle
}

func (p *paragraph) targetAt(at image.Point) target {
	for _, r := range p.runs {
		if at.In(r.bounds) {
			return target{p.spans[r.span].Link, p.notes[r.span], r.bounds}
		}
	}
	return target{}
}
