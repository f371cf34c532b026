package widget

import (
	"image"

	"gioui.org/io/event"
	"gioui.org/layout"
	"gioui.org/op"
)

// Track registers a focusable area that is not a Control. Call it in every frame.
// The focus then returns to the area after a popup, and goes to UI.Home if the area disappears.
func (ui *UI) Track(tag event.Tag) { ui.track(tag) }

// Tip asks for the tooltip on behalf of an area that is not a Control. Call it in
// every frame in which the pointer rests on the area.
func (ui *UI) Tip(gtx layout.Context, owner event.Tag, area image.Rectangle, text string) {
	defer op.Offset(area.Min).Push(gtx.Ops).Pop()
	ui.tip.ask(gtx, owner, area.Size(), text)
}

// Nudge scrolls by pixels in the next frame. Negative is up. A row may call it.
func (s *Scroll) Nudge(pixels int) { s.nudge += pixels }
