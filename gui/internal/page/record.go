package page

import (
	"gioui.org/layout"

	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// RowButtons keeps the buttons of a page's records from frame to frame. The zero value is ready.
type RowButtons struct{ kept map[[2]string]*widget.Button }

// Of returns the button with a label for the record id, and calls do if it was clicked.
func (r *RowButtons) Of(gtx layout.Context, ui *widget.UI, id, label string, do func()) layout.FlexChild {
	key := [2]string{id, label}
	if r.kept == nil {
		r.kept = map[[2]string]*widget.Button{}
	}
	if r.kept[key] == nil {
		r.kept[key] = &widget.Button{Label: label}
	}
	if r.kept[key].Clicked(gtx) {
		do()
	}
	return layout.Rigid(r.kept[key].Widget(ui))
}

// Record is a row with a title, a dim line below it, and controls at the right.
func Record(ui *widget.UI, title layout.Widget, about string, right ...layout.FlexChild) layout.Widget {
	words := widget.Column(2, title, ui.Label(about).Sized(theme.TextSmall).In(ui.Dim).Lines(2).Layout)
	return widget.Row(2*theme.Step, append([]layout.FlexChild{layout.Flexed(1, words)}, right...)...)
}
