package edit

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "hearth/internal/testkit/seeded"
)

func TestReplace(t *testing.T) {
	for _, c := range []struct{ content, old, with, want string }{
		{"a\nb\n", "b", "$1", "a\n$1\n"},
		{"a\r\nb\r\nc", "a\nb", "x\ny", "x\r\ny\r\nc"},
		{"a\r\nb\r\n", "\nb", "", "a\r\n"},
		{"a\nb\r\nc\n", "b", "1\n2", "a\n1\r\n2\r\nc\n"},
		{"\ufeffa\r\n", "", "x\ny\n", "\ufeffx\r\ny\r\n"},
		{"caf\xe9 a.\n", "a.", "b", "caf\xe9 b\n"},
		{"\ufeffa\n", "\ufeffa", "b", "\ufeffb\n"},
		{"\ufeffa\n", "a", "\ufeffb", "\ufeffb\n"},
		{"caf\xe9 a\n", "caf\ufffd a", "caf\ufffd b", "error: not UTF-8"},
		{"caf\xe9 a\n", "", "caf\ufffd b\n", "error: not UTF-8"},
		{"caf\xe9 a\n", "a\n", "gar\u00e7on\n", "error: two encodings"},
		{"caf\xe9 a\n", "", "gar\u00e7on\n", "error: two encodings"},
		{"caf\u00e9 a\n", "a\n", "gar\u00e7on\n", "caf\u00e9 gar\u00e7on\n"},
		{"aaa", "aa", "b", "error: more than once"},
		{"a", "b", "c", "error: does not occur"},
		{"key=1", "", "key=***", "error: mask"},
	} {
		got, err := substitute(c.content, c.old, c.with)
		if problem, fails := strings.CutPrefix(c.want, "error: "); fails && (err == nil || !strings.Contains(err.Error(), problem)) || !fails && got != c.want {
			t.Errorf("%q: %q, %v", c, got, err)
		}
	}
}

func TestDiffNumbersItsLines(t *testing.T) {
	lines := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c", "d", "e", ""}), 0, 40)
	rapid.Check(t, func(t *rapid.T) {
		before := lines.Draw(t, "before")
		after := append([]string{}, before...)
		for range rapid.IntRange(0, 4).Draw(t, "changes") {
			at := rapid.IntRange(0, len(after)).Draw(t, "at")
			cut := rapid.IntRange(at, min(len(after), at+2)).Draw(t, "cut")
			after = append(append(after[:at:at], strings.Fields(rapid.SampledFrom([]string{"", "x", "x y z"}).Draw(t, "new"))...), after[cut:]...)
		}
		for _, row := range (Change{Before: strings.Join(before, "\n"), After: strings.Join(after, "\n")}).Diff() {
			file := before
			if row.Sign == '+' {
				file = after
			}
			if row.Sign != 0 && file[row.Number-1] != row.Text {
				t.Fatalf("%+v", row)
			}
		}
	})
}
