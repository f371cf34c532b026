package widget

import (
	"fmt"
	"image"
	"testing"

	"gioui.org/f32"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
)

func numbered(ui *UI) layout.ListElement {
	return func(gtx layout.Context, i int) layout.Dimensions { return ui.Label(fmt.Sprint("row ", i)).Layout(gtx) }
}

func (w *window) inView(label string) bool {
	desc, ok := w.lookup(label)
	return ok && desc.Bounds.In(windowRect)
}

func TestListKeepsItsSelectionInView(t *testing.T) {
	l, n, activated := &List{Label: "Hosts", Empty: "No hosts yet. Add one."}, 1000, -1
	w := newWindow(t, func(gtx layout.Context, ui *UI) {
		if i, ok := l.Activated(gtx, n); ok {
			activated = i
		}
		l.Layout(gtx, ui, n, numbered(ui))
	})
	w.click("row 2")
	equal(t, "clicked", activated, 2)
	for _, step := range []struct {
		key  key.Name
		want int
	}{
		{key.NameDownArrow, 3}, {key.NamePageDown, 17}, {key.NameDownArrow, 18}, {key.NameEnd, 999},
		{key.NameDownArrow, 999}, {key.NamePageUp, 985}, {key.NameHome, 0}, {key.NameUpArrow, 0},
	} {
		w.press(step.key)
		equal(t, string(step.key), l.Selected(), step.want)
		equal(t, fmt.Sprint("row ", step.want, " in view"), w.inView(fmt.Sprint("row ", step.want)), true)
	}
	w.press(key.NameEnd, key.NameReturn)
	equal(t, "entered", activated, 999)

	n = 3
	w.settle()
	equal(t, "selection in a shorter list", l.Selected(), 2)
	equal(t, "first row in view", w.inView("row 0"), true)
	n, activated = 0, -1
	w.press(key.NameReturn)
	equal(t, "entered in an empty list", activated, -1)
	equal(t, "empty state", w.shows(l.Empty), true)
}

func TestScrollbarDrag(t *testing.T) {
	var s Scroll
	w := newWindow(t, func(gtx layout.Context, ui *UI) { s.Layout(gtx, ui, 100, numbered(ui)) })
	w.mouse(pointer.Press, image.Pt(596, 10), pointer.ButtonPrimary)
	for y := 20; y <= 400; y += 20 {
		w.mouse(pointer.Move, image.Pt(596, y), pointer.ButtonPrimary)
	}
	equal(t, "last row in view", w.inView("row 99"), true)
}

func TestScrollFollowsUntilTheUserScrollsAway(t *testing.T) {
	s, n := &Scroll{Follow: true}, 2
	w := newWindow(t, func(gtx layout.Context, ui *UI) { s.Layout(gtx, ui, n, numbered(ui)) })
	if top := w.find("row 0").Bounds.Min.Y; top > 2 {
		t.Errorf("a short list starts at %d", top)
	}
	for n = 10; n < 100; n += 10 {
		w.settle()
		equal(t, fmt.Sprint("row ", n-1, " in view"), w.inView(fmt.Sprint("row ", n-1)), true)
	}
	w.send(pointer.Event{Kind: pointer.Scroll, Source: pointer.Mouse, Position: f32.Pt(50, 50), Scroll: f32.Pt(0, -100)})
	n = 200
	w.settle()
	equal(t, "followed after scrolling away", w.inView("row 199"), false)
}
