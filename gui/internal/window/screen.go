package window

import (
	"gioui.org/io/event"
	"gioui.org/layout"

	"hearth/gui/internal/agentpanel"
	"hearth/gui/internal/pane"
	"hearth/gui/internal/widget"
)

// View draws a screen.
type View interface {
	// Tag returns the control to focus when the screen is shown.
	Tag() event.Tag
	Layout(layout.Context, *widget.UI) layout.Dimensions
}

// Screen is the content of a tab in place of panes. Any of its functions may be nil.
type Screen struct {
	// Name is the tab's title. A window has at most one screen of a name, unless that is empty.
	Name string
	View View

	// Label replaces Name as the title.
	Label func() string
	// State is the agent's mark on the tab.
	State func() agentpanel.State
	// Actions are offered in the palette while the screen shows.
	Actions func() []widget.MenuItem
	// Shown runs when the tab is selected.
	Shown func()

	// Unsaved names what closing would lose.
	Unsaved func() []string
	// JobPanel returns the panel with the jobs that the agent has left running here, or nil.
	JobPanel func() *agentpanel.Panel
	// Close runs when the tab closes.
	Close func()
	// MoveTo runs when the tab goes to another window. If it is nil, the tab cannot be moved.
	MoveTo func(*Window)
}

// Title implements [workspace.Screen].
func (s *Screen) Title() string {
	if s.Label != nil {
		return s.Label()
	}
	return s.Name
}

// ScreenOf is a tab's screen, or nil.
func ScreenOf(t *pane.Tab) *Screen {
	if t == nil {
		return nil
	}
	screen, _ := t.Screen.(*Screen)
	return screen
}

// Screen is the current tab's screen, or nil.
func (w *Window) Screen() *Screen { return ScreenOf(w.Tabs.Current()) }

// View is the view of the current tab's screen, or nil.
func (w *Window) View() View {
	if screen := w.Screen(); screen != nil {
		return screen.View
	}
	return nil
}

// TabOf is the tab that holds a view, or nil.
func (w *Window) TabOf(view View) *pane.Tab {
	for _, t := range w.Tabs.Tabs() {
		if screen := ScreenOf(t); screen != nil && screen.View == view {
			return t
		}
	}
	return nil
}

// OpenScreen goes to the tab of the named screen, which it opens if there is none. It returns the screen's view.
func (w *Window) OpenScreen(name string, open func() Screen) View {
	for _, t := range w.Tabs.Tabs() {
		if screen := ScreenOf(t); screen != nil && screen.Name == name {
			w.Tabs.Select(t)
			return screen.View
		}
	}
	screen := open()
	screen.Name = name
	w.Tabs.Add(&pane.Tab{Screen: &screen})
	return screen.View
}
