//go:build patched

package gui

import (
	"strings"
	"testing"

	"hearth/internal/testkit/sshd"
	"hearth/internal/testkit/xvfb"
)

func TestADurablePaneComesBackAfterARestartAndEndsWithItsTab(t *testing.T) {
	d := newDesk(t)
	server := sshd.Start(t, sshd.Options{})
	d.write(".ssh/config", "Include "+server.ConfigFile+"\n")
	d.hearth("host", "add", "box", "--durable")
	d.write(".hearth/data/layout.json", `{"version":2,"windows":[{"tabs":[{"panes":{"host":"box"}}]}]}`)
	sessions := func() string {
		listed, _ := d.command("host", "sessions", "box").Output() // nothing stands for none
		return string(listed)
	}
	d.launch()
	xvfb.Wait(t, "the session", func() bool { d.Key("Return"); return strings.Contains(sessions(), " attached") })
	d.reachRemote(server)
	d.Type(`clear; kept=yes; printf '\033[48;2;255;0;255m \033[m\n'` + "\n")
	d.see(magenta)
	d.Key("ctrl+alt+shift+q")
	xvfb.Wait(t, "the end", d.window.Exited)

	d.launch()
	d.see(magenta)
	d.reachRemote(server)
	d.Type("echo $kept >kept\n")
	d.awaitRemote(server, "kept", "yes\n")
	xvfb.Wait(t, "the end of the window", func() bool {
		d.Key("ctrl+shift+w", "Return") // it asks if the command is not known to have ended
		return d.window.Exited()
	})
	d.await("the sessions", "", sessions)
}
