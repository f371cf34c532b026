package mask_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"hearth/inference/mask"
	_ "hearth/internal/testkit/seeded"
	"hearth/store/policy"
)

func TestBatchIsMaskedAnewWhenTheRulesChange(t *testing.T) {
	const secret = "Zq81vXw0pLk3"
	for name, change := range map[string]func(*testing.T, *mask.Masker){
		"a known secret":        func(_ *testing.T, m *mask.Masker) { m.Known.Add(secret) },
		"a password":            func(_ *testing.T, m *mask.Masker) { m.Known.AddPasswords(secret) },
		"a shared set grows":    func(_ *testing.T, m *mask.Masker) { m.Shared.Add(secret) },
		"another of equal size": func(_ *testing.T, m *mask.Masker) { m.Shared = mask.NewKnown(secret) },
		"a pattern":             func(_ *testing.T, m *mask.Masker) { m.Pattern = regexp.MustCompile(`Zq\w+`) },
		"a policy's rule": func(t *testing.T, _ *mask.Masker) {
			t.Cleanup(policy.Narrow(policy.Policy{Rules: []policy.Rule{{Pattern: regexp.MustCompile(`Zq\w+`)}}}))
		},
	} {
		t.Run(name, func(t *testing.T) {
			items := []mask.Item{{Text: "I saw " + secret}}
			m := mask.Masker{Known: new(mask.Known), Shared: mask.NewKnown("Hn47tRb2mSd9")}
			if got := m.Batch(items)[0]; got != items[0].Text {
				t.Fatalf("at first: %s", got)
			}
			change(t, &m)
			for round := range 2 {
				if got := m.Batch(items)[0]; got != "I saw ***" || m.Count != round+1 || m.Distinct() != 1 {
					t.Errorf("round %d: %s, with %d masked", round, got, m.Count)
				}
			}
		})
	}
}

// Wherever a call's arguments are cut after a secret, it is masked. Whole ones also keep their other lines.
func TestArgumentsKeepNoSecret(t *testing.T) {
	const secret = "Zq81vXw0pLk3"
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.SampledFrom([]string{"ls", " ", `"a b"`, `\\`, "\t", "ü", "{}"}), 0, 6)
		before, after := strings.Join(words.Draw(t, "before"), ""), strings.Join(words.Draw(t, "after"), "")
		lines := []string{"DB_PASSWORD=%", `export API_TOKEN="%"`, "psql postgres://me:%@db/app", "password: %"}
		line := rapid.SampledFrom(lines).Draw(t, "line")
		arguments := func(value string) string {
			encoded, _ := json.Marshal(map[string]string{"command": before + "\n" + strings.Replace(line, "%", value, 1) + "\n" + after})
			return string(encoded)
		}
		masked := func(text string) string {
			return new(mask.Masker).Batch([]mask.Item{{Text: text, Format: mask.Arguments}})[0]
		}
		whole := arguments(secret)
		if got := masked(whole); got != arguments(mask.Placeholder) {
			t.Fatalf("%s became %s", whole, got)
		}
		earliest := strings.Index(whole, secret) + len(secret+"@db")
		cut := whole[:rapid.IntRange(earliest, len(whole)).Draw(t, "cut")]
		if got := masked(cut); strings.Contains(got, secret) {
			t.Fatalf("%s became %s", cut, got)
		}
	})
}
