package desktop

import (
	"context"
	"errors"
	"html"
	"os"
	"time"

	"github.com/godbus/dbus/v5"
)

const opener = "xdg-open"

// CheckDisplay says what to do if there is no display to open a window on.
func CheckDisplay() error {
	if os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return errors.New("neither DISPLAY nor WAYLAND_DISPLAY is set")
	}
	return nil
}

// Notify shows a desktop notification.
func Notify(title, body string) error {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	bus, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx))
	if err != nil {
		return err
	}
	defer bus.Close()
	if err := errors.Join(bus.Auth(nil), bus.Hello()); err != nil {
		return err
	}
	const service = "org.freedesktop.Notifications"
	// The body is markup.
	return bus.Object(service, "/org/freedesktop/Notifications").CallWithContext(ctx, service+".Notify", 0,
		"Hearth", uint32(0), "utilities-terminal", title, html.EscapeString(body), []string{}, map[string]dbus.Variant{}, int32(-1)).Err
}
