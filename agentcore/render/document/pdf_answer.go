package document

import (
	"image/color"
	"math"
	"slices"
	"strings"

	"hearth/agentcore/render/document/internal/pdf"
	"hearth/agentcore/render/figure"
	"hearth/agentcore/render/richtext"
)

func (p *typesetter) answer(rows []richtext.Row) {
	p.y += 5
	for i := 0; i < len(rows); i++ {
		row := rows[i]
		if row.Gap {
			p.y += 6
		}
		p.indent = 0
		p.bars = nil
		p.marker = row.Marker
		p.alert = row.Alert
		if row.Summary {
			p.marker = "▾"
		}
		for _, container := range row.Nest {
			if container == richtext.InQuote {
				p.bars, p.indent = append(p.bars, p.indent), p.indent-6
			}
			p.indent += 16
		}
		switch row.Kind {
		case richtext.Rule:
			p.need(bodySize)
			p.Rect(p.left(), p.y+bodySize/2, p.width(), 0.6, rule)
			p.advance(bodySize)
		case richtext.CodeHead:
			p.codeBlock(rows, i)
			i = row.Foot
		case richtext.TableHead:
			p.table(rows[i:row.Foot])
			i = row.Foot
		default:
			size, spans := bodySize, slices.Clone(row.Spans)
			for ; i+1 < len(rows) && rows[i+1].Glued; i++ {
				spans = append(spans, rows[i+1].Spans...)
			}
			if row.Level > 0 {
				size = max(13.5-float64(row.Level), bodySize)
				p.need(5 * size)
			}
			p.prose(withTargets(spans), size)
		}
	}
	p.indent, p.bars = 0, nil
}

// withTargets writes out where each link leads, since a printed page has no tooltips.
func withTargets(spans []richtext.Span) (out []richtext.Span) {
	for i, s := range spans {
		out = append(out, s)
		isLink := s.Link != "" && !strings.HasPrefix(s.Link, richtext.Cited)
		showsTarget := s.Link == s.Text || strings.HasSuffix(s.Link, "//"+s.Text)
		endsLink := i == len(spans)-1 || spans[i+1].Link != s.Link
		if isLink && !showsTarget && endsLink {
			out = append(out, richtext.Span{Text: " (" + s.Link + ")", Class: richtext.Comment})
		}
	}
	return out
}

func (p *typesetter) codeBlock(rows []richtext.Row, head int) {
	source := richtext.Source(rows, head)
	if kind := figure.Detect(rows[head].Language, source); kind != figure.None && rows[head].Closed {
		err := p.figure(kind, source)
		if err == nil {
			return
		}
		p.prose([]richtext.Span{{Text: "Not drawn: " + err.Error() + ".", Class: richtext.Comment}}, codeSize)
	}
	const padding = 4
	p.need(3 * codeSize * leading)
	p.Rect(p.left(), p.y, p.width(), padding+0.3, shade)
	p.advance(padding)
	for _, row := range rows[head+1 : rows[head].Foot] {
		p.code(row.Spans)
	}
	p.Rect(p.left(), p.y, p.width(), padding, shade)
	p.advance(padding)
}

// pixels is a figure's number of pixels per point: 216 dpi.
const pixels = 3

var palette = figure.Palette{
	Paper: color.NRGBA{255, 255, 255, 255}, Fill: shade, Line: color.NRGBA{0x8a, 0x92, 0xa0, 0xff}, Text: black, Dim: grey,
	Accent: classColors[richtext.Keyword],
}

func (p *typesetter) figure(kind figure.Kind, source string) error {
	picture, err := figure.Draw(kind, source, figure.Options{
		Scale: pixels * bodySize / 14, Width: int(p.width() * pixels), Palette: palette,
	})
	if err != nil {
		return err
	}
	scale := min(1.0/pixels, (pdf.Height-2*margin)/float64(picture.Rect.Dy()))
	width, height := float64(picture.Rect.Dx())*scale, float64(picture.Rect.Dy())*scale
	p.need(height)
	p.Picture(picture, p.left()+(p.width()-width)/2, p.y, width, height)
	p.advance(height)
	return nil
}

const (
	cellSize    = 8.5
	cellPadding = 5.0
)

// table repeats its head on each page, and lets a tall row run over a page's end.
func (p *typesetter) table(rows []richtext.Row) {
	const lineHeight, tallHead = cellSize * leading, 6
	widths := p.columns(rows)
	var head []wrapped
	headLines := 0
	for i, row := range rows {
		var cells []wrapped
		lines := 1
		for k, cell := range row.Cells[:min(len(row.Cells), len(widths))] {
			cells = append(cells, p.wrap(withTargets(cell), cellSize, max(widths[k]-2*cellPadding, cellSize)))
			lines = max(lines, len(cells[k].lines))
		}
		if i == 0 {
			head, headLines = cells, lines
			p.need(4 * lineHeight)
		} else if p.need(float64(min(lines, tallHead))*lineHeight+4) && headLines < tallHead {
			p.tableRow(head, headLines, widths, rows[0].Aligns)
		}
		p.tableRow(cells, lines, widths, rows[0].Aligns)
	}
}

func (p *typesetter) tableRow(cells []wrapped, lines int, widths []float64, aligns []richtext.Align) {
	p.advance(2)
	for line := range lines {
		above, below := 0.0, 0.0
		for _, cell := range cells {
			a, b := cell.extra(line)
			above, below = max(above, a), max(below, b)
		}
		p.need(cellSize*leading + above + below)
		x := p.left()
		for k, cell := range cells {
			if line < len(cell.lines) {
				spare := widths[k] - 2*cellPadding - cell.lines[line].Width
				p.draw(cell, line, x+cellPadding+spare*float64(aligns[k])/float64(richtext.Right), p.y+above)
			}
			x += widths[k]
		}
		p.advance(cellSize*leading + above + below)
	}
	p.advance(2)
	p.Rect(p.left(), p.y, p.width(), 0.5, rule)
}

// columns lets narrow columns have what they need, and shares the rest evenly.
func (p *typesetter) columns(rows []richtext.Row) []float64 {
	const sampled = 100
	widths := make([]float64, len(rows[0].Cells))
	for _, row := range rows[:min(len(rows), sampled)] {
		for k, cell := range row.Cells[:min(len(row.Cells), len(widths))] {
			widths[k] = max(widths[k], p.wrap(withTargets(cell), cellSize, math.Inf(1)).lines[0].Width+2*cellPadding+1)
		}
	}
	room, most := p.width(), 0.0
	for i, width := range slices.Sorted(slices.Values(widths)) {
		most = min(width, room/float64(len(widths)-i))
		room -= most
	}
	for k := range widths {
		widths[k] = min(widths[k], most) + room/float64(len(widths))
	}
	return widths
}
