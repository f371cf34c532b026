//go:build patched

package gui

import (
	"bufio"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"

	"hearth/internal/testkit/xvfb"
)

// notifier is the desktop's notification service.
type notifier chan string

func (n notifier) Notify(app string, _ uint32, _, title, body string, _ []string,
	_ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
	n <- app + "|" + title + "|" + body
	return 1, nil
}

// notifications gives the desk a session bus of its own.
func (d *desk) notifications() notifier {
	check := func(err error) {
		d.t.Helper()
		if err != nil {
			d.t.Fatal(err)
		}
	}
	daemon := exec.CommandContext(d.t.Context(), "dbus-daemon", "--session", "--nofork",
		"--print-address", "--address=unix:path="+filepath.Join(d.t.TempDir(), "b"))
	out, err := daemon.StdoutPipe()
	check(err)
	check(daemon.Start())
	d.t.Cleanup(func() { _ = daemon.Wait() }) // it was killed
	address, err := bufio.NewReader(out).ReadString('\n')
	check(err)
	address = strings.TrimSpace(address)
	bus, err := dbus.Connect(address)
	check(err)
	d.t.Cleanup(func() { bus.Close() })
	const service = "org.freedesktop.Notifications"
	shown := make(notifier, 8)
	check(bus.Export(shown, "/org/freedesktop/Notifications", service))
	_, err = bus.RequestName(service, 0)
	check(err)
	d.env = append(d.env, "DBUS_SESSION_BUS_ADDRESS="+address)
	return shown
}

func TestDesktopIsToldOfAnAnswer(t *testing.T) {
	d := agentDesk(t)
	shown := d.notifications()
	d.serve(proposes("touch begun; until [ -e away ]; do sleep 0.05; done"), answers("A private answer."))
	d.hearth("config", "set", "agent.mode", "full-access")
	d.open()
	d.Type("agent a private goal\n")
	xvfb.Wait(t, "the command", func() bool { return d.exists("begun") })
	d.open() // another window takes the keyboard
	d.write("away", "")
	xvfb.Wait(t, "a notification", func() bool { return len(shown) > 0 })
	if got := <-shown; !strings.HasPrefix(got, "Hearth|") ||
		!strings.HasSuffix(got, "|The agent has answered.") || strings.Contains(got, "private") {
		t.Errorf("the desktop was told %q", got)
	}
}
