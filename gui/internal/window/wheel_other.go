//go:build !linux

package window

import "gioui.org/app"

// wheelNotch is the distance that Gio reports for one step of a mouse wheel.
func wheelNotch(app.ViewEvent) float32 { return 120 }
