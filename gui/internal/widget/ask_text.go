package widget

import "gioui.org/layout"

// AskText shows a dialog that asks for one line of text.
func (ui *UI) AskText(title, placeholder, text, button string, do func(string)) {
	ui.AskPath(Path{}, title, placeholder, text, button, do)
}

// AskPath is AskText for a path.
func (ui *UI) AskPath(path Path, title, placeholder, text, button string, do func(string)) {
	field := &Field{Label: title, Placeholder: placeholder, Path: path}
	field.SetText(text)
	field.SelectAll()
	dialog := &Dialog{
		Title: title, Focus: field.Tag(), Default: button, Body: field.Widget(ui),
		Actions: []Action{{Label: "Cancel"}, {Label: button, Do: func(layout.Context) { do(field.Text()) }}},
	}
	dialog.Open(ui)
}
