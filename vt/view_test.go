package vt

import (
	"regexp"
	"slices"
	"testing"
)

func TestSelection(t *testing.T) {
	term := newTerminal(10, 4, "ls /var/log/a (日本)\r\nnext  \r\nlast")
	for _, c := range []struct {
		unit     Unit
		from, to Point
		want     string
	}{
		{Characters, Point{0, 3}, Point{0, 3}, ""},
		{Characters, Point{1, 2}, Point{0, 8}, "log/"},
		{Characters, Point{1, 6}, Point{3, 2}, "日本)\nnext\nla"},
		{Words, Point{0, 5}, Point{0, 5}, "/var/log/a"},
		{Words, Point{1, 6}, Point{1, 6}, "日本"},
		{WholeLines, Point{1, 0}, Point{2, 0}, "ls /var/log/a (日本)\nnext"},
		{Block, Point{2, 3}, Point{3, 1}, "ex\nas"},
	} {
		term.Select(c.unit, c.from)
		term.ExtendSelection(c.to)
		equal(t, term.SelectedText(), c.want)
	}
	feed(term, "\r\n\n\n")
	equal(t, term.SelectedText(), "ex\nas")
	term.SelectAll()
	feed(term, "\x1b[2J")
	equal(t, term.SelectedText(), "")
}

func TestFindCrossesWrappedRows(t *testing.T) {
	term := newTerminal(5, 2, "a 日e\u0301rror\r\nerror")
	got := term.Find(nil, regexp.MustCompile(`日.*ror|^err`), 0, 9)
	if want := []Range{{Point{0, 2}, Point{1, 4}}, {Point{2, 0}, Point{2, 3}}}; !slices.Equal(got, want) {
		t.Fatalf("got %v", got)
	}
}

func TestLinks(t *testing.T) {
	term := newTerminal(20, 5, "(see https://example.org/a_(b)).\r\n\x1b]8;id=1;http://h/?a=1;b=2\x1b\\text\x1b]8;;\x1b\\ more")
	equal(t, term.LinkAt(Point{1, 3}), Link{Target: "https://example.org/a_(b)", Range: Range{Point{0, 5}, Point{1, 10}}})
	equal(t, term.LinkAt(Point{1, 10}), Link{})
	equal(t, term.LinkAt(Point{2, 1}), Link{Target: "http://h/?a=1;b=2", Range: Range{Point{2, 0}, Point{2, 4}}, Labelled: true})
	equal(t, term.LinkAt(Point{2, 5}), Link{})
}

func TestAPortOfLocalhostIsALink(t *testing.T) {
	term := newTerminal(60, 5, "on localhost:3000/app, not mylocalhost:1")
	equal(t, term.LinkAt(Point{0, 5}).Target, "http://localhost:3000/app")
	equal(t, term.LinkAt(Point{0, 32}), Link{})
}

func TestMarksFollowTheirPrompts(t *testing.T) {
	const prompt, run = "\x1b]133;A\a$ ", "\r\n\x1b]133;C\a"
	term := newTerminal(12, 3, prompt, "true", run, "0123456789\r\n\x1b]133;D;0\a",
		prompt, "no", run, "one\r\nthe second\x1b]133;D;2\a\r\n", prompt)
	term.Resize(6, 3)
	equal(t, term.LastOutput(), "one\nthe second")
	for _, want := range []Mark{Failed, Succeeded} {
		equal(t, term.ScrollToPrompt(-1), true)
		equal(t, term.Frame().Marks[0], want)
	}
	equal(t, term.ScrollToPrompt(-1), false)
	term.ClearScrollback()
	equal(t, allText(term), "$")
}

func TestViewStaysOnItsText(t *testing.T) {
	term := newTerminal(4, 2, "a\r\nb\r\nc")
	term.ScrollBy(-5)
	feed(term, "\r\nd\r\ne")
	equal(t, term.Frame().Lines[0].Glyphs[0].Rune, 'a')
	term.ScrollBy(99)
	feed(term, "\r\nf")
	equal(t, term.Frame().Lines[1].Glyphs[0].Rune, 'f')
}

func TestFramesShareUnchangedRows(t *testing.T) {
	term := newTerminal(8, 2, "a\r\n\x1b[7;31;48;2;1;2;3mb\x1b[m   ")
	before := term.Frame()
	feed(term, "\r\nc")
	equal(t, term.Frame().Lines[0], before.Lines[1])
	equal(t, len(before.Lines[1].Glyphs), 1)
	equal(t, before.Lines[1].Glyphs[0], Glyph{Rune: 'b', Fg: 0x010203, Bg: 0xff0000, LineColor: 0x010203, Width: 1})
}

func TestSynchronizedUpdatesShowWhole(t *testing.T) {
	term := newTerminal(8, 2, "\x1b[?2026ha\x1b[?2026l")
	term.Frame()
	feed(term, "\x1b[?2026h\rb\x1b[?2026l\x1b[?2026h\r\x1b[K")
	equal(t, term.Frame().Lines[0].Glyphs[0].Rune, 'a')
	feed(term, "c\x1b[?2026l")
	equal(t, term.Frame().Lines[0].Glyphs[0].Rune, 'c')
}

func TestEvents(t *testing.T) {
	term := newTerminal(8, 2, "\a\a\x1b]0;ti\u202etle\a\x1b]52;c;aGk=\a\x1b]52;p;?\a\x1b]9;4;1\a\x1b]777;notify;a;b\a")
	want := []Event{{Kind: Bell}, {Kind: TitleChanged}, {CopyRequested, "hi", 'c'}, {PasteRequested, "", 'p'}, {Notified, "a: b", 0}}
	if got := term.TakeEvents(); !slices.Equal(got, want) || term.Title() != "title" {
		t.Fatalf("events %v, title %q", got, term.Title())
	}
}

func TestScreenReports(t *testing.T) {
	term := New(8, 2, Options{ScreenReports: true})
	feed(term, "a\x1b[1mb\x1b[7;1;1;1;2;8*y\x1b[8;3;9t\x1b[18t")
	equal(t, string(term.TakeReplies()), "\x1bP7!~FEBD\x1b\\\x1b[8;3;9t")
	// The sums are xterm's: concealed text, a wide character, coloured blanks.
	feed(term, "\x1bc\x1b[8ma\x1b[m日\x1b[41m\x1b[K\x1b[;;1;1;1;1*y\x1b[;;1;2;1;3*y\x1b[;;1;4;1;6*y\x1b[132$|\x1b[18t")
	equal(t, string(term.TakeReplies()), "\x1bP0!~FFE0\x1b\\\x1bP0!~FE1C\x1b\\\x1bP0!~FFA0\x1b\\\x1b[8;3;132t")
}

func TestLinksCrossWrappedRows(t *testing.T) {
	term := newTerminal(6, 6,
		"\x1b]8;;http://h/a\ahttp:\x1b]8;;\a\x1b]8;;http://h/a\a//h/a\x1b]8;;\a\r\nftp://a.b/c).\r\n\x1b]8;;a\u202eb\ax")
	equal(t, term.LinkAt(Point{1, 1}), Link{Target: "http://h/a", Range: Range{Point{0, 0}, Point{1, 4}}})
	equal(t, term.LinkAt(Point{2, 0}), Link{Target: "ftp://a.b/c", Range: Range{Point{2, 0}, Point{3, 5}}})
	equal(t, term.LinkAt(Point{5, 0}), Link{})
}

func TestLastOutputAcrossAClear(t *testing.T) {
	for _, erase := range []string{"\x1b[H\x1b[2J", "\x1b[H\x1b[J"} {
		term := newTerminal(8, 5, "\x1b]133;A\a$\r\n\n\x1b]133;C\a", erase, "a\r\nb\r\nc\x1b]133;D;0\a")
		equal(t, term.LastOutput(), "a\nb\nc")
		equal(t, term.Frame().Marks[0], NoMark)
		feed(term, erase, "\x1b]133;A\a\x1b[J$ next")
		equal(t, term.LastOutput(), "")
		equal(t, term.Frame().Marks[0], Prompt)
	}
}

func TestAReflowedPromptGetsItsStatus(t *testing.T) {
	term := newTerminal(4, 4, "abcde\x1b]133;A\a$\r\n\x1b]133;C\a")
	term.Resize(3, 4)
	feed(term, "\x1b]133;D;1\a")
	equal(t, term.Frame().Marks[0], Failed)
}

func TestSelectionKeepsItsEnds(t *testing.T) {
	term := newTerminal(9, 2, "abcd")
	term.SelectAll()
	term.Resize(4, 2)
	equal(t, term.SelectedText(), "abcd")

	term = New(9, 2, Options{})
	feed(term, "one\r\ntwo")
	term.Select(Characters, Point{0, 2})
	term.ExtendSelection(Point{1, 3})
	feed(term, "\r\n")
	equal(t, term.SelectedText(), "two")
}

func TestAHeldFrameHasTheNewSize(t *testing.T) {
	term := newTerminal(8, 2, "\x1b[?2026h")
	term.Resize(5, 3)
	feed(term, "\x1b[?2026h")
	equal(t, len(term.Frame().Lines), 3)
}

func TestSpecialColorsShowOnceEnabled(t *testing.T) {
	term := newTerminal(8, 2, "\x1b]5;0;#010203\a\x1b[1ma\x1b[31mb")
	equal(t, term.Frame().Lines[0].Glyphs[0].Fg, 0xdddddd)
	feed(term, "\x1b]6;0;1\a")
	equal(t, term.Frame().Lines[0].Glyphs[0].Fg, 0x010203)
	equal(t, term.Frame().Lines[0].Glyphs[1].Fg, 0xff0000)
}

func TestAWideCharacterHasOneStyle(t *testing.T) {
	glyphs := newTerminal(8, 2, "日本\x1b[1;2;1;3;1$r").Frame().Lines[0].Glyphs
	equal(t, glyphs[0].Attr&glyphs[3].Attr, Bold)
}

func TestAResetAnnouncesTheLostTitle(t *testing.T) {
	term := newTerminal(8, 2, "\x1b]2;title\a")
	term.TakeEvents()
	feed(term, "\x1bc")
	equal(t, slices.Contains(term.TakeEvents(), Event{Kind: TitleChanged}), true)
}
