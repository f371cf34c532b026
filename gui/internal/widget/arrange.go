package widget

import (
	"image"

	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/unit"
)

// Pad returns an inset of x left and right, and y above and below.
func Pad(x, y unit.Dp) layout.Inset { return layout.Inset{Left: x, Right: x, Top: y, Bottom: y} }

// Row sets children side by side, centred on one line, with a gap between them.
func Row(gap unit.Dp, children ...layout.FlexChild) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		height := gtx.Constraints.Min.Y
		gtx.Constraints.Min.Y = 0
		call, dims := record(gtx, func(gtx layout.Context) layout.Dimensions {
			return layout.Flex{Alignment: layout.Middle, Gap: gtx.Dp(gap)}.Layout(gtx, children...)
		})
		spare := max(height-dims.Size.Y, 0)
		place(gtx.Ops, image.Pt(0, spare/2), call)
		return layout.Dimensions{Size: dims.Size.Add(image.Pt(0, spare))}
	}
}

// Column stacks children at their natural widths, with a gap between them.
func Column(gap unit.Dp, children ...layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		var size image.Point
		for i, child := range children {
			if i > 0 {
				size.Y += gtx.Dp(gap)
			}
			rest := gtx
			rest.Constraints.Max.Y = max(gtx.Constraints.Max.Y-size.Y, 0)
			call, sz := measure(rest, child)
			place(gtx.Ops, image.Pt(0, size.Y), call)
			size = image.Pt(max(size.X, sz.X), size.Y+sz.Y)
		}
		return layout.Dimensions{Size: gtx.Constraints.Constrain(size)}
	}
}

// Spring takes up a Row's spare width.
func Spring() layout.FlexChild {
	return layout.Flexed(1, func(gtx layout.Context) layout.Dimensions {
		return layout.Dimensions{Size: gtx.Constraints.Min}
	})
}

// Width gives w a fixed width, or as much of it as there is.
func Width(width unit.Dp, w layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Max.X = min(gtx.Constraints.Max.X, gtx.Dp(width))
		gtx.Constraints.Min.X = gtx.Constraints.Max.X
		return w(gtx)
	}
}

// controlSized starts a control at its natural width and the common height.
func controlSized(gtx layout.Context, height unit.Dp) layout.Context {
	gtx.Constraints.Min = image.Pt(0, min(gtx.Dp(height), gtx.Constraints.Max.Y))
	return gtx
}

// Place lays content out in exactly a rectangle.
func Place(gtx layout.Context, bounds image.Rectangle, content layout.Widget) {
	defer op.Offset(bounds.Min).Push(gtx.Ops).Pop()
	gtx.Constraints = layout.Exact(bounds.Size())
	content(gtx)
}
