package vt

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"unsafe"
)

func newTerminal(cols, rows int, output ...string) *Terminal {
	term := New(cols, rows, Options{Scrollback: 100, Palette: NewPalette(0xdddddd, 0x111111, 0xff8800, [16]RGB{1: 0xff0000, 2: 0x00ff00})})
	feed(term, output...)
	return term
}

func feed(term *Terminal, output ...string) {
	for _, text := range output {
		_, _ = term.Write([]byte(text))
	}
}

func allText(term *Terminal) string {
	first, end := term.Lines()
	return strings.TrimRight(term.text(Range{Point{first, 0}, Point{end, 0}}), "\n")
}

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func TestSizes(t *testing.T) {
	equal(t, unsafe.Sizeof(cell(0)), 8)
	equal(t, unsafe.Sizeof(row{}), 40)
	equal(t, unsafe.Sizeof(Glyph{}), 20)
}

// TestCases runs testdata/*.txt. A case starts with "== COLSxROWS name", and
// each later line is a verb with a text in Go's escapes, where \e is ESC:
//
//	write TEXT    resize COLSxROWS    screen ROW|ROW…    cursor X,Y    reply TEXT    text TEXT
func TestCases(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txt")
	if len(files) == 0 {
		t.Fatal("no cases")
	}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, text := range strings.Split("\n"+string(data), "\n== ")[1:] {
			header, steps, _ := strings.Cut(text, "\n")
			size, name, _ := strings.Cut(header, " ")
			t.Run(name, func(t *testing.T) {
				term := newTerminal(parseSize(t, size))
				for step := range strings.Lines(strings.TrimSpace(steps)) {
					runStep(t, term, strings.TrimSuffix(step, "\n"))
					checkInvariants(t, term)
				}
			})
		}
	}
}

func parseSize(t *testing.T, size string) (cols, rows int) {
	if _, err := fmt.Sscanf(size, "%dx%d", &cols, &rows); err != nil {
		t.Fatal(size, err)
	}
	return cols, rows
}

func runStep(t *testing.T, term *Terminal, step string) {
	verb, rest, _ := strings.Cut(step, " ")
	text, err := strconv.Unquote(`"` + strings.NewReplacer(`\\`, `\\`, `\e`, `\x1b`, `"`, `\"`).Replace(rest) + `"`)
	if err != nil {
		t.Fatal(step, err)
	}
	switch verb {
	case "write":
		feed(term, text)
	case "resize":
		term.Resize(parseSize(t, text))
	case "screen":
		equal(t, strings.ReplaceAll(strings.TrimRight(term.ScreenText(), "\n"), "\n", "|"), text)
	case "cursor":
		equal(t, fmt.Sprintf("%d,%d", term.cursor.x, term.cursor.y), text)
	case "reply":
		equal(t, string(term.TakeReplies()), text)
	case "text":
		equal(t, allText(term), text)
	default:
		t.Fatal("unknown verb", verb)
	}
}
