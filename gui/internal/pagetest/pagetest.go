// Package pagetest stands in for the window in the tests of screens: it draws
// frames, reads their labels, and clicks and types.
package pagetest

import (
	"context"
	"image"
	"strings"
	"testing"
	"time"

	"gioui.org/io/event"
	"gioui.org/io/input"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"

	"hearth/agentcore"
	"hearth/gui/internal/future"
	"hearth/gui/internal/page"
	"hearth/store/config"
)

// Window belongs to the test's goroutine. Tests that use one cannot be parallel.
type Window struct {
	Env      *page.Env
	Settings config.Config
	// Content is what a frame draws.
	Content layout.Widget
	Size    image.Point
	// Ahead is added to the time of a frame.
	Ahead  time.Duration
	Router input.Router

	t   testing.TB
	ops op.Ops
}

// New returns a window with a home of its own. The core's questions go to the ask.Asker of ctx.
func New(ctx context.Context, t testing.TB, settings config.Config) *Window {
	settings.Models.PreventSleep = false
	w := &Window{t: t, Settings: settings, Size: image.Pt(1000, 1200)}
	w.Content = func(gtx layout.Context) layout.Dimensions { return layout.Dimensions{Size: gtx.Constraints.Max} }
	core := agentcore.Open(config.DirsUnder(t.TempDir()), settings)
	t.Cleanup(func() { core.Close() })
	w.Env = &page.Env{
		UI: NewUI(), Core: core, Context: ctx, Queue: future.NewQueue(func() {}),
		Config: func() config.Config { return w.Settings }, Changed: func() {},
	}
	return w
}

// Frame draws once.
func (w *Window) Frame() {
	gtx := Context(&w.Router, &w.ops, time.Now().Add(w.Ahead), w.Size)
	w.Env.Run(gtx)
	w.Env.UI.Layout(gtx, w.Content)
	w.Router.Frame(gtx.Ops)
}

// Text is the labels of the last frame, one a line.
func (w *Window) Text() string { return Labels(&w.Router) + "\n" }

// Until draws frames until done.
func (w *Window) Until(what string, done func() bool) {
	w.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		w.Frame()
		if done() {
			return
		} else if time.Now().After(deadline) {
			w.t.Fatalf("no %s; the window shows:\n%s", what, w.Text())
		}
	}
}

// See waits for each text in turn.
func (w *Window) See(texts ...string) {
	w.t.Helper()
	for _, text := range texts {
		w.Until(text, func() bool { return strings.Contains(w.Text(), text) })
	}
}

// Click waits for a label, and clicks the one drawn last, which is the topmost.
func (w *Window) Click(label string) {
	w.t.Helper()
	w.See("\n" + label + "\n")
	for _, e := range ClickIn(Bounds(w.t, &w.Router, label), pointer.ButtonPrimary) {
		w.Send(e)
	}
	w.Frame()
	w.Frame()
}

// Send gives the window an event, and draws.
func (w *Window) Send(e event.Event) {
	w.Router.Queue(e)
	w.Frame()
}

// Type puts text in place of the focused field's selection.
func (w *Window) Type(text string) {
	w.Send(key.EditEvent{Range: w.Router.EditorState().Selection.Range, Text: text})
}

// Enter types text, and presses Enter.
func (w *Window) Enter(text string) {
	w.Type(text)
	w.Send(key.Event{Name: key.NameReturn})
}
