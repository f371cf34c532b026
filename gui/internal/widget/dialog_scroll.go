package widget

import "gioui.org/layout"

// ScrollTo puts the given height of the content at the top, in a window too small for all of it.
func (d *Dialog) ScrollTo(y int) {
	d.scroll.list.Position = layout.Position{Offset: max(y, 0), BeforeEnd: true}
}
