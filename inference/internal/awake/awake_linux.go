package awake

import (
	"context"
	"syscall"

	"github.com/godbus/dbus/v5"
)

// hold takes a lock from logind, which lasts while its descriptor is open.
func hold(ctx context.Context) {
	bus, err := dbus.ConnectSystemBus(dbus.WithContext(ctx))
	if err != nil {
		return
	}
	defer bus.Close()
	var lock dbus.UnixFD
	logind := bus.Object("org.freedesktop.login1", "/org/freedesktop/login1")
	const inhibit = "org.freedesktop.login1.Manager.Inhibit"
	if logind.CallWithContext(ctx, inhibit, 0, "sleep", "Hearth", "A model is answering", "block").Store(&lock) != nil {
		return
	}
	syscall.CloseOnExec(int(lock)) // or a shell started meanwhile would keep the lock
	<-ctx.Done()
	_ = syscall.Close(int(lock))
}
