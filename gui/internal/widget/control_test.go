package widget

import (
	"image"
	"math"
	"testing"
	"time"

	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/io/semantic"
	"gioui.org/layout"
	"gioui.org/op"
)

func buttonWindow(t *testing.T, b *Button) (*window, *int) {
	clicks := new(int)
	return newWindow(t, func(gtx layout.Context, ui *UI) {
		if b.Clicked(gtx) {
			*clicks++
		}
		defer op.Offset(image.Pt(500, 370)).Push(gtx.Ops).Pop()
		b.Layout(gtx, ui)
	}), clicks
}

func TestButtonByPointerAndKeys(t *testing.T) {
	w, clicks := buttonWindow(t, &Button{Label: "Pause"})
	equal(t, "class", w.find("Pause").Class, semantic.Button)
	equal(t, "height", w.find("Pause").Bounds.Dy(), 28)
	w.tab()
	w.press(key.NameSpace, key.NameReturn)
	w.click("Pause")
	equal(t, "clicks", *clicks, 3)

	w.mouse(pointer.Press, w.centre("Pause"), pointer.ButtonPrimary)
	w.mouse(pointer.Move, image.Pt(5, 5), pointer.ButtonPrimary)
	w.mouse(pointer.Release, image.Pt(5, 5), 0)
	equal(t, "clicks after letting go elsewhere", *clicks, 3)
	equal(t, "timer", w.wake, time.Time{})
}

func TestApprovalButtonLeavesTheKeyboardWithTheShell(t *testing.T) {
	w, clicks := buttonWindow(t, &Button{Label: "Allow once", Hint: "Alt+1", Kind: Accent, NoFocus: true})
	w.click("Allow once")
	w.tab()
	w.press(key.NameReturn, key.NameSpace)
	w.typeText("ls")
	equal(t, "clicks", *clicks, 1)
	equal(t, "the shell's input", w.shell.typed, "ls")
}

func TestDisabledButtonSaysWhy(t *testing.T) {
	const why = "Turn on web search in Settings first"
	for name, reach := range map[string]func(*window){
		"pointer":  func(w *window) { w.click("Web") },
		"keyboard": func(w *window) { w.tab(); w.press(key.NameReturn) },
	} {
		w, clicks := buttonWindow(t, &Button{Label: "Web", Disabled: why})
		reach(w)
		equal(t, name+": clicks", *clicks, 0)
		equal(t, name+": description", w.find("Web").Description, why)
		equal(t, name+": disabled", w.find("Web").Disabled, true)
		equal(t, name+": tooltip at once", w.shows(why), false)
		w.pass(tooltipDelay)
		if tip := w.find(why).Bounds; !tip.In(windowRect) || tip.Max.Y > 370 || tip.Max.X < 500 {
			t.Errorf("%s: the tooltip is at %v, not just above the button", name, tip)
		}
		equal(t, name+": timer", w.wake, time.Time{})
	}
}

func TestKeyboardGoesHomeWhenItsControlVanishes(t *testing.T) {
	b, gone := &Button{Label: "Close"}, false
	w := newWindow(t, func(gtx layout.Context, ui *UI) {
		gone = gone || b.Clicked(gtx)
		if !gone {
			b.Layout(gtx, ui)
		}
	})
	w.click("Close")
	equal(t, "shell has the keyboard", w.shellHasKeyboard(), true)
}

func TestSwitch(t *testing.T) {
	s, changes := &Switch{Label: "Bell"}, 0
	w := newWindow(t, func(gtx layout.Context, ui *UI) {
		if s.Changed(gtx) {
			changes++
		}
		s.Layout(gtx, ui)
	})
	w.click("Bell")
	equal(t, "on", s.On && w.find("Bell").Selected, true)
	w.press(key.NameSpace)
	equal(t, "on", s.On, false)
	equal(t, "changes", changes, 2)
}

func TestField(t *testing.T) {
	f, changes, submitted := &Field{Placeholder: "Name"}, 0, ""
	f.SetText("web")
	w := newWindow(t, func(gtx layout.Context, ui *UI) {
		if f.Changed(gtx) {
			changes++
		}
		if f.Submitted(gtx) {
			submitted = f.Text()
		}
		f.Layout(gtx, ui)
	})
	equal(t, "height", w.find("Name").Bounds.Dy(), 28)
	w.click("Name")
	w.typeText("-1")
	w.press(key.NameReturn)
	equal(t, "submitted", submitted, "web-1")
	equal(t, "changes", changes, 1)

	copied := func() string {
		f.SelectAll()
		w.send(key.Event{Name: "C", Modifiers: key.ModShortcut | key.ModShift}, key.Event{Name: "C", Modifiers: key.ModShortcut})
		_, text, _ := w.router.WriteClipboard()
		return string(text)
	}
	equal(t, "copied", copied(), "web-1")
	f.Secret = true
	equal(t, "copied from a secret", copied(), "")

	f.Error, f.Disabled = "That name is taken", "Set by policy"
	w.typeText("x")
	equal(t, "text while disabled", f.Text(), "web-1")
	w.mouse(pointer.Move, image.Pt(20, 390), 0)
	w.mouse(pointer.Move, w.centre("Name"), 0)
	w.pass(tooltipDelay)
	equal(t, "error and reason shown", w.shows(f.Error) && w.shows(f.Disabled), true)
}

func TestSelectableLabelCopies(t *testing.T) {
	var s Selection
	w := newWindow(t, func(gtx layout.Context, ui *UI) { ui.Label("df -h").Mono().Selectable(&s).Layout(gtx) })
	w.clickAt(image.Pt(5, 5))
	w.send(key.Event{Name: "A", Modifiers: key.ModShortcut})
	w.send(key.Event{Name: "C", Modifiers: key.ModShortcut | key.ModShift})
	_, text, _ := w.router.WriteClipboard()
	equal(t, "copied", string(text), "df -h")
}

func TestDivider(t *testing.T) {
	d, x := &Divider{Label: "Sidebar"}, 200
	w := newWindow(t, func(gtx layout.Context, ui *UI) {
		x += d.Moved(gtx)
		defer op.Offset(image.Pt(x, 0)).Push(gtx.Ops).Pop()
		d.Layout(gtx, ui)
	})
	w.mouse(pointer.Press, image.Pt(202, 50), pointer.ButtonPrimary)
	w.mouse(pointer.Move, image.Pt(230, 50), pointer.ButtonPrimary)
	w.mouse(pointer.Move, image.Pt(262, 90), pointer.ButtonPrimary)
	w.mouse(pointer.Release, image.Pt(262, 90), 0)
	equal(t, "position", x, 260)
	equal(t, "shell has the keyboard", w.shellHasKeyboard(), true)
	w.tab()
	w.press(key.NameLeftArrow)
	equal(t, "position", x, 244)
}

func TestOnlyASpinnerAsksForFrames(t *testing.T) {
	working := true
	w := newWindow(t, func(gtx layout.Context, ui *UI) {
		ui.Progress("Download", float32(math.NaN()))(gtx)
		if working {
			ui.Spinner("Thinking")(gtx)
		}
	})
	equal(t, "progress", w.find("Download").Description, "0%")
	if wait := w.wake.Sub(w.now); wait <= 0 || wait > spinnerStep {
		t.Errorf("the next step is in %v", wait)
	}
	working = false
	w.pass(spinnerStep)
	equal(t, "timer", w.wake, time.Time{})
}

func TestTextThatComesWithEnterIsAChange(t *testing.T) {
	var field Field
	var known, entered string
	w := newWindow(t, func(gtx layout.Context, ui *UI) {
		field.Focus(gtx)
		if field.Changed(gtx) {
			known = field.Text()
		}
		if field.Submitted(gtx) {
			entered = known
		}
		field.Layout(gtx, ui)
	})
	w.send(key.EditEvent{Text: "save"}, key.Event{Name: key.NameReturn})
	equal(t, "the text known at Enter", entered, "save")
}
