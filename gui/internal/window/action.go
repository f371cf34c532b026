package window

import (
	"slices"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/op"

	"hearth/gui/internal/widget"
	"hearth/sessions"
	"hearth/store/config"
)

// action is something that the user can do. The palette, the menus, the
// shortcuts and the settings screen all come from one list of them.
type action struct {
	id        string // its name in [keys]
	label     string
	shortcuts config.Shortcuts
	// unless returns why the action cannot be used now, or "".
	unless func() string
	do     func(layout.Context)
}

func (a *action) disabled() string {
	if why := a.lock(); why != "" || a.unless == nil {
		return why
	}
	return a.unless()
}

func (w *Window) action(id string) *action {
	if i := slices.IndexFunc(w.actions, func(a action) bool { return a.id == id }); i >= 0 {
		return &w.actions[i]
	}
	return nil
}

// perform does an action if it can be used now.
func (w *Window) perform(gtx layout.Context, a *action) bool {
	if a == nil || w.current == nil || a.disabled() != "" {
		return false
	}
	a.do(gtx)
	w.moveFocus(gtx)
	gtx.Execute(op.InvalidateCmd{})
	return true
}

// shortcut performs a key's action, and reports whether the key is used up.
// When the action does not apply the program gets the key, except for those
// with Ctrl+Shift, which it would take for the plain Ctrl ones.
func (w *Window) shortcut(gtx layout.Context, e key.Event) bool {
	a := w.action(w.keys.Action(e))
	if a != nil && w.current != nil && (w.maximizedShortcut(a.id) || w.fleetShortcut(a.id) || w.chatShortcut(gtx, a.id)) {
		return true
	}
	if a != nil && a.id == "agent_stop" && e.Modifiers == 0 && w.programWantsEscape(gtx) {
		return false
	}
	if a != nil && a.lock() != "" {
		w.ui.Toast(a.lock())
		return true
	}
	return w.perform(gtx, a) || a != nil && e.Modifiers.Contain(key.ModCtrl|key.ModShift) && len(e.Name) == 1
}

// programWantsEscape reports whether Esc is for a program such as vim, or for a line editor with a line begun.
func (w *Window) programWantsEscape(gtx layout.Context) bool {
	p := w.activePane()
	return !w.atShellPrompt() || gtx.Focused(p.view) && p.session.Readiness() == sessions.Typing
}

func (w *Window) atShellPrompt() bool {
	p := w.activePane()
	if p == nil {
		return false
	}
	_, busy := p.session.Busy()
	return !busy && !p.onAlternateScreen()
}

// readShortcuts takes the keys that no control wanted. A terminal view wants
// every key, and offers each to shortcut itself.
func (w *Window) readShortcuts(gtx layout.Context) {
	if p := w.activePane(); p != nil && gtx.Focused(p.view) {
		return
	}
	const modifiers = key.ModCtrl | key.ModShift | key.ModAlt | key.ModSuper | key.ModCommand
	w.takeShortcuts(gtx, []event.Filter{key.Filter{Optional: modifiers}, key.Filter{Name: key.NameTab, Required: key.ModCtrl, Optional: modifiers}})
}

func (w *Window) filtersOf(id string) (filters []event.Filter) {
	for _, chord := range w.keys.Chords(id) {
		filters = append(filters, key.Filter{Name: chord.Name, Required: chord.Mods})
	}
	return filters
}

func (w *Window) takeShortcuts(gtx layout.Context, filters []event.Filter) {
	for {
		e, ok := gtx.Event(filters...)
		if !ok {
			return
		}
		if e, ok := e.(key.Event); ok && e.State == key.Press && w.shortcut(gtx, e) {
			return // the keyboard may have moved
		}
	}
}

// menuItems lists actions for a menu; "" is a separator.
func (w *Window) menuItems(ids ...string) []widget.MenuItem {
	items := make([]widget.MenuItem, len(ids))
	for i, id := range ids {
		if a := w.action(id); a != nil {
			items[i] = widget.MenuItem{Label: a.label, Hint: w.keys.Hint(id), Disabled: a.disabled(), Do: func(gtx layout.Context) { w.perform(gtx, a) }}
		}
	}
	return items
}

func (w *Window) openPalette() {
	var ids []string
	for _, a := range w.actions {
		if a.id != "palette" {
			ids = append(ids, a.id)
		}
	}
	w.palette.Open(w.ui, slices.Concat(w.cardActions(), w.fleetItems(), w.editorActions(), w.workflowItems(), w.menuItems(ids...), w.sides.sidebar.Actions(w.ui), w.sides.filePanel.Actions()))
}
