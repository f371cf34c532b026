package knowledge

import (
	"os"
	"slices"
	"strings"
	"testing"

	"hearth/knowledge/internal/index"
)

func labelled(b *testing.B, set string) (pages, questions []string) {
	text, err := os.ReadFile("testdata/" + set + ".txt")
	must(b, err)
	for _, line := range strings.Split(strings.TrimSpace(string(text)), "\n")[1:] {
		page, question, _ := strings.Cut(line, "\t")
		pages, questions = append(pages, "/usr/share/man/man1/"+page+".1.gz"), append(questions, question)
	}
	return pages, questions
}

// BenchmarkManPages counts the questions whose page is among the five best chunks,
// with a real model. It needs the pages of GNU's core tools.
func BenchmarkManPages(b *testing.B) {
	d := newFixture(b)
	d.realModel()
	all, _ := labelled(b, "questions")
	must(b, d.Add(b.Context(), "docs", all))
	d.sync()
	for _, set := range []string{"questions", "held-out"} {
		b.Run(set, func(b *testing.B) {
			var counts map[string]float64
			for b.Loop() {
				counts = d.countHits(labelled(b, set))
			}
			for name, count := range counts {
				b.ReportMetric(count, name)
			}
		})
	}
}

func (d *fixture) countHits(pages, questions []string) map[string]float64 {
	now, err := d.state("docs")
	must(d.t, err)
	counts := map[string]float64{"asked": float64(len(questions))}
	for i, text := range questions {
		vector, note := d.vector(d.t.Context(), d.newQuestion(text), "docs", now)
		for method, q := range map[string]index.Query{
			"keywords": {Text: text, Top: 5}, "vectors": {Vector: vector, Top: 5}, "both": {Text: text, Vector: vector, Top: 5},
		} {
			hits, err := d.hits("docs", now, q)
			if err != nil || note != "" {
				d.t.Fatal(err, note)
			}
			hits = slices.DeleteFunc(hits, func(h index.Hit) bool { return h.Path != pages[i] })
			if len(hits) > 0 {
				counts[method]++
			}
			if method == "both" && slices.ContainsFunc(hits, func(h index.Hit) bool { return relevant(h, now.Chance) }) {
				counts["both-and-relevant"]++
			}
		}
	}
	return counts
}
