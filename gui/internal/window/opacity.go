package window

import (
	"image/color"
	"math"

	"hearth/gui/internal/termview"
)

// translucent is implemented by the patched Gio's window.
type translucent interface{ SeeThrough(background color.NRGBA) }

// applyOpacity belongs to the window's own goroutine. It runs before the system's window is made, and in each frame.
func (w *Window) applyOpacity() {
	settings := w.App.Settings
	background := termview.Color(settings.Colors.Terminal.Background)
	background.A = uint8(math.Round(settings.Shown.Appearance.Opacity * 0xff))
	if native, ok := any(&w.native.window).(translucent); ok {
		native.SeeThrough(background)
	}
}
