package window

import (
	"slices"

	gioapp "gioui.org/app"
	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/io/system"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/paint"

	"hearth/gui/internal/pane"
	"hearth/gui/internal/termview"
)

// Run implements [app.Window]. It holds the app's lock only while it handles an event,
// so a window that waits for its display holds up no other.
func (w *Window) Run(drawn func()) error {
	w.Fonts.loadFirst()
	var ops op.Ops
	for {
		w.native.sendRequests(w.App)
		e := w.native.window.Event()
		if frame, ok := e.(gioapp.FrameEvent); ok {
			w.draw(frame, &ops)
			drawn()
			continue
		}
		w.App.Lock()
		gone, err := w.handleNative(e)
		w.App.Unlock()
		if gone {
			return err
		}
	}
}

func (w *Window) draw(e gioapp.FrameEvent, ops *op.Ops) {
	w.pacer.begin()
	gtx := gioapp.NewContext(ops, e)
	w.App.Lock()
	w.frame(gtx)
	frame := drawnFrame{received: w.received()}
	w.App.Unlock()
	e.Frame(gtx.Ops)
	if native, ok := any(&w.native.window).(pacedWindow); ok {
		frame.paced, frame.waited = native.LastFrame()
	}
	w.pacer.end(frame)
}

// handleNative handles every Gio event except a frame, and reports whether the window is gone.
func (w *Window) handleNative(event event.Event) (gone bool, err error) {
	switch e := event.(type) {
	case gioapp.DestroyEvent:
		return true, e.Err
	case *gioapp.ClosingEvent:
		if !w.native.closing {
			w.Closer.CloseWindow()
		}
		if !w.native.closing { // the user is being asked
			e.Abort()
			w.env.Wake()
		}
		w.native.actions &^= system.ActionClose // this event is the close request, so do not send it again
	case gioapp.ConfigEvent:
		if e.Config.Focused {
			w.App.NoteFocus(w)
		}
		if e.Config.Focused && !w.native.focused {
			w.reload()
		}
		w.native.configured(e.Config)
	case gioapp.ViewEvent:
		w.Look().Notch = wheelNotch(e)
		w.UI().Notch = wheelNotch(e)
		// Stop here: if asked for another event, unpatched Gio would open a new window, and might hang doing so.
		return w.native.closing && !e.Valid(), nil
	default:
		w.poll() // a hidden window gets no frames on Wayland
	}
	return false, nil
}

func (w *Window) poll() {
	for _, p := range w.Tabs.Panes() {
		p.Poll()
	}
	for _, h := range w.hooks {
		if h.Poll != nil {
			h.Poll()
		}
	}
}

func (w *Window) frame(gtx layout.Context) {
	w.poll()
	w.env.Run(gtx)
	for _, p := range w.Tabs.Panes() {
		p.Update(gtx)
	}
	for _, h := range w.hooks {
		if h.Update != nil {
			h.Update(gtx)
		}
	}
	w.questions.Update(w.UI())
	w.Fonts.fit(gtx.Metric)
	w.applyOpacity()
	paint.Fill(gtx.Ops, termview.Color(w.App.Settings.Colors.Terminal.Background))
	if !w.Ready() || !w.native.fit(gtx, w.Fonts.sizeForGrid) {
		return
	}
	w.UI().Layout(gtx, w.content)
	if w.refocus && !w.UI().HasPopup() {
		gtx.Execute(op.InvalidateCmd{})
	}
	if w.Ready() {
		w.native.setTitle(pane.TabTitle(w.Tabs.Current()))
	}
}

func (w *Window) content(gtx layout.Context) layout.Dimensions {
	w.readInput(gtx)
	if !w.Ready() {
		return layout.Dimensions{}
	}
	rows := []layout.FlexChild{layout.Rigid(w.Parts.LayoutBanner), layout.Flexed(1, w.Parts.LayoutWorkArea)}
	if !w.Bare() {
		rows = []layout.FlexChild{layout.Rigid(w.tabBar.layout), rows[0], rows[1], layout.Rigid(w.Parts.LayoutStatusBar)}
	}
	dims := layout.Flex{Axis: layout.Vertical}.Layout(gtx, rows...)
	// A focused terminal reads every key, and offers each to the actions itself.
	if p := w.ActivePane(); p == nil || !gtx.Focused(p.View) {
		w.actions.ReadAllKeys(gtx)
	}
	return dims
}

// readInput runs before anything is laid out, since a key can open and close tabs, and the next key belongs to the new one.
func (w *Window) readInput(gtx layout.Context) {
	w.moveFocus(gtx)
	for _, h := range w.hooks {
		if h.Input != nil && w.Ready() {
			h.Input(gtx)
		}
	}
	w.tabBar.update(gtx)
	var done []*pane.Pane
	for w.Ready() {
		waiting := slices.DeleteFunc(w.Tabs.Current().VisiblePanes(), func(p *pane.Pane) bool { return slices.Contains(done, p) })
		if len(waiting) == 0 {
			break
		}
		done = append(done, waiting[0])
		waiting[0].ReadInput(gtx)
	}
	// Gio drops the focus of a tag that is missing from a frame, so the request is only complete after layout.
	if w.moveFocus(gtx) {
		w.refocus = false
	}
}

// Refocus gives the focus to the current tab, as soon as no dialog has it.
func (w *Window) Refocus() { w.refocus = true }

// CancelRefocus cancels Refocus. Call it before giving the focus to something else.
func (w *Window) CancelRefocus() { w.refocus = false }

// Refocusing reports whether a Refocus is still pending.
func (w *Window) Refocusing() bool { return w.refocus }

// moveFocus gives the current tab the focus if that is due, and no popup has it.
func (w *Window) moveFocus(gtx layout.Context) (moved bool) {
	if !w.Ready() {
		return false
	}
	ui := w.UI()
	if screen := w.Screen(); screen != nil {
		ui.Home = screen.View.Tag()
	} else {
		ui.Home = w.ActivePane().FocusTag()
	}
	moved = w.refocus && gtx.Enabled() && !ui.HasPopup()
	if moved && !gtx.Focused(ui.Home) {
		gtx.Execute(key.FocusCmd{Tag: ui.Home})
	}
	for _, h := range w.hooks {
		if h.Home != nil && !w.refocus && h.Home() != nil {
			ui.Home = h.Home()
		}
	}
	return moved
}

// received is how much output the last frame showed.
func (w *Window) received() (bytes int) {
	if !w.Ready() {
		return 0
	}
	for _, p := range w.Tabs.Current().VisiblePanes() {
		bytes += p.View.Received()
	}
	return bytes
}
