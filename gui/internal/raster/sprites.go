package raster

import (
	"strings"
	"sync"
	"unicode/utf8"

	"hearth/vt"
)

const (
	// maxDots bounds the cache at about 30 MB. When it is exceeded, the cache is cleared.
	maxDots = 4 << 20
	// maxRequests bounds the characters that wait for a fallback font.
	maxRequests = 4096
)

// sprites caches glyphs. Those of the chosen family are made at once.
// Others may need a font file to be read, so they are made in the background.
type sprites struct {
	fonts *Fonts
	maker *glyphMaker
	ready func()

	ascii    [variants][utf8.RuneSelf]*sprite
	runes    map[runeKey]*sprite // a nil sprite is being made
	clusters map[character]*sprite
	dots     int

	mu       sync.Mutex
	requests []character
	working  bool
	finished []madeSprite
}

// runeKey is a cache key that avoids allocating a string for a single character.
type runeKey uint32

func keyOf(r rune, v variant, wide bool) runeKey {
	key := runeKey(r)<<3 | runeKey(v)
	if wide {
		key |= 4
	}
	return key
}

type madeSprite struct {
	character
	*sprite
}

// get returns the sprite for column x of a line, or nil while that is being made.
func (s *sprites) get(line *vt.Line, x int) *sprite {
	g := &line.Glyphs[x]
	v := variantOf(g.Attr)
	if uint32(g.Rune) < utf8.RuneSelf && s.ascii[v][g.Rune] != nil {
		return s.ascii[v][g.Rune]
	}
	return s.find(line, x, v)
}

func (s *sprites) find(line *vt.Line, x int, v variant) *sprite {
	g := &line.Glyphs[x]
	c := character{variant: v, wide: g.Width == 2 || isIcon(g.Rune) && iconHasRoom(line.Glyphs, x)}
	if g.Rune >= 0 {
		if found, ok := s.runes[keyOf(g.Rune, v, c.wide)]; ok {
			return found
		}
		c.text = string(g.Rune)
	} else {
		c.text = line.Clusters[^g.Rune]
		if found, ok := s.clusters[c]; ok {
			return found
		}
	}
	if strings.HasPrefix(c.text, string(vt.Placeholder)) {
		return blank
	}
	made := drawn(g.Rune, s.maker.Metrics)
	if made == nil && s.inFamily(c) {
		made = s.maker.make(c, s.fonts.primary[v])
	}
	if made != nil || s.request(c) {
		s.store(c, made)
	}
	return made
}

func (s *sprites) inFamily(c character) bool {
	for _, r := range c.text {
		if _, ok := s.fonts.primary[c.variant].font.NominalGlyph(r); !ok {
			return false
		}
	}
	return !c.isEmoji()
}

func (s *sprites) store(c character, made *sprite) {
	if made != nil {
		s.dots += 16 + len(made.dots) + len(made.colors)
	}
	if s.runes == nil || s.dots > maxDots {
		s.runes, s.clusters, s.dots = map[runeKey]*sprite{}, map[character]*sprite{}, 0
	}
	switch r, size := utf8.DecodeRuneInString(c.text); {
	case size < len(c.text):
		s.clusters[c] = made
	case size == 1 && made != nil:
		s.ascii[c.variant][r] = made
	default:
		s.runes[keyOf(r, c.variant, c.wide)] = made
	}
}

func (s *sprites) request(c character) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.requests) >= maxRequests {
		return false
	}
	s.requests = append(s.requests, c)
	if !s.working {
		s.working = true
		go s.work(newGlyphMaker(s.maker.Metrics, s.maker.features))
	}
	return true
}

func (s *sprites) work(maker *glyphMaker) {
	for {
		s.mu.Lock()
		batch := s.requests
		s.requests, s.working = nil, len(batch) > 0
		s.mu.Unlock()
		if len(batch) == 0 {
			return
		}
		made := make([]madeSprite, len(batch))
		for i, c := range batch {
			made[i] = madeSprite{c, s.makeFromFallback(maker, c)}
		}
		s.mu.Lock()
		s.finished = append(s.finished, made...)
		s.mu.Unlock()
		s.ready()
	}
}

func (s *sprites) makeFromFallback(maker *glyphMaker, c character) (made *sprite) {
	// Any font on the system may be read here. A damaged one must only lose its glyph, not crash Hearth.
	defer func() {
		if recover() != nil {
			made = blank
		}
	}()
	first, _ := utf8.DecodeRuneInString(c.text)
	made = maker.make(c, s.fonts.fallback(first, c.variant, c.isEmoji()))
	if len(made.dots) == 0 && c.isEmoji() { // a colour format that we cannot draw
		made = maker.make(c, s.fonts.fallback(first, c.variant, false))
	}
	return made
}

// collect moves the sprites made in the background into the cache, and reports whether there were any.
func (s *sprites) collect() bool {
	s.mu.Lock()
	finished := s.finished
	s.finished = nil
	s.mu.Unlock()
	for _, made := range finished {
		s.store(made.character, made.sprite)
	}
	return len(finished) > 0
}
