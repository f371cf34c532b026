package question

import (
	"gioui.org/layout"

	"hearth/gui/internal/widget"
)

// Dialog shows a Card's questions over the whole window, for work that belongs to no pane.
type Dialog struct {
	*Card
	modal widget.Modal
}

// Update opens and closes the dialog. Call it in every frame, before ui.Layout.
func (d *Dialog) Update(ui *widget.UI) {
	// Input is read in the dialog's own layer, which may be above others.
	if !d.advance() {
		return
	}
	d.modal.Close()
	if d.Asking() {
		d.modal = widget.Modal{
			Width: 520, Focus: d.Tag(), OnCancel: func(layout.Context) { d.answer(nil) },
			Content: func(gtx layout.Context) layout.Dimensions {
				d.readInput(gtx)
				return d.Layout(gtx, ui)
			},
		}
		d.modal.Open(ui)
	}
}
