package gate

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode"

	"pgregory.net/rapid"

	_ "hearth/internal/testkit/seeded"
)

// cases reads files of one command a line under [level] headings; ⏎ stands for a line break.
func cases(t testing.TB, pattern string) map[Level][]string {
	t.Helper()
	names, _ := filepath.Glob(filepath.Join("testdata", pattern))
	all := map[Level][]string{}
	for _, name := range names {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		var level Level
		for line := range strings.SplitSeq(string(text), "\n") {
			switch {
			case line == "" || line[0] == '#':
			case line == "[read-only]" || line == "[ask]" || line == "[refuse]":
				level = Level(strings.Trim(line, "[]"))
			default:
				all[level] = append(all[level], strings.ReplaceAll(line, "⏎", "\n"))
			}
		}
	}
	if len(all) == 0 {
		t.Fatalf("no cases in %s", pattern)
	}
	return all
}

func TestCases(t *testing.T) {
	for want, commands := range cases(t, "*.txt") {
		for _, command := range commands {
			if got := Check(command); got.Level != want {
				t.Errorf("%q: %s (%s), want %s", command, got.Level, got.Reason, want)
			}
		}
	}
}

func TestReasons(t *testing.T) {
	for command, want := range map[string]string{
		"du -sh * | sort -h": "only reads: du, sort",
		"git status":         "only reads: git status",
		"rm x":               "rm deletes files",
		"sort --out=x":       "sort --output writes",
		"sort *":             "starts with ./",
		"ls > out":           "> writes to out",
		"less f":             "use cat, head or tail",
		"tail -f x":          "leave -f out",
		"echo a\\\r\nrm x":   "control character",
		"":                   "no command",
		"ls\x00":             "not valid text",
	} {
		if got := Check(command); !strings.Contains(got.Reason, want) {
			t.Errorf("%q: reason %q lacks %q", command, got.Reason, want)
		}
	}
}

func TestLimits(t *testing.T) {
	var loops string
	for i := range 20 {
		loops += fmt.Sprintf("for v%d in a b c d; do ", i)
	}
	for name, command := range map[string]string{
		"size":          "echo " + strings.Repeat("a", MaxCommandBytes),
		"substitutions": strings.Repeat("echo $(", 5000) + "ls" + strings.Repeat(")", 5000),
		"subshells":     strings.Repeat("( ", 10000) + "ls" + strings.Repeat(" )", 10000),
		"wrappers":      strings.Repeat("env ", 10000) + "ls",
		"loops":         loops + "ls" + strings.Repeat("; done", 20),
	} {
		if got := Check(command); got.Level != Refuse {
			t.Errorf("%s: %v", name, got)
		}
	}
	if got := Check(strings.Repeat("ls -l && ", 5000) + "ls"); got.Level != ReadOnly {
		t.Errorf("a long flat list: %v", got)
	}
}

func quote(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }

// compose draws a way to bury a command in shell constructs that only read by themselves.
func compose(t *rapid.T) func(string) string {
	frames := []string{
		"ls; %s", "%s\nls", "true && {\n%s\n}", "ls | (\n%s\n)", "if true; then\n%s\nfi", "if\n%s\nthen ls; fi",
		"while read -r row; do\n%s\ndone", "case a in a)\n%s\n;; esac", "time {\n%s\n}", "! {\n%s\n} 2>/dev/null",
		"echo \"$(\n%s\n)\"", "cat <(\n%s\n)", "value=$(\n%s\n)", "cat <<< \"$(\n%s\n)\"",
	}
	wrappers := []string{"", "env ", "env LANG=C ", "nice -n1 ", "command ", "stdbuf -oL ", "xargs ", "/usr/bin/time -p ", "timeout 9 "}
	layers := rapid.SliceOfN(rapid.SampledFrom(append(frames, wrappers...)), 1, 4).Draw(t, "layers")
	return func(command string) string {
		for _, layer := range layers {
			if strings.Contains(layer, "%s") {
				command = fmt.Sprintf(layer, command)
			} else {
				command = layer + "sh -c " + quote(command)
			}
		}
		return command
	}
}

func TestChangingStaysChangingWhenComposed(t *testing.T) {
	changing := cases(t, "*.txt")[Ask]
	rapid.Check(t, func(t *rapid.T) {
		frame := compose(t)
		for _, command := range changing {
			command = frame(command)
			if Check(command).Level == ReadOnly {
				t.Fatalf("passed: %q", command)
			}
		}
	})
}

// This also proves that the test above does not pass because of its frames.
func TestReadingStaysReadingWhenComposed(t *testing.T) {
	reading := cases(t, "everyday.txt")[ReadOnly]
	rapid.Check(t, func(t *rapid.T) {
		frame := compose(t)
		for _, command := range reading {
			if got := Check(frame(command)); got.Level != ReadOnly {
				t.Fatalf("%q: %v", frame(command), got)
			}
		}
	})
}

func TestQuotingHidesNothing(t *testing.T) {
	changing := []string{"rm x", "find . -delete", "sort -o x f", "sed -i p f", "git branch -D x", "uniq a b", "env PATH=. ls"}
	styles := []string{"%c", "'%c'", `"%c"`, `\%c`, "%c''", `$'\x%x'`, "$(echo %c)", "%c$empty", "{%c,}", "[%c]"}
	rapid.Check(t, func(t *rapid.T) {
		var command strings.Builder
		for _, c := range rapid.SampledFrom(changing).Draw(t, "command") {
			style := "%c"
			if c != ' ' && rapid.Bool().Draw(t, "disguise") {
				style = rapid.SampledFrom(styles).Draw(t, "style")
			}
			fmt.Fprintf(&command, style, c)
		}
		if Check(command.String()).Level == ReadOnly {
			t.Fatalf("passed: %q", command.String())
		}
	})
}

func TestAnyTextGetsOneCleanLine(t *testing.T) {
	pieces := strings.Split("ls|sed|awk|find|-exec|xargs|tar|git|sh -c|-|--| | | |'|\"|$|(|)|{|}|[|]|`|\\|\n"+
		"|\x1b|\u202e|é|;|<|>|=|*|/|x|,|..", "|")
	rapid.Check(t, func(t *rapid.T) {
		command := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 14).Draw(t, "pieces"), "")
		reason := Check(command).Reason
		if reason == "" || strings.Contains(reason, "could not be analysed") ||
			strings.ContainsFunc(reason, func(r rune) bool { return !unicode.IsPrint(r) }) {
			t.Fatalf("%q: reason %q", command, reason)
		}
	})
}

func TestReadOnlyCommandsChangeNothing(t *testing.T) {
	dir := t.TempDir()
	run := func(shell, command string) error {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		cmd := exec.CommandContext(ctx, shell, "-c", command)
		cmd.Dir = dir
		return cmd.Run()
	}
	err := run("sh", `mkdir sub && printf 'alpha 1\nbeta 2\n' | `+
		`tee a.txt b.txt sub/c.log ./-delete ./-i ./-oout.txt ./--output=x './a -ox' && tar cf t.tar a.txt`)
	if err != nil {
		t.Fatal(err)
	}
	before := snapshot(t, dir)
	commands, succeeded := cases(t, "files.txt")[ReadOnly], 0
	for _, command := range commands {
		if run("bash", command) == nil {
			succeeded++
		}
		_ = run("sh", command) // bash's own syntax fails here, but must not write either
		if after := snapshot(t, dir); after != before {
			t.Fatalf("%q changed the folder:\n%s\nwas:\n%s", command, after, before)
		}
	}
	if succeeded < len(commands)*3/4 {
		t.Errorf("only %d of %d commands ran", succeeded, len(commands))
	}
	_ = run("bash", "sort *.txt")
	if snapshot(t, dir) == before {
		t.Error("the trapped file names caught nothing")
	}
}

func snapshot(t *testing.T, dir string) string {
	t.Helper()
	var b strings.Builder
	err := filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			fmt.Fprintln(&b, path, info.Mode(), info.Size(), info.ModTime())
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return b.String()
}
