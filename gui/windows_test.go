//go:build patched

package gui

import (
	"image"
	"net/url"
	"path/filepath"
	"slices"
	"testing"

	"hearth/internal/testkit/xvfb"
)

// goToWindow waits for count windows, of which one has a title, and gives that one the keyboard.
func (d *desk) goToWindow(count int, title string) {
	d.t.Helper()
	all := d.window.Await(count)
	xvfb.Wait(d.t, "a window called "+title, func() bool {
		i := slices.IndexFunc(all, func(w *xvfb.Window) bool { return w.Title() == title })
		if i >= 0 {
			d.window = all[i]
		}
		return i >= 0
	})
	d.window.Focus()
}

func TestTabsMoveBetweenWindowsAndAllComeBackWithTheirScrollback(t *testing.T) {
	d := newDesk(t)
	d.open()
	d.run("mkdir stays moves; cd stays")
	d.Key("ctrl+shift+t")
	d.run(`cd ../moves; me=mover; printf '\033[48;2;255;0;255m    \033[m\n' >/dev/tty`)
	d.see(magenta)

	d.Key("ctrl+alt+shift+n")
	d.goToWindow(2, "moves")
	d.see(magenta)
	d.expect("mover")

	d.Key("ctrl+alt+shift+q")
	xvfb.Wait(t, "both windows to close", d.window.Exited)
	d.launch()
	d.goToWindow(2, "moves")
	d.see(magenta)
	d.name("restored")

	d.Key("ctrl+alt+shift+m") // its window closes behind it
	d.goToWindow(1, "moves")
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
