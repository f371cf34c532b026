package widget

import (
	"image"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/io/semantic"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"

	"hearth/gui/internal/theme"
)

// Divider is a thin line between two areas, moved by dragging, or by the arrows
// once Tab has reached it. A drag leaves the focus where it is.
type Divider struct {
	Label string      // what a screen reader calls it
	Axis  layout.Axis // the direction it moves in: Horizontal between left and right

	hovered, dragging bool
	grip              int // where on the line the drag began
}

// Dragging reports whether the pointer holds the divider.
func (d *Divider) Dragging() bool { return d.dragging }

// Moved returns how many pixels the divider should move from where it was last drawn.
func (d *Divider) Moved(gtx layout.Context) int {
	if !gtx.Enabled() {
		d.hovered, d.dragging = false, false
	}
	back, forth := key.NameLeftArrow, key.NameRightArrow
	if d.Axis == layout.Vertical {
		back, forth = key.NameUpArrow, key.NameDownArrow
	}
	filters := append(keys(d, back, forth), key.FocusFilter{Target: d}, pointer.Filter{Target: d,
		Kinds: pointer.Enter | pointer.Leave | pointer.Press | pointer.Drag | pointer.Release | pointer.Cancel})
	moved := 0
	for {
		e, ok := gtx.Event(filters...)
		if !ok {
			return moved
		}
		switch e := e.(type) {
		case key.Event:
			if e.State == key.Press && e.Name == back {
				moved -= gtx.Dp(16)
			} else if e.State == key.Press {
				moved += gtx.Dp(16)
			}
		case pointer.Event:
			at := d.Axis.Convert(e.Position.Round()).X
			switch e.Kind {
			case pointer.Enter, pointer.Leave:
				d.hovered = e.Kind == pointer.Enter
			case pointer.Press:
				d.dragging, d.grip = e.Buttons&^pointer.ButtonPrimary == 0, at
			case pointer.Drag:
				if d.dragging {
					moved = at - d.grip
				}
			case pointer.Release:
				d.dragging = false
			case pointer.Cancel:
				d.hovered, d.dragging = false, false
			}
		}
	}
}

// Layout draws the line across the available space.
func (d *Divider) Layout(gtx layout.Context, ui *UI) layout.Dimensions {
	d.Moved(gtx)
	ui.track(d)
	size := d.Axis.Convert(image.Pt(hairline(gtx), d.Axis.Convert(gtx.Constraints.Max).Y))
	fg := ui.Line
	switch {
	case d.dragging || gtx.Focused(d):
		fg = ui.Link
	case d.hovered:
		fg = ui.Dim
	}
	theme.Fill(gtx.Ops, image.Rectangle{Max: size}, fg)
	if gtx.Enabled() {
		// The grip overlaps both neighbours, so it goes on top of them.
		m := op.Record(gtx.Ops)
		reach := d.Axis.Convert(image.Pt(gtx.Dp(3), 0))
		area := clip.Rect{Min: reach.Mul(-1), Max: size.Add(reach)}.Push(gtx.Ops)
		event.Op(gtx.Ops, d)
		describe(gtx, semantic.Unknown, d.Label, "", "")
		cursor := pointer.CursorColResize
		if d.Axis == layout.Vertical {
			cursor = pointer.CursorRowResize
		}
		cursor.Add(gtx.Ops)
		area.Pop()
		op.Defer(gtx.Ops, m.Stop())
	}
	return layout.Dimensions{Size: size}
}
