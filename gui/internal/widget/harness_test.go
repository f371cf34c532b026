package widget

import (
	"image"
	"testing"
	"time"

	"gioui.org/f32"
	"gioui.org/io/event"
	"gioui.org/io/input"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/unit"

	"hearth/gui/internal/theme"
)

var (
	sharedTheme = theme.New(theme.Dark())
	windowRect  = image.Rect(0, 0, 600, 400)
)

// window stands in for app.Window. Beneath the content lies a "shell" that has
// the keyboard at first and records the text that it gets.
type window struct {
	t       *testing.T
	ui      *UI
	router  input.Router
	now     time.Time
	content func(gtx layout.Context, ui *UI)
	shell   struct{ typed string }
	wake    time.Time // of the timer that the last frame set, if any
}

func newWindow(t *testing.T, content func(gtx layout.Context, ui *UI)) *window {
	w := &window{t: t, ui: NewUI(sharedTheme), now: time.Unix(1e9, 0), content: content}
	w.ui.Home = &w.shell
	w.router.Source().Execute(key.FocusCmd{Tag: &w.shell})
	w.settle()
	return w
}

// settle draws frames for as long as the last one asks for another at once.
func (w *window) settle() {
	w.t.Helper()
	for range 10 {
		gtx := layout.Context{Ops: new(op.Ops), Now: w.now, Source: w.router.Source(),
			Metric: unit.Metric{PxPerDp: 1, PxPerSp: 1}, Constraints: layout.Exact(windowRect.Max)}
		w.ui.Layout(gtx, w.layout)
		w.router.Frame(gtx.Ops)
		at, wanted := w.router.WakeupTime()
		w.wake = at
		if !wanted {
			w.wake = time.Time{}
		}
		if !wanted || at.After(w.now) {
			return
		}
	}
	w.t.Fatal("the window keeps asking for frames")
}

func (w *window) layout(gtx layout.Context) layout.Dimensions {
	area := clip.Rect(windowRect).Push(gtx.Ops)
	event.Op(gtx.Ops, &w.shell)
	area.Pop()
	for {
		e, ok := gtx.Event(key.FocusFilter{Target: &w.shell}, key.Filter{Focus: &w.shell})
		if !ok {
			break
		}
		if e, ok := e.(key.EditEvent); ok {
			w.shell.typed += e.Text
		}
	}
	gtx.Constraints.Min = image.Point{}
	w.content(gtx, w.ui)
	return layout.Dimensions{}
}

func (w *window) send(events ...event.Event) {
	w.t.Helper()
	w.router.Queue(events...)
	w.settle()
}

func (w *window) pass(d time.Duration) { w.now = w.now.Add(d); w.settle() }

func (w *window) press(names ...key.Name) {
	w.t.Helper()
	for _, name := range names {
		w.send(key.Event{Name: name}, key.Event{Name: name, State: key.Release})
	}
}

func (w *window) typeText(s string) {
	w.t.Helper()
	w.send(key.EditEvent{Range: w.router.EditorState().Selection.Range, Text: s})
}

func (w *window) tab() { w.router.MoveFocus(key.FocusForward); w.settle() }

func (w *window) shellHasKeyboard() bool { return w.router.Source().Focused(&w.shell) }

// lookup returns the topmost node with the label, preferring a control to its text.
func (w *window) lookup(label string) (found input.SemanticDesc, ok bool) {
	for _, n := range w.router.AppendSemantics(nil) {
		if n.Desc.Label == label && (n.Desc.Gestures != 0 || found.Gestures == 0) {
			found, ok = n.Desc, true
		}
	}
	return found, ok
}

func (w *window) shows(label string) bool { _, ok := w.lookup(label); return ok }

func (w *window) find(label string) input.SemanticDesc {
	w.t.Helper()
	desc, ok := w.lookup(label)
	if !ok {
		w.t.Fatalf("nothing is labelled %q", label)
	}
	return desc
}

func (w *window) centre(label string) image.Point {
	w.t.Helper()
	b := w.find(label).Bounds
	return b.Min.Add(b.Max).Div(2)
}

func (w *window) mouse(kind pointer.Kind, at image.Point, buttons pointer.Buttons) {
	w.t.Helper()
	w.send(pointer.Event{Kind: kind, Source: pointer.Mouse, Buttons: buttons, Position: f32.Pt(float32(at.X), float32(at.Y))})
}

func (w *window) clickAt(at image.Point) {
	w.t.Helper()
	w.mouse(pointer.Move, at, 0)
	w.mouse(pointer.Press, at, pointer.ButtonPrimary)
	w.mouse(pointer.Release, at, 0)
}

func (w *window) click(label string) { w.t.Helper(); w.clickAt(w.centre(label)) }

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
