// Package workspace is the tabs, splits and focus of one window, as plain data.
//
// A [Workspace] is a row of tabs, a [Tab] is a tree of panes or one screen, and a
// [Node] is a part of that tree. The package knows nothing about a pane except its
// identity, and does not use Gio, so tests use numbers as panes.
package workspace

import "slices"

// Workspace is a row of tabs, of which one is current. The zero value has no tabs.
type Workspace[P comparable] struct {
	// OnSelect, if set, is called after a tab was selected. previous may be nil, or the same tab.
	OnSelect func(previous *Tab[P])

	tabs    []*Tab[P]
	current *Tab[P]
	// visited holds the tabs that have been current, the latest first.
	visited []*Tab[P]
}

// Tabs lists the tabs from left to right. The list is a copy.
func (w *Workspace[P]) Tabs() []*Tab[P] { return slices.Clone(w.tabs) }

// Len is the number of tabs.
func (w *Workspace[P]) Len() int { return len(w.tabs) }

// Index is a tab's position, or -1 if it is not here.
func (w *Workspace[P]) Index(t *Tab[P]) int { return slices.Index(w.tabs, t) }

// Current is the tab that shows. It is nil once there are no tabs.
func (w *Workspace[P]) Current() *Tab[P] { return w.current }

// Panes lists the panes of all tabs.
func (w *Workspace[P]) Panes() []P {
	var panes []P
	for _, t := range w.tabs {
		panes = append(panes, t.Panes()...)
	}
	return panes
}

// ActivePane is the pane that has the focus. It is the zero value on a screen.
func (w *Workspace[P]) ActivePane() (pane P) {
	if w.current == nil {
		return pane
	}
	return w.current.Active
}

// LastPane is the pane that has the focus, or that had it last. It is the zero value if there is none.
func (w *Workspace[P]) LastPane() (pane P) {
	for _, t := range w.visited {
		if t.Root != nil {
			return t.Active
		}
	}
	return pane
}

// Shows reports whether a pane is in view.
func (w *Workspace[P]) Shows(pane P) bool {
	return w.current != nil && slices.Contains(w.current.VisiblePanes(), pane)
}

// Add puts a tab at the right end, and selects it.
func (w *Workspace[P]) Add(t *Tab[P]) {
	w.tabs = append(w.tabs, t)
	w.Select(t)
}

// AddBehind puts a tab at the right end. The current tab stays, if there is one.
func (w *Workspace[P]) AddBehind(t *Tab[P]) {
	w.tabs = append(w.tabs, t)
	if w.current == nil {
		w.Select(t)
	}
}

// Select makes a tab current, if it is here.
func (w *Workspace[P]) Select(t *Tab[P]) {
	if w.Index(t) < 0 {
		return
	}
	previous := w.current
	w.current = t
	w.visited = slices.Insert(without(w.visited, t), 0, t)
	if w.OnSelect != nil {
		w.OnSelect(previous)
	}
}

// SelectAt selects the tab at a position, or the nearest to it.
func (w *Workspace[P]) SelectAt(index int) {
	if len(w.tabs) > 0 {
		w.Select(w.tabs[max(0, min(index, len(w.tabs)-1))])
	}
}

// Step selects the next tab, or with -1 the previous one. It wraps around at the ends.
func (w *Workspace[P]) Step(by int) {
	if n := len(w.tabs); n > 0 {
		w.SelectAt((w.Index(w.current) + by + n) % n)
	}
}

// Move puts a tab at a position, or the nearest to it.
func (w *Workspace[P]) Move(t *Tab[P], index int) {
	if w.Index(t) < 0 {
		return
	}
	others := without(w.tabs, t)
	w.tabs = slices.Insert(others, max(0, min(index, len(others))), t)
}

// Remove takes a tab out, and reports whether it was here. The tab that takes the place of the current one becomes current.
func (w *Workspace[P]) Remove(t *Tab[P]) bool {
	index := w.Index(t)
	if index < 0 {
		return false
	}
	w.tabs = without(w.tabs, t)
	w.visited = without(w.visited, t)
	if t == w.current {
		w.current = nil
		w.SelectAt(index)
	}
	return true
}

// Others lists all tabs but the current one.
func (w *Workspace[P]) Others() []*Tab[P] { return without(w.Tabs(), w.current) }

// ToTheRight lists the tabs after the current one.
func (w *Workspace[P]) ToTheRight() []*Tab[P] { return w.Tabs()[w.Index(w.current)+1:] }

func without[T comparable](list []T, unwanted T) []T {
	return slices.DeleteFunc(list, func(item T) bool { return item == unwanted })
}
