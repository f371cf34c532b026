package window

import (
	"cmp"
	"slices"

	"gioui.org/layout"

	"hearth/gui/internal/pane"
	"hearth/gui/internal/workspace"
)

// ActivePane is the pane that has the focus, or nil on a screen.
func (w *Window) ActivePane() *pane.Pane { return w.Tabs.ActivePane() }

// InSight implements [pane.Host].
func (w *Window) InSight(p *pane.Pane) bool { return w.Focused() && w.Tabs.Shows(p) }

// Reveal implements [pane.Host].
func (w *Window) Reveal(p *pane.Pane) {
	p.Tab.Active = p
	w.Tabs.Select(p.Tab)
	w.Raise()
}

// Raise asks the system to bring the window to the front, unless it has the focus.
func (w *Window) Raise() {
	if !w.Focused() {
		w.native.raise()
	}
}

func (w *Window) newPane(start pane.Start) *pane.Pane {
	start.Env = w.Plan.Env
	return pane.New(w.App, w, start, cmp.Or(w.native.wantedGrid, usualGrid))
}

// OpenTerminal adds a tab with one new pane, and selects it.
func (w *Window) OpenTerminal(start pane.Start) *pane.Tab {
	t := pane.NewTab(w.newPane(start))
	w.Tabs.Add(t)
	return t
}

// Split puts a new pane on the same machine and in the same folder beside the active one.
func (w *Window) Split(axis workspace.Axis) {
	t := w.Tabs.Current()
	added := w.newPane(pane.Start{Beside: t.Active})
	added.Tab = t
	t.Split(added, axis)
	w.Refocus()
}

// RenameTab asks for a tab's new name.
func (w *Window) RenameTab(t *pane.Tab) {
	w.UI().AskText("Rename the tab", "Empty follows the program's title", t.Name, "Rename", func(name string) { t.Name = name })
}

// RemovePane implements [pane.Host].
func (w *Window) RemovePane(p *pane.Pane) { w.Closer.closeEndedPane(p) }

// removePane closes a pane without asking, and with the last one its tab.
func (w *Window) removePane(p *pane.Pane) {
	if p.Ended() {
		return
	}
	hadKeyboard := p == w.ActivePane()
	if !p.Tab.Remove(p) {
		w.removeTab(p.Tab)
		return
	}
	p.Finish()
	if hadKeyboard {
		w.Refocus()
	}
}

// removeTab closes a tab without asking. The tab may have ended while a dialog was open.
func (w *Window) removeTab(t *pane.Tab) {
	if w.Tabs.Index(t) >= 0 {
		endTab(t, (*pane.Pane).Finish)
		w.TakeTab(t)
	}
}

// TakeTab takes a tab out of the window, and leaves what it holds running. Without tabs, the window closes.
func (w *Window) TakeTab(t *pane.Tab) {
	w.Tabs.Remove(t)
	if w.Tabs.Len() == 0 {
		w.Close()
	}
}

func endTab(t *pane.Tab, endPane func(*pane.Pane)) {
	for _, p := range t.Panes() {
		endPane(p)
	}
	if screen := ScreenOf(t); screen != nil && screen.Close != nil {
		screen.Close()
	}
}

// CanMove reports whether a tab can go to another window.
func CanMove(t *pane.Tab) bool { return t.Screen == nil || ScreenOf(t).MoveTo != nil }

// MoveTab gives a tab to another window, with all that runs in it.
func (w *Window) MoveTab(t *pane.Tab, to *Window) {
	w.TakeTab(t)
	for _, p := range t.Panes() {
		p.MoveTo(to)
	}
	if screen := ScreenOf(t); screen != nil {
		screen.MoveTo(to)
	}
	to.Tabs.Add(t)
	to.Raise()
}

// Others lists the app's other windows that can take a tab. The one that had the focus last is first.
func (w *Window) Others() []*Window {
	var others []*Window
	for _, other := range slices.Backward(w.App.Windows()) {
		if other, ok := other.(*Window); ok && other != w && !other.native.closing {
			others = append(others, other)
		}
	}
	return others
}

func (w *Window) tabSelected(previous *pane.Tab) {
	if previous != nil && previous != w.Tabs.Current() {
		for _, p := range previous.Panes() {
			p.View.Hide()
		}
	}
	if screen := w.Screen(); screen != nil && screen.Shown != nil {
		screen.Shown()
	}
	w.Refocus()
	w.env.Wake() // the call may come from another window's frame
}

// LayoutTab draws the current tab.
func (w *Window) LayoutTab(gtx layout.Context) layout.Dimensions {
	t := w.Tabs.Current()
	if t == nil { // a control that was laid out earlier in this frame has closed the last tab
		return layout.Dimensions{}
	}
	t.Alerted = t.Alerted && !w.Focused()
	switch {
	case t.Screen != nil:
		return ScreenOf(t).View.Layout(gtx, w.UI())
	case t.Zoomed:
		return t.Active.Layout(gtx)
	}
	return w.dividers.layout(gtx, w.UI(), t.Root)
}
