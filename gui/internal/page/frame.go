package page

import (
	"image"

	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/unit"

	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// maxWidth keeps lines readable in a wide window.
const maxWidth unit.Dp = 836

// Frame is a page's title, the buttons beside it, and the blocks that scroll below.
type Frame struct{ Scroll widget.Scroll }

// Layout draws the frame to fill the constraints.
func (f *Frame) Layout(
	gtx layout.Context, ui *widget.UI, title string, buttons []*widget.Button, blocks ...layout.Widget,
) layout.Dimensions {
	f.turn(gtx)
	size := gtx.Constraints.Max
	inset := layout.Inset{Left: 8 * theme.Step, Right: 8 * theme.Step}
	if gtx.Metric.PxToDp(size.X) < 640 {
		inset = widget.Pad(4*theme.Step, 0)
	}
	inset.Right = max(inset.Right, gtx.Metric.PxToDp(size.X)-inset.Left-maxWidth)
	inset.Bottom = 4 * theme.Step
	header := []layout.FlexChild{layout.Flexed(1, ui.Title(title).Lines(1).Layout)}
	for _, b := range buttons {
		header = append(header, layout.Rigid(b.Widget(ui)))
	}
	layout.Flex{Axis: layout.Vertical}.Layout(gtx,
		layout.Rigid(func(gtx layout.Context) layout.Dimensions {
			inset := inset
			inset.Top = 6 * theme.Step
			return inset.Layout(gtx, widget.Row(2*theme.Step, header...))
		}),
		layout.Flexed(1, func(gtx layout.Context) layout.Dimensions {
			return f.Scroll.Layout(gtx, ui, len(blocks), func(gtx layout.Context, i int) layout.Dimensions {
				return inset.Layout(gtx, blocks[i])
			})
		}),
	)
	return layout.Dimensions{Size: size}
}

// turn scrolls on Alt+PageUp and Alt+PageDown. Tab reaches only controls, and a page may end in text.
func (f *Frame) turn(gtx layout.Context) {
	for name, pages := range map[key.Name]int{key.NamePageUp: -1, key.NamePageDown: 1} {
		for {
			e, ok := gtx.Event(key.Filter{Name: name, Required: key.ModAlt})
			if !ok {
				break
			}
			if press, _ := e.(key.Event); press.State == key.Press {
				f.Scroll.Turn(pages)
			}
		}
	}
}

// Rows is a card of rows with a line between them.
func Rows(ui *widget.UI, rows ...layout.Widget) layout.Widget {
	var parts []layout.Widget
	for i, row := range rows {
		if i > 0 {
			parts = append(parts, ui.Rule)
		}
		parts = append(parts, func(gtx layout.Context) layout.Dimensions {
			return widget.Pad(4*theme.Step, 3*theme.Step).Layout(gtx, row)
		})
	}
	return func(gtx layout.Context) layout.Dimensions {
		return widget.Card{Flush: true}.Layout(gtx, ui, widget.Column(0, parts...))
	}
}

// Labelled is a control with its name and help to the left.
func Labelled(ui *widget.UI, label, help string, control layout.Widget) layout.Widget {
	text := []layout.Widget{ui.Label(label).Layout}
	if help != "" {
		text = append(text, ui.Label(help).Sized(theme.TextSmall).In(ui.Dim).Layout)
	}
	return widget.Row(4*theme.Step, layout.Flexed(1, widget.Column(2, text...)), layout.Rigid(control))
}

// Beside draws a list on a panel at the left, of at most width, and the content in the rest of the constraints.
func Beside(gtx layout.Context, ui *widget.UI, width unit.Dp, list, content layout.Widget) layout.Dimensions {
	size := gtx.Constraints.Max
	panel := image.Pt(gtx.Dp(max(140, min(width, gtx.Metric.PxToDp(size.X)/4))), size.Y)
	theme.Fill(gtx.Ops, image.Rectangle{Max: size}, ui.Background)
	theme.Fill(gtx.Ops, image.Rectangle{Max: panel}, ui.Panel)
	theme.Fill(gtx.Ops, image.Rect(panel.X-gtx.Dp(1), 0, panel.X, size.Y), ui.Line)
	layout.Flex{}.Layout(gtx, layout.Rigid(func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints = layout.Exact(panel)
		layout.UniformInset(2*theme.Step).Layout(gtx, list)
		return layout.Dimensions{Size: panel}
	}), layout.Flexed(1, content))
	return layout.Dimensions{Size: size}
}
