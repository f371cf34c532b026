//go:build patched

package gui

import (
	"fmt"
	"image"
	"net/url"
	"path/filepath"
	"slices"
	"testing"

	"hearth/internal/testkit/xvfb"
)

// goToWindow waits until the windows have exactly these titles, and gives the first of them the keyboard.
func (d *desk) goToWindow(titles ...string) {
	d.t.Helper()
	all := d.window.Await(len(titles))
	byTitle := map[string]*xvfb.Window{}
	xvfb.Wait(d.t, fmt.Sprintf("windows called %q", titles), func() bool {
		clear(byTitle)
		for _, w := range all {
			byTitle[w.Title()] = w
		}
		return !slices.ContainsFunc(titles, func(title string) bool { return byTitle[title] == nil })
	})
	d.window = byTitle[titles[0]]
	d.window.Focus()
}

func TestTabsMoveBetweenWindowsAndAllComeBackWithTheirScrollback(t *testing.T) {
	d := newDesk(t)
	d.hearth("config", "set", "window.confirm_close", "false") // the last command may not quite have ended
	d.open()
	d.run("mkdir stays moves; cd stays")
	d.Key("ctrl+shift+t")
	d.run(`cd ../moves; me=mover; printf '\033[48;2;255;0;255m    \033[m\n' >/dev/tty`)
	d.see(magenta)

	d.Key("ctrl+alt+shift+n")
	d.goToWindow("moves", "stays")
	d.see(magenta)
	d.expect("mover")

	d.Key("ctrl+alt+shift+q")
	xvfb.Wait(t, "both windows to close", d.window.Exited)
	d.launch()
	d.goToWindow("moves", "stays")
	d.see(magenta)
	d.name("restored")

	d.Key("ctrl+alt+shift+m") // its window closes behind it
	d.goToWindow("moves")
	d.see(magenta)
	d.expect("restored")
}

func TestADropTypesQuotedPathsIntoThePaneUnderItAndUndimsThat(t *testing.T) {
	d := newDesk(t)
	d.write("it's a $file.txt", "one\n")
	d.write("plain", "two\n")
	d.open()
	d.run(`printf '\033[48;2;255;0;255m    \033[m\n' >/dev/tty`)
	d.see(magenta)
	d.Type("cat >copied ")
	d.Key("ctrl+shift+d")
	d.name("right")
	d.seeNo(magenta)

	address := func(name string) string {
		return (&url.URL{Scheme: "file", Path: filepath.Join(d.home, name)}).String()
	}
	d.window.Drop(image.Pt(100, 200), address("it's a $file.txt"), address("plain"))
	d.see(magenta)
	d.Key("Return")
	d.awaitFile("copied", "one\ntwo\n")
}

func TestARunGoesOnInAnotherWindowAfterItsOwnHasClosed(t *testing.T) {
	d := agentDesk(t)
	d.serve(proposes("touch approved"), answers("It is made."))
	d.open()
	d.run("mkdir first second; cd first")
	d.Key("ctrl+shift+t")
	d.run("cd ../second")
	d.Key("ctrl+alt+shift+n")
	d.goToWindow("second", "first")
	d.shellWorks()
	d.Type("agent make the file\n")
	d.seeCard()

	d.Key("ctrl+alt+shift+m")
	d.goToWindow("second")
	d.seeCard()
	d.Key("alt+1")
	d.seeResult("It is made.")
	if !d.exists("second/approved") {
		t.Error("the command did not run in the pane's folder")
	}
}
