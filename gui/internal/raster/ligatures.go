package raster

import (
	"slices"
	"unicode/utf8"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype/tables"

	"hearth/vt"
)

const (
	// shapingBudget is how many characters a frame may shape, which is a few milliseconds' worth.
	// The rest are drawn plain, and get their ligatures in the next frames.
	shapingBudget = 1500
	// maxWords and maxShapedGlyphs bound the caches. When either is exceeded, both caches are cleared.
	maxWords        = 16 << 10
	maxShapedGlyphs = 2 << 10
)

// ligatures draws the glyphs that a font substitutes in context, such as one arrow for "->".
//
// It works on words: runs of visible ASCII characters in one style. A change of colour ends a word, so the
// cursor and the ends of a selection take a ligature apart, and every character stays in its own cell.
type ligatures struct {
	fonts *Fonts
	maker *glyphMaker
	// starts says which characters a substitution can start at. A word without any is not shaped.
	// It is nil until a variant is first drawn, and empty if the font has none.
	starts [variants][]bool
	// words gives a sprite for each character of a word, or nil for a word that shaping leaves alone.
	words  map[string][]*sprite
	glyphs map[shapedGlyph]*sprite

	spent  int // of the budget
	key    []byte
	result []*sprite
}

type shapedGlyph struct {
	placed
	variant variant
}

// blank is the sprite of a cell whose character has become part of another cell's glyph.
var blank = &sprite{}

// startsOf returns ligatures.starts for a variant.
func (l *ligatures) startsOf(v variant) []bool {
	if l.starts[v] != nil {
		return l.starts[v]
	}
	from := l.fonts.primary[v].font
	rules, _ := l.maker.features.substitutions(from)
	starts := make([]bool, utf8.RuneSelf)
	for r := '!'; r <= '~'; r++ {
		id, _ := from.NominalGlyph(r)
		starts[r] = slices.ContainsFunc(rules, func(rule tables.GSUBLookup) bool {
			_, covered := rule.Cov().Index(tables.GlyphID(id))
			return covered
		})
	}
	if !slices.Contains(starts, true) {
		starts = starts[:0]
	}
	l.starts[v] = starts
	return starts
}

// shapeRow returns, for each column, the sprite that replaces the character's own, or nil.
// No ligature includes the column splitAt.
// The result is empty if the font has no ligatures, and is valid until the next call.
// complete is false if the budget has run out.
func (l *ligatures) shapeRow(glyphs []vt.Glyph, splitAt int) (sprites []*sprite, complete bool) {
	if len(l.startsOf(0)) == 0 {
		return nil, true
	}
	l.result = slices.Grow(l.result[:0], len(glyphs))[:len(glyphs)]
	clear(l.result)
	complete = true
	for start, end := 0, 0; start < len(glyphs); start = end {
		end = wordEnd(glyphs, start, splitAt)
		if end-start > 1 && l.mayChange(glyphs[start:end]) {
			shaped, ok := l.word(glyphs[start:end])
			copy(l.result[start:], shaped)
			complete = complete && ok
		}
	}
	return l.result, complete
}

func wordEnd(glyphs []vt.Glyph, start, splitAt int) int {
	first, end := &glyphs[start], start+1
	if !inWord(first) || start == splitAt {
		return end
	}
	for ; end < len(glyphs) && end != splitAt; end++ {
		g := &glyphs[end]
		if !inWord(g) || g.Fg != first.Fg || g.Bg != first.Bg || variantOf(g.Attr) != variantOf(first.Attr) {
			break
		}
	}
	return end
}

func inWord(g *vt.Glyph) bool { return g.Rune > ' ' && g.Rune <= '~' }

func (l *ligatures) mayChange(word []vt.Glyph) bool {
	starts := l.startsOf(variantOf(word[0].Attr))
	for i := range word {
		if r := int(word[i].Rune); r < len(starts) && starts[r] {
			return true
		}
	}
	return false
}

// word returns a word's entry in words. It reports false if there is none, and no budget to make it.
func (l *ligatures) word(word []vt.Glyph) ([]*sprite, bool) {
	v := variantOf(word[0].Attr)
	l.key = append(l.key[:0], byte(v))
	for i := range word {
		l.key = append(l.key, byte(word[i].Rune))
	}
	if known, ok := l.words[string(l.key)]; ok {
		return known, true
	}
	if l.spent >= shapingBudget {
		return nil, false
	}
	l.spent += len(word)
	if l.words == nil || len(l.words) > maxWords || len(l.glyphs) > maxShapedGlyphs {
		l.words, l.glyphs = map[string][]*sprite{}, map[shapedGlyph]*sprite{}
	}
	shaped := l.shape([]rune(string(l.key[1:])), v)
	l.words[string(l.key)] = shaped
	return shaped, true
}

// shape returns the sprites for the characters whose glyphs the font changes.
func (l *ligatures) shape(text []rune, v variant) []*sprite {
	face := l.maker.face(l.fonts.primary[v].font)
	glyphs := l.maker.shapeRun(face, text)
	var sprites []*sprite
	for i, glyph := range glyphs {
		column, cells := glyph.TextIndex(), glyph.RunesCount()
		own, _ := face.NominalGlyph(text[column])
		// A ligature of ordinary text, such as "fi", is narrower than its cells and would leave a gap.
		fits := cells == 1 || round(face.HorizontalAdvance(glyph.GlyphID)/face.HorizontalAdvance(own)) >= cells
		if glyph.GlyphID == own && glyph.XOffset == 0 && glyph.YOffset == 0 || glyph.GlyphsCount() != 1 || !fits {
			continue
		}
		if sprites == nil {
			sprites = make([]*sprite, len(text))
		}
		sprites[column] = l.sprite(shapedGlyph{placedAt(&glyphs[i], 0), v}, face)
		for x := column + 1; x < column+cells; x++ {
			sprites[x] = blank
		}
	}
	return sprites
}

func (l *ligatures) sprite(glyph shapedGlyph, face *font.Face) *sprite {
	made := l.glyphs[glyph]
	if made == nil {
		made = l.maker.ligature(face, glyph.placed, l.fonts.primary[glyph.variant])
		l.glyphs[glyph] = made
	}
	return made
}
