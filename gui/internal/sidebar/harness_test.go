package sidebar

import (
	"image"
	"os"
	"path/filepath"
	"slices"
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
	"hearth/gui/internal/pagetest"
	"hearth/gui/internal/widget"
	"hearth/sessions/hosts"
	"hearth/store/config"
)

// window stands in for the real one. Its clock stands still.
type window struct {
	*Sidebar
	t      testing.TB
	home   string
	woken  pagetest.Waker
	states map[string]State
	opened []string

	ui     *widget.UI
	router input.Router
	ops    op.Ops
	clicks time.Duration // so far; they lie a second apart
	pane   int           // the tag of the terminal
}

func newWindow(t testing.TB, sshConfig string, saved ...hosts.Host) *window {
	w := &window{t: t, home: t.TempDir(), woken: pagetest.NewWaker(), states: map[string]State{}, ui: pagetest.NewUI()}
	t.Setenv("HOME", w.home)
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "")
	t.Setenv("XDG_RUNTIME_DIR", "")
	w.write(".ssh/config", sshConfig)
	core := agentcore.Open(config.DirsUnder(t.TempDir()), config.Default())
	core.Hosts.ConfigFile = filepath.Join(w.home, ".ssh", "config")
	for _, h := range saved {
		_, err := core.Hosts.Save(h, "")
		w.check(err)
	}
	w.Sidebar, w.ui.Home = New(core, w), &w.pane
	t.Cleanup(func() { w.Close(); core.Close() })
	w.Reload()
	w.until("list", func() bool { return w.listed })
	w.focusSearch()
	return w
}

func (w *window) Connect(name string)      { w.opened = append(w.opened, name) }
func (w *window) Show(name string) bool    { return slices.Contains(w.opened, name) }
func (w *window) States() map[string]State { return w.states }

func (w *window) Wake() { w.woken.Wake() }

func (w *window) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *window) write(name, text string) {
	path := filepath.Join(w.home, name)
	w.check(os.MkdirAll(filepath.Dir(path), 0o700))
	w.check(os.WriteFile(path, []byte(text), 0o600))
}

// frame draws until no further frame is wanted at once.
func (w *window) frame() {
	w.t.Helper()
	now := time.Unix(1e9, 0)
	for range 10 {
		gtx := pagetest.Context(&w.router, &w.ops, now, image.Pt(1000, 800))
		w.ui.Layout(gtx, func(gtx layout.Context) layout.Dimensions {
			w.Update(gtx, w.ui)
			pagetest.Terminal(gtx, &w.pane)
			gtx.Constraints = layout.Exact(image.Pt(200, 800))
			return w.Layout(gtx, w.ui)
		})
		w.router.Frame(gtx.Ops)
		if at, wanted := w.router.WakeupTime(); !wanted || at.After(now) {
			return
		}
	}
	w.t.Fatal("the sidebar keeps asking for frames")
}

// until draws a frame whenever the sidebar asks for one, until done.
func (w *window) until(what string, done func() bool) {
	w.t.Helper()
	if !w.woken.Await(w.frame, done) {
		w.t.Fatalf("no %s; the window shows:\n%s", what, w.text())
	}
}

func (w *window) text() string { return pagetest.Labels(&w.router) }

func (w *window) shows(text string) bool { return strings.Contains(w.text(), text) }

func (w *window) see(text string) {
	w.t.Helper()
	w.until(text, func() bool { return w.shows(text) })
}

func (w *window) awaitClosing() {
	w.t.Helper()
	w.until("end of the dialog", func() bool { return !w.ui.HasPopup() })
}

func (w *window) send(events ...event.Event) { w.router.Queue(events...); w.frame() }

func (w *window) focusSearch() { w.router.Source().Execute(key.FocusCmd{Tag: w.Tag()}); w.frame() }

func (w *window) keys(names ...key.Name) {
	for _, name := range names {
		w.send(key.Event{Name: name})
	}
}

// fill replaces the text of the field that has the keyboard.
func (w *window) fill(text string) {
	w.send(key.EditEvent{Range: key.Range{End: 1000}, Text: text})
}

// clickWith takes the uppermost control of that name.
func (w *window) clickWith(buttons pointer.Buttons, label string) {
	w.t.Helper()
	w.clicks++
	for _, e := range pagetest.ClickIn(pagetest.Bounds(w.t, &w.router, label), buttons) {
		e.Time = w.clicks * time.Second
		w.send(e)
	}
}

func (w *window) click(label string) { w.t.Helper(); w.clickWith(pointer.ButtonPrimary, label) }

// choose takes an action of the palette.
func (w *window) choose(label string) {
	actions := w.Actions(w.ui)
	action := actions[slices.IndexFunc(actions, func(m widget.MenuItem) bool { return m.Label == label })]
	w.expect(action.Disabled == "", label+" to be enabled")
	action.Do(layout.Context{})
	w.frame()
}

func (w *window) expect(ok bool, what string) {
	w.t.Helper()
	if !ok {
		w.t.Fatalf("expected %s; the window shows:\n%s", what, w.text())
	}
}

func (w *window) expectOpened(names ...string) {
	w.t.Helper()
	if !slices.Equal(w.opened, names) {
		w.t.Fatalf("the tabs are %q, want %q", w.opened, names)
	}
}
