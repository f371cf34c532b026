package desktop

import (
	"context"
	"errors"
	"fmt"

	"github.com/godbus/dbus/v5"
)

// The desktop portal's setting for dark or light.
const (
	portalService  = "org.freedesktop.portal.Desktop"
	portalPath     = "/org/freedesktop/portal/desktop"
	portalSettings = "org.freedesktop.portal.Settings"
	shadeNamespace = "org.freedesktop.appearance"
	shadeKey       = "color-scheme"
	prefersDark    = uint32(1) // GNOME's light style is 0, "no preference"
)

// WatchAppearance reports whether the desktop prefers light, at once and then at each change, until ctx ends.
func WatchAppearance(ctx context.Context, report func(light bool)) error {
	if err := watchPortal(ctx, report); err != nil && ctx.Err() == nil {
		return fmt.Errorf("the desktop does not tell whether it is light or dark (%w); install xdg-desktop-portal, or choose a theme", err)
	}
	return nil
}

func watchPortal(ctx context.Context, report func(light bool)) error {
	bus, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx))
	if err != nil {
		return err
	}
	defer bus.Close()
	if err := errors.Join(bus.Auth(nil), bus.Hello()); err != nil {
		return err
	}
	signals := make(chan *dbus.Signal, 16)
	bus.Signal(signals)
	err = bus.AddMatchSignalContext(ctx, dbus.WithMatchObjectPath(portalPath), dbus.WithMatchInterface(portalSettings),
		dbus.WithMatchMember("SettingChanged"), dbus.WithMatchArg(0, shadeNamespace), dbus.WithMatchArg(1, shadeKey))
	if err != nil {
		return err
	}
	for {
		var shade uint32 // Store unwraps the nested variants
		call := bus.Object(portalService, portalPath).CallWithContext(ctx, portalSettings+".Read", 0, shadeNamespace, shadeKey)
		if err := call.Store(&shade); err != nil {
			return err
		}
		report(shade != prefersDark)
		if _, open := <-signals; !open {
			return nil
		}
	}
}
