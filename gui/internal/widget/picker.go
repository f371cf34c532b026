package widget

import (
	"gioui.org/layout"
	"gioui.org/unit"

	"hearth/gui/internal/theme"
)

// Picker is a popup in which typing narrows a list, and Enter or a click chooses a row.
type Picker struct {
	Field Field
	List  List
	Width unit.Dp
	// Rows is how many rows of the usual height are in view at most.
	Rows int

	// Len returns the number of rows. It is asked in every frame, after OnQuery.
	Len func() int
	Row layout.ListElement
	// Above and Below, if set, are drawn around the list.
	Above, Below layout.Widget

	// OnFrame, if set, runs first in every frame, for the picker's own keys and buttons.
	OnFrame func(layout.Context)
	// OnQuery runs when the user has changed the text.
	OnQuery func(text string)
	// OnPick runs for the chosen row, and calls Close if that ends the choice.
	OnPick   func(gtx layout.Context, row int)
	OnCancel func(layout.Context)
	// OnPreview, if set, runs in every frame with the selected row, or -1. The window
	// then stays undimmed, and a row takes a second click to be chosen.
	OnPreview func(row int)

	modal Modal
}

// Open shows the picker.
func (p *Picker) Open(ui *UI) {
	p.List.Driver = &p.Field
	p.modal = Modal{
		Palette: true, Undimmed: p.OnPreview != nil, Width: p.Width, Focus: p.Field.Tag(), OnCancel: p.OnCancel,
		Content: func(gtx layout.Context) layout.Dimensions { return p.layout(gtx, ui) },
	}
	p.modal.Open(ui)
}

// IsOpen reports whether the picker is shown.
func (p *Picker) IsOpen() bool { return p.modal.IsOpen() }

// Close removes the picker without running OnCancel.
func (p *Picker) Close() { p.modal.Close() }

// Cancel closes the picker as Esc does.
func (p *Picker) Cancel(gtx layout.Context) { p.modal.cancel(gtx) }

func (p *Picker) update(gtx layout.Context) {
	if p.Field.Changed(gtx) {
		p.List.Select(0)
		p.OnQuery(p.Field.Text())
	}
	before := p.List.selected
	row, chosen := p.List.Activated(gtx, p.Len())
	if p.OnPreview != nil {
		p.OnPreview(row)
		chosen = chosen && (!p.List.byPointer || row == before)
	}
	if chosen {
		p.OnPick(gtx, row)
	}
}

func (p *Picker) layout(gtx layout.Context, ui *UI) layout.Dimensions {
	if p.OnFrame != nil {
		p.OnFrame(gtx)
	}
	if p.IsOpen() {
		p.update(gtx)
	}
	if !p.IsOpen() {
		return layout.Dimensions{}
	}
	list := func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Min.Y = 0
		gtx.Constraints.Max.Y = min(gtx.Constraints.Max.Y, p.Rows*gtx.Dp(theme.ControlHeight))
		return p.List.Layout(gtx, ui, p.Len(), p.Row)
	}
	// The list gets what the other parts leave of a low window.
	var parts []layout.FlexChild
	add := func(w layout.Widget) {
		if w != nil {
			parts = append(parts, layout.Rigid(w))
		}
	}
	add(p.Field.Widget(ui))
	add(p.Above)
	parts = append(parts, layout.Flexed(1, list))
	add(p.Below)
	return layout.UniformInset(2*theme.Step).Layout(gtx, func(gtx layout.Context) layout.Dimensions {
		return layout.Flex{Axis: layout.Vertical, Gap: gtx.Dp(2 * theme.Step)}.Layout(gtx, parts...)
	})
}
