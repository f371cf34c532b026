package vt

import (
	"bytes"
	"fmt"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "hearth/internal/testkit/seeded"
)

type fataler interface {
	Fatalf(format string, args ...any)
}

func checkInvariants(t fataler, term *Terminal) {
	if c := term.cursor; c.x < 0 || c.x >= term.cols || c.y < 0 || c.y >= term.rows {
		t.Fatalf("the cursor is at %d,%d", c.x, c.y)
	}
	first, end := term.Lines()
	for n := first; n < end; n++ {
		r := term.line(n)
		if len(r.cells) > term.cols {
			t.Fatalf("line %d has %d cells", n, len(r.cells))
		}
		for x := 0; x <= len(r.cells); x++ {
			if afterWide := x > 0 && r.at(x-1)&cellWide != 0; afterWide != (r.at(x)&cellTail != 0) {
				t.Fatalf("line %d has half a character at %d", n, x)
			}
		}
	}
}

var someText = rapid.SampledFrom([]string{
	"a", "word ", "a rather long run of text", "é", "日本", "🙂", "\u0301", "\u200d", "\ufe0f", "🇩", "❤", "\r\n",
})

// someOutput is mostly well-formed, so that it reaches deep states.
var someOutput = rapid.Custom(func(t *rapid.T) []byte {
	number := rapid.SampledFrom([]string{"", "0", "1", "2", "3", "4", "5", "7", "38", "65", "65535", "99999999999"})
	piece := rapid.OneOf(
		someText, someText,
		rapid.Map(rapid.SliceOfN(rapid.Byte(), 1, 4), func(b []byte) string { return string(b) }),
		rapid.SampledFrom(strings.Split("\b \t \n \r \x1b7 \x1b8 \x1b6 \x1b9 \x1bM \x1bV \x1b#8 \x1b(0 \x1b[?42h\x1b(K \x1b.A\x1bN "+
			"\x1b[!p \x1bc \x1b(B \x1b[?69h \x1b[38;2;1;2;3m \x1b]8;;u\a \x1b]133;A\a \x1b]133;C\a \x1b]133;D\a \x1bP$qm\x1b\\", " ")),
		rapid.Custom(func(t *rapid.T) string {
			mode := rapid.SampledFrom([]string{"4", "?3", "?40", "?6", "?7", "?45", "?47", "?69", "?1047", "?1049", "?2026"})
			return "\x1b[" + mode.Draw(t, "mode") + rapid.SampledFrom([]string{"h", "l"}).Draw(t, "set")
		}),
		rapid.Custom(func(t *rapid.T) string {
			final := rapid.SampledFrom(strings.Split(`@ A B C D G H H J K L M P S T X Z b m n r s $v $x $z ${ $r $t $w '} '~ *y "q`, " "))
			return "\x1b[" + strings.Join(rapid.SliceOfN(number, 0, 8).Draw(t, "params"), ";") + final.Draw(t, "final")
		}),
	)
	return []byte(strings.Join(rapid.SliceOfN(piece, 20, 200).Draw(t, "pieces"), ""))
})

func picture(term *Terminal) *Frame {
	term.EndSynchronizing()
	return term.Frame()
}

func checkSplit(t fataler, output []byte, chunk int) {
	whole, split := newTerminal(9, 4, string(output)), newTerminal(9, 4)
	for part := range slices.Chunk(output, chunk) {
		feed(split, string(part))
		split.Frame() // a row that changes without saying so is found here
	}
	checkInvariants(t, whole)
	if !reflect.DeepEqual(picture(whole), picture(split)) || allText(whole) != allText(split) ||
		!bytes.Equal(whole.TakeReplies(), split.TakeReplies()) {
		t.Fatalf("whole:\n%s\nsplit:\n%s", whole.ScreenText(), split.ScreenText())
	}
}

func TestSplittingInputChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { checkSplit(t, someOutput.Draw(t, "output"), rapid.IntRange(1, 9).Draw(t, "chunk")) })
}

func FuzzWrite(f *testing.F) {
	for seed := range 8 {
		f.Add(someOutput.Example(seed), uint8(seed*37))
	}
	f.Fuzz(func(t *testing.T, output []byte, size uint8) {
		checkSplit(t, output, 1+int(size%3))
		term := newTerminal(9, 4)
		for _, half := range [][]byte{output[:len(output)/2], output[len(output)/2:]} {
			feed(term, string(half))
			term.Resize(int(size%16), int(size/16))
			checkInvariants(t, term)
			size += 77
		}
	})
}

func TestAnyUseKeepsTheGridSound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		term := newTerminal(9, 4)
		term.options.ScreenReports = true
		for range 4 {
			feed(term, string(someOutput.Draw(t, "output")))
			checkInvariants(t, term)
			point := func() Point {
				return Point{term.ViewTop() + rapid.IntRange(-9, 9).Draw(t, "line"), rapid.IntRange(-1, 20).Draw(t, "col")}
			}
			term.Select(Unit(rapid.IntRange(1, 4).Draw(t, "unit")), point())
			term.ExtendSelection(point())
			term.ScrollBy(rapid.IntRange(-9, 9).Draw(t, "scroll"))
			before := picture(term)
			term.collect()
			term.frames.repaint()
			if !reflect.DeepEqual(before, term.Frame()) {
				t.Fatalf("collecting changed the picture")
			}
			term.Resize(rapid.IntRange(0, 20).Draw(t, "cols"), rapid.IntRange(0, 8).Draw(t, "rows"))
			checkInvariants(t, term)
			_, _, _ = term.SelectedText(), term.LastOutput(), term.LinkAt(point())
		}
	})
}

func TestResizingKeepsTextAndSelection(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		term := New(12, 5, Options{Scrollback: 10000})
		feed(term, rapid.SliceOfN(someText, 0, 40).Draw(t, "before")...)
		feed(term, " ")
		feed(term, "needle, ")
		first, end := term.Lines()
		term.Select(Words, term.Find(nil, regexp.MustCompile("needle"), first, end)[0].Start)
		feed(term, rapid.SliceOfN(someText, 0, 40).Draw(t, "after")...)
		feed(term, ".")
		want := allText(term)
		for range 4 {
			term.Resize(rapid.IntRange(2, 30).Draw(t, "cols"), rapid.IntRange(1, 8).Draw(t, "rows"))
			feed(term, "x")
			want += "x"
			if allText(term) != want || term.SelectedText() != "needle" {
				t.Fatalf("text %q, want %q; selected %q", allText(term), want, term.SelectedText())
			}
		}
	})
}

func TestScrollbackKeepsTheLatestLines(t *testing.T) {
	term := newTerminal(200, 2)
	var want []string
	for i := range 5000 {
		want = append(want, strings.Repeat(fmt.Sprint(i, "-"), i%37))
		feed(term, "\r\n", want[i])
	}
	equal(t, allText(term), strings.Join(want[5000-102:], "\n"))
}

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestEndlessInputTakesBoundedMemory(t *testing.T) {
	block := strings.Repeat("x", 4000)
	endless := func(start, rest string) func(int) string {
		return func(i int) string {
			if i == 0 {
				return start
			}
			return rest
		}
	}
	for name, piece := range map[string]func(i int) string{
		"OSC":        endless("\x1b]2;", block),
		"DCS":        endless("\x1bP$q", block),
		"parameters": endless("\x1b[", strings.Repeat("99;", 1000)),
		"marks":      endless("e", strings.Repeat("\u0301", 200)),
		"links":      func(i int) string { return fmt.Sprintf("\x1b]8;;%d%s\ax", i, block) },
		"stacks":     func(int) string { return strings.Repeat("\x1b[22t\x1b[>1u\a\x1b[c", 20) },
		"colours": func(i int) string {
			var text []byte
			for j := range 200 {
				text = fmt.Appendf(text, "\x1b[38;2;%d;%d;%dm%c\u0301", i>>8, i&255, j, 0x400+(i+j)%99)
			}
			return string(text)
		},
	} {
		before, term := liveHeap(), newTerminal(20, 4)
		for i := range 8000 {
			feed(term, piece(i))
		}
		if grown := liveHeap() - before; grown > maxLinkBytes+4<<20 {
			t.Errorf("%s: %d MB", name, grown>>20)
		}
		feed(term, "\x1b\\\r\nok")
		equal(t, strings.HasSuffix(allText(term), "ok"), true)
	}
}
