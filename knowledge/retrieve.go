package knowledge

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"hearth/inference"
	"hearth/inference/gateway"
	"hearth/inference/profile"
	"hearth/knowledge/internal/index"
)

const (
	maxExcerpts = 6
	maxTokens   = 4000
	// markTokens is room for the mark and the line number around an excerpt.
	markTokens = 12
)

// Budget returns the tokens that excerpts may take of a context, whose size is zero if unknown.
func Budget(contextSize int) int {
	if contextSize <= 0 {
		return maxTokens
	}
	return min(maxTokens, contextSize/4)
}

// Query asks the stores of a role for excerpts.
type Query struct {
	Use inference.Use
	// Stores, unless it is nil, names those to search in place of the role's.
	Stores []string
	Text   string
	// Clues are further queries, derived from what Text is about. They are never sent to a remote embedding model.
	Clues []string
	// Tokens is the room for all excerpts.
	Tokens int
	// Draft says that Text must not leave this computer either.
	Draft bool
}

// Retrieve returns the best six excerpts that fit, and none that has nothing to do with the query. With no store assigned
// it costs one read. It uses only keywords if embedding fails, or would send text that must stay on this computer.
func (l *Library) Retrieve(ctx context.Context, q Query) ([]Excerpt, error) {
	all, err := l.List()
	if err != nil {
		return nil, err
	}
	all = slices.DeleteFunc(all, func(s Store) bool { return !s.Serves(q.Use, q.Stores) })
	if len(all) == 0 || q.Tokens <= 0 {
		return nil, nil
	}
	embedder, err := l.embedder()
	elsewhere := err == nil && embedder.Masked()
	var candidates []Excerpt
	for i, text := range append([]string{q.Text}, q.Clues...) {
		asked := l.newQuestion(text)
		asked.clue = i > 0
		if elsewhere && (q.Draft || asked.clue) {
			asked.err = errors.New("the embedding model is not on this computer")
		}
		for _, s := range all {
			found, err := l.search(ctx, s, asked, 3*maxExcerpts)
			if err != nil {
				return nil, err
			}
			candidates = append(candidates, found.Excerpts...)
		}
	}
	return choose(candidates, q.Tokens), nil
}

func choose(candidates []Excerpt, tokens int) (chosen []Excerpt) {
	slices.SortStableFunc(candidates, func(a, b Excerpt) int { return cmp.Compare(b.Score, a.Score) })
	for _, e := range candidates {
		if !e.relevant || len(chosen) == maxExcerpts || slices.ContainsFunc(chosen, func(c Excerpt) bool { return c.Text == e.Text }) {
			continue
		}
		if cost := markTokens + gateway.Tokens(profile.Profile{}, e.Path+" "+e.Heading+"\n"+e.Text); cost <= tokens {
			chosen, tokens = append(chosen, e), tokens-cost
		}
	}
	return chosen
}

// answeredBy reports whether a hit is relevant. A clue contains names that no passage has, so a smaller share of its words
// is enough. One word is not, since most lines of output share one with some passage.
func (q *question) answeredBy(h index.Hit, chance float64) bool {
	if !q.clue {
		return relevant(h, chance)
	}
	asked, has := index.QueryTerms(q.text), index.Terms(h.Searchable())
	shared := len(slices.DeleteFunc(slices.Clone(asked), func(term string) bool { return !slices.Contains(has, term) }))
	if shared < min(2, len(asked)) {
		h.Covered = 0
	}
	return relevant(h, chance) || h.Covered >= 0.4 && (h.Cosine == 0 || h.Cosine > chance)
}

// relevant requires a cosine well above chance, or else enough of the query's words: half of them, or more if the cosine is low.
func relevant(h index.Hit, chance float64) bool {
	if h.Cosine == 0 {
		return h.Covered >= 0.49
	}
	return h.Covered >= 0.74 || h.Cosine > chance+0.15*(1-chance)
}
