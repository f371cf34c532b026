package markdown

import (
	"cmp"
	"image"
	"slices"
	"strings"
	"unicode/utf8"

	"gioui.org/font"
	"gioui.org/io/system"
	"gioui.org/text"
	"github.com/go-text/typesetting/segmenter"
	"golang.org/x/image/math/fixed"

	"hearth/agentcore/render/richtext"
	"hearth/gui/internal/theme"
	"hearth/internal/direction"
)

const (
	unbounded = 1 << 20 // pixels
	tabSpaces = 4
)

// textOptions holds the layout options of a paragraph.
type textOptions struct {
	em, width int // in pixels
	align     richtext.Align
	chips     bool // inline code is drawn on a box
	code      bool // tabs have stops, and spaces at a line's end count
	dim       bool
}

// paragraph is a list of spans, shaped and wrapped.
// Gio lays out only text of one style, so each span is shaped as a single line, and lines are broken here.
type paragraph struct {
	textOptions
	spans    []richtext.Span
	text     string
	glyphs   []text.Glyph
	clusters []cluster
	lines    []textLine
	colours  *theme.Palette // those that formulas were drawn in
	formulas map[formulaKey]*formula
	notes    []string // the tooltip of each span
	runs     []run
	size     image.Point
	rtl      bool
	// The widths that it needs unwrapped, and to keep every word whole.
	natural, longestWord int
}

// A cluster is the smallest unit that can be selected or moved to another line.
type cluster struct {
	start, end  int // in text
	first, last int // of glyphs
	span        int
	x, advance  fixed.Int26_6
	rtl         bool
	mayEnd      bool     // a line may end after it
	formula     *formula // set if the cluster is a piece of a formula, in place of glyphs
	left        int      // where that piece starts in the formula's picture
}

// A textLine is clusters from left to right.
type textLine struct {
	clusters              []*cluster
	top, baseline, bottom int
}

// A run is the glyphs of one span on one line.
type run struct {
	span     int
	glyphs   []text.Glyph
	bounds   image.Rectangle
	baseline int
	formula  *formula
	left     int
}

func (p *paragraph) lineHeight() int { return p.em * 3 / 2 }

// ascent returns the distance from the top of a plain line to its baseline.
func (p *paragraph) ascent() int { return (p.lineHeight() + p.em*3/4) / 2 }

// set shapes and wraps the spans. It skips the work whose inputs have not changed since the last call.
func (p *paragraph) set(f frame, spans []richtext.Span, s textOptions) {
	reshape := s.em != p.em || s.chips != p.chips || s.code != p.code || !slices.Equal(spans, p.spans)
	// Formulas depend on the colours, and on the width: where one does not fit, its source is shown.
	if len(p.formulas) > 0 {
		reshape = reshape || s != p.textOptions || *p.colours != f.ui.Palette
	}
	if !reshape && s == p.textOptions {
		return
	}
	p.textOptions = s
	if reshape {
		p.spans, p.text = slices.Clone(spans), richtext.String(spans)
		if slices.ContainsFunc(spans, func(s richtext.Span) bool { return s.Style&richtext.Maths != 0 }) {
			p.colours = new(f.ui.Palette)
		}
		p.shape(f.ui.Shaper())
	}
	p.wrap()
}

var blanks = strings.NewReplacer("\t", " ", "\n", " ")

func (p *paragraph) shape(shaper *text.Shaper) {
	p.glyphs, p.clusters = slices.Grow(p.glyphs[:0], len(p.text)), slices.Grow(p.clusters[:0], len(p.text))
	p.rtl = !p.code && direction.RightToLeft(p.text)
	at, earlier := 0, p.formulas
	p.formulas, p.notes = nil, p.notes[:0]
	for i, span := range p.spans {
		p.notes = append(p.notes, cmp.Or(span.Link, span.Note))
		if span.Style&richtext.Maths != 0 {
			m := p.formula(&span, earlier)
			if m.failure == "" && m.Widest() <= p.width {
				p.addFormula(m, i, at, at+len(span.Text))
				at += len(span.Text)
				continue
			}
			p.notes[i] = cmp.Or(span.Link, "Not drawn: "+cmp.Or(m.failure, "it is wider than the line")+".")
		}
		face := theme.Font(theme.Sans, span.Style&richtext.Bold != 0)
		params := text.Parameters{Font: face, PxPerEm: fixed.I(p.em), MaxWidth: unbounded, DisableSpaceTrim: true}
		if span.Style&richtext.Mono != 0 {
			params.Font.Typeface, params.PxPerEm = theme.Mono, fixed.I((p.em*13+7)/14)
		} else if p.rtl {
			params.Locale.Direction, params.Alignment = system.RTL, text.End
		}
		if span.Style&richtext.Italic != 0 {
			params.Font.Style = font.Italic
		}
		if span.Style&(richtext.Superscript|richtext.Subscript) != 0 {
			params.PxPerEm = fixed.I(p.em * 3 / 4)
		}
		shaper.LayoutString(params, blanks.Replace(span.Text))
		from := len(p.clusters)
		p.collect(shaper, i, at, at+len(span.Text))
		at += len(span.Text)
		if p.boxed(&span) && len(p.clusters) > from {
			p.pad(&p.clusters[from], &p.clusters[len(p.clusters)-1])
		}
	}
	p.findBreaks()
}

// collect takes the shaper's glyphs, each placed within its cluster.
func (p *paragraph) collect(shaper *text.Shaper, span, start, end int) {
	c := cluster{start: start, end: start, first: len(p.glyphs), span: span}
	for g, ok := shaper.NextGlyph(); ok; g, ok = shaper.NextGlyph() {
		p.glyphs, c.advance = append(p.glyphs, g), c.advance+g.Advance
		if g.Flags&text.FlagClusterBreak == 0 {
			continue
		}
		for range g.Runes {
			_, size := utf8.DecodeRuneInString(p.text[c.end:end])
			c.end += size
		}
		// A space after an emoji comes from the emoji font, and is too wide.
		if p.text[c.start:c.end] == " " && c.advance > fixed.I(p.em)*4/5 {
			c.advance = fixed.I(p.em) / 3
		}
		left := g.X
		for _, g := range p.glyphs[c.first:] {
			left = min(left, g.X)
		}
		for i := c.first; i < len(p.glyphs); i++ {
			p.glyphs[i].X -= left
		}
		c.last, c.rtl = len(p.glyphs), g.Flags&text.FlagTowardOrigin != 0 && !p.code
		if c.end > c.start {
			p.clusters = append(p.clusters, c)
		}
		c = cluster{start: c.end, end: c.end, first: c.last, span: span}
	}
}

// boxed reports whether a span lies on a box.
func (p *paragraph) boxed(span *richtext.Span) bool {
	return p.chips && span.Style&richtext.Mono != 0 || span.Style&richtext.Key != 0
}

// pad makes room for the box around inline code.
func (p *paragraph) pad(first, last *cluster) {
	room := fixed.I(p.em * 2 / 7)
	for i := first.first; i < first.last; i++ {
		p.glyphs[i].X += room
	}
	first.advance += room
	last.advance += room
}

func (p *paragraph) findBreaks() {
	var s segmenter.Segmenter
	s.Init([]rune(p.text))
	var whole, word, longest fixed.Int26_6
	end, i := 0, 0
	for words := s.LineIterator(); words.Next(); {
		for _, r := range words.Line().Text {
			end += utf8.RuneLen(r)
		}
		for word = 0; i < len(p.clusters) && p.clusters[i].end <= end; i++ {
			c := &p.clusters[i]
			// A path or a flag in a sentence stays whole if it can.
			inCode := !p.code && p.spans[c.span].Style&richtext.Mono != 0 && p.text[c.start] != ' '
			c.mayEnd = c.end == end && (!inCode || p.text[c.start] == '/' && i > 0 && p.clusters[i-1].span == c.span && word > 0)
			whole += c.advance
			if c.formula != nil && c.left+c.advance.Round() < c.formula.Picture.Rect.Dx() {
				c.mayEnd = true
			}
			word += c.advance
		}
		longest = max(longest, word)
	}
	for _, m := range p.formulas {
		longest = max(longest, fixed.I(m.Widest()))
	}
	p.natural, p.longestWord = whole.Ceil(), longest.Ceil()
}
