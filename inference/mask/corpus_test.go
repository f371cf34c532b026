package mask

import (
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// passwords stand in turn for § in the corpus.
var passwords = []string{"Zq8vLm3Rt7Xw", "walnut7Tree!", "k4j9x2m7q1w8e5r3"}

func corpus(t testing.TB, name string) (cases []string) {
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		line = strings.TrimRight(line, "\r\n")
		if line != "" && !strings.HasPrefix(line, "## ") {
			cases = append(cases, strings.ReplaceAll(line, "⏎", "\n"))
		}
	}
	return cases
}

// layouts returns a case alone, between other lines, and with CRLF.
func layouts(text string) []string {
	return []string{text, "before\n" + text + "\nafter\n", strings.ReplaceAll(text+"\n", "\n", "\r\n")}
}

// leak returns a masked text in which a part of the form's secret is left, or "".
func leak(form string) string {
	for _, password := range passwords {
		text, secret := strings.ReplaceAll(form, "§", password), password
		if _, rest, ok := strings.Cut(text, "«"); ok {
			secret, _, _ = strings.Cut(rest, "»")
			text = strings.NewReplacer("«", "", "»", "").Replace(text)
		}
		for _, text := range layouts(text) {
			masked, _ := Text(text)
			for _, part := range []string{near(secret, 0, 5), secret[max(0, len(secret)-5):]} {
				if masked == text || strings.Count(masked, part) > strings.Count(strings.ReplaceAll(text, secret, ""), part) {
					return masked
				}
			}
		}
	}
	return ""
}

func harm(line string) string {
	for _, text := range layouts(line) {
		if masked, _ := Text(text); masked != text {
			return masked
		}
	}
	return ""
}

// TestCorpus wants every case right, except those marked as known misses, and those to be under 2%.
func TestCorpus(t *testing.T) {
	for name, wrong := range map[string]func(string) string{"secrets.txt": leak, "ordinary.txt": harm} {
		cases, misses := corpus(t, name), 0
		for _, c := range cases {
			c, knownMiss := strings.CutPrefix(c, "MISS ")
			switch got := wrong(c); {
			case got != "" && knownMiss:
				misses++
			case got != "":
				t.Errorf("%s: %q", name, got)
			case knownMiss:
				t.Errorf("%s: %q is no miss any more", name, c)
			}
		}
		t.Logf("%s: %d of %d are right", name, len(cases)-misses, len(cases))
		if len(cases) < 200 || misses*50 > len(cases) {
			t.Errorf("%s: %d misses in %d cases", name, misses, len(cases))
		}
	}
}

// TestCutAndMixedCases looks for crashes, and for text that the masker made up.
func TestCutAndMixedCases(t *testing.T) {
	cases := append(corpus(t, "secrets.txt"), corpus(t, "ordinary.txt")...)
	rapid.Check(t, func(t *rapid.T) {
		for range 100 {
			var text string
			for range 3 {
				c := strings.ReplaceAll(rapid.SampledFrom(cases).Draw(t, "case"), "§", passwords[0])
				from := rapid.IntRange(0, len(c)).Draw(t, "from")
				text += c[from:rapid.IntRange(from, len(c)).Draw(t, "to")]
			}
			var secrets []string
			masked := new(Masker).Swap(text, func(secret string) string {
				secrets = append(secrets, secret)
				return "\x01"
			})
			for _, secret := range secrets {
				masked = strings.Replace(masked, "\x01", secret, 1)
			}
			if masked != text {
				t.Fatalf("%q came back as %q", text, masked)
			}
		}
	})
}

func TestEveryPrefixAndSuffixOfACase(t *testing.T) {
	for _, c := range append(corpus(t, "secrets.txt"), corpus(t, "ordinary.txt")...) {
		c = strings.ReplaceAll(c, "§", passwords[0])
		for i := range len(c) {
			for _, part := range []string{c[:i], c[i:], c[:i] + c[i+1:], c[:i] + "\n" + c[i:]} {
				for _, hit := range find(part) {
					if hit.start < 0 || hit.start >= hit.end || hit.end > len(part) {
						t.Fatalf("%q has a secret at %v", part, hit)
					}
				}
			}
		}
	}
}
