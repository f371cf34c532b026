//go:build patched

package gui

import (
	"fmt"
	"image"
	"os"
	"strings"
	"testing"

	"hearth/internal/testkit/sshd"
	"hearth/internal/testkit/xvfb"
)

const focusRing = 0x7ab4f5 // the colour around the control that has the keyboard

// knowHost makes a server's config the user's, for any name that leads to it.
func (d *desk) knowHost(server *sshd.Server) {
	config, err := os.ReadFile(server.ConfigFile)
	if err != nil {
		d.t.Fatal(err)
	}
	d.write(".ssh/config", strings.Replace(string(config), "Host "+server.Alias, "Host "+server.Alias+" 127.0.0.*", 1))
}

func (d *desk) awaitHosts(want string) {
	d.t.Helper()
	d.await("the saved hosts", want, func() string {
		listed, _ := d.command("host", "list", "--json", "mine").Output()
		return strings.TrimSpace(string(listed))
	})
}

// awaitSidebar waits until the search field has the keyboard, and no dialog dims it.
func (d *desk) awaitSidebar() {
	d.t.Helper()
	d.await("the search field's focus", "true", func() string {
		ring := d.find(focusRing)
		return fmt.Sprint(!ring.Empty() && ring.Max.X < 200)
	})
}

// awaitEditor waits until the keyboard is on a control of the editor, and no longer where it was.
func (d *desk) awaitEditor(was image.Rectangle) (ring image.Rectangle) {
	d.t.Helper()
	xvfb.Wait(d.t, "the editor's next control", func() bool {
		ring = d.find(focusRing)
		return ring.Min.Y > 150 && ring != was
	})
	return ring
}

func TestConnectFromTheSidebar(t *testing.T) {
	d := newDesk(t)
	server := sshd.Start(t, sshd.Options{})
	d.knowHost(server)
	d.open()
	d.name("local")
	d.Key("ctrl+shift+s")
	d.awaitSidebar()
	d.Type("bo\n")
	d.seeNo(focusRing)
	d.reachRemote(server)
	d.Type("me=first; echo $me >~/who\n")
	d.awaitRemote(server, "who", "first\n")

	d.Key("ctrl+alt+1")
	d.expect("local")
	d.Key("ctrl+shift+s")
	d.awaitSidebar()
	d.Key("Escape")
	d.expect("local")
	d.window.Click(image.Pt(80, 116), 1, 1) // the first host
	d.Type("echo $me again >~/who\n")
	d.awaitRemote(server, "who", "first again\n")
}

func TestQuickConnect(t *testing.T) {
	d := newDesk(t)
	server := sshd.Start(t, sshd.Options{})
	d.knowHost(server)
	d.open()
	d.Key("ctrl+shift+s")
	d.awaitSidebar()
	d.Type(fmt.Sprintf("%s@%s:%d\n", server.User, server.Host, server.DirectPort))
	d.seeNo(focusRing)
	d.reachRemote(server)
	if accepted, _ := server.Proxy.Connections(); accepted > 0 {
		t.Error("the config's port was used, and not the typed one")
	}
}

func TestAddAndEditAHost(t *testing.T) {
	d := newDesk(t)
	server := sshd.Start(t, sshd.Options{})
	d.knowHost(server)
	d.open()
	d.Key("ctrl+shift+s")
	d.awaitSidebar()
	d.window.Click(image.Pt(182, 58), 1, 1) // the + beside the search field
	d.Key("Down", "Return")
	var field image.Rectangle
	for _, text := range []string{"box\t", "mine\t", "Lab\n"} {
		field = d.awaitEditor(field)
		d.Type(text)
	}
	const saved = `[{"name":"mine","group":"Lab","address":"box",%s"saved":true,"target":"%s@%s:%d"}]`
	d.awaitHosts(fmt.Sprintf(saved, "", server.User, server.Host, server.Port))
	d.awaitSidebar() // which has the keyboard back, on the new host
	d.Key("Return")
	d.seeNo(focusRing)
	d.reachRemote(server)

	d.choose("edit this pane")
	field = d.awaitEditor(field)
	d.Key("ctrl+shift+Tab", "ctrl+shift+Tab") // back past Session, to AI
	d.awaitEditor(field)
	d.Key("space", "Return")
	d.awaitHosts(fmt.Sprintf(saved, `"agent_disabled":true,`, server.User, server.Host, server.Port))
	d.seeNo(focusRing)
	d.reachRemote(server)
}
