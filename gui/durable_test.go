//go:build patched

package gui

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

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

func TestATunnelFromThePanelCarriesTrafficAndReturnsAfterACut(t *testing.T) {
	d := newDesk(t)
	server := sshd.Start(t, sshd.Options{})
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "reached") }))
	defer site.Close()
	d.write(".ssh/config", "Include "+server.ConfigFile+"\n")
	d.write(".hearth/data/layout.json", `{"version":2,"windows":[{"tabs":[{"panes":{"host":"box"}}]}]}`)
	d.launch()
	xvfb.Wait(t, "the login", func() bool { d.Key("Return"); logins, _ := server.Proxy.Connections(); return logins > 0 })
	d.reachRemote(server)

	socket := filepath.Join(server.Dir, "tunnel") // no other test can take it first, as it could a port
	dial := func(context.Context, string, string) (net.Conn, error) { return net.Dial("unix", socket) }
	client := http.Client{Transport: &http.Transport{DialContext: dial, DisableKeepAlives: true}, Timeout: 5 * time.Second}
	fetch := func() string {
		response, err := client.Get("http://site/")
		if err != nil {
			return ""
		}
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body) // a cut gives less
		return string(body)
	}
	d.fromPalette("new tunnel")
	d.seeDialog()
	d.Type(socket + "\t" + site.Listener.Addr().String() + "\n")
	d.await("the tunnel", "reached", fetch)
	server.Proxy.Cut()
	d.await("the tunnel after the cut", "reached", fetch)

	d.fromPalette("tunnels and port")
	d.see(focusRing)
	d.Key("space")
	d.await("the stop", "", fetch)
}
