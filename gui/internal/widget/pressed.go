package widget

import (
	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"
)

// Pressed consumes an unmodified key, and reports whether it was pressed while tag had the focus.
func Pressed(gtx layout.Context, tag event.Tag, name key.Name) bool {
	return PressedWith(gtx, tag, name, 0)
}

// PressedWith is [Pressed] for a key with modifiers.
func PressedWith(gtx layout.Context, tag event.Tag, name key.Name, modifiers key.Modifiers) (pressed bool) {
	for {
		if _, ok := nextKey(gtx, key.Filter{Focus: tag, Name: name, Required: modifiers}); !ok {
			return pressed
		}
		pressed = true
	}
}
