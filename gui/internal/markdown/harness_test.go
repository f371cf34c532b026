package markdown

import (
	"bytes"
	"errors"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"
	"time"

	"gioui.org/f32"
	"gioui.org/gpu/headless"
	"gioui.org/io/event"
	"gioui.org/io/input"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/unit"

	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

var sharedTheme = theme.New(theme.Dark())

// window shows one answer in a Scroll, as the chat does.
type window struct {
	testing.TB
	ui     *widget.UI
	router input.Router
	ops    op.Ops
	now    time.Time
	size   image.Point
	view   *View
	style  Style
	scroll widget.Scroll
	woken  chan struct{}
}

func show(tb testing.TB, text string) *window {
	w := &window{TB: tb, ui: widget.NewUI(sharedTheme), now: time.Unix(1e9, 0), size: image.Pt(760, 400), woken: make(chan struct{}, 100)}
	w.view, w.style.Scroll = NewView(func() { w.woken <- struct{}{} }), &w.scroll
	w.view.Append(text)
	w.frames(2)
	return w
}

func (w *window) frame(rows int, row layout.ListElement) {
	w.ops.Reset()
	w.now = w.now.Add(20 * time.Millisecond)
	gtx := layout.Context{
		Ops:         &w.ops,
		Now:         w.now,
		Source:      w.router.Source(),
		Metric:      unit.Metric{PxPerDp: 1, PxPerSp: 1},
		Constraints: layout.Exact(w.size),
	}
	theme.Fill(gtx.Ops, image.Rectangle{Max: w.size}, w.ui.Background)
	w.ui.Layout(gtx, func(gtx layout.Context) layout.Dimensions { return w.scroll.Layout(gtx, w.ui, rows, row) })
	w.router.Frame(gtx.Ops)
}

func (w *window) frames(n int) {
	for range n {
		w.frame(w.view.Len(), func(gtx layout.Context, i int) layout.Dimensions { return w.view.Layout(gtx, w.ui, i, &w.style) })
	}
}

// drawFigures waits until no picture is being drawn.
func (w *window) drawFigures() {
	for busy := true; busy; {
		w.frames(2)
		busy = false
		for _, b := range w.view.blocks {
			busy = busy || b.picture != nil && b.picture.pending != nil && !b.picture.pending.Ready()
		}
		if busy {
			<-w.woken
		}
	}
	w.frames(2)
}

func (w *window) send(e event.Event) {
	w.router.Queue(e)
	w.frames(3)
}

func (w *window) mouse(kind pointer.Kind, at image.Point, buttons pointer.Buttons) {
	position := f32.Pt(float32(at.X), float32(at.Y))
	w.send(pointer.Event{Kind: kind, Source: pointer.Mouse, Buttons: buttons, Time: w.now.Sub(time.Unix(1e9-1, 0)), Position: position})
}

func (w *window) clickAt(at image.Point, button pointer.Buttons) {
	w.mouse(pointer.Move, at, 0)
	w.mouse(pointer.Press, at, button)
	w.mouse(pointer.Release, at, 0)
}

func (w *window) lookup(label string) (bounds image.Rectangle, ok bool) {
	for _, n := range w.router.AppendSemantics(nil) {
		if n.Desc.Label == label {
			bounds, ok = n.Desc.Bounds, true
		}
	}
	return bounds, ok
}

func (w *window) shows(label string) bool { _, ok := w.lookup(label); return ok }

// start returns a point on the first letter of a label.
func (w *window) start(label string) image.Point {
	w.Helper()
	bounds, ok := w.lookup(label)
	if !ok {
		w.Fatalf("nothing is labelled %q", label)
	}
	return bounds.Min.Add(image.Pt(1, 8))
}

func (w *window) click(label string) { w.Helper(); w.clickAt(w.start(label), pointer.ButtonPrimary) }

func (w *window) copied(want string) {
	w.Helper()
	if _, got, _ := w.router.WriteClipboard(); string(got) != want {
		w.Errorf("copied %q, want %q", got, want)
	}
}

// shoot saves a picture of the last frame, if HEARTH_TEST_SHOTS names a folder.
func (w *window) shoot(name string) {
	dir := os.Getenv("HEARTH_TEST_SHOTS")
	if dir == "" {
		return
	}
	w.Setenv("EGL_PLATFORM", "surfaceless") // there may be no display
	gpu, err := headless.NewWindow(w.size.X, w.size.Y)
	if err != nil {
		w.Fatal(err)
	}
	defer gpu.Release()
	picture := image.NewRGBA(image.Rectangle{Max: w.size})
	var file bytes.Buffer
	path := filepath.Join(dir, name+".png")
	if err := errors.Join(gpu.Frame(&w.ops), gpu.Screenshot(picture),
		png.Encode(&file, picture), os.WriteFile(path, file.Bytes(), 0o600)); err != nil {
		w.Fatal(err)
	}
}
