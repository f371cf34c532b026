package knowledge

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"hearth/knowledge/internal/chunk"
	"hearth/knowledge/internal/index"
)

// Condense returns the text of a document, whose format follows from name's extension. If the text is over room bytes, it
// returns the passages that share the rarest words with the question, in order, or else the start. The result is never
// empty.
func Condense(ctx context.Context, name string, data []byte, question string, room int) (string, error) {
	chunks, err := chunk.Splitter{}.Split(ctx, name, data)
	if err != nil {
		return "", err
	}
	asked, having := index.QueryTerms(question), map[string][]int{}
	order, scores := make([]int, len(chunks)), make([]float64, len(chunks))
	for i, c := range chunks {
		terms := index.Terms(c.Heading + " " + c.Text)
		for _, term := range asked {
			if slices.Contains(terms, term) {
				having[term] = append(having[term], i)
			}
		}
		order[i] = i
	}
	for _, term := range asked {
		for _, i := range having[term] {
			scores[i] += math.Log(float64(len(chunks)) / float64(len(having[term])))
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	taken := 0
	for ; taken < len(order); taken++ {
		room -= len(chunks[order[taken]].Heading) + len(chunks[order[taken]].Text)
		if room < 0 && taken > 0 {
			break
		}
	}
	var parts []string
	next := 0
	for _, i := range slices.Sorted(slices.Values(order[:taken])) {
		if i > next {
			parts = append(parts, strings.TrimSpace("[…] "+chunks[i].Heading))
		}
		parts, next = append(parts, chunks[i].Text), i+1
	}
	if next < len(chunks) {
		parts = append(parts, "[…]")
	}
	return strings.Join(parts, "\n\n"), nil
}
