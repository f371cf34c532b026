package markdown

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "hearth/internal/testkit/seeded"
)

// outline writes lines with their depth, marker and styles.
func outline(lines []Line) (out []string) {
	for _, l := range lines {
		s := strings.Repeat(">", l.depth) + l.marker
		if l.isCode {
			s += "code:" + l.code
		}
		for _, w := range l.words {
			s += " "
			for _, p := range w {
				switch {
				case p.code:
					s += "«" + p.text + "»"
				case p.bold:
					s += strings.ToUpper(p.text)
				default:
					s += p.text
				}
			}
		}
		out = append(out, strings.TrimSpace(s))
	}
	return out
}

func TestParse(t *testing.T) {
	for source, want := range map[string][]string{
		"":                                     nil,
		"a.iso 4G\nb.iso 2G":                   {"a.iso 4G", "b.iso 2G"},
		"# Cause\nrun `ls -l`, **now**":        {"CAUSE", "run «ls -l», NOW"},
		"- a\n  3. b\n\n- c\n\n  3. d\n  4. e": {">• a", "> 3. b", ">• c", ">>3. d", ">>4. e"},
		"```sh\na\tb\n\n  *c*\n```":            {"code:a       b", "code:", "code:  *c*"},
		"| a | b |\n|---|---|":                 {"code:| a | b |", "code:|---|---|"},
		"> quoted":                             {"> quoted"},
		`__init__.py a*b*c \. <dir> &amp; [x](http://y) ![z](w)`: {`__init__.py a*b*c \. <dir> &amp; [x](http://y) ![z](w)`},
	} {
		if got := outline(Parse(source)); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

func TestNoWordIsLost(t *testing.T) {
	part := rapid.SampledFrom([]string{"x", "x", " ", "    ", "\t", "\n", "\n\n", "`", "\n```\n", "*", "**", "_", "- ", "1. ", "> ", "# ", "|", "\\", "<", "[", "]: "})
	rapid.Check(t, func(t *rapid.T) {
		// An opening fence's own line names a language, which is not shown.
		source := strings.ReplaceAll(strings.Join(rapid.SliceOf(part).Draw(t, "parts"), ""), "```", "```\n")
		source = strings.ReplaceAll(source, "\n`", "\n\n`")
		var shown int
		for _, l := range Parse(source) {
			shown += strings.Count(l.String(), "x")
		}
		if want := strings.Count(source, "x"); shown != want {
			t.Fatalf("%q shows %d of %d words", source, shown, want)
		}
	})
}

func TestLongParagraphIsCutIntoRows(t *testing.T) {
	for _, l := range Parse(strings.Repeat("word `code` ", 5000) + strings.Repeat("y", 50000)) {
		if len(l.words) > maxWords || len(l.String()) > 3000 {
			t.Fatalf("a row has %d words and %d bytes", len(l.words), len(l.String()))
		}
	}
}
