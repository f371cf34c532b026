package widget

import (
	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"
)

// Pressed takes a key, and reports whether it was pressed while focus had the focus.
func Pressed(gtx layout.Context, focus event.Tag, name key.Name) (pressed bool) {
	for {
		if _, ok := nextKey(gtx, keys(focus, name)...); !ok {
			return pressed
		}
		pressed = true
	}
}
