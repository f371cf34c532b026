//go:build patched

package gui

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"hearth/internal/testkit/container"
	"hearth/internal/testkit/sshd"
	"hearth/internal/testkit/xvfb"
)

func (d *desk) startTmux() {
	d.t.Helper()
	sockets, err := os.MkdirTemp("", "tmux") // a socket's path is short
	if err != nil {
		d.t.Fatal(err)
	}
	d.t.Cleanup(func() {
		_ = exec.Command("tmux", "-S", sockets+"/s", "kill-server").Run() // it may have ended
		os.RemoveAll(sockets)
	})
	d.Type("tmux -f /dev/null -S " + sockets + "/s new 'bash --norc'\n")
	xvfb.Wait(d.t, "tmux", func() bool { return d.run(`echo "${TMUX:+inside}"`) == "inside" })
}

func TestTheAgentFollowsIntoTmuxAndOnToAHost(t *testing.T) {
	d := agentDesk(t)
	server := sshd.Start(t, sshd.Options{Alias: "web"})
	model := d.serve(proposes("printenv CLUSTER"), answers("In tmux."), proposes("touch marker"), answers("On the host."))
	d.open()
	d.startTmux()
	d.run("mkdir other; cd other; export CLUSTER=staging-eu")
	d.Type(`PS1='\[\e[48;2;255;0;255m\] \[\e[m\]$ '; ls /nonexistent` + "\n")
	d.see(magenta)
	d.Type("agent why isn't it there?\n")
	d.seeResult("In tmux.")
	for _, want := range []string{"/other", "exit status 2", "/nonexistent", "staging-eu"} {
		if body := model.Requests()[1].Body; !strings.Contains(body, want) {
			t.Errorf("the model is not told %q: %s", want, body)
		}
	}

	d.Type("clear; ssh -F " + server.ConfigFile + " web\n")
	d.reachRemote(server)
	create := func() {
		d.Key("ctrl+shift+i")
		d.see(focusRing)
		d.Type("create a marker on this host\n")
	}
	create()
	d.answer("", "Return") // Cancel is the default
	d.seeNo(cardBorder)
	create()
	d.answer("", "Tab", "Return")
	xvfb.Wait(t, "the model's proposal", func() bool { return len(model.Requests()) == 3 })
	d.seeCard()
	d.Key("alt+1")
	d.seeResult("On the host.")
	if _, err := os.Stat(server.Home + "/marker"); err != nil || d.exists("other/marker") {
		t.Errorf("the marker is not on the host alone: %v", err)
	}
}

func TestUndoInAContainerInTmux(t *testing.T) {
	d := agentDesk(t)
	box := container.Start(t, "web")
	config := func() string { text, _ := os.ReadFile(box.Mnt + "/app.conf"); return string(text) }
	if err := os.WriteFile(box.Mnt+"/app.conf", []byte("port 80\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	model := d.serve(proposes("sed -i s/80/8080/ app.conf"), answers("Changed."))
	d.open()
	d.startTmux()
	d.Type(box.Bin + `/docker exec -it web env PS1='\[\e[48;2;255;0;255m\] \[\e[m\]/in # ' bash --norc` + "\n")
	d.see(magenta)
	d.Type("cd /mnt\n")
	d.Type("agent change the port, it's wrong; isn't it?\n")
	d.answer("", "Tab", "Return")
	xvfb.Wait(t, "the model's proposal", func() bool { return len(model.Requests()) == 1 })
	d.seeCard()
	d.Key("alt+1")
	d.seeResult("Changed.")
	d.keepShot("done")
	d.await("the file", "port 8080\n", config)
	if runs := d.output("runs"); !strings.Contains(runs, "container web on this computer") {
		t.Errorf("the list does not name the place: %s", runs)
	}
	d.hearth("undo")
	d.await("the file", "port 80\n", config)
}
