package split

import (
	"image"

	"gioui.org/layout"
	"gioui.org/op"

	"hearth/gui/internal/widget"
)

// Layout draws the panes, and the dividers over them.
func (n *Node[T]) Layout(gtx layout.Context, ui *widget.UI, draw func(layout.Context, T) layout.Dimensions) layout.Dimensions {
	n.branches(func(b *Node[T]) {
		if moved, length := b.divider.Moved(gtx), b.Axis.Convert(b.bounds.Size()).X; moved != 0 && length > 0 {
			b.setRatio(b.Ratio + float32(moved)/float32(length))
		}
	})
	n.Arrange(image.Rectangle{Max: gtx.Constraints.Max}, gtx.Dp(1))
	n.leaves(func(leaf *Node[T]) bool {
		within(gtx, leaf.bounds, func(gtx layout.Context) layout.Dimensions { return draw(gtx, leaf.Leaf) })
		return true
	})
	n.branches(func(b *Node[T]) {
		b.divider.Axis, b.divider.Label = b.Axis, "Divider between panes"
		corner := b.bounds.Min.Add(b.Axis.Convert(image.Pt(b.Axis.Convert(b.First.bounds.Size()).X, 0)))
		within(gtx, image.Rectangle{corner, b.bounds.Max}, func(gtx layout.Context) layout.Dimensions {
			gtx.Constraints.Min = image.Point{}
			return b.divider.Layout(gtx, ui)
		})
	})
	return layout.Dimensions{Size: gtx.Constraints.Max}
}

func (n *Node[T]) branches(visit func(*Node[T])) {
	if !n.IsLeaf() {
		visit(n)
		n.First.branches(visit)
		n.Second.branches(visit)
	}
}

func within(gtx layout.Context, bounds image.Rectangle, w layout.Widget) {
	defer op.Offset(bounds.Min).Push(gtx.Ops).Pop()
	gtx.Constraints = layout.Exact(bounds.Size())
	w(gtx)
}
