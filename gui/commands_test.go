//go:build patched

package gui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hearth/internal/testkit/sshd"
	"hearth/internal/testkit/xvfb"
)

// countingPrompt ends with a title that tells how many lines the file "log" has. Once that shows, the prompt is whole.
const countingPrompt = `PS1='$ \[\e]2;runs $(cat ~/log | wc -l)\a\]'` + "\n"

func (d *desk) awaitRuns(count string) {
	d.t.Helper()
	xvfb.Wait(d.t, "the prompt after run "+count, func() bool { return strings.Contains(d.window.Title(), "runs "+count) })
}

func (d *desk) awaitClipboard(want string) {
	d.t.Helper()
	d.await("the clipboard", want, func() string { return d.Selection(xvfb.Clipboard) })
}

func TestACommandIsFoldedCopiedAndRunAgain(t *testing.T) {
	d := newDesk(t)
	d.write(".bashrc", countingPrompt)
	d.write("log", "")
	d.write("shown", "\x1b[48;2;255;0;255m \x1b[mone\ntwo\n")
	d.launch()
	d.awaitRuns("0")
	d.Type("cat shown; echo >>log\n")
	d.awaitRuns("1")
	d.see(magenta)
	d.Key("ctrl+alt+shift+z")
	d.seeNo(magenta)
	d.Key("ctrl+alt+shift+o")
	d.awaitClipboard(" one\ntwo")
	d.Key("ctrl+alt+shift+Return")
	d.awaitRuns("2")
	d.see(magenta)
}

func TestCopyModeAndHintsKeepKeysFromTheProgram(t *testing.T) {
	d := newDesk(t)
	d.record(`commit 3f2a9c1d is new\r\n`)
	d.Key("ctrl+alt+shift+v")
	d.Type("?commit\nwwv$y")
	d.awaitClipboard("is new")
	d.Key("ctrl+alt+shift+p", "a")
	d.awaitClipboard("3f2a9c1d")
	d.Type("z")
	d.awaitFile("keys", "z")
}

func TestAHostsFileOpensAtItsPosition(t *testing.T) {
	d := newDesk(t)
	server := sshd.Start(t, sshd.Options{})
	files := map[string]string{"log": "", "src/a.go": "one\ntwo three\n", "src/errors": "\x1b[48;2;255;0;255ma.go:2:5\x1b[m: wrong\n"}
	for name, text := range files {
		path := filepath.Join(server.Home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	d.launch("ssh", "-F", server.ConfigFile, server.Alias)
	d.reachRemote(server)
	d.Type("cd src; " + countingPrompt)
	d.awaitRuns("0")
	d.Type("cat errors; cd; echo >>log\n") // the path counts from where the command began
	d.awaitRuns("1")
	box := d.see(magenta)
	d.Xdotool("keydown", "ctrl")
	d.window.Click(box.Min.Add(box.Size().Div(2)), xvfb.Left, 1)
	d.Xdotool("keyup", "ctrl")
	d.seeNo(magenta)
	d.await("the text after the caret", "three", func() string {
		d.Key("shift+End", "ctrl+c")
		return d.Selection(xvfb.Clipboard)
	})
}
