package text

import (
	"strconv"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	_ "hearth/internal/testkit/seeded"
)

func TestClean(t *testing.T) {
	for in, want := range map[string]string{
		"\x1b[1;31mred\x1b[m":              "red",
		"\x1b]0;title\atext\x1bP1$r\x1b\\": "text",
		"\x1b]0;unfinished\nnext":          "\nnext",
		"a\r\nb\rc\x00d\b\u009b\u202e\te界": "a\nb\nc d\te界",
		"caf\xe9":                          "caf\ufffd",
	} {
		if got := Clean(in); got != want {
			t.Errorf("%q: %q, want %q", in, got, want)
		}
	}
}

func TestAnyBytesBecomeInert(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := string(rapid.SliceOf(rapid.SampledFrom([]byte("\x1b[]0;m\a\r\n\xc2\x9b\xe2\x80\xaea "))).Draw(t, "bytes"))
		for _, got := range []string{Clean(s), Line(s), Visible(s)} {
			if !utf8.ValidString(got) ||
				strings.ContainsFunc(got, func(r rune) bool { return r != '\n' && unicode.IsControl(r) || r == '\u202e' }) {
				t.Fatalf("%q", got)
			}
		}
	})
}

func TestLiveOutputIsTheSameHoweverItIsSplit(t *testing.T) {
	const stream = "a\x1b[31m界\x1b[m\r\n\x1b]0;title\x1b\\é\x1b(Bend"
	rapid.Check(t, func(t *rapid.T) {
		var c Capture
		var live string
		for rest := stream; rest != ""; {
			n := rapid.IntRange(1, len(rest)).Draw(t, "n")
			_, _ = c.Write([]byte(rest[:n]))
			rest = rest[n:]
			piece, _ := c.Next(rest == "")
			live += piece
		}
		if want := "a界\néend"; live != want || c.String() != want {
			t.Fatalf("live %q, whole %q", live, c.String())
		}
	})
}

func TestEveryByteIsKeptOrCounted(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var c Capture
		whole := ""
		for i, size := range rapid.SliceOfN(rapid.IntRange(0, 12000), 1, 8).Draw(t, "sizes") {
			piece := strings.Repeat("界"+strconv.Itoa(i), size)
			_, _ = c.Write([]byte(piece))
			whole += piece
		}
		limit := rapid.IntRange(64, 1<<16).Draw(t, "limit")
		got := Clip(c.String(), limit)
		if len(got) > limit || !utf8.ValidString(got) || len(c.head)+len(c.tail) > 3*keptBytes {
			t.Fatalf("%d bytes for a limit of %d", len(got), limit)
		}
		if got == whole {
			return
		}
		ends := gapMark.Split(got, -1)
		left, _ := strconv.Atoi(gapMark.FindStringSubmatch(got)[1])
		if len(ends) != 2 || !strings.HasPrefix(whole, ends[0]) ||
			!strings.HasSuffix(whole, ends[1]) || len(ends[0])+left+len(ends[1]) != len(whole) {
			t.Fatalf("%d parts, %d left out of %d", len(ends), left, len(whole))
		}
	})
}
