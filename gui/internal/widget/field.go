package widget

import (
	"cmp"
	"image"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/io/semantic"
	"gioui.org/layout"
	"gioui.org/op/clip"
	"gioui.org/widget"

	hclip "hearth/gui/internal/clip"
	"hearth/gui/internal/theme"
)

// Field is a text field as wide as the space it is given.
type Field struct {
	Label       string // what a screen reader calls it; defaults to Placeholder
	Placeholder string
	Error       string // shown in red below
	Disabled    string // why it cannot be used
	Icon        theme.Icon
	Mono        bool
	Secret      bool // shows dots, and cannot be copied from
	Multiline   bool // grows; Shift+Enter starts a line
	Bare        bool // no box, for a field that is part of a card
	Path        Path // set its Kind if the text is a path

	editor             widget.Editor
	paused             bool // set from Enter until Layout, so that later keys go to whatever gets the focus next
	frame              Control
	last               string // the text at the last check, to detect changes
	given              string // the text that SetText gave
	changed, submitted bool
	drives             bool       // a List has named this field its Driver
	steering           []key.Name // keys kept for that list
	completion         completion
}

// Text returns the content.
func (f *Field) Text() string { return f.editor.Text() }

// SetText replaces the content and puts the caret at its end. Changed does not report it.
func (f *Field) SetText(s string) {
	f.editor.SingleLine = !f.Multiline
	f.editor.SetText(s)
	f.editor.SetCaret(f.editor.Len(), f.editor.Len())
	f.last = f.editor.Text()
	f.given = f.last
}

// SelectAll selects the content, so that typing replaces it.
func (f *Field) SelectAll() { f.editor.SetCaret(f.editor.Len(), 0) }

// Tag identifies the field in key filters and focus commands.
// To handle a key such as Esc itself, a screen must read that key before it calls any method of the field.
func (f *Field) Tag() event.Tag { return &f.editor }

// Focus gives the field the focus.
func (f *Field) Focus(gtx layout.Context) { gtx.Execute(key.FocusCmd{Tag: f.Tag()}) }

// Changed reports, once, that the user edited the text.
func (f *Field) Changed(gtx layout.Context) bool {
	f.update(gtx)
	changed := f.changed
	f.changed = false
	return changed
}

// Submitted reports, once, that the user pressed Enter.
func (f *Field) Submitted(gtx layout.Context) bool {
	f.update(gtx)
	submitted := f.submitted
	f.submitted = false
	return submitted
}

func (f *Field) update(gtx layout.Context) {
	e := &f.editor
	e.SingleLine = !f.Multiline
	e.Submit = true
	e.ReadOnly = f.Disabled != ""
	e.LineHeightScale = lineHeight
	e.Mask = 0
	if f.Secret {
		e.Mask = '•'
	}
	f.frame.class, f.frame.NoFocus = semantic.Editor, true
	f.frame.Label, f.frame.Disabled = cmp.Or(f.Label, f.Placeholder), f.Disabled
	if f.frame.Clicked(gtx) {
		f.Focus(gtx)
	}
	if f.Disabled != "" {
		return
	}
	f.clipboardKeys(gtx)
	for f.drives {
		name, ok := nextKey(gtx, keys(f.Tag(), key.NameUpArrow, key.NameDownArrow, key.NamePageUp, key.NamePageDown)...)
		if !ok {
			break
		}
		f.steering = append(f.steering, name)
	}
	if f.Path.Kind != 0 && !f.paused {
		f.steerPath(gtx)
		defer f.updatePath(gtx)
	}
	for !f.paused {
		ev, ok := e.Update(gtx)
		if !ok {
			return
		}
		if _, submitted := ev.(widget.SubmitEvent); submitted {
			f.submitted, f.paused = true, true
		}
		// Check on Enter too, because the editor reports Enter before the text that was typed with it.
		if text := e.Text(); text != f.last {
			f.last = text
			f.changed = true
			f.completion.active = true
		}
	}
}

// clipboardKeys adds the keys that a terminal's users copy and paste with.
func (f *Field) clipboardKeys(gtx layout.Context) {
	const both = key.ModShortcut | key.ModShift
	filters := []event.Filter{
		key.Filter{Focus: f.Tag(), Name: "V", Required: both},
		key.Filter{Focus: f.Tag(), Name: "Insert", Required: key.ModShift},
		key.Filter{Focus: f.Tag(), Name: "C", Required: key.ModShortcut, Optional: key.ModShift},
	}
	if f.Secret {
		filters = append(filters, key.Filter{Focus: f.Tag(), Name: "X", Required: key.ModShortcut})
	}
	for {
		switch name, ok := nextKey(gtx, filters...); {
		case !ok:
			return
		case name == "V" || name == "Insert":
			hclip.Request(gtx, hclip.Clipboard, f.Tag())
		case !f.Secret && f.editor.SelectionLen() > 0:
			hclip.Write(gtx, hclip.Clipboard, f.editor.SelectedText())
		}
	}
}

// Widget returns Layout in the form that Row and Column take.
func (f *Field) Widget(ui *UI) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions { return f.Layout(gtx, ui) }
}

// Layout draws the field, and its error below it.
func (f *Field) Layout(gtx layout.Context, ui *UI) layout.Dimensions {
	f.paused = false
	f.update(gtx)
	f.changed, f.submitted = false, false
	ui.track(f.Tag())
	ui.noteField(f)
	box := func(gtx layout.Context) layout.Dimensions {
		gtx = controlSized(gtx, theme.ControlHeight)
		gtx.Constraints.Min.X = gtx.Constraints.Max.X
		return f.frame.Layout(gtx, ui, func(gtx layout.Context) layout.Dimensions {
			var parts []layout.FlexChild
			if f.Icon != 0 {
				parts = append(parts, layout.Rigid(ui.Icon(f.Icon, ui.Dim)))
			}
			parts = append(parts, layout.Flexed(1, func(gtx layout.Context) layout.Dimensions { return f.layoutText(gtx, ui) }))
			inset := Pad(8, 4)
			if f.Path.Kind != 0 && !f.Path.NoButton && f.Disabled == "" {
				parts, inset.Right = append(parts, layout.Rigid(f.completion.browse.Widget(ui))), 4
			}
			dims := ui.boxed(gtx, f.box(gtx, ui), inset, Row(6, parts...))
			f.offerCompletion(gtx, ui, dims.Size)
			return dims
		})
	}
	if f.Error == "" {
		return box(gtx)
	}
	return Column(theme.Step, box, ui.Label(f.Error).Sized(theme.TextSmall).In(ui.Error).Layout)(gtx)
}

func (f *Field) box(gtx layout.Context, ui *UI) theme.Box {
	fill, border := ui.Background, ui.Line
	switch {
	case f.Bare:
		return theme.Box{}
	case f.Disabled != "":
		fill = ui.Panel
	case f.Error != "":
		border = ui.Error
	case gtx.Focused(f.Tag()):
		border = ui.Link
	case f.frame.Hovered():
		border = theme.Mix(ui.Line, ui.Text, 0.2)
	}
	return ui.outlined(gtx, fill, border, theme.Corner)
}

func (f *Field) layoutText(gtx layout.Context, ui *UI) layout.Dimensions {
	face, fg, hint := theme.Sans, ui.Text, ui.Dim
	if f.Mono {
		face = theme.Mono
	}
	if f.Disabled != "" {
		gtx, fg, hint = gtx.Disabled(), ui.Faint(), ui.Faint()
	}
	// An empty editor takes its height from an arbitrary face; a label never does.
	probe := ui.Label(cmp.Or(f.Placeholder, " ")).In(hint).Lines(1)
	probe.face = face
	placeholder, line := measure(gtx, probe.Layout)
	if f.editor.Len() == 0 {
		placeholder.Add(gtx.Ops)
	}
	gtx.Constraints.Min.Y = min(line.Y, gtx.Constraints.Max.Y)
	call, dims := record(gtx, func(gtx layout.Context) layout.Dimensions {
		typeface := theme.Font(face, false)
		return f.editor.Layout(gtx, ui.Shaper(), typeface, theme.TextBody, ui.strokes(gtx, fg), material(gtx, ui.Selection()))
	})
	if f.editor.Len() == 0 || !f.Multiline {
		dims.Size.Y = line.Y
	}
	defer clip.Rect(image.Rectangle{Max: dims.Size}.Inset(-gtx.Dp(2))).Push(gtx.Ops).Pop()
	call.Add(gtx.Ops)
	return dims
}
