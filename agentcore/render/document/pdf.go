package document

import (
	"image/color"
	"io"
	"strconv"
	"strings"

	"hearth/agentcore/render/document/internal/pdf"
	"hearth/agentcore/render/richtext"
	"hearth/agentcore/render/typeset"
)

// In points.
const (
	margin   = 54.0
	bodySize = 9.5
	codeSize = 8.0
	leading  = 1.45
)

var (
	black, grey = color.NRGBA{0x14, 0x17, 0x1d, 0xff}, color.NRGBA{0x4d, 0x55, 0x65, 0xff}
	shade, rule = color.NRGBA{0xf3, 0xf4, 0xf6, 0xff}, color.NRGBA{0xc8, 0xcd, 0xd6, 0xff}
	classColors = [...]color.NRGBA{
		richtext.Plain: black, richtext.Comment: grey, richtext.Keyword: {0xab, 0x50, 0x0c, 0xff},
		richtext.Literal: {0x1c, 0x72, 0x36, 0xff},
		richtext.Name:    {0x17, 0x60, 0xbd, 0xff}, richtext.Warning: {0xbd, 0x2a, 0x2a, 0xff},
	}
)

type style struct {
	size, above, indent float64
	face                richtext.Style
}

var styles = map[Kind]style{
	title: {16, 0, 0, richtext.Bold}, Heading: {13, 18, 0, richtext.Bold}, Subheading: {bodySize, 12, 0, richtext.Bold},
	Paragraph: {bodySize, 6, 0, 0}, Item: {bodySize, 2, 12, 0}, Code: {codeSize, 5, 0, richtext.Mono},
}

// PDF writes A4 pages in the system's fonts. A character that none of them has is written as its code.
func (d Document) PDF(w io.Writer) error {
	p := typesetter{File: pdf.New(w), setter: typeset.Borrow(), y: margin}
	defer p.setter.Return()
	name := ""
	for _, b := range append([]Block{{title, d.Title}}, d.Blocks...) {
		if b.Kind == Table {
			b = Block{Formatted, markdownTable(b.Text)}
		}
		if b.Kind == Formatted {
			p.answer(richtext.Parse(b.Text))
		} else if b = b.cleaned(); b.Text != "" {
			p.plain(b)
			if b.Kind == title {
				name = b.Text
			}
		}
	}
	p.endPage()
	return p.Close(name)
}

type typesetter struct {
	*pdf.File
	setter *typeset.Setter
	y      float64
	indent float64
	alert  richtext.Class // of the first of the bars
	bars   []float64      // of the quotes around the text, from the margin
	marker string         // for the next line
}

func (p *typesetter) left() float64  { return margin + p.indent }
func (p *typesetter) width() float64 { return pdf.Width - margin - p.left() }

func (p *typesetter) endPage() {
	number := p.wrap([]richtext.Span{{Text: strconv.Itoa(p.Page()), Class: richtext.Comment}}, codeSize, pdf.Width)
	p.draw(number, 0, (pdf.Width-number.lines[0].Width)/2, pdf.Height-margin*2/3)
	p.EndPage()
	p.y = margin
}

// need starts a new page unless this one has room, and reports whether it did.
func (p *typesetter) need(height float64) bool {
	if p.y+height <= pdf.Height-margin || p.y == margin {
		return false
	}
	p.endPage()
	return true
}

// advance moves past something that was drawn, and draws what belongs beside it.
func (p *typesetter) advance(height float64) {
	for i, x := range p.bars {
		colour := rule
		if i == 0 && p.alert != richtext.Plain {
			colour = classColors[p.alert]
		}
		p.Rect(margin+x, p.y, 2, height+0.2, colour)
	}
	if p.marker != "" {
		m := p.wrap([]richtext.Span{{Text: p.marker, Class: richtext.Comment}}, bodySize, pdf.Width)
		p.draw(m, 0, p.left()-4-m.lines[0].Width, p.y)
	}
	p.y, p.marker = p.y+height, ""
}

func (p *typesetter) plain(b Block) {
	s := styles[b.Kind]
	p.y += s.above
	if s.face == richtext.Bold { // a heading stays with its text
		p.need(4 * s.size * leading)
	}
	p.indent = s.indent
	if b.Kind == Item {
		p.marker = "•"
	}
	for line := range strings.SplitSeq(b.Text, "\n") {
		if spans := []richtext.Span{{Text: line, Style: s.face}}; b.Kind == Code {
			p.code(spans)
		} else {
			p.prose(spans, s.size)
		}
	}
}

func (p *typesetter) prose(spans []richtext.Span, size float64) {
	t := p.wrap(spans, size, p.width())
	for i, line := range t.lines {
		above, below := t.extra(i)
		p.need(size*leading + above + below)
		x := p.left()
		if line.RightToLeft {
			x += p.width() - line.Width
		}
		if above > 0 {
			marker := p.marker
			p.marker = ""
			p.advance(above)
			p.marker = marker
		}
		p.draw(t, i, x, p.y)
		p.advance(size*leading + below)
	}
}

func (p *typesetter) code(spans []richtext.Span) {
	const padding = 6
	t := p.wrap(spans, codeSize, p.width()-2*padding)
	for i := range t.lines {
		p.need(codeSize * leading)
		p.Rect(p.left(), p.y, p.width(), codeSize*leading+0.3, shade)
		p.draw(t, i, p.left()+padding, p.y)
		p.advance(codeSize * leading)
	}
}
