package markdown

import (
	"image"

	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/op/paint"
	"golang.org/x/image/math/fixed"

	"hearth/agentcore/render/figure"
	"hearth/agentcore/render/richtext"
	"hearth/gui/internal/theme"
)

// formula is maths within a line, as a picture.
type formula struct {
	figure.Inline
	image   paint.ImageOp
	failure string
}

// formulaKey is all that a formula's picture depends on.
type formulaKey struct {
	written string
	options figure.Options
}

func figurePalette(c *theme.Palette) figure.Palette {
	return figure.Palette{Paper: c.Panel, Fill: c.Raised, Line: theme.Mix(c.Line, c.Dim, 0.6), Text: c.Text, Dim: c.Dim, Accent: c.Accent}
}

// formula renders a span of maths, or reuses its picture from earlier.
func (p *paragraph) formula(span *richtext.Span, earlier map[formulaKey]*formula) *formula {
	key := formulaKey{span.Text, figure.Options{Scale: float64(p.em) / 14, Palette: figurePalette(p.colours)}}
	key.options.Text = p.textColor(p.colours, span)
	m := earlier[key]
	if m == nil {
		drawn, err := figure.DrawInline(span.Text, key.options)
		m = (&formula{Inline: drawn})
		if err != nil {
			m.failure = err.Error()
		} else {
			m.image = paint.NewImageOp(drawn.Picture)
			m.image.Filter = paint.FilterNearest
		}
	}
	if p.formulas == nil {
		p.formulas = map[formulaKey]*formula{}
	}
	p.formulas[key] = m
	return m
}

// addFormula adds a cluster for each piece of a formula. All of them stand for its whole text.
func (p *paragraph) addFormula(m *formula, span, start, end int) {
	for _, piece := range m.Pieces {
		p.clusters = append(p.clusters, cluster{
			start: start, end: end, span: span, advance: fixed.I(piece.Dx()), formula: m, left: piece.Min.X,
		})
	}
}

// drawFormula draws the part of a formula that is on one line.
func (r *run) drawFormula(ops *op.Ops) {
	defer clip.Rect(r.bounds).Push(ops).Pop()
	defer op.Offset(image.Pt(r.bounds.Min.X-r.left, r.baseline-r.formula.Baseline)).Push(ops).Pop()
	defer clip.Rect(r.formula.Picture.Rect).Push(ops).Pop()
	r.formula.image.Add(ops)
	paint.PaintOp{}.Add(ops)
}
