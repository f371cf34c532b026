package pagetest

import (
	"image"
	"strings"
	"sync"
	"testing"
	"time"

	"gioui.org/io/event"
	"gioui.org/io/input"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/unit"

	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// The helpers below also serve test harnesses that need a clock or a frame loop of their own.

var sharedTheme = sync.OnceValue(func() *theme.Theme { return theme.New(theme.Dark()) })

// NewUI returns a UI in the dark theme.
func NewUI() *widget.UI { return widget.NewUI(sharedTheme()) }

// Context returns the context of a frame with one pixel per dp.
func Context(router *input.Router, ops *op.Ops, now time.Time, size image.Point) layout.Context {
	ops.Reset()
	return layout.Context{
		Ops:         ops,
		Now:         now,
		Source:      router.Source(),
		Metric:      unit.Metric{PxPerDp: 1, PxPerSp: 1},
		Constraints: layout.Exact(size),
	}
}

// Terminal lays out a focusable area below everything else, in place of a pane.
func Terminal(gtx layout.Context, tag event.Tag) {
	area := clip.Rect{Max: gtx.Constraints.Max}.Push(gtx.Ops)
	event.Op(gtx.Ops, tag)
	area.Pop()
	for ok := true; ok; {
		_, ok = gtx.Event(key.FocusFilter{Target: tag}, key.Filter{Focus: tag})
	}
}

// Labels returns the labels of the last frame, one per line.
func Labels(router *input.Router) string {
	var labels []string
	for _, n := range router.AppendSemantics(nil) {
		labels = append(labels, n.Desc.Label)
	}
	return strings.Join(labels, "\n")
}

// Labelled returns the areas that have a label, as they were drawn. It fails the test if there is none.
func Labelled(t testing.TB, router *input.Router, label string) (areas []image.Rectangle) {
	t.Helper()
	for _, n := range router.AppendSemantics(nil) {
		if n.Desc.Label == label {
			areas = append(areas, n.Desc.Bounds)
		}
	}
	if len(areas) == 0 {
		t.Fatalf("nothing is labelled %q among:\n%s", label, Labels(router))
	}
	return areas
}

// Bounds returns the topmost area that has a label.
func Bounds(t testing.TB, router *input.Router, label string) image.Rectangle {
	t.Helper()
	areas := Labelled(t, router, label)
	return areas[len(areas)-1]
}

// ClickIn returns the events of a click in the middle of area.
func ClickIn(area image.Rectangle, buttons pointer.Buttons) []pointer.Event {
	events := []pointer.Event{{Kind: pointer.Move}, {Kind: pointer.Press, Buttons: buttons}, {Kind: pointer.Release}}
	for i := range events {
		events[i].Source, events[i].Position = pointer.Mouse, layout.FPt(area.Min.Add(area.Max).Div(2))
	}
	return events
}

// Waker lets a test draw frames only when the screen asks for them.
type Waker chan struct{}

// NewWaker returns a Waker with no pending wake-up.
func NewWaker() Waker { return make(Waker, 1) }

// Wake is safe for concurrent use.
func (w Waker) Wake() {
	select {
	case w <- struct{}{}:
	default:
	}
}

// Await calls frame once, and then after each Wake, until done. It reports false after 30 seconds.
func (w Waker) Await(frame func(), done func() bool) bool {
	timeout := time.After(30 * time.Second)
	for frame(); !done(); frame() {
		select {
		case <-w:
		case <-timeout:
			return false
		}
	}
	return true
}
