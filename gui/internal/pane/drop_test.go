//go:build unix

package pane

import (
	"os/exec"
	"strings"
	"testing"

	"hearth/gui/internal/drop"
	"hearth/vt"
)

func TestOnlyWhatNeedsQuotesGetsThem(t *testing.T) {
	items := []drop.Item{{Path: "/src/café-1.txt"}, {Path: "/My Files/a"}, {URL: "https://example.org/?a=1&b"}}
	if got, want := shellWords(items), `/src/café-1.txt '/My Files/a' 'https://example.org/?a=1&b' `; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestEveryShellReadsADroppedNameAsItIs(t *testing.T) {
	printable := []string{
		"/a b", "/it's", `/back\slash\`, `/\'`, `/"$HOME"`, "/`echo x`$(echo y)",
		"/*?[a]{b,c}~#!!", "/a;b&c|d>e<f", "/漢 👩‍💻", "/%s=,",
	}
	untypable := []string{"/new\nline\n", "/tab\t\r\x1b[201~\x03", "/caf\xe9\u009b"}
	for shell, names := range map[string][]string{
		"sh": printable, "fish": printable, "bash": append(untypable, printable...), "zsh": append(untypable, printable...),
	} {
		var items []drop.Item
		for _, name := range names {
			items = append(items, drop.Item{Path: name})
		}
		words := shellWords(items)
		if vt.CleanPaste(words) != words || strings.ContainsAny(words, "\n\t") {
			t.Errorf("%q cannot be pasted as it is", words)
		}
		cmd := exec.Command(shell, "-c", `printf '%s\0' `+words)
		cmd.Dir = t.TempDir()
		cmd.Env = []string{"HOME=" + cmd.Dir, "LANG=C.UTF-8", "PATH=/usr/bin:/bin"}
		got, err := cmd.Output()
		if want := strings.Join(names, "\x00") + "\x00"; err != nil || string(got) != want {
			t.Errorf("%s read %q (%v), want %q", shell, got, err, want)
		}
	}
}
