package widget

import (
	"slices"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/unit"

	"hearth/gui/internal/theme"
)

// Dialog is a modal question with a row of buttons.
type Dialog struct {
	Title, Text string
	Body        layout.Widget // optional, below the text
	Focus       event.Tag     // the control to focus first; the default button if nil
	Width       unit.Dp
	Actions     []Action
	// Default is the label of the accented action, which Enter takes unless
	// another button has the focus. With none, Enter does nothing.
	Default  string
	OnCancel func(layout.Context) // runs on Esc

	modal   Modal
	buttons []Button
	scroll  Scroll
}

// Action is a button of a dialog.
type Action struct {
	Label    string
	Disabled string               // why it cannot be used
	Do       func(layout.Context) // runs after the dialog has closed; nil only closes it
	KeepOpen bool                 // Do calls Close itself, once the input is valid
}

// Open shows the dialog. The number of actions is fixed while it is open.
func (d *Dialog) Open(ui *UI) {
	if d.IsOpen() {
		return
	}
	d.buttons = make([]Button, len(d.Actions))
	d.modal = Modal{Focus: d.Focus, Width: d.Width, OnCancel: d.OnCancel,
		Content: func(gtx layout.Context) layout.Dimensions { return d.layout(gtx, ui) }}
	if i := d.defaultIndex(); d.Focus == nil && i >= 0 {
		d.modal.Focus = &d.buttons[i].control
	}
	d.modal.Open(ui)
}

// IsOpen reports whether the dialog is shown.
func (d *Dialog) IsOpen() bool { return d.modal.IsOpen() }

// Close removes the dialog without running an action.
func (d *Dialog) Close() { d.modal.Close() }

func (d *Dialog) defaultIndex() int {
	return slices.IndexFunc(d.Actions, func(a Action) bool { return a.Label == d.Default })
}

func (d *Dialog) layout(gtx layout.Context, ui *UI) layout.Dimensions {
	chosen, preferred := -1, d.defaultIndex()
	row := []layout.FlexChild{Spring()}
	for i, a := range d.Actions {
		b := &d.buttons[i]
		b.Label = a.Label
		b.Disabled = a.Disabled
		b.Kind = Plain
		if i == preferred {
			b.Kind = Accent
		}
		if b.Clicked(gtx) {
			chosen = i
		}
		if name, ok := nextKey(gtx, keys(&b.control, key.NameLeftArrow, key.NameRightArrow)...); ok {
			step := 1
			if name == key.NameLeftArrow {
				step = len(d.buttons) - 1
			}
			d.buttons[(i+step)%len(d.buttons)].Focus(gtx)
		}
		row = append(row, layout.Rigid(b.Widget(ui)))
	}
	if preferred >= 0 && chosen < 0 {
		if _, ok := nextKey(gtx, keys(nil, key.NameReturn, key.NameEnter)...); ok {
			chosen = preferred
		}
	}

	parts := []layout.Widget{ui.Label(d.Title).Sized(theme.TextHeading).Bold().Layout}
	if d.Text != "" {
		parts = append(parts, ui.Label(d.Text).In(theme.Mix(ui.Text, ui.Dim, 0.4)).Layout)
	}
	if d.Body != nil {
		parts = append(parts, d.Body)
	}
	dims := Column(0, func(gtx layout.Context) layout.Dimensions {
		// In a small window the text scrolls and the buttons stay.
		gtx.Constraints.Max.Y = max(gtx.Constraints.Max.Y-gtx.Dp(theme.ControlHeight+32), 0)
		return d.scroll.Layout(gtx, ui, 1, func(gtx layout.Context, _ int) layout.Dimensions {
			return layout.Inset{Left: 20, Right: 20, Top: 16, Bottom: 4}.Layout(gtx, Column(12, parts...))
		})
	}, func(gtx layout.Context) layout.Dimensions {
		return Pad(20, 16).Layout(gtx, Row(8, row...))
	})(gtx)

	// Run the action last, so that a field in the body has seen the text typed before Enter.
	if chosen >= 0 && d.Actions[chosen].Disabled == "" {
		a := d.Actions[chosen]
		if !a.KeepOpen {
			d.Close()
		}
		if a.Do != nil {
			a.Do(gtx)
		}
		ui.dirty = true
	}
	return dims
}

// Confirm asks before do runs. verb labels the button that agrees. Enter and Esc both cancel.
func (ui *UI) Confirm(title, text, verb string, do func()) {
	dialog := &Dialog{
		Title:   title,
		Text:    text,
		Default: "Cancel",
		Actions: []Action{{Label: "Cancel"}, {Label: verb, Do: func(layout.Context) { do() }}},
	}
	dialog.Open(ui)
}
