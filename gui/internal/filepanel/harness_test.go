package filepanel

import (
	"context"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gioui.org/io/event"
	"gioui.org/io/input"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"

	"hearth/gui/internal/pagetest"
	"hearth/gui/internal/widget"
	"hearth/sessions/files"
)

// window stands in for the real one, with the panel beside a shell.
type window struct {
	testing.TB
	*Panel
	ui     *widget.UI
	router input.Router
	source Source
	hidden bool
	shell  struct{ _ byte }
	home   string // of this computer
	now    time.Time
}

func sourceOf(name string, fsys files.FS, dir string) Source {
	return Source{Name: name, Dir: dir, Open: func(context.Context) (files.FS, func(), error) { return fsys, func() {}, nil }}
}

func newWindow(t testing.TB, source Source) *window {
	w := &window{TB: t, Panel: New(func() {}), ui: pagetest.NewUI(), source: source, home: t.TempDir(), now: time.Now()}
	t.Setenv("HOME", w.home)
	t.Cleanup(func() { <-w.Close() })
	w.ui.Home = &w.shell
	w.frame()
	w.router.Source().Execute(key.FocusCmd{Tag: w.Tag()})
	w.idle()
	return w
}

func (w *window) frame() {
	gtx := pagetest.Context(&w.router, new(op.Ops), w.now, image.Pt(800, 600))
	w.ui.Layout(gtx, func(gtx layout.Context) layout.Dimensions {
		pagetest.Terminal(gtx, &w.shell)
		w.Update(gtx, w.ui)
		if w.hidden {
			return layout.Dimensions{}
		}
		w.Follow(w.source)
		gtx.Constraints = layout.Exact(image.Pt(300, 600))
		return w.Layout(gtx, w.ui)
	})
	w.router.Frame(gtx.Ops)
}

func (w *window) until(what string, done func() bool) {
	w.Helper()
	for limit := time.Now().Add(20 * time.Second); ; time.Sleep(time.Millisecond) {
		w.frame()
		if done() {
			w.frame()
			return
		}
		if time.Now().After(limit) {
			w.Fatalf("timed out waiting for %s; the window shows:\n%s", what, w.text())
		}
	}
}

// idle waits for the listing and all jobs.
func (w *window) idle() {
	w.Helper()
	w.until("the end of all work", func() bool { return !w.browser.loading() && !w.Transferring() })
}

func (w *window) text() string { return pagetest.Labels(&w.router) }

func (w *window) see(text string) {
	w.Helper()
	w.until(text, func() bool { return strings.Contains(w.text(), text) })
}

func (w *window) send(events ...event.Event) {
	w.router.Queue(events...)
	w.frame()
	w.frame()
}

func (w *window) press(names ...key.Name) {
	for _, name := range names {
		w.send(key.Event{Name: name}, key.Event{Name: name, State: key.Release})
	}
}

func (w *window) ctrl(name key.Name) { w.send(key.Event{Name: name, Modifiers: key.ModShortcut}) }

func (w *window) typeText(s string) {
	w.now = w.now.Add(2 * time.Second)
	w.send(key.EditEvent{Range: w.router.EditorState().Selection.Range, Text: s})
}

// click clicks the topmost thing with a label.
func (w *window) click(label string, button pointer.Buttons) {
	w.Helper()
	click := pagetest.ClickIn(pagetest.Bounds(w, &w.router, label), button)
	w.send(click[0], click[1], click[2])
}

// lists waits until the rows are these, with > before the selected one.
func (w *window) lists(want string) {
	w.Helper()
	w.until("the rows "+want, func() bool {
		var names []string
		for _, row := range w.browser.rows {
			names = append(names, row.Name)
			if row == w.browser.selected() {
				names[len(names)-1] = ">" + row.Name
			}
		}
		return !w.browser.loading() && strings.Join(names, " ") == want
	})
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fill makes files in dir, each holding its path.
func fill(t testing.TB, dir string, names ...string) string {
	t.Helper()
	for _, name := range names {
		name = filepath.Join(dir, name)
		check(t, os.MkdirAll(filepath.Dir(name), 0o700))
		check(t, os.WriteFile(name, []byte(name), 0o600))
	}
	return dir
}

func holds(t testing.TB, name, want string) {
	t.Helper()
	if got, err := os.ReadFile(name); string(got) != want {
		t.Errorf("%s holds %.80q, want %q (%v)", name, got, want, err)
	}
}
