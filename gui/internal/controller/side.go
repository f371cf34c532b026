package controller

import (
	"image"
	"slices"

	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/unit"

	"hearth/gui/internal/widget"
	"hearth/gui/internal/window"
)

const minSideWidth, maxSideWidth unit.Dp = 160, 640

// side is a panel beside the tab, which the user can make wider.
type side struct {
	onRight bool
	width   unit.Dp
	least   unit.Dp // if its content needs more than minSideWidth
	shown   bool
	entered bool // the panel should take the focus in this frame
	divider widget.Divider
}

// toggle shows the panel and gives it the focus. If it shows already and hide is set, it hides it.
func (s *side) toggle(w *window.Window, hide bool) {
	s.shown = !s.shown || !hide
	s.entered = s.shown
	if s.shown {
		w.CancelRefocus()
	} else {
		w.Refocus()
	}
}

// layout draws view in the panel, and rest in what remains.
func (s *side) layout(gtx layout.Context, ui *widget.UI, view window.View, rest layout.Widget) layout.Dimensions {
	s.divider.Label = "Divider beside the terminal"
	moved := gtx.Metric.PxToDp(s.divider.Moved(gtx))
	if s.onRight {
		moved = -moved
	}
	s.width = max(minSideWidth, s.least, min(s.width+moved, maxSideWidth))
	if s.entered && gtx.Enabled() && !ui.HasPopup() {
		s.entered = false
		gtx.Execute(key.FocusCmd{Tag: view.Tag()})
	}
	size := image.Pt(min(gtx.Dp(s.width), gtx.Constraints.Max.X*2/5), gtx.Constraints.Max.Y)
	row := []layout.FlexChild{
		layout.Rigid(func(gtx layout.Context) layout.Dimensions {
			gtx.Constraints = layout.Exact(size)
			view.Layout(gtx, ui)
			return layout.Dimensions{Size: size}
		}),
		layout.Rigid(func(gtx layout.Context) layout.Dimensions { return s.divider.Layout(gtx, ui) }),
		layout.Flexed(1, rest),
	}
	if s.onRight {
		slices.Reverse(row)
	}
	return layout.Flex{}.Layout(gtx, row...)
}
