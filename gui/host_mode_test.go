//go:build patched

package gui

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hearth/internal/testkit/sshd"
	"hearth/internal/testkit/xvfb"
)

// The shades of red.
const darkRed, lightRed = 0xff7b7b, 0xc01c28

func TestProductionLooksAndAsksLikeProduction(t *testing.T) {
	d, host := agentDesk(t), sshd.Start(t, sshd.Options{})
	d.knowHost(host)
	d.hearth("config", "set", "agent.mode", "full-access")
	d.hearth("host", "add", "web-prod", host.Alias, "--group", "Production")
	d.hearth("host", "group", "Production", "--color", "red", "--mode", "confirm-changes")
	if err := os.WriteFile(filepath.Join(host.Home, "AGENTS.md"),
		[]byte("# Shop\n\nReload nginx, never restart it.\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	server := d.serve(proposes("touch made"), answers("Made."), proposes("touch made"), answers("Again."))
	d.launch("ssh", "web-prod")
	d.reachRemote(host)
	xvfb.Wait(t, "red from the tab down to the status bar", func() bool {
		red := d.find(darkRed)
		return red.Min.Y == 0 && red.Max.Y > d.window.Bounds().Dy()-10
	})
	d.Type("agent make it\n")
	d.seeCard()
	d.keepShot("-instructions")
	d.Key("alt+1")
	xvfb.Wait(t, "the first request", func() bool { return len(server.Requests()) == 1 })
	if !strings.Contains(server.Requests()[0].Body, "never restart it") {
		t.Error("the approved file was not sent")
	}
	d.seeCard()
	d.keepShot("-card")
	d.Key("alt+8")
	d.seeResult("Made.")

	d.Type("mkdir other; cd other\nagent again\n")
	d.seeResult("Again.")
	if _, err := os.Stat(filepath.Join(host.Home, "other", "made")); err != nil {
		t.Errorf("the approval does not hold on all of the host: %v", err)
	}

	d.hearth("config", "set", "appearance.theme", "light")
	d.see(lightRed)
	d.keepShot("-light")
	d.hearth("host", "group", "Production", "--color", "none")
	d.seeNo(lightRed)
}

func TestEscapeOnAHalfTypedLineGoesToTheShell(t *testing.T) {
	d := agentDesk(t)
	d.serve(proposes("touch started; until [ -e go ]; do sleep 0.1; done"), answers("It went on."))
	d.open()
	d.run("set -o vi")
	d.Type("agent wait\n")
	d.seeCard()
	d.Key("alt+1")
	xvfb.Wait(t, "the command", func() bool { return d.exists("started") })
	d.Type("edited >typed")
	d.Key("Escape", "Escape")
	d.Type("Iecho \n")
	d.awaitFile("typed", "edited\n")
	d.write("go", "")
	d.seeResult("It went on.")
}

func TestATypedSSHGetsTheColorAndTheModeOfItsMachine(t *testing.T) {
	d, host := agentDesk(t), sshd.Start(t, sshd.Options{})
	d.hearth("config", "set", "agent.mode", "full-access")
	d.hearth("host", "add", "web-prod", fmt.Sprintf("%s:%d", host.Host, host.Port), "--color", "red", "--mode", "confirm-each")
	server := d.serve(proposes("ls"))
	d.open()
	d.Type("ssh -F " + host.ConfigFile + " " + host.Alias + "\n")
	d.reachRemote(host)
	xvfb.Wait(t, "red on the tab", func() bool { return d.find(darkRed).Dy() > d.window.Bounds().Dy()-10 })
	d.Type("agent look\n")
	d.answer("", "Tab", "Return")
	xvfb.Wait(t, "the model's proposal", func() bool { return len(server.Requests()) == 1 })
	d.seeCard() // for a command that only reads
	d.keepShot("-card")
	d.Key("alt+2", "alt+3")
	d.seeNo(cardBorder)
	if asked := len(server.Requests()); asked != 1 {
		t.Errorf("Alt+2 allowed the run: %d requests", asked)
	}
	d.Type("exit\n")
	xvfb.Wait(t, "red in the sidebar alone", func() bool { return d.find(darkRed).Max.X < 200 })
}
