package markdown

import (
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

// setting is how a paragraph is set.
type setting struct {
	em, width int // in pixels
	align     richtext.Align
	chips     bool // inline code lies on a box
	code      bool // tabs have stops, and spaces at a line's end count
	dim       bool
}

// paragraph is spans, shaped and wrapped. Gio sets only text of one style, so each
// span is shaped as a single line and the lines are made here.
type paragraph struct {
	setting
	spans    []richtext.Span
	text     string
	glyphs   []text.Glyph
	clusters []cluster
	lines    [][]*cluster // each from left to right
	runs     []run
	size     image.Point
	rtl      bool
	// The widths that it needs unwrapped, and to keep every word whole.
	natural, longestWord int
}

// A cluster is the least that can be selected or moved to another line.
type cluster struct {
	start, end  int // in text
	first, last int // of glyphs
	span        int
	x, advance  fixed.Int26_6
	rtl         bool
	mayEnd      bool // a line may end after it
}

// A run is the glyphs of one span on one line.
type run struct {
	span   int
	glyphs []text.Glyph
	bounds image.Rectangle
}

func (p *paragraph) lineHeight() int { return p.em * 3 / 2 }

// set shapes and wraps, as far as anything has changed since the last call.
func (p *paragraph) set(f frame, spans []richtext.Span, s setting) {
	reshape := s.em != p.em || s.chips != p.chips || s.code != p.code || !slices.Equal(spans, p.spans)
	if !reshape && s == p.setting {
		return
	}
	if p.setting = s; reshape {
		p.spans, p.text = slices.Clone(spans), richtext.String(spans)
		p.shape(f.ui.Shaper())
	}
	p.wrap()
}

var blanks = strings.NewReplacer("\t", " ", "\n", " ")

func (p *paragraph) shape(shaper *text.Shaper) {
	p.glyphs, p.clusters = slices.Grow(p.glyphs[:0], len(p.text)), slices.Grow(p.clusters[:0], len(p.text))
	p.rtl = !p.code && direction.RightToLeft(p.text)
	at := 0
	for i, span := range p.spans {
		params := text.Parameters{Font: theme.Font(theme.Sans, span.Style&richtext.Bold != 0), PxPerEm: fixed.I(p.em), MaxWidth: unbounded, DisableSpaceTrim: true}
		if span.Style&richtext.Mono != 0 {
			params.Font.Typeface, params.PxPerEm = theme.Mono, fixed.I((p.em*13+7)/14)
		} else if p.rtl {
			params.Locale.Direction, params.Alignment = system.RTL, text.End
		}
		if span.Style&richtext.Italic != 0 {
			params.Font.Style = font.Italic
		}
		shaper.LayoutString(params, blanks.Replace(span.Text))
		from := len(p.clusters)
		p.collect(shaper, i, at, at+len(span.Text))
		if at += len(span.Text); p.chips && span.Style&richtext.Mono != 0 && len(p.clusters) > from {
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
		if p.text[c.start:c.end] == " " && c.advance > fixed.I(p.em)*4/5 { // after an emoji it comes from that font
			c.advance = fixed.I(p.em) / 3
		}
		left := g.X
		for _, g := range p.glyphs[c.first:] {
			left = min(left, g.X)
		}
		for i := c.first; i < len(p.glyphs); i++ {
			p.glyphs[i].X -= left
		}
		if c.last, c.rtl = len(p.glyphs), g.Flags&text.FlagTowardOrigin != 0 && !p.code; c.end > c.start {
			p.clusters = append(p.clusters, c)
		}
		c = cluster{start: c.end, end: c.end, first: c.last, span: span}
	}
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
			c.mayEnd, whole = c.end == end && (!inCode || p.text[c.start] == '/' && i > 0 && p.clusters[i-1].span == c.span && word > 0), whole+c.advance
			word += c.advance
		}
		longest = max(longest, word)
	}
	p.natural, p.longestWord = whole.Ceil(), longest.Ceil()
}

func (p *paragraph) wrap() {
	p.lines, p.runs, p.size = p.lines[:0], p.runs[:0], image.Point{}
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
		if x += c.advance; x > fixed.I(p.width) && i > 0 && (p.code || p.text[c.start] != ' ') {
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
	for i := 0; i < len(line); i++ { // turn round what runs against the paragraph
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
	top, bottom := p.size.Y, p.size.Y+p.lineHeight()
	baseline := top + (p.lineHeight()+p.em*3/4)/2
	const runLength = 64 // the most glyphs in one cached image
	for i, c := range line {
		if i == 0 || line[i-1].span != c.span || len(p.runs[len(p.runs)-1].glyphs) >= runLength {
			room := min(len(line)-i, runLength, len(p.spans[c.span].Text))
			p.runs = append(p.runs, run{span: c.span, glyphs: make([]text.Glyph, 0, room), bounds: image.Rect(x.Round(), top, x.Round(), bottom)})
		}
		r := &p.runs[len(p.runs)-1]
		for _, g := range p.glyphs[c.first:c.last] {
			g.X, g.Y = g.X+x, int32(baseline)
			r.glyphs = append(r.glyphs, g)
		}
		c.x, x = x, x+c.advance
		r.bounds.Max.X = x.Round()
	}
	p.lines, p.size = append(p.lines, line), image.Pt(max(p.size.X, x.Ceil()), bottom)
}
