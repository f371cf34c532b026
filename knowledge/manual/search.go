package manual

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"hearth/knowledge/internal/index"
)

// The weights of a word's other matches, relative to a match in the text, which is worth at most 1.
const (
	synonymWeight = 0.7
	headingWeight = 0.5
	pageWeight    = 0.5
	keywordWeight = 1.2
	// backgroundWeight is for the pages on how Hearth is built and measured, which name everything and explain no task.
	backgroundWeight = 0.6
)

var background = []string{"architecture", "evaluation", "performance"}

// entry is a section as it is searched.
type entry struct {
	Section
	page    string
	counts  map[string]int
	length  int
	heading []string
	// phrases are its own keywords, and inherited those of its page.
	phrases, inherited [][]string
}

// catalog is the manual's words.
type catalog struct {
	entries []entry
	// having counts the sections that have a term, and terms lists those in order.
	having map[string]int
	terms  []string
	// inPage counts a term's uses in each page.
	inPage   map[string]map[string]int
	synonyms map[string][]string
	fillers  []string
}

var theCatalog = sync.OnceValue(func() *catalog {
	c := &catalog{
		having:   map[string]int{},
		inPage:   map[string]map[string]int{},
		synonyms: map[string][]string{},
		fillers:  index.Terms(fillers),
	}
	phrases := keywords()
	for _, page := range Pages() {
		c.inPage[page.Name] = map[string]int{}
		for _, s := range page.Sections {
			c.add(entry{
				Section: s, page: page.Name, counts: map[string]int{}, heading: index.Terms(s.Heading),
				phrases: phrases[s.Address], inherited: phrases[page.Name],
			})
		}
	}
	c.terms = slices.Sorted(maps.Keys(c.having))
	for line := range strings.Lines(synonyms) {
		group := index.QueryTerms(line)
		for _, term := range group {
			c.synonyms[term] = append(c.synonyms[term], group...)
		}
	}
	return c
})

func (c *catalog) add(e entry) {
	for _, term := range index.Terms(e.Title + " " + e.Text) {
		if e.counts[term] == 0 {
			c.having[term]++
		}
		e.counts[term]++
		e.length++
		c.inPage[e.page][term]++
	}
	for _, term := range slices.Concat(e.phrases...) {
		c.having[term] = max(c.having[term], 1)
	}
	c.entries = append(c.entries, e)
}

// rarity weighs a word. A word that the manual lacks gets the weight of a rare word.
func (c *catalog) rarity(m meaning) float64 {
	return math.Log(1 + float64(len(c.entries))/float64(max(c.having[m[0]], 8)))
}

// Search returns the sections that answer a question, the best first. A section needs more than half
// of the question's words or their synonyms, rare ones counting more, or else one of its keywords.
// The first call takes a moment.
func Search(query string) []Section {
	c := theCatalog()
	asked, scores := c.meanings(query), map[string]float64{}
	var found []Section
	for _, e := range c.entries {
		if score := c.score(e, asked); score > 0 {
			found, scores[e.Address] = append(found, e.Section), score
		}
	}
	slices.SortStableFunc(found, func(a, b Section) int { return cmp.Compare(scores[b.Address], scores[a.Address]) })
	return found
}

// score is zero for a section that has too little of what was asked.
func (c *catalog) score(e entry, asked []meaning) (score float64) {
	named, inPage := namedBy(e.phrases, asked), namedBy(e.inherited, asked)
	var whole, covered, byKeyword float64
	for i, m := range asked {
		rarity, best, share := c.rarity(m), 0.0, 0.0
		for n, term := range m {
			weight := 1.0
			if n > 0 {
				weight = synonymWeight
			}
			value, has := c.match(e, term)
			best, share = max(best, weight*value), max(share, weight*has)
		}
		named[i] = max(named[i], pageWeight*inPage[i])
		whole += rarity
		covered += rarity * max(share, named[i])
		byKeyword += rarity * named[i]
		score += rarity * (best + keywordWeight*named[i])
	}
	if covered <= whole/2 && byKeyword <= whole/3 {
		return 0
	}
	if slices.Contains(background, e.page) {
		score *= backgroundWeight
	}
	return score
}

// match returns what a term adds to a section's score, by BM25, and how much it counts as present.
func (c *catalog) match(e entry, term string) (value, present float64) {
	const k1, b, usualLength, usualInPage = 1.2, 0.75, 150, 5
	inPage := float64(c.inPage[e.page][term])
	value = pageWeight * inPage / (inPage + usualInPage)
	if n := float64(e.counts[term]); n > 0 {
		value, present = value+n/(n+k1*(1-b+b*float64(e.length)/usualLength)), 1
	}
	if slices.Contains(e.heading, term) {
		value, present = value+headingWeight, present+headingWeight
	}
	return value, present
}

// namedBy returns, for each word, how well it is part of a keyword phrase that was asked for whole.
func namedBy(phrases [][]string, asked []meaning) []float64 {
	named := make([]float64, len(asked))
	for _, phrase := range phrases {
		var words []int
		weight := 1.0
		for _, term := range phrase {
			at := slices.IndexFunc(asked, func(m meaning) bool { return m[0] == term })
			if at < 0 {
				at, weight = slices.IndexFunc(asked, func(m meaning) bool { return slices.Contains(m, term) }), weight*synonymWeight
			}
			words = append(words, at)
		}
		if slices.Contains(words, -1) {
			continue
		}
		for _, at := range words {
			named[at] = max(named[at], weight)
		}
	}
	return named
}
