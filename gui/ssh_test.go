//go:build patched

package gui

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"hearth/internal/testkit/scripted"
	"hearth/internal/testkit/sshd"
	"hearth/internal/testkit/xvfb"
)

// awaitRemote waits until a file in a server's home folder has some content.
func (d *desk) awaitRemote(server *sshd.Server, name, want string) {
	d.t.Helper()
	d.await(name+" on the host", want, func() string {
		data, _ := os.ReadFile(filepath.Join(server.Home, name))
		return string(data)
	})
}

// reachRemote waits until the pane's shell on a server takes commands.
func (d *desk) reachRemote(server *sshd.Server) {
	d.t.Helper()
	d.marks++
	name := fmt.Sprint("reached", d.marks)
	marker := filepath.Join(server.Home, name)
	xvfb.Wait(d.t, "the remote shell", func() bool {
		d.Type("touch ~/" + name + "\n")
		_, err := os.Stat(marker)
		return err == nil
	})
}

// answer waits for a card, types text and presses keys.
func (d *desk) answer(text string, keys ...string) {
	d.t.Helper()
	d.see(cardBorder)
	d.see(focusRing)
	if text != "" {
		d.Type(text)
	}
	for _, key := range keys {
		was := d.see(focusRing)
		d.Key(key)
		if key == "Tab" {
			xvfb.Wait(d.t, "the next control", func() bool { return d.find(focusRing) != was })
		}
	}
}

func TestUnknownHostAsksAndEnterDoesNotTrust(t *testing.T) {
	d := newDesk(t)
	server := sshd.Start(t, sshd.Options{UnknownHost: true})
	d.launch("ssh", "-F", server.ConfigFile, server.Alias)
	d.answer("", "Return")
	d.seeNo(cardBorder)
	if known, _ := os.ReadFile(server.KnownHosts); len(known) > 0 {
		t.Fatalf("Enter trusted the key: %s", known)
	}
	d.Key("Return")
	d.answer("", "Tab", "Return")
	d.seeNo(cardBorder)
	d.reachRemote(server)

	d.Type("mkdir sub; cd sub; echo ok >../moved\n")
	d.awaitRemote(server, "moved", "ok\n")
	d.reachRemote(server)
	server.Proxy.Cut()
	xvfb.Wait(t, "a new connection", func() bool { accepted, _ := server.Proxy.Connections(); return accepted == 3 })
	d.reachRemote(server)
	d.Key("ctrl+shift+d")
	d.Type("echo split >here\n")
	d.awaitRemote(server, "sub/here", "split\n")
}

func TestPasswordIsKeptInTheVault(t *testing.T) {
	d := newDesk(t)
	server := sshd.StartLogin(t, sshd.Login{Password: "sesame"}, sshd.Options{})
	d.launch("ssh", "-F", server.ConfigFile, server.Alias)
	d.answer("sesame", "Tab", "space")
	first := d.see(cardBorder).Max.Y
	d.Key("Return")
	xvfb.Wait(t, "the taller card for a new password", func() bool { return d.find(cardBorder).Max.Y > first })
	d.see(focusRing)
	d.Type("master")
	top := d.see(focusRing).Min.Y
	d.Key("Return")
	xvfb.Wait(t, "the second field", func() bool { return d.find(focusRing).Min.Y > top })
	d.Type("master\n")
	d.seeNo(cardBorder)
	d.reachRemote(server)
	d.window.Stop()

	d.launch("ssh", "-F", server.ConfigFile, server.Alias)
	d.answer("master", "Return")
	d.seeNo(cardBorder)
	d.reachRemote(server)
}

func TestAgentOnAHost(t *testing.T) {
	d := agentDesk(t)
	server := sshd.Start(t, sshd.Options{})
	d.hearth("host", "add", "web", server.Alias)
	model := d.serve(
		scripted.Say(`{"action":"run_commands","summary":"x","edits":[{"path":"conf","old":"old","new":"new"}],`+
			`"commands":[{"command":"cp conf copy"}]}`),
		answers("Fixed on the host."), answers("In the nested shell."))
	d.launch("ssh", "-F", server.ConfigFile, "web")
	d.reachRemote(server)
	d.Type("mkdir site; cd site; echo old >conf\nagent fix it's conf\n")
	d.seeCard()
	d.awaitRemote(server, "site/conf", "old\n")
	d.Key("alt+1")
	d.seeResult("Fixed on the host.")
	d.awaitRemote(server, "site/copy", "new\n")

	d.Type(`PS1='\[\e[48;2;255;0;255m\] \[\e[m\]root@other:~# ' bash --norc` + "\n")
	d.see(magenta)
	d.Type("agent who am i\n")
	d.seeResult("In the nested shell.")

	d.hearth("host", "edit", "web", "--disable-agent")
	d.Type("exit\nagent once more\n")
	d.seeResult("agent is disabled on web")
	if requests := len(model.Requests()); requests != 3 {
		t.Errorf("the model got %d requests", requests)
	}
}
