package mask_test

import (
	"regexp"
	"testing"

	"hearth/inference/mask"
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
