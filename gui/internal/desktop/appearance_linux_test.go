package desktop

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/godbus/dbus/v5"
)

// startBus starts a session bus that can start no service, and makes it this process's.
func startBus(t *testing.T) (address string) {
	dir := t.TempDir()
	config := `<busconfig><listen>unix:dir=` + dir + `</listen>
		<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`
	if err := os.WriteFile(filepath.Join(dir, "bus.conf"), []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	busConfig := filepath.Join(dir, "bus.conf")
	daemon := exec.CommandContext(t.Context(), "dbus-daemon", "--nofork", "--print-address", "--config-file", busConfig)
	out, err := daemon.StdoutPipe()
	if err == nil {
		err = daemon.Start()
	}
	if err == nil {
		t.Cleanup(func() { _ = daemon.Wait() })
		address, err = bufio.NewReader(out).ReadString('\n')
	}
	if err != nil {
		t.Fatal(err)
	}
	address = strings.TrimSpace(address)
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", address)
	return address
}

// portal answers as the Settings portal is documented to: Read wraps the value in a second variant.
type portal struct{ shade atomic.Uint32 }

func (p *portal) Read(_, _ string) (dbus.Variant, *dbus.Error) {
	return dbus.MakeVariant(dbus.MakeVariant(p.shade.Load())), nil
}

func TestTheShadeFollowsThePortal(t *testing.T) {
	address := startBus(t)
	if err := WatchAppearance(t.Context(), func(bool) {}); err == nil || !strings.Contains(err.Error(), "xdg-desktop-portal") {
		t.Errorf("without a portal: %v", err)
	}

	bus, err := dbus.Connect(address, dbus.WithContext(t.Context()))
	if err != nil {
		t.Fatal(err)
	}
	p := &portal{}
	p.shade.Store(prefersDark)
	if err := bus.Export(p, portalPath, portalSettings); err != nil {
		t.Fatal(err)
	}
	if _, err := bus.RequestName(portalService, 0); err != nil {
		t.Fatal(err)
	}
	reports, ended := make(chan bool, 8), make(chan error, 1)
	go func() { ended <- WatchAppearance(t.Context(), func(light bool) { reports <- light }) }()
	expect := func(want bool) {
		t.Helper()
		select {
		case light := <-reports:
			if light != want {
				t.Errorf("for %d, light is %v", p.shade.Load(), light)
			}
		case err := <-ended:
			t.Fatal(err)
		}
	}
	expect(false)
	for _, shade := range []uint32{2, prefersDark, 0} {
		p.shade.Store(shade)
		if err := bus.Emit(portalPath, portalSettings+".SettingChanged", shadeNamespace, shadeKey, dbus.MakeVariant(shade)); err != nil {
			t.Fatal(err)
		}
		expect(shade != prefersDark)
	}
}
