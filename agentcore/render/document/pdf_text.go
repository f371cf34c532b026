package document

import (
	"fmt"
	"image"
	"image/color"
	"slices"
	"strings"
	"unicode"

	"hearth/agentcore/render/figure"
	"hearth/agentcore/render/richtext"
	"hearth/agentcore/render/typeset"
)

// baseline is the distance from the top of a line, as a multiple of the font size.
const baseline = 1.08

var highlight = color.NRGBA{0xff, 0xf0, 0xa8, 0xff}

// wrapped is a paragraph that is ready to be drawn.
type wrapped struct {
	pieces []piece
	size   float64
	lines  []typeset.Line
}

// A piece is a span, or a part of a formula that stays on one line.
type piece struct {
	richtext.Span
	picture        image.Image
	ascent, height float64 // of the picture
}

func (p *typesetter) wrap(spans []richtext.Span, size, width float64) wrapped {
	t := wrapped{size: size}
	var shaped []typeset.Span
	for _, s := range spans {
		if s.Style&richtext.Maths != 0 {
			formula, err := figure.DrawInline(s.Text, figure.Options{Scale: pixels * size / 14, Palette: palette})
			if err == nil && float64(formula.Widest()) <= width*pixels {
				for _, part := range formula.Pieces {
					picture := formula.Picture.SubImage(part)
					t.pieces = append(t.pieces, piece{s, picture, float64(formula.Baseline) / pixels, float64(part.Dy()) / pixels})
					shaped = append(shaped, typeset.Span{Text: typeset.Object, Size: size, Room: float64(part.Dx()) / pixels})
				}
				continue
			}
		}
		t.pieces = append(t.pieces, piece{Span: s})
		shaped = append(shaped, typeset.Span{
			Text: p.printable(s), Size: t.sizeOf(s),
			Bold: s.Style&richtext.Bold != 0, Italic: s.Style&richtext.Italic != 0, Mono: s.Style&richtext.Mono != 0,
		})
	}
	t.lines = p.setter.Lines(width, shaped...)
	return t
}

// printable returns a span's text with the characters that no font has spelled out.
func (p *typesetter) printable(s richtext.Span) string {
	var text strings.Builder
	for _, r := range s.Text {
		switch {
		case r == '\t':
			text.WriteString("    ")
		case r == '\n':
			text.WriteByte(' ')
		case r > unicode.MaxASCII && !p.setter.Has(r):
			fmt.Fprintf(&text, "‹U+%04X›", r)
		default:
			text.WriteRune(r)
		}
	}
	if s.Style&richtext.Key != 0 { // room for its frame
		return "\u00a0" + text.String() + "\u00a0"
	}
	return text.String()
}

func (t wrapped) sizeOf(s richtext.Span) float64 {
	switch {
	case s.Style&(richtext.Superscript|richtext.Subscript) != 0:
		return t.size * 0.75
	case s.Style&richtext.Mono != 0 && t.size > codeSize:
		return t.size * 0.92
	}
	return t.size
}

// extra returns the room that the formulas of line i need beyond that of plain text.
func (t wrapped) extra(i int) (above, below float64) {
	if i >= len(t.lines) {
		return 0, 0
	}
	for _, g := range t.lines[i].Glyphs {
		piece := &t.pieces[g.Span]
		above = max(above, piece.ascent-t.size*baseline)
		below = max(below, piece.height-piece.ascent-t.size*(leading-baseline))
	}
	return above, below
}

// draw draws line i with the top of its plain text at y.
func (p *typesetter) draw(t wrapped, i int, x, y float64) {
	for rest := t.lines[i].Glyphs; len(rest) > 0; {
		n := slices.IndexFunc(rest, func(g typeset.Glyph) bool { return g.Span != rest[0].Span })
		if n < 0 {
			n = len(rest)
		}
		p.drawPiece(t, rest[:n], x, y+t.size*baseline)
		rest = rest[n:]
	}
}

// drawPiece draws glyphs of one piece, on a line that starts at x and has its baseline at y.
func (p *typesetter) drawPiece(t wrapped, glyphs []typeset.Glyph, x, y float64) {
	piece, last := t.pieces[glyphs[0].Span], glyphs[len(glyphs)-1]
	left, width := x+glyphs[0].X, last.X+last.Advance-glyphs[0].X
	fg := classColors[piece.Class]
	if piece.Link != "" {
		fg = classColors[richtext.Name]
	}
	switch top := y - 0.95*t.size; {
	case piece.Style&richtext.Key != 0:
		p.Rect(left+1.5, top, width-3, 1.25*t.size, rule)
		p.Rect(left+2, top+0.5, width-4, 1.25*t.size-1.3, shade)
	case piece.Style&richtext.Marked != 0:
		p.Rect(left, top, width, 1.25*t.size, highlight)
	}
	switch {
	case piece.picture != nil:
		p.Picture(piece.picture, left, y-piece.ascent, width, piece.height)
	case piece.Style&richtext.Superscript != 0:
		p.Text(glyphs, x, y-t.size/3, t.sizeOf(piece.Span), fg)
	case piece.Style&richtext.Subscript != 0:
		p.Text(glyphs, x, y+t.size/5, t.sizeOf(piece.Span), fg)
	default:
		p.Text(glyphs, x, y, t.sizeOf(piece.Span), fg)
	}
	if piece.Style&richtext.Struck != 0 {
		p.Rect(left, y-t.size/3, width, 0.6, fg)
	}
	if piece.Style&richtext.Underlined != 0 {
		p.Rect(left, y+t.size/8, width, 0.5, fg)
	}
}
