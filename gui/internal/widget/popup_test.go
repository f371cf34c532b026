package widget

import (
	"fmt"
	"image"
	"testing"
	"time"

	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"
)

func TestMenu(t *testing.T) {
	var done string
	item := func(label, disabled string) MenuItem {
		return MenuItem{Label: label, Disabled: disabled, Do: func(layout.Context) { done += label }}
	}
	pending := false
	w := newWindow(t, func(gtx layout.Context, ui *UI) {
		defer op.Offset(image.Pt(500, 300)).Push(gtx.Ops).Pop()
		if pending {
			ui.OpenMenu(gtx, image.Rect(90, 90, 90, 90),
				item("Copy", "Select text first"), MenuItem{}, item("Paste", ""), item("Split", ""))
		}
		pending = false
	})
	for _, c := range []struct {
		name, want string
		use        func()
	}{
		{"arrows skip the separator", "Paste", func() { w.press(key.NameDownArrow, key.NameDownArrow, key.NameReturn) }},
		{"up wraps", "Split", func() { w.press(key.NameUpArrow, key.NameReturn) }},
		{"typing finds", "Split", func() { w.typeText("s"); w.press(key.NameReturn) }},
		{"click", "Paste", func() { w.click("Paste") }},
		{"click outside", "", func() { w.clickAt(image.Pt(5, 5)) }},
		{"disabled", "", func() {
			w.click("Copy")
			w.press(key.NameReturn)
			w.pass(tooltipDelay)
			equal(t, "the reason is clear of the menu", w.find("Select text first").Bounds.Max.X < w.find("Paste").Bounds.Min.X, true)
			w.press(key.NameEscape)
		}},
	} {
		done, pending = "", true
		w.settle()
		if b := w.find("Split").Bounds; !b.In(windowRect) || b.Max.X < 580 || b.Max.Y < 370 {
			t.Errorf("%s: the last item is at %v, not just inside the corner", c.name, b)
		}
		c.use()
		equal(t, c.name, done, c.want)
		equal(t, c.name+": closed, keyboard back", !w.ui.HasPopup() && w.shellHasKeyboard(), true)
	}
	equal(t, "the shell's input", w.shell.typed, "")
}

func TestSelectWithMoreOptionsThanFit(t *testing.T) {
	s, changes := &Select{Label: "Font", Value: "font 70"}, 0
	for i := range 100 {
		s.Options = append(s.Options, fmt.Sprint("font ", i))
	}
	w := newWindow(t, func(gtx layout.Context, ui *UI) {
		if s.Changed(gtx) {
			changes++
		}
		s.Layout(gtx, ui)
	})
	w.click("Font")
	equal(t, "the value is in view and checked", w.inView("font 70") && w.find("font 70").Selected, true)
	w.press(key.NameDownArrow, key.NameReturn)
	equal(t, "value", s.Value, "font 71")
	w.press(key.NameSpace, key.NameReturn) // the select has the keyboard again
	w.press(key.NameDownArrow, key.NameHome, key.NameReturn)
	equal(t, "value", s.Value, "font 0")
	equal(t, "changes", changes, 2)
}

func TestDialog(t *testing.T) {
	var done string
	note := func(s string) func(layout.Context) { return func(layout.Context) { done += s } }
	d := &Dialog{Title: "Close the pane?", Default: "Close", OnCancel: note("esc"),
		Actions: []Action{{Label: "Keep", Do: note("keep")}, {Label: "Close", Do: note("close")}}}
	under := &Button{Label: "Beneath", NoFocus: true}
	w := newWindow(t, func(gtx layout.Context, ui *UI) {
		if under.Clicked(gtx) {
			done += "beneath"
		}
		under.Layout(gtx, ui)
	})
	for _, c := range []struct {
		name, want string
		use        func()
	}{
		{"enter", "close", func() { w.press(key.NameReturn) }},
		{"escape", "esc", func() { w.press(key.NameEscape) }},
		{"arrow", "keep", func() { w.press(key.NameLeftArrow, key.NameReturn) }},
		{"tab stays inside", "keep", func() { w.tab(); w.tab(); w.tab(); w.press(key.NameReturn) }},
		{"modal", "keep", func() { w.click("Beneath"); w.typeText("x"); w.click("Keep") }},
		{"closed by the program", "", func() { d.Close(); w.settle() }},
	} {
		done = ""
		d.Open(w.ui)
		w.settle()
		c.use()
		equal(t, c.name, done, c.want)
		equal(t, c.name+": closed, keyboard back", !d.IsOpen() && w.shellHasKeyboard(), true)
	}
	equal(t, "the shell's input", w.shell.typed, "")

	d.Default, done = "", ""
	for range 200 {
		d.Text += "A very long paste. "
	}
	d.Open(w.ui)
	w.settle()
	w.press(key.NameReturn, key.NameSpace)
	equal(t, "enter without a default", done, "")
	equal(t, "buttons in view under a long text", w.inView("Close"), true)
}

func TestDialogSeesTextTypedJustBeforeEnter(t *testing.T) {
	var name string
	f := &Field{Label: "Name"}
	w := newWindow(t, func(layout.Context, *UI) {})
	d := &Dialog{Title: "Rename", Body: f.Widget(w.ui), Focus: f.Tag(), Default: "Save",
		Actions: []Action{{Label: "Save", Do: func(layout.Context) { name = f.Text() }}}}
	d.Open(w.ui)
	w.settle()
	w.send(key.EditEvent{Text: "logs"}, key.Event{Name: key.NameReturn})
	equal(t, "name", name, "logs")
}

func TestPaletteTakesKeysTypedAhead(t *testing.T) {
	query, chosen := &Field{Placeholder: "Type a command"}, ""
	list := &List{Driver: query}
	w := newWindow(t, func(layout.Context, *UI) {})
	m := &Modal{Palette: true, Focus: query.Tag()}
	m.Content = func(gtx layout.Context) layout.Dimensions {
		if query.Changed(gtx) {
			list.Select(0)
		}
		if i, ok := list.Activated(gtx, 5); ok {
			m.Close()
			chosen = fmt.Sprint(query.Text(), i)
		}
		return Column(0, query.Widget(w.ui), func(gtx layout.Context) layout.Dimensions {
			return list.Layout(gtx, w.ui, 5, numbered(w.ui))
		})(gtx)
	}
	m.Open(w.ui)
	w.send(key.EditEvent{Text: "split"}, key.Event{Name: key.NameDownArrow}, key.Event{Name: key.NameReturn})
	equal(t, "chosen", chosen, "split1")
	equal(t, "the shell's input", w.shell.typed, "")
	equal(t, "shell has the keyboard", w.shellHasKeyboard(), true)

	m.Open(w.ui)
	w.settle()
	w.click("Type a command")
	equal(t, "open after a click inside", m.IsOpen(), true)
	w.clickAt(image.Pt(2, 398))
	equal(t, "open after a click outside", m.IsOpen(), false)
}

func TestToasts(t *testing.T) {
	w := newWindow(t, func(layout.Context, *UI) {})
	w.ui.Toast("Copied")
	w.ui.Toast("Saved")
	w.ui.ToastError("Line 7 is wrong")
	w.settle()
	w.mouse(pointer.Move, w.centre("Copied"), 0)
	w.pass(toastLife)
	equal(t, "an old toast", w.shows("Saved"), false)
	equal(t, "a hovered toast and an error", w.inView("Copied") && w.inView("Line 7 is wrong"), true)
	w.click("Copied")
	equal(t, "a clicked toast", w.shows("Copied"), false)
	w.pass(errorLife)
	equal(t, "an old error", w.shows("Line 7 is wrong"), false)
	equal(t, "timer", w.wake, time.Time{})
	equal(t, "shell has the keyboard", w.shellHasKeyboard(), true)
}

func TestEscAsksBeforeADraftIsLost(t *testing.T) {
	w := newWindow(t, func(layout.Context, *UI) {})
	name, body := &Field{Label: "Name"}, &Field{Label: "Body", Multiline: true}
	cancelled := 0
	open := func(focus *Field, fields ...layout.Widget) *Dialog {
		d := &Dialog{Title: "Edit", Focus: focus.Tag(), Body: Column(0, fields...), OnCancel: func(layout.Context) { cancelled++ }}
		d.Open(w.ui)
		w.settle()
		return d
	}

	d := open(body, name.Widget(w.ui), body.Widget(w.ui))
	w.press(key.NameEscape)
	equal(t, "an untouched dialog is open", d.IsOpen(), false)

	d = open(body, name.Widget(w.ui), body.Widget(w.ui))
	w.typeText("a morning's work")
	w.press(key.NameEscape, key.NameEscape)
	equal(t, "a filled dialog is open after Esc twice", d.IsOpen(), true)
	equal(t, "its text", body.Text(), "a morning's work")
	equal(t, "its field has the keyboard", w.router.Source().Focused(body.Tag()), true)
	w.press(key.NameEscape)
	w.click("Discard")
	equal(t, "a discarded dialog is open", d.IsOpen(), false)

	d = open(name, name.Widget(w.ui))
	w.typeText("web-2")
	w.press(key.NameEscape)
	equal(t, "a one-line question is open", d.IsOpen(), false)
	equal(t, "times cancelled", cancelled, 3)
}

func TestAnOpenSelectShowsOptionsThatComeLate(t *testing.T) {
	s := &Select{Label: "Machine", Options: []string{"here"}, Value: "here"}
	w := newWindow(t, func(gtx layout.Context, ui *UI) { s.Layout(gtx, ui) })
	w.click("Machine")
	s.Options = append(s.Options, "web")
	w.settle()
	w.click("web")
	equal(t, "the value", s.Value, "web")
}
