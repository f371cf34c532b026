package vt

import (
	"runtime"
	"strings"
	"testing"
)

// floods are the controls that cost a screenful each, after their set-up.
var floods = map[string][2]string{
	"alignment":     {"", "\x1b#8"},
	"repeat":        {"x", "\x1b[65535b"},
	"narrow repeat": {"\x1b[?69h\x1b[1;2sx", "\x1b[65535b"},
	"insert repeat": {"\x1b[4hx", "\x1b[65535b"},
	"fill":          {"", "\x1b[88$x"},
	"copy":          {"\x1b#8", "\x1b[;;;;;2;2$v"},
	"attributes":    {"\x1b[38;2;1;2;3m\x1b[88$x", "\x1b[$t"},
	"erase":         {"\x1b[41m", "\x1b[J"},
	"spare":         {"\x1b[41m", "\x1b[?J"},
	"checksum":      {"", "\x1b[*y"},
	"columns":       {"\x1b#8", "\x1b6"},
	"scroll":        {"\x1b[41m", "\x1b[9999S"},
	"lines":         {"\x1b[41m", "\x1b[9999L"},
	"margins":       {"\x1b[?69h\x1b[2s\x1b[9999;2H", "\n"},
	"reset":         {"", "\x1bc\x1b[?47h"},
	"resize":        {"", "\x1b[8;;99t\x1b[8;;200t"},
}

func floodedTerminal(cols, rows int, flood [2]string) (*Terminal, []byte) {
	term := New(cols, rows, Options{Scrollback: 1000, ScreenReports: true})
	feed(term, flood[0])
	return term, []byte(strings.Repeat(flood[1], 64<<10/len(flood[1])))
}

func TestFloodsCanBeInterrupted(t *testing.T) {
	for name, flood := range floods {
		term, output := floodedTerminal(200, 50, flood)
		if n := term.WriteSome(output); n == 0 || n > 200*len(flood[1]) {
			t.Errorf("%s: one turn took %d bytes", name, n)
		}
	}
}

// BenchmarkFloodTurn is how long a flood keeps others from the terminal.
func BenchmarkFloodTurn(b *testing.B) {
	for size, side := range map[string][2]int{"usual": {200, 50}, "largest": {MaxSide, MaxSide}} {
		for name, flood := range floods {
			b.Run(size+"/"+name, func(b *testing.B) {
				term, output := floodedTerminal(side[0], side[1], flood)
				for rest := output; b.Loop(); rest = rest[term.WriteSome(rest):] {
					if len(rest) == 0 {
						rest = output
					}
				}
			})
		}
	}
}

func TestResizesLeaveNothingBehind(t *testing.T) {
	before, term := liveHeap(), New(200, 50, Options{Scrollback: 10000})
	for range 300 {
		feed(term, strings.Repeat("line\r\n", 3))
		term.Resize(200, 1)
		feed(term, "line\r\n")
		term.Resize(200, 50)
	}
	if grown := liveHeap() - before; grown > 2<<20 {
		t.Errorf("1,200 short lines hold %d MB", grown>>20)
	}
	equal(t, strings.Count(allText(term), "line"), 1200)
}

func TestNarrowingWrapsOnlyWhatIsKept(t *testing.T) {
	term := New(1000, 2, Options{Scrollback: 1000})
	feed(term, strings.Repeat(strings.Repeat("x", 999)+"\r\n", 1000), "end")
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	term.Resize(2, 2)
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 2<<20 {
		t.Errorf("narrowing took %d MB", used>>20)
	}
	first, end := term.Lines()
	equal(t, end-first, 1002)
	equal(t, term.ScreenText(), "en\nd\n")
}

func TestAnEndlessWordIsSelectedInPart(t *testing.T) {
	term := New(4, 2, Options{Scrollback: 5000})
	feed(term, strings.Repeat("x", 16000))
	term.Select(Words, Point{2000, 0})
	s := term.Selection()
	equal(t, s.End.Line-s.Start.Line, 2*maxSearchRows)
}
