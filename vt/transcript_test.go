package vt

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// transcribe takes after each piece.
func transcribe(cols func() int, pieces ...string) string {
	s := NewTranscript(cols(), 4)
	var lines []TranscriptLine
	for _, piece := range pieces {
		s.Feed([]byte(strings.ReplaceAll(piece, "\n", "\r\n")), cols(), 4)
		lines = append(lines, s.Take()...)
	}
	s.End()
	var texts []string
	for _, line := range append(lines, s.Take()...) {
		texts = append(texts, map[LineKind]string{
			OutputLine:  line.Text,
			CommandLine: "<" + line.Text + ">",
			ExitLine:    fmt.Sprint("exit ", line.Status),
		}[line.Kind])
	}
	return strings.Join(texts, "|")
}

func TestTranscriptKeepsWhatStood(t *testing.T) {
	const prompt, run, failed, wipe = "\x1b]133;A\a$ ", "\n\x1b]133;C\a", "\x1b]133;D;2\a", "\x1b[H\x1b[2J\x1b[3J"
	for want, pieces := range map[string][]string{
		"red|a line that wraps|end": {"\x1b[31mr", "ed\x1b[m\na line that wraps\nend"},
		"<$ ls>|no eol|exit 2":      {prompt + "lx", "\b\x1b[Ks" + run + "no eol" + failed, "\n" + prompt},
		"<$ a>|<> b>|exit 2":        {prompt + "a\n", "> b" + run + failed + prompt},
		"before|after":              {"before\n\x1b[?1049hvim\x1b[2J\n\n\n\n\n", "more\x1b[?1049lafter\n"},
		"100%":                      {"1%", "\r50%", "\r100%\n"},
		"a 1%|b 1%|a done":          {"a 1%\nb 1%\n", "\x1b[2Aa 9%\n\n", "\x1b[2Aa done\n\n"},
		"1|2|3|4|5|6|new|reset":     {"1\n2\n3\n4\n5\n6\n" + wipe + "new\n\x1bcreset"},
		"old|<$ ls>":                {"old\n" + prompt + "ls" + wipe + prompt + "ls" + run},
		"$ top|load 3|up": {"$ top\n\x1b[?1h\x1b[?25l\x1b[H\x1b[2Jload 1\nup\n", "\x1b[Hload 2\nup\n",
			"\x1b[Hload 3\nup\n\x1b[?1l\x1b[?25h"},
		"a [the rest of this long line is left out]|b": {"a " + strings.Repeat("x", 3*maxTranscribed) + "\nb"},
	} {
		if got := transcribe(func() int { return 10 }, pieces...); got != want {
			t.Errorf("got %.200q; want %q", got, want)
		}
	}
}

func TestTranscriptIsTheSameHoweverItIsCutAndResized(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(rapid.StringMatching(`[a-z世é]{0,70}`), 1, 12).Draw(t, "lines")
		var pieces []string
		for rest := strings.Join(lines, "\x1b[1m\n") + "\nend"; rest != ""; {
			n := rapid.IntRange(1, len(rest)).Draw(t, "cut")
			pieces, rest = append(pieces, rest[:n]), rest[n:]
		}
		cols := func() int { return rapid.SampledFrom([]int{10, 10, 10, 7, 30}).Draw(t, "cols") }
		if got, want := transcribe(cols, pieces...), strings.Join(lines, "|")+"|end"; got != want {
			t.Fatalf("got %q; want %q", got, want)
		}
	})
}

func TestTranscriptSurvivesAnyControls(t *testing.T) {
	controls := []string{
		"\n", "text that wraps", "\x1b[H", "\x1b[J", "\x1b[2J", "\x1b[3J", "\x1bc",
		"\x1b[?1049h", "\x1b[?1049l", "\x1b[?47l", "\x1b[9S", "\x1b[2A", "\x1bM",
		"\x1b[1;2r", "\x1b]133;A\a", "\x1b]133;C\a", "\x1b]133;D\a", "\x1b[9B",
	}
	rapid.Check(t, func(t *rapid.T) {
		pieces := append(rapid.SliceOfN(rapid.SampledFrom(controls), 10, 60).Draw(t, "pieces"), "\x1bclast")
		cols := func() int { return rapid.SampledFrom([]int{10, 10, 3, 30}).Draw(t, "cols") }
		if got := transcribe(cols, pieces...); !strings.HasSuffix(got, "last") || strings.Contains(got, "\x1b") {
			t.Fatalf("got %q", got)
		}
	})
}
