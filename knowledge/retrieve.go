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

// Retrieve returns the best six excerpts that fit into tokens, from the stores
// assigned to the role, and none that has nothing to do with the query. With no
// store assigned it costs one read. If embedding fails, it goes by keywords.
func (l *Library) Retrieve(ctx context.Context, use inference.Use, query string, tokens int) ([]Excerpt, error) {
	return l.retrieve(ctx, use, l.newQuestion(query), tokens)
}

// RetrieveHere is Retrieve for a query that must not leave this computer yet. With an embedding
// model elsewhere, it goes by keywords.
func (l *Library) RetrieveHere(ctx context.Context, use inference.Use, query string, tokens int) ([]Excerpt, error) {
	q := l.newQuestion(query)
	if p, err := l.embedder(); err == nil && p.Masked() {
		q.err = errors.New("the embedding model is not on this computer")
	}
	return l.retrieve(ctx, use, q, tokens)
}

func (l *Library) retrieve(ctx context.Context, use inference.Use, q *question, tokens int) ([]Excerpt, error) {
	all, err := l.List()
	if err != nil {
		return nil, err
	}
	if all = slices.DeleteFunc(all, func(s Store) bool { return !slices.Contains(s.Roles, use) }); len(all) == 0 || tokens <= 0 {
		return nil, nil
	}
	var candidates, chosen []Excerpt
	for _, s := range all {
		found, err := l.search(ctx, s, q, 3*maxExcerpts)
		if err != nil {
			return nil, err
		}
		candidates = append(candidates, found.Excerpts...)
	}
	slices.SortStableFunc(candidates, func(a, b Excerpt) int { return cmp.Compare(b.Score, a.Score) })
	for _, e := range candidates {
		if !e.relevant || len(chosen) == maxExcerpts || slices.ContainsFunc(chosen, func(c Excerpt) bool { return c.Text == e.Text }) {
			continue
		}
		if cost := markTokens + gateway.Tokens(profile.Profile{}, e.Path+" "+e.Heading+"\n"+e.Text); cost <= tokens {
			chosen, tokens = append(chosen, e), tokens-cost
		}
	}
	return chosen, nil
}

// relevant wants a cosine well above what chance reaches, or else enough of the
// query's words: half of them, and more where the vectors speak against it.
func relevant(h index.Hit, chance float64) bool {
	if h.Cosine == 0 {
		return h.Covered >= 0.49
	}
	return h.Covered >= 0.74 || h.Cosine > chance+0.15*(1-chance)
}
