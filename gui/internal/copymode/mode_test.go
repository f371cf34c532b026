package copymode

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "hearth/internal/testkit/seeded"
	"hearth/vt"
)

const screen = "one two.three (a [b] c)\r\n  日本語 end\r\n\r\nlast line\r\n$ "

func newTerminal(output string) *vt.Terminal {
	term := vt.New(12, 4, vt.Options{Scrollback: 100})
	_, _ = term.Write([]byte(output))
	return term
}

// press types keys, with control characters for their chords, and returns the last result.
func press(m *Mode, term *vt.Terminal, keys string) (result Result) {
	for _, r := range keys {
		k := vt.Key{Code: r, Text: string(r)}
		switch {
		case r == '\x1b':
			k = vt.Key{Code: vt.KeyEscape}
		case r == '\r':
			k = vt.Key{Code: vt.KeyEnter}
		case r < ' ':
			k = vt.Key{Code: r + 'a' - 1, Text: string(r + 'a' - 1), Mods: vt.Ctrl}
		}
		result = m.Press(term, k)
	}
	return result
}

func TestWhatKeysCopy(t *testing.T) {
	for keys, want := range map[string]string{
		"kyy":             "last line",
		"ggvey":           "one",
		"ggwvey":          "two",
		"ggwvEy":          "two.three",
		"gg3wyiw":         "three",
		"gg3wyiW":         "two.three",
		"ggy$":            "one two.three (a [b] c)",
		"ggf(v%y":         "(a [b] c)",
		"gg$v%\r":         "(a [b] c)",
		"ggvt.y":          "one two",
		"ggft;v,y":        "two.t",
		"gg2j^vly":        "日本",
		"gg2j$vbby":       "日本語 end",
		"gg2j^ehvy":       "本",
		"ggV}y":           "one two.three (a [b] c)\n  日本語 end\n",
		"G{jVGy":          "last line\n$",
		"k0\x16l3ky":      "e\n\n\nla",
		"k0vlol\x1bv$y":   "ast line",
		"\x02\x02\x020yw": "one",
		"vq":              "",
	} {
		term := newTerminal(screen)
		result := press(Start(term), term, keys)
		if !result.Done || result.Copy != want || term.Frame().Caret != nil {
			t.Errorf("%q gives %+v, want %q", keys, result, want)
		}
	}
}

func TestSearching(t *testing.T) {
	term := newTerminal(screen)
	m := Start(term)
	for _, step := range []struct {
		keys, query string
		direction   int
	}{{"n", "", 0}, {"?q y\r", "q y", -1}, {"N", "q y", 1}, {"/other\x1b", "q y", 0}, {"k0*", "last", 1}} {
		if result := press(m, term, step.keys); result.Search != step.direction || m.Query != step.query || result.Done {
			t.Errorf("%q gives %+v for %q", step.keys, result, m.Query)
		}
	}
}

func TestTheCaretStaysOnItsText(t *testing.T) {
	term := newTerminal(screen)
	m := Start(term)
	press(m, term, "kwv")
	_, _ = term.Write([]byte(strings.Repeat("more\r\n", 20)))
	term.Resize(5, 4)
	if got := press(m, term, "ey").Copy; got != "line" {
		t.Errorf("copied %q", got)
	}
}

func TestAFoldIsOneRowAndIsCopiedWhole(t *testing.T) {
	term := newTerminal("\x1b]133;A\a$ seq\r\n\x1b]133;C\a1\r\n2\r\n3\r\n\x1b]133;D;0\a\x1b]133;A\a$ ")
	if got := press(Start(term), term, "[zaVjy").Copy; got != "$ seq\n1\n2\n3" {
		t.Errorf("copied %q", got)
	}
}

func TestAnyKeysKeepTheCaretInView(t *testing.T) {
	keys := rapid.StringOfN(rapid.SampledFrom([]rune("hjklwbeWBE0^$gGHML{}[]%fFtT;,vVo29z\x16\x15\x04\x02\x06\x05\x19")), 0, 30, -1)
	rapid.Check(t, func(t *rapid.T) {
		term := newTerminal(screen)
		press(Start(term), term, keys.Draw(t, "keys"))
		frame := term.Frame()
		if _, shown := frame.Row(frame.Caret.Line); !shown {
			t.Fatalf("the caret is at %v, and the view shows %v", *frame.Caret, frame.Numbers)
		}
	})
}
