package markdown

import (
	"image"
	"slices"

	"gioui.org/text"
	"golang.org/x/image/math/fixed"

	"hearth/agentcore/render/richtext"
)

func (p *paragraph) wrap() {
	p.lines = p.lines[:0]
	p.runs = p.runs[:0]
	p.size = image.Point{}
	for rest := p.clusters; len(rest) > 0 || len(p.lines) == 0; {
		n := p.fit(rest)
		p.addLine(rest[:n])
		rest = rest[n:]
	}
}

// fit returns how many of the clusters go on one line.
func (p *paragraph) fit(clusters []cluster) int {
	var x fixed.Int26_6
	lastBreak := 0
	for i := range clusters {
		c := &clusters[i]
		switch char := p.text[c.start]; {
		case char == '\n':
			return i + 1
		case char == '\t' && p.code:
			stop := max(p.glyphs[c.first].Advance*tabSpaces, 1)
			c.advance = stop - x%stop
		}
		x += c.advance
		if x > fixed.I(p.width) && i > 0 && (p.code || p.text[c.start] != ' ') {
			if lastBreak == 0 {
				return i
			}
			return lastBreak
		}
		if c.mayEnd && (!p.code || p.text[c.start] == ' ' && x > fixed.I(p.width/2)) {
			lastBreak = i + 1
		}
	}
	return len(clusters)
}

func (p *paragraph) addLine(clusters []cluster) {
	line := make([]*cluster, len(clusters))
	var width fixed.Int26_6
	for i := range clusters {
		line[i], width = &clusters[i], width+clusters[i].advance
	}
	if n := len(line) - 1; n > 0 && !p.rtl && p.text[line[n].start] == ' ' {
		width -= line[n].advance
	}
	if p.rtl {
		slices.Reverse(line)
	}
	for i := 0; i < len(line); i++ { // reverse each run whose direction differs from the paragraph's
		from := i
		for i < len(line) && line[i].rtl != p.rtl {
			i++
		}
		slices.Reverse(line[from:i])
	}
	var x fixed.Int26_6
	switch spare := fixed.I(p.width) - width; {
	case p.width == unbounded:
	case p.align == richtext.Centre:
		x = max(spare/2, 0)
	case p.align == richtext.Right || p.rtl:
		x = spare
	}
	above, below := p.ascent(), p.lineHeight()-p.ascent()
	for _, c := range line {
		if m := c.formula; m != nil {
			above, below = max(above, m.Baseline+1), max(below, m.Picture.Rect.Dy()-m.Baseline+1)
		}
	}
	top, baseline, bottom := p.size.Y, p.size.Y+above, p.size.Y+above+below
	const runLength = 64 // the most glyphs in one cached image
	for i, c := range line {
		if i == 0 || line[i-1].span != c.span || len(p.runs[len(p.runs)-1].glyphs) >= runLength {
			room := min(len(line)-i, runLength, len(p.spans[c.span].Text))
			p.runs = append(p.runs, run{
				span: c.span, glyphs: make([]text.Glyph, 0, room), bounds: image.Rect(x.Round(), top, x.Round(), bottom),
				baseline: baseline, formula: c.formula, left: c.left,
			})
		}
		r := &p.runs[len(p.runs)-1]
		for _, g := range p.glyphs[c.first:c.last] {
			g.X, g.Y = g.X+x, int32(baseline-p.rise(c.span))
			r.glyphs = append(r.glyphs, g)
		}
		c.x, x = x, x+c.advance
		r.bounds.Max.X = x.Round()
	}
	p.lines, p.size = append(p.lines, textLine{line, top, baseline, bottom}), image.Pt(max(p.size.X, x.Ceil()), bottom)
}

// rise returns how far a span is raised above the baseline.
func (p *paragraph) rise(span int) int {
	switch style := p.spans[span].Style; {
	case style&richtext.Superscript != 0:
		return p.em / 3
	case style&richtext.Subscript != 0:
		return -p.em / 5
	}
	return 0
}
