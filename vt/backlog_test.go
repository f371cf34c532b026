package vt

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func backlogOf(output string, scrollback int) string {
	term := New(10, 4, Options{Scrollback: scrollback})
	_, _ = term.Write([]byte(output))
	return term.Backlog(100, 1000)
}

func TestBacklog(t *testing.T) {
	for name, c := range map[string]struct{ output, want string }{
		"nothing":                 {"", ""},
		"wrapped rows are joined": {"one line of many rows\r\n\r\n漢字漢字 漢字\r\n", "one line of many rows\n\n漢字漢字 漢字\n"},
		"colours end with a line": {"\x1b[1;31ma\r\nb\x1b[m c\r\n", "\x1b[0;1;31ma\x1b[m\n\x1b[0;1;31mb\x1b[0m c\n"},
		"an unfinished line":      {"done\r\n$ half typed and long", "done\n"},
		"a prompt of two lines":   {"done\r\n\r\n\x1b]133;A\a~/src\r\n$ \x1b]133;B\a", "done\n"},
		"a full-screen program":   {"$ vim\r\n\x1b[?1049hprivate", "$ vim\n"},
		"spaces at the end":       {"a \x1b[44m \x1b[K\x1b[m\r\nb  \r\n", "a \x1b[0;44m \x1b[m\nb\n"},
		"hidden text":             {"a\x1b[8mpin\x1b[mb\r\n", "a\x1b[0;8m   \x1b[0mb\n"},
		"a link":                  {"\x1b]8;;http://u:p@h\aa\x1b]8;;\a\r\n", "\x1b[0ma\x1b[m\n"},
	} {
		if got := backlogOf(c.output, 100); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestBacklogHasNoLineWhoseStartIsGone(t *testing.T) {
	if got := backlogOf("TOKEN="+strings.Repeat("s", 60)+"\r\nnext\r\n", 2); got != "next\n" {
		t.Errorf("got %q", got)
	}
}

func TestBacklogKeepsTheEndWithinItsLimits(t *testing.T) {
	term := New(10, 4, Options{Scrollback: 100})
	_, _ = term.Write([]byte("1\r\n2\r\n3\r\n4\r\n"))
	if lines, bytes := term.Backlog(2, 1000), term.Backlog(100, 6); lines != "3\n4\n" || bytes != "2\n3\n4\n" {
		t.Errorf("got %q and %q", lines, bytes)
	}
}

func TestARestoredBacklogIsTheSameAtAnyWidthAndAsksForNothing(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"word ", "漢", "e\u0301", "\r\n", "\x1b[32m", "\x1b[4:3;38;2;1;2;3m", "\x1b[m",
		"\x1b[", "\x1b[6n", "\x1b]52;c;YQ==\a", "\u009b6n", "\a",
	})
	restore := func(t *rapid.T, backlog string) string {
		term := New(rapid.IntRange(2, 40).Draw(t, "cols"), 5, Options{Scrollback: 10000})
		_, _ = term.Write(BacklogOutput(backlog))
		if replies, events := term.TakeReplies(), term.TakeEvents(); len(replies)+len(events) > 0 {
			t.Fatalf("it answered %q, and reported %v", replies, events)
		}
		return term.Backlog(10000, 1<<20)
	}
	rapid.Check(t, func(t *rapid.T) {
		first := restore(t, strings.Join(rapid.SliceOf(pieces).Draw(t, "file"), "")+"\n")
		if second := restore(t, first); second != first {
			t.Fatalf("%q became %q", first, second)
		}
	})
}
