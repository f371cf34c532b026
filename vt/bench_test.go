package vt

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

// workload is a megabyte of one kind of output, for a 200x50 grid.
type workload struct {
	name   string
	output []byte
}

func workloads() []workload {
	rng := rand.New(rand.NewPCG(1, 1))
	ascii := strings.Fields("the quick /usr/lib brown_fox 0123 jumps over a.lazy.dog -rw-r--r-- configuration")
	mixed := strings.Fields("Straße мир κόσμος 東京都 서울 a\u0308b 🚀 ← ┼")
	line := func(words []string, coloured bool) string {
		var text string
		for range 3 + rng.IntN(20) {
			word := words[rng.IntN(len(words))]
			if coloured {
				word = fmt.Sprintf("\x1b[%dm%s\x1b[0m", 31+rng.IntN(7), word)
			}
			text += word + " "
		}
		return text + "\r\n"
	}
	repeat := func(name, start string, piece func() string) workload {
		output := []byte(start)
		for len(output) < 1<<20 {
			output = append(output, piece()...)
		}
		return workload{name, output}
	}
	return []workload{
		repeat("plain", "", func() string { return line(ascii, false) }),
		repeat("colour", "", func() string { return line(ascii, true) }),
		repeat("unicode", "", func() string { return line(mixed, false) }),
		repeat("dense", "", func() string { return fmt.Sprintf("\x1b[38;5;%d;48;5;%dmx", rng.IntN(256), rng.IntN(256)) }),
		repeat("truecolour", "", func() string { return fmt.Sprintf("\x1b[48;2;%d;%d;9mx", rng.IntN(256), rng.IntN(256)) }),
		repeat("cursor", "", func() string { return fmt.Sprintf("\x1b[%d;%dHword\x1b[K", 1+rng.IntN(50), 1+rng.IntN(190)) }),
		repeat("region", "\x1b[2;49r\x1b[49H", func() string { return line(ascii, false) }),
	}
}

func BenchmarkWrite(b *testing.B) {
	for _, w := range workloads() {
		b.Run(w.name, func(b *testing.B) {
			term := New(200, 50, Options{Scrollback: 10000})
			feed(term, string(w.output), string(w.output))
			b.SetBytes(int64(len(w.output)))
			b.ReportAllocs()
			for b.Loop() {
				_, _ = term.Write(w.output)
			}
		})
	}
}

func TestWritingDoesNotAllocate(t *testing.T) {
	for _, w := range workloads() {
		term := New(200, 50, Options{Scrollback: 1000})
		// A megabyte may grow a table a few times; a byte or a cell may not.
		if n := testing.AllocsPerRun(1, func() { _, _ = term.Write(w.output) }); n > 100 {
			t.Errorf("%s: %v allocations", w.name, n)
		}
	}
}

func longScrollback() *Terminal {
	term := New(200, 50, Options{Scrollback: 100_000})
	feed(term, string(bytes.Repeat([]byte(strings.Repeat("some text ", 8)+"\r\n"), 110_000)))
	return term
}

func BenchmarkScrollbackMemory(b *testing.B) {
	for b.Loop() {
		before := liveHeap()
		term := longScrollback()
		b.ReportMetric(float64(liveHeap()-before)/1e6, "MB")
		feed(term, "x")
	}
}

func BenchmarkReflow(b *testing.B) {
	term, cols := longScrollback(), 60
	for b.Loop() {
		term.Resize(cols, 50)
		cols = 260 - cols
	}
}

// BenchmarkSearch reports the whole scrollback; the window takes the lock for
// 500 lines at a time.
func BenchmarkSearch(b *testing.B) {
	term, pattern := longScrollback(), regexp.MustCompile(`(?i)error \d+`)
	first, end := term.Lines()
	for b.Loop() {
		term.Find(nil, pattern, first, end)
	}
}
