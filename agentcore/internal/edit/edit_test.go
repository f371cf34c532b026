package edit

import (
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "hearth/internal/testkit/seeded"
)

func TestReplace(t *testing.T) {
	for _, c := range []struct{ content, old, with, want string }{
		{"a\nb\n", "b", "$1", "a\n$1\n"},
		{"a\r\nb\r\nc", "a\nb", "x\ny", "x\r\ny\r\nc"},
		{"a\r\nb\r\n", "\nb", "", "a\r\n"},
		{"a\nb\r\nc\n", "b", "1\n2", "a\n1\r\n2\r\nc\n"},
		{"\ufeffa\r\n", "", "x\ny\n", "\ufeffx\r\ny\r\n"},
		{"caf\xe9 a.\n", "a.", "b", "caf\xe9 b\n"},
		{"\ufeffa\n", "\ufeffa", "b", "\ufeffb\n"},
		{"\ufeffa\n", "a", "\ufeffb", "\ufeffb\n"},
		{"caf\xe9 a\n", "caf\ufffd a", "caf\ufffd b", "error: not UTF-8"},
		{"caf\xe9 a\n", "", "caf\ufffd b\n", "error: not UTF-8"},
		{"caf\xe9 a\n", "a\n", "gar\u00e7on\n", "error: two encodings"},
		{"caf\xe9 a\n", "", "gar\u00e7on\n", "error: two encodings"},
		{"caf\u00e9 a\n", "a\n", "gar\u00e7on\n", "caf\u00e9 gar\u00e7on\n"},
		{"aaa", "aa", "b", "error: more than once"},
		{"a", "b", "c", "error: does not occur"},
		{"DB_PASSWORD=hunter2\n", "", "DB_PASSWORD=***\n", "error: mask"},
		{"a\nDB_PASSWORD=hunter2\n", "", "b\nDB_PASSWORD=********\n", "error: mask"},
		{"a\nDB_PASSWORD=hunter2\n", "a\n", "/*********\n", "/*********\nDB_PASSWORD=hunter2\n"},
		{"a\n", "a", "***Note***\n***", "***Note***\n***\n"},

		// Other spaces and tabs.
		{"if x {\n\tif y {\n\t\tone()\n\t}\n}\n", "    if y {\n        one()\n    }", "    if y {\n" +
			"        if z {\n            two()\n        }\n    }",
			"if x {\n\tif y {\n\t\tif z {\n\t\t\ttwo()\n\t\t}\n\t}\n}\n"},
		{"all:\n\tcc a.c\n", "all:\n    cc a.c\n", "all:\n    cc a.c\n    strip a\n", "all:\n\tcc a.c\n\tstrip a\n"},
		{"a:\r\n\tb\r\n", "  b", "  b\n  c", "a:\r\n\tb\r\n\tc\r\n"},
		{"def f():\n    if a:\n        b\n", "\tif a:\n\t\tb", "\tif a:\n\t\tb\n\tc", "def f():\n    if a:\n        b\n    c\n"},
		{"a:\n    b: 1\n", "  b: 1", "  b: 1\n  c: 2", "a:\n    b: 1\n    c: 2\n"},
		{"\tif a {\n\t\tb\n\t}\n", "if a {\n        b\n    }", "if c {\n        b\n    }", "\tif c {\n\t\tb\n\t}\n"},
		{"\tif a {\n\t\tb\n\t}\n", "if a {\n  b\n}", "if a {\n  c\n}", "\tif a {\n\t\tc\n\t}\n"},
		{"Port\t\t22  \nX y\n", "Port 22\nX y", "Port 23\nX y", "Port 23\nX y\n"},
		{"x = f(a,  b) # c\n", "f(a, b)", "g(a)", "x = g(a) # c\n"},
		{"port\t8080\n", "port 80 ", "port 81 ", "error: does not occur"},
		{"\ta b\n\t\ta\tb\n", "a  b", "c", "error: more than once"},
	} {
		got, err := substitute(c.content, c.old, c.with, Guard{}, find)
		problem, fails := strings.CutPrefix(c.want, "error: ")
		if fails && (err == nil || !strings.Contains(err.Error(), problem)) || !fails && got != c.want {
			t.Errorf("%q: %q, %v", c, got, err)
		}
	}
}

func TestDiffNumbersItsLines(t *testing.T) {
	lines := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c", "d", "e", ""}), 0, 40)
	rapid.Check(t, func(t *rapid.T) {
		before := lines.Draw(t, "before")
		after := append([]string{}, before...)
		for range rapid.IntRange(0, 4).Draw(t, "changes") {
			at := rapid.IntRange(0, len(after)).Draw(t, "at")
			cut := rapid.IntRange(at, min(len(after), at+2)).Draw(t, "cut")
			after = append(append(after[:at:at], strings.Fields(rapid.SampledFrom([]string{"", "x", "x y z"}).Draw(t, "new"))...),
				after[cut:]...)
		}
		for _, row := range (Change{Before: strings.Join(before, "\n"), After: strings.Join(after, "\n")}).Diff() {
			file := before
			if row.Sign == '+' {
				file = after
			}
			if row.Sign != 0 && file[row.Number-1] != row.Text {
				t.Fatalf("%+v", row)
			}
		}
	})
}

func TestAMaskThatTheModelSawIsNotWritten(t *testing.T) {
	for with, refused := range map[string]bool{
		"key=***": true, "user=***,pass=***": true, "login *** with ***": true, "/******** x": false, "A ***strong*** word": false,
	} {
		if _, err := substitute("a\n", "a", with, Guard{SawMask: true}, find); (err != nil) != refused {
			t.Errorf("%q: %v", with, err)
		}
	}
}

func TestAMissNamesTheNearestLines(t *testing.T) {
	content := strings.Repeat("# a comment\n", 30) + "worker_processes 4;\n" + strings.Repeat("# more\n", 30)
	_, err := substitute(content, "worker_processes auto;", "", Guard{}, find)
	if miss, ok := errors.AsType[*NotFoundError](err); !ok || miss.Line != 29 || !strings.Contains(miss.Nearest, "worker_processes 4;") {
		t.Errorf("got %+v", err)
	}
}

func TestALooseEditChangesNothingButItsText(t *testing.T) {
	piece := rapid.SampledFrom([]string{"a", "b", "é", " ", "  ", "\t", "\n", "\r\n", "\v", "\u00a0"})
	pieces := func(t *rapid.T, most int) string {
		return strings.Join(rapid.SliceOfN(piece, 1, most).Draw(t, "text"), "")
	}
	words := func(s string) string { return strings.Join(strings.Fields(s), "") }
	rapid.Check(t, func(t *rapid.T) {
		content, old, with := pieces(t, 12), pieces(t, 5), "X"+pieces(t, 5)
		got, err := substitute(content, old, with, Guard{}, find)
		if err == nil && (!strings.Contains(words(got), words(with)) ||
			len(words(got)) != len(words(content))-len(words(old))+len(words(with))) {
			t.Fatalf("got %q", got)
		}
	})
}
