//go:build patched

package gui

import (
	"os"
	"path/filepath"
	"testing"

	"hearth/internal/testkit/sshd"
	"hearth/internal/testkit/xvfb"
)

// awaitFileDialog waits until the file panel is dimmed by a dialog, or no longer is.
func (d *desk) awaitFileDialog(open bool) {
	d.t.Helper()
	xvfb.Wait(d.t, "a dialog to open or close", func() bool { return d.find(0x1b1e25).Max.X < d.window.Bounds().Dx()-10 == open })
}

// awaitFileRow waits until a row of the file panel has the keyboard's outline.
func (d *desk) awaitFileRow(index int) {
	d.t.Helper()
	xvfb.Wait(d.t, "the selected row", func() bool {
		const firstRowEnd, rowHeight = 136, 28
		box := d.find(0x7ab4f5)
		return box.Dx() > 200 && box.Min.X > d.window.Bounds().Dx()/2 && (box.Max.Y-firstRowEnd+rowHeight/2)/rowHeight == index
	})
}

func TestFilesOfAHost(t *testing.T) {
	d := newDesk(t)
	server := sshd.Start(t, sshd.Options{})
	d.write("report.txt", "from here")
	d.write("Downloads/other", "")
	d.launch("ssh", "-F", server.ConfigFile, server.Alias)
	d.reachRemote(server)
	// The home folder is left without visible rows, so a row means that the panel has followed.
	d.Type("rm ~/reached*; mkdir .site; cd .site; echo from there >log\n")
	d.awaitRemote(server, ".site/log", "from there\n")
	d.Key("ctrl+shift+y")
	d.awaitFileRow(0)

	inDialog := func(opener string, use func()) {
		t.Helper()
		d.Key(opener)
		d.awaitFileDialog(true)
		use()
		d.awaitFileDialog(false)
	}
	inDialog("Return", func() { d.Key("ctrl+Return") })
	d.awaitFile("Downloads/log", "from there\n")

	inDialog("ctrl+u", func() { d.see(0x7ab4f5); d.Type("rep\n") })
	d.awaitRemote(server, ".site/report.txt", "from here")
	d.awaitFileRow(1)

	inDialog("F2", func() { d.Type("a.txt\n") })
	d.awaitRemote(server, ".site/a.txt", "from here")
	d.awaitFileRow(0)

	inDialog("Delete", func() { d.Key("Return") })
	d.Key("Down")
	d.awaitFileRow(1)
	inDialog("Delete", func() { d.Key("Left", "Return") })
	xvfb.Wait(t, "only a.txt to be left", func() bool {
		left, _ := os.ReadDir(filepath.Join(server.Home, ".site"))
		return len(left) == 1 && left[0].Name() == "a.txt"
	})
}

func TestFilesAfterATypedSSH(t *testing.T) {
	d := newDesk(t)
	server := sshd.Start(t, sshd.Options{})
	d.write("Downloads/other", "")
	d.open()
	d.Type("ssh -F " + server.ConfigFile + " box\n")
	d.reachRemote(server)
	// The integration loads only while nothing is typed, so each prompt tells whether it is there.
	d.Type(`PROMPT_COMMAND='echo "${__hearth_token:+yes}" >~/.integrated'` + "\n")
	d.awaitRemote(server, ".integrated", "yes\n")
	d.Type("rm ~/reached*; echo from there >log; echo >~/.waited\n")
	d.awaitRemote(server, ".waited", "\n")
	d.Key("ctrl+shift+y")
	d.awaitFileRow(0)
	d.keepShot("")
	d.Key("Return")
	d.awaitFileDialog(true)
	d.Key("ctrl+Return")
	d.awaitFile("Downloads/log", "from there\n")
	if logins, _ := server.Proxy.Connections(); logins != 1 {
		t.Errorf("%d logins", logins)
	}
}
