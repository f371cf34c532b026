package awake

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"
)

// logind hands out one end of a pipe, as the real one does.
type logind struct {
	lock  dbus.UnixFD
	asked chan string
}

func (l logind) Inhibit(what, who, _, mode string) (dbus.UnixFD, *dbus.Error) {
	l.asked <- what + " " + who + " " + mode
	return l.lock, nil
}

func TestLockLastsAsLongAsTheRequest(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	daemon := exec.CommandContext(t.Context(), "dbus-daemon", "--session", "--nofork",
		"--print-address", "--address=unix:path="+filepath.Join(t.TempDir(), "bus"))
	out, err := daemon.StdoutPipe()
	check(err)
	check(daemon.Start())
	t.Cleanup(func() { _ = daemon.Wait() })
	address, err := bufio.NewReader(out).ReadString('\n')
	check(err)
	t.Setenv("DBUS_SYSTEM_BUS_ADDRESS", strings.TrimSpace(address))
	bus, err := dbus.ConnectSystemBus()
	check(err)
	defer bus.Close()
	watched, lock, err := os.Pipe()
	check(err)
	mock := logind{dbus.UnixFD(lock.Fd()), make(chan string, 1)}
	check(bus.Export(mock, "/org/freedesktop/login1", "org.freedesktop.login1.Manager"))
	_, err = bus.RequestName("org.freedesktop.login1", 0)
	check(err)

	holders := func() (n int) {
		own, _ := lock.Stat()
		open, _ := filepath.Glob("/proc/self/fd/*")
		for _, fd := range open {
			if info, err := os.Stat(fd); err == nil && os.SameFile(info, own) {
				n++
			}
		}
		return n - 2 // the pipe's own ends
	}
	ctx, end := context.WithCancel(t.Context())
	During(ctx)
	if got := <-mock.asked; got != "sleep Hearth block" {
		t.Errorf("asked for %q", got)
	}
	for holders() == 0 {
		time.Sleep(time.Millisecond)
	}
	time.Sleep(20 * time.Millisecond)
	if holders() != 1 {
		t.Error("the lock was given up early")
	}
	end()
	lock.Close()
	check(watched.SetDeadline(time.Now().Add(time.Minute)))
	_, err = io.ReadAll(watched) // ends once nobody holds the lock
	check(err)
}
