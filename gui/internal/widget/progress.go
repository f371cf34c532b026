package widget

import (
	"fmt"
	"image"
	"time"

	"gioui.org/io/semantic"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"

	"hearth/gui/internal/theme"
)

// spinnerStep is long because each step repaints the whole window, often while a model needs every core.
const spinnerStep = 160 * time.Millisecond

// Progress returns a bar across the available width, with the fraction done filled.
func (ui *UI) Progress(label string, done float32) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		if !(done > 0) { // also NaN, from 0 of 0 bytes
			done = 0
		}
		done = min(done, 1)
		bar := image.Rect(0, 0, gtx.Constraints.Max.X, gtx.Dp(6))
		defer clip.Rect(bar).Push(gtx.Ops).Pop()
		describe(gtx, semantic.Unknown, label, fmt.Sprintf("%.0f%%", done*100), "")
		ui.DrawBox(gtx.Ops, bar, theme.Box{Fill: ui.Line, Radius: bar.Dy()})
		ui.DrawBox(gtx.Ops, image.Rect(0, 0, int(done*float32(bar.Dx())), bar.Dy()), theme.Box{Fill: ui.Accent, Radius: bar.Dy()})
		return layout.Dimensions{Size: bar.Size()}
	}
}

// Spinner returns an icon that turns, for work of unknown length. It asks for
// frames for as long as it is laid out.
func (ui *UI) Spinner(label string) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		size := gtx.Dp(theme.IconSize)
		defer clip.Rect{Max: image.Pt(size, size)}.Push(gtx.Ops).Pop()
		describe(gtx, semantic.Unknown, label, "working", "")
		turn := gtx.Now.Sub(gtx.Now.Truncate(theme.SpinnerSteps * spinnerStep))
		ui.source.Execute(op.InvalidateCmd{At: gtx.Now.Add(spinnerStep - turn%spinnerStep)})
		return ui.Icon(theme.SpinnerIcon(int(turn/spinnerStep)), ui.Accent)(gtx)
	}
}
