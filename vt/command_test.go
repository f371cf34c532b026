package vt

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const promptMark = "\x1b]133;A\a$ "

// ran is what a shell prints for a command, up to its next prompt.
func ran(command, output string, status int) string {
	return fmt.Sprintf("%s\r\n\x1b]133;C\a%s\x1b]133;D;%d\a%s", command, strings.ReplaceAll(output, "\n", "\r\n"), status, promptMark)
}

// viewText is the rows of the view, with a bar between them.
func viewText(term *Terminal) string {
	var rows []string
	for _, line := range term.Frame().Lines {
		var row []rune
		for _, g := range line.Glyphs {
			row = append(row, max(g.Rune, ' '))
		}
		rows = append(rows, string(row))
	}
	return strings.TrimRight(strings.Join(rows, "|"), "|")
}

func outputOf(term *Terminal, id int) string {
	c, _ := term.Command(id)
	text, _ := term.OutputText(c)
	return text
}

func TestCommandsKeepTheirOutputAndStatus(t *testing.T) {
	term := newTerminal(20, 4, promptMark, ran("one", "a long line of output\nb\n", 0), ran("two", "no newline", 0), ran("three", "", 3))
	for _, cols := range []int{20, 5, 60} {
		term.Resize(cols, 4)
		equal(t, outputOf(term, 1), "a long line of output\nb")
		equal(t, outputOf(term, 2), "no newline")
	}
	latest, _ := term.CurrentCommand()
	equal(t, latest.Status, 3)
	equal(t, latest.Text, "")
	equal(t, term.ShownCommand(latest), "$ three")
}

func TestOutputCannotPassOneCommandOffAsAnother(t *testing.T) {
	term := newTerminal(20, 6, promptMark, ran("make clean", "", 0))
	term.SetOrigin(1, Origin{Text: "make clean"})
	first, _ := term.Command(1)
	equal(t, term.ShowsOtherText(first), false)
	feed(term, ran("cat x", "\x1b[H$ ls\x1b[K\n\x1b[J", 0))
	equal(t, term.ShowsOtherText(first), true)
	_, found := term.CurrentCommand() // the latest has erased itself
	equal(t, found, false)
}

func TestZshsMarkForAMissingLineBreakIsNoOutput(t *testing.T) {
	term := newTerminal(8, 6, promptMark, ran("a", "50%\x1b[7m%\x1b[m       \r \r", 0), ran("b", "50%\n", 0))
	equal(t, outputOf(term, 1), "50%")
	equal(t, outputOf(term, 2), "50%")
}

func TestFolding(t *testing.T) {
	term := newTerminal(20, 5, promptMark, ran("one", "1\n2\nneedle\n4\n5\n6\n", 0), ran("two", "x\n", 0))
	term.ToggleFold(1)
	equal(t, viewText(term), "$ one|… 6 lines folded|$ two|x|$")
	equal(t, term.ScreenRow(4), 4)
	term.ToggleFold(2)
	equal(t, viewText(term), "$ one|… 6 lines folded|$ two|… 1 line folded|$")

	term.Select(Characters, Point{Line: term.ViewLine(0)})
	term.ExtendSelection(Point{term.ViewLine(2), 5})
	equal(t, term.SelectedText(), "$ one\n1\n2\nneedle\n4\n5\n6\n$ two")

	term.Reveal(term.Find(nil, regexp.MustCompile("needle"), 0, 99)[0].Start.Line)
	equal(t, viewText(term), "1|2|needle|4|5")
}

func TestAFoldTakesItsPicturesAlong(t *testing.T) {
	term := New(20, 8, Options{Scrollback: 100, PictureMemory: 1 << 20})
	term.SetCellSize(10, 20)
	feed(term, promptMark, ran("show", "\x1bPq\"1;1;30;40#1;2;100;0;0!30~\x1b\\\n", 0))
	rowsWithPictures := func() int {
		return len(slices.DeleteFunc(term.Frame().Lines, func(line *Line) bool { return len(line.Pictures) == 0 }))
	}
	equal(t, rowsWithPictures(), 2)
	term.ToggleFold(1)
	term.Resize(12, 8)
	equal(t, rowsWithPictures(), 0)
	term.ToggleFold(1)
	equal(t, rowsWithPictures(), 2)
}

func TestAFoldNeverHidesAPromptOrTheCursor(t *testing.T) {
	term := newTerminal(20, 6, promptMark, ran("one", "1\n2\nrest", 0))
	term.ToggleFold(1)
	equal(t, viewText(term), "$ one|… 2 lines folded|rest$")
	feed(term, "\x1b[2A")
	equal(t, viewText(term), "$ one|1|2|rest$")
	feed(term, "\x1b[H\x1b[2Jnew\r\ntext\r\nhere\r\n\r\n")
	equal(t, viewText(term), "new|text|here")
}

func TestAFoldLeavesTheScrollbackLineByLine(t *testing.T) {
	term := newTerminal(20, 3, promptMark, ran("one", strings.Repeat("x\n", 90), 0))
	term.ToggleFold(1)
	feed(term, ran("two", strings.Repeat("y\n", 30), 0))
	term.ScrollTo(0)
	equal(t, viewText(term), "… 71 lines folded|$ two|y")
	first, _ := term.Command(1)
	_, whole := term.OutputText(first)
	equal(t, whole, false)
	feed(term, ran("three", strings.Repeat("z\n", 80), 0), ran("four", "", 0))
	equal(t, len(term.commands.folded), 0)
}

func TestALongOutputPinsItsCommand(t *testing.T) {
	term := newTerminal(20, 3, promptMark, "make\r\n\x1b]133;C\a", "1\r\n2\r\n3\r\n4\r\n")
	term.SetOrigin(1, Origin{Text: "make all"})
	equal(t, term.Frame().Pinned, "make all")
	feed(term, "\x1b[?1h") // as a pager does
	equal(t, term.Frame().Pinned, "")
	feed(term, "\x1b[?1l\x1b]133;D;0\a", promptMark)
	term.StepCommand(-1)
	equal(t, term.Frame().Pinned, "")
	equal(t, term.Frame().Chosen, 1)
	term.StepCommand(1)
	equal(t, term.Frame().Pinned, "make all")
	equal(t, term.Frame().Chosen, 0)
}

func TestAnyOutputKeepsCommandsAndFoldsSound(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		promptMark, "\x1b]133;C\a", "\x1b]133;D;1\a", "\r\n", "\r\n\r\n\r\n", "some text, ", "日本", ran("c", "1\n2\n3\n", 0),
		"\x1b[A", "\x1b[H", "\x1b[J", "\x1b[2J", "\x1b[3J", "\x1bM", "\x1b[L", "\x1b[?1049h", "\x1b[?1049l", "\x1bc",
	})
	rapid.Check(t, func(t *rapid.T) {
		term := New(9, 4, Options{Scrollback: 12})
		term.ShowCaret()
		for range 6 {
			feed(term, rapid.SliceOfN(pieces, 0, 12).Draw(t, "output")...)
			for range 3 {
				term.ToggleFold(term.commands.lastID - rapid.IntRange(0, 3).Draw(t, "command"))
			}
			term.Resize(rapid.IntRange(2, 14).Draw(t, "cols"), rapid.IntRange(1, 6).Draw(t, "rows"))
			term.SelectWithCaret(Characters)
			term.MoveCaret(Point{term.ViewLine(rapid.IntRange(-9, 9).Draw(t, "row")), 3}, false)
			term.StepCommand(-1)
			_, _ = term.SelectedText(), term.LinksIn(term.Frame())

			term.ScrollToBottom()
			frame := term.Frame()
			if _, shown := frame.Row(frame.Cursor.Line); !shown || frame.Scrolled || !slices.IsSorted(frame.Numbers) {
				t.Fatalf("the cursor's line %d is not among %v", frame.Cursor.Line, frame.Numbers)
			}
			folded := slices.DeleteFunc(slices.Clone(term.commands.all), func(c *Command) bool { return !c.Folded })
			if !slices.Equal(folded, term.commands.folded) {
				t.Fatalf("the list of folds has %d of %d", len(term.commands.folded), len(folded))
			}
		}
	})
}

func TestMentionsOfFiles(t *testing.T) {
	for text, want := range map[string]FilePosition{
		"./cmd/main.go:12:7: undefined: x":         {"./cmd/main.go", 12, 7},
		"   --> src/größe.rs:3:14":                 {"src/größe.rs", 3, 14},
		"    at run (/srv/app.js:10:5)":            {"/srv/app.js", 10, 5},
		`  File "/my app/a.py", line 8, in <main>`: {"/my app/a.py", 8, 0},
		"deploy.sh: line 4: x: not found":          {"deploy.sh", 4, 0},
		"src/a.ts(5,21): error TS2322":             {"src/a.ts", 5, 21},
		"make: *** [Makefile:9: all] Error 1":      {"Makefile", 9, 0},
		`C:\src\a.c:2:1: error`:                    {`C:\src\a.c`, 2, 1},
		"in /etc/nginx/nginx.conf:7.":              {"/etc/nginx/nginx.conf", 7, 0},
		"at 10:30:15 on example.com:443":           {},
		"localhost:3000 10.0.0.1:22 v1.2:3":        {},
		"http://h/a.go:3":                          {},
	} {
		term := newTerminal(16, 5, text)
		var got FilePosition
		for cell := range 16 * 5 {
			if link := term.LinkAt(Point{cell / 16, cell % 16}); link.Kind == PathLink {
				got = link.File
			}
		}
		equal(t, got, want)
	}
}

func TestLinksInAFrame(t *testing.T) {
	term := newTerminal(40, 8, promptMark, ran("x", "hidden/path\n", 0),
		"\r\n3f2a9c1 defaced (https://h/a/b.c), see ~/notes.txt.\r\n10.0.0.1:22 \x1b]8;;http://h\alabel\x1b]8;;\a 1/2 a.go:3")
	term.ToggleFold(1)
	var got []string
	for _, link := range term.LinksIn(term.Frame()) {
		got = append(got, link.Target)
	}
	equal(t, strings.Join(got, " "), "3f2a9c1 https://h/a/b.c ~/notes.txt 10.0.0.1:22 http://h a.go:3")
}
