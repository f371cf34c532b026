package widget

import (
	"cmp"
	"image"
	"image/color"

	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/unit"

	"hearth/gui/internal/theme"
)

// Flow sets children like words: side by side on one baseline, and on a new
// line where the next does not fit. A child without a baseline is centred.
func Flow(gapX, gapY unit.Dp, children ...layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		type word struct {
			call op.CallOp
			dims layout.Dimensions
			x    int
		}
		var (
			line        []word
			size        image.Point
			x, baseline int
		)
		endLine := func() {
			var above, below, height int
			for _, w := range line {
				height = max(height, w.dims.Size.Y)
				if w.dims.Baseline != 0 {
					above, below = max(above, w.dims.Size.Y-w.dims.Baseline), max(below, w.dims.Baseline)
				}
			}
			height = max(height, above+below)
			above += (height - above - below) / 2
			for _, w := range line {
				y := (height - w.dims.Size.Y) / 2
				if w.dims.Baseline != 0 {
					y = above - (w.dims.Size.Y - w.dims.Baseline)
				}
				place(gtx.Ops, image.Pt(w.x, size.Y+y), w.call)
			}
			baseline = cmp.Or(baseline, above)
			line = line[:0]
			x = 0
			size.Y += height
		}
		gtx.Constraints.Min = image.Point{}
		for _, child := range children {
			call, dims := record(gtx, child)
			if x > 0 && x+dims.Size.X > gtx.Constraints.Max.X {
				endLine()
				size.Y += gtx.Dp(gapY)
			}
			line = append(line, word{call, dims, x})
			size.X = max(size.X, x+dims.Size.X)
			x += dims.Size.X + gtx.Dp(gapX)
		}
		endLine()
		return layout.Dimensions{Size: size, Baseline: size.Y - baseline}
	}
}

// Squeeze is a Row in which first gets only the width that the rest leave.
func Squeeze(gap unit.Dp, first layout.Widget, rest ...layout.FlexChild) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		call, size := measure(gtx, Row(gap, rest...))
		return Row(gap,
			layout.Rigid(func(gtx layout.Context) layout.Dimensions {
				gtx.Constraints.Max.X = max(gtx.Constraints.Max.X-size.X-gtx.Dp(gap), 0)
				return first(gtx)
			}),
			layout.Rigid(func(gtx layout.Context) layout.Dimensions {
				call.Add(gtx.Ops)
				return layout.Dimensions{Size: size}
			}),
		)(gtx)
	}
}

// Band is one row of a framed block, such as a listing or a diff. A block made
// of bands can lie in a Scroll, which lays out only those in view.
type Band struct {
	Fill        color.NRGBA
	First, Last bool
}

// Layout draws w on the band, across the available width.
func (b Band) Layout(gtx layout.Context, ui *UI, w layout.Widget) layout.Dimensions {
	inset, box := Pad(8, 1), ui.outlined(gtx, b.Fill, ui.Line, theme.Corner)
	if b.First {
		inset.Top = theme.Step
	}
	if b.Last {
		inset.Bottom = theme.Step
	}
	call, size := measure(gtx, func(gtx layout.Context) layout.Dimensions { return inset.Layout(gtx, w) })
	size.X = gtx.Constraints.Max.X
	defer clip.Rect{Max: size}.Push(gtx.Ops).Pop()
	// The frame's corners are pushed out of the clip where the block goes on.
	frame := image.Rectangle{Max: size}
	if !b.First {
		frame.Min.Y -= 2 * box.Radius
	}
	if !b.Last {
		frame.Max.Y += 2 * box.Radius
	}
	ui.DrawBox(gtx.Ops, frame, box)
	call.Add(gtx.Ops)
	return layout.Dimensions{Size: size}
}
