// Package action is the list of what a user can do in a window.
//
// Each controller adds its actions to the window's [Registry]. The palette, the
// menus, the shortcuts and the settings screen all come from that one list.
package action

import (
	"runtime"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"

	"hearth/gui/internal/keymap"
	"hearth/gui/internal/locked"
	"hearth/gui/internal/widget"
	"hearth/store/config"
	"hearth/store/policy"
)

// Condition returns why an action cannot be used now, or "".
type Condition func() string

// Handler carries an action out.
type Handler func(layout.Context)

// Plain adapts a function that needs no frame.
func Plain(do func()) Handler { return func(layout.Context) { do() } }

// If returns a condition that gives reason while holds is false.
func If(holds func() bool, reason string) Condition {
	return func() string {
		if holds() {
			return ""
		}
		return reason
	}
}

// Action is something that the user can do.
type Action struct {
	// ID is its name in [keys].
	ID    string
	Label string
	// Shortcuts are the default keys, as on Linux.
	Shortcuts config.Shortcuts
	// YieldsKey, if set, reports whether a key of the action is for the terminal's program after all.
	YieldsKey func(layout.Context, key.Event) bool

	condition Condition
	handler   Handler
	features  []policy.Feature
}

// Requires names what the organisation's policy must allow for the action.
func (a *Action) Requires(features ...policy.Feature) { a.features = features }

// Locked returns why the policy forbids the action, or "".
func (a *Action) Locked() string {
	if len(a.features) == 0 {
		return ""
	}
	return locked.Why(a.features...)
}

// Disabled returns why the action cannot be used now, or "".
func (a *Action) Disabled() string {
	if why := a.Locked(); why != "" || a.condition == nil {
		return why
	}
	return a.condition()
}

// Interceptor may give an action's key another meaning, such as when a chat has the keyboard. It reports whether it did.
type Interceptor func(gtx layout.Context, id string) (used bool)

// Host is the window, as its actions see it.
type Host interface {
	// Ready reports whether actions can run. A window without tabs is closing.
	Ready() bool
	// Performed is called after each action.
	Performed(layout.Context)
	UI() *widget.UI
}

// Registry is the actions of one window, and their keys.
type Registry struct {
	host         Host
	all          []*Action
	byID         map[string]*Action
	keys         keymap.Map
	interceptors []Interceptor
}

// NewRegistry returns a registry without actions.
func NewRegistry(host Host) *Registry { return &Registry{host: host, byID: map[string]*Action{}} }

// Add registers an action. condition may be nil. The palette lists actions in the order in which they were added.
func (r *Registry) Add(id, label string, shortcuts config.Shortcuts, condition Condition, handler Handler) *Action {
	a := &Action{ID: id, Label: label, Shortcuts: shortcuts, condition: condition, handler: handler}
	r.all = append(r.all, a)
	r.byID[id] = a
	return a
}

// Intercept adds interceptors, which are asked in this order before a key's own action runs.
func (r *Registry) Intercept(interceptors ...Interceptor) {
	r.interceptors = append(r.interceptors, interceptors...)
}

// All lists the actions.
func (r *Registry) All() []*Action { return r.all }

// Bind puts the user's keys in force over the defaults, and returns what is wrong with them.
func (r *Registry) Bind(chosen map[string]config.Shortcuts) (problems []error) {
	defaults := map[string]config.Shortcuts{}
	for _, a := range r.all {
		defaults[a.ID] = keymap.OnSystem(runtime.GOOS, a.ID, a.Shortcuts)
	}
	r.keys, problems = keymap.New(defaults, chosen)
	return problems
}

// Hint is an action's key, as it is shown, or "".
func (r *Registry) Hint(id string) string { return r.keys.Hint(id) }

// Chords lists an action's keys.
func (r *Registry) Chords(id string) []keymap.Chord { return r.keys.Chords(id) }

// Perform runs an action if it can be used now, and reports whether it did.
func (r *Registry) Perform(gtx layout.Context, id string) bool {
	a := r.byID[id]
	if a == nil || !r.host.Ready() || a.Disabled() != "" {
		return false
	}
	a.handler(gtx)
	r.host.Performed(gtx)
	return true
}

// Shortcut performs a key's action, and reports whether the key is used up.
// When the action does not apply, the program gets the key. Letters with
// Ctrl+Shift are the exception, since it would take them for the plain Ctrl ones.
func (r *Registry) Shortcut(gtx layout.Context, e key.Event) bool {
	a := r.byID[r.keys.Action(e)]
	if a == nil || !r.host.Ready() {
		return false
	}
	for _, intercept := range r.interceptors {
		if intercept(gtx, a.ID) {
			return true
		}
	}
	if a.YieldsKey != nil && a.YieldsKey(gtx, e) {
		return false
	}
	if why := a.Locked(); why != "" {
		r.host.UI().Toast(why)
		return true
	}
	if r.Perform(gtx, a.ID) {
		return true
	}
	return e.Modifiers.Contain(key.ModCtrl|key.ModShift) && len(e.Name) == 1
}

// ReadAllKeys offers to [Registry.Shortcut] the keys that no control has taken in this frame.
func (r *Registry) ReadAllKeys(gtx layout.Context) {
	const modifiers = key.ModCtrl | key.ModShift | key.ModAlt | key.ModSuper | key.ModCommand
	r.read(gtx, key.Filter{Optional: modifiers}, key.Filter{Name: key.NameTab, Required: key.ModCtrl, Optional: modifiers})
}

// ReadKeysOf takes the keys of one action before the focused control can.
func (r *Registry) ReadKeysOf(gtx layout.Context, id string) {
	var filters []event.Filter
	for _, chord := range r.keys.Chords(id) {
		filters = append(filters, key.Filter{Name: chord.Name, Required: chord.Mods})
	}
	r.read(gtx, filters...)
}

func (r *Registry) read(gtx layout.Context, filters ...event.Filter) {
	for {
		e, ok := gtx.Event(filters...)
		if !ok {
			return
		}
		if press, ok := e.(key.Event); ok && press.State == key.Press && r.Shortcut(gtx, press) {
			return // the keyboard may have moved
		}
	}
}

// MenuItems lists actions for a menu. The ID "" is a separator.
func (r *Registry) MenuItems(ids ...string) []widget.MenuItem {
	items := make([]widget.MenuItem, len(ids))
	for i, id := range ids {
		if a := r.byID[id]; a != nil {
			perform := func(gtx layout.Context) { r.Perform(gtx, id) }
			items[i] = widget.MenuItem{Label: a.Label, Hint: r.Hint(id), Disabled: a.Disabled(), Keywords: a.Keywords(), Do: perform}
		}
	}
	return items
}
