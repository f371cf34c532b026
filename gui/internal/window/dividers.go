package window

import (
	"image"

	"gioui.org/layout"

	"hearth/gui/internal/pane"
	"hearth/gui/internal/widget"
	"hearth/gui/internal/workspace"
)

type node = workspace.Node[*pane.Pane]

// dividers holds the lines between the panes of the current tab, one for each split, in reading order.
type dividers []*widget.Divider

// layout draws the panes, and the dividers over them.
func (d *dividers) layout(gtx layout.Context, ui *widget.UI, root *node) layout.Dimensions {
	var leaves, splits []*node
	root.Walk(func(n *node) {
		if n.IsLeaf() {
			leaves = append(leaves, n)
		} else {
			splits = append(splits, n)
		}
	})
	for len(*d) < len(splits) {
		*d = append(*d, &widget.Divider{Label: "Divider between panes"})
	}
	for i, split := range splits {
		split.Drag((*d)[i].Moved(gtx))
	}
	root.Arrange(image.Rectangle{Max: gtx.Constraints.Max}, gtx.Dp(1))
	for _, leaf := range leaves {
		widget.Place(gtx, leaf.Bounds(), leaf.Leaf.Layout)
	}
	for i, split := range splits {
		divider := (*d)[i]
		divider.Axis = layout.Horizontal
		if split.Axis == workspace.Stacked {
			divider.Axis = layout.Vertical
		}
		widget.Place(gtx, image.Rectangle{Min: split.DividerCorner(), Max: split.Bounds().Max}, func(gtx layout.Context) layout.Dimensions {
			gtx.Constraints.Min = image.Point{}
			return divider.Layout(gtx, ui)
		})
	}
	return layout.Dimensions{Size: gtx.Constraints.Max}
}
