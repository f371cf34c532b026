package window

import "gioui.org/app"

// wheelNotch is the distance that Gio reports for one step of a mouse wheel.
func wheelNotch(view app.ViewEvent) float32 {
	if _, ok := view.(app.X11ViewEvent); ok {
		return 20
	}
	return 100
}
