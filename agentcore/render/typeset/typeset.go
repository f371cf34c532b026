// Package typeset shapes and wraps text in the system's fonts, for figures and PDF.
package typeset

import (
	"bytes"
	"io"
	"log"
	"os"
	"slices"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"codeberg.org/go-fonts/dejavu/dejavusansbold"
	"codeberg.org/go-fonts/dejavu/dejavusansmono"
	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/fontscan"
	"github.com/go-text/typesetting/language"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"

	"hearth/internal/direction"
)

// fine is how many times larger text is shaped, as the shaper rounds sizes to whole numbers.
const fine = 16

// Span is text in one style, without line breaks or tabs.
type Span struct {
	Text               string
	Size               float64
	Bold, Italic, Mono bool
	// Room, if set, makes the span a gap of that width for the caller to fill. Its Text is then [Object].
	Room float64
}

// Object is the character that stands for a picture in a line.
const Object = "\ufffc"

// Glyph is a glyph on a line. Y is down from the baseline.
type Glyph struct {
	Face          *font.Face
	ID            font.GID // 0 if no font has the character
	X, Y, Advance float64
	Span          int
	Text          string // of its cluster, in the cluster's first glyph only
}

// Line is glyphs from left to right.
type Line struct {
	Glyphs      []Glyph
	Width       float64
	RightToLeft bool
}

// Setter holds parsed fonts. It is for one goroutine at a time.
type Setter struct {
	fonts     *fontscan.FontMap
	shaper    shaping.HarfbuzzShaper
	segmenter shaping.Segmenter
	wrapper   shaping.LineWrapper
}

// idle lets the collector free the fonts soon after the last figure.
var idle sync.Pool

// Borrow returns a setter. Call Return when its glyphs are no longer needed.
func Borrow() *Setter {
	if s, ok := idle.Get().(*Setter); ok {
		return s
	}
	fonts := fontscan.NewFontMap(log.New(io.Discard, "", 0))
	// Without a cache folder or system fonts, the embedded fonts are used.
	dir, _ := os.UserCacheDir()
	_ = fonts.UseSystemFonts(dir)
	for name, file := range map[string][]byte{"sans": dejavusans.TTF, "bold": dejavusansbold.TTF, "mono": dejavusansmono.TTF} {
		if err := fonts.AddFont(bytes.NewReader(file), name, ""); err != nil {
			panic("typeset: an embedded font is damaged: " + err.Error())
		}
	}
	return &Setter{fonts: fonts}
}

// Return puts the setter back in the pool.
func (s *Setter) Return() { idle.Put(s) }

// Has reports whether some font has a character, or it needs none, as a joiner does.
func (s *Setter) Has(r rune) bool {
	s.fonts.SetQuery(Span{}.query())
	s.fonts.SetScript(language.LookupScript(r))
	_, ok := s.fonts.ResolveFace(r).NominalGlyph(r)
	return ok || unicode.In(r, unicode.Cf, unicode.Variation_Selector)
}

func (span Span) query() fontscan.Query {
	q := fontscan.Query{Families: []string{"Inter", "DejaVu Sans", fontscan.Emoji}}
	if span.Mono {
		q.Families = []string{"JetBrains Mono", "DejaVu Sans Mono", fontscan.Emoji}
	}
	if span.Bold {
		q.Aspect.Weight = font.WeightBold
	}
	if span.Italic {
		q.Aspect.Style = font.StyleItalic
	}
	return q
}

// Lines wraps a paragraph to a width. There is at least one line.
func (s *Setter) Lines(width float64, spans ...Span) []Line {
	var text []rune
	var spanOf []int
	for i, span := range spans {
		for _, r := range span.Text {
			text, spanOf = append(text, r), append(spanOf, i)
		}
	}
	if len(text) == 0 {
		return []Line{{}}
	}
	flow := di.DirectionLTR
	if !spans[0].Mono && direction.RightToLeft(string(text)) {
		flow = di.DirectionRTL
	}
	var runs []shaping.Output
	for start, end := 0, 0; start < len(text); start = end {
		for end < len(text) && spanOf[end] == spanOf[start] {
			end++
		}
		span := spans[spanOf[start]]
		s.fonts.SetQuery(span.query())
		input := shaping.Input{Text: text, RunStart: start, RunEnd: end, Direction: flow, Size: fixed.Int26_6(span.Size * fine * 64)}
		if span.Mono { // code shows its characters, not a font's ligatures for them
			input.FontFeatures = noLigatures
		}
		for _, part := range s.segmenter.Split(input, s.fonts) {
			run := s.shaper.Shape(part)
			if span.Room > 0 && len(run.Glyphs) > 0 {
				run.Glyphs[0].Advance, run.Glyphs[0].Width = fixed.Int26_6(span.Room*fine*64), 1
				run.RecomputeAdvance()
			}
			runs = append(runs, run)
		}
	}
	config := shaping.WrapConfig{Direction: flow}
	wrapped, _ := s.wrapper.WrapParagraph(config, int(min(width, 1e5)*fine), text, shaping.NewSliceIterator(runs))
	lines := make([]Line, len(wrapped))
	for i, runs := range wrapped {
		lines[i] = place(runs, text, spanOf)
		lines[i].RightToLeft = flow == di.DirectionRTL
	}
	return lines
}

var noLigatures = []shaping.FontFeature{{Tag: opentype.MustNewTag("calt")}, {Tag: opentype.MustNewTag("liga")}}

func place(runs shaping.Line, text []rune, spanOf []int) (line Line) {
	units := func(v fixed.Int26_6) float64 { return float64(v) / 64 / fine }
	slices.SortFunc(runs, func(a, b shaping.Output) int { return int(a.VisualIndex - b.VisualIndex) })
	for _, run := range runs {
		for i, g := range run.Glyphs {
			at := g.TextIndex()
			placed := Glyph{
				Face:    run.Face,
				ID:      g.GlyphID,
				X:       line.Width + units(g.XOffset),
				Y:       -units(g.YOffset),
				Advance: units(g.Advance),
				Span:    spanOf[at],
			}
			if i == 0 || run.Glyphs[i-1].TextIndex() != at {
				placed.Text = string(text[at : at+g.RunesCount()])
			}
			if size := units(run.Size); placed.Text == " " && placed.Advance > size*0.8 { // after an emoji it comes from that font
				placed.Advance = size / 3
			}
			line.Glyphs, line.Width = append(line.Glyphs, placed), line.Width+placed.Advance
		}
	}
	return line
}
