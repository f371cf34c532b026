package search

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "hearth/internal/testkit/seeded"
	"hearth/vt"
)

type unlocked struct{ *vt.Terminal }

func (u unlocked) With(use func(*vt.Terminal)) { use(u.Terminal) }

func TestSteppingVisitsEveryMatchOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pane := unlocked{vt.New(10, 4, vt.Options{Scrollback: 3000})}
		for range 8 {
			filler := rapid.SampledFrom([]string{"\r\n", "0123456789", "."}).Draw(t, "filler")
			_, _ = pane.Write([]byte(strings.Repeat(filler, rapid.IntRange(0, 300).Draw(t, "count")) + "X"))
		}
		pattern, _ := compile("x", false)
		all := pane.Find(nil, pattern, 0, beyond)
		for _, step := range []int{-1, 1} {
			for i, from := range all {
				next, _ := nearest(t.Context(), pane, query{pattern: pattern}, from.Start, step)
				place, total := count(t.Context(), pane, query{pattern: pattern}, from)
				if slices.Index(all, next) != (i+step+8)%8 || place != 8-i || total != 8 {
					t.Fatalf("from %v by %d: %v, %d of %d, in %v", from, step, next, place, total, all)
				}
			}
		}
	})
}

func TestQueries(t *testing.T) {
	for _, c := range []struct {
		query, text    string
		literal, found bool
	}{
		{"err.r", "ERROR", false, true}, {"Error", "error", false, false}, {"err.r", "error", true, false}, {"f(x", "f(x)", false, true},
	} {
		if pattern, _ := compile(c.query, c.literal); pattern.MatchString(c.text) != c.found {
			t.Errorf("%+v", c)
		}
	}
}
