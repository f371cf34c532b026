package window

import (
	"gioui.org/io/event"
	"gioui.org/layout"

	"hearth/gui/internal/agentpanel"
	"hearth/gui/internal/app"
	"hearth/gui/internal/pane"
	"hearth/gui/internal/widget"
	"hearth/sessions"
	"hearth/store/layoutfile"
	"hearth/vt"
)

// Hooks is how a controller takes part in the window's life. Any of them may be nil.
type Hooks struct {
	// Poll runs before each frame, and also while the window is hidden and gets none.
	Poll func()
	// Update runs at the start of each frame, before dialogs take their input.
	Update func(layout.Context)
	// Input runs before the content is laid out. Under a dialog its context is disabled.
	Input func(layout.Context)
	// Home returns the tag that should get the focus after a dialog, or nil for the current tab.
	Home func() event.Tag

	// Event gets every event that the window gets.
	Event func(app.Event)
	// PaneEvent gets the events of a pane's session, before the pane itself handles them.
	PaneEvent func(*pane.Pane, sessions.Event)
	// Reload runs when a `hearth` command in another process may have changed records.
	Reload func()

	// Busy names the work that closing the window would end, such as "a swarm".
	Busy func() []string
	// JobPanels lists the agent's panels that are in no tab.
	JobPanels func() []*agentpanel.Panel
	// Describe adds to what is saved of the window.
	Describe func(*layoutfile.Window)
	// Release runs once the window has closed.
	Release func()
}

// Parts holds the components that the controllers supply to a window.
type Parts interface {
	// The banner is below the tab bar, and the status bar at the bottom.
	LayoutBanner(layout.Context) layout.Dimensions
	LayoutStatusBar(layout.Context) layout.Dimensions
	// LayoutWorkArea draws everything between the banner and the status bar. It must call [Window.LayoutTab].
	LayoutWorkArea(layout.Context) layout.Dimensions

	// MainMenu and TabMenu fill the menus of the tab bar, and PaneMenu a terminal's context menu.
	MainMenu() []widget.MenuItem
	TabMenu() []widget.MenuItem
	PaneMenu(*pane.Pane) []widget.MenuItem
	AgentServices(*pane.Pane) agentpanel.Services
	// OpenFile shows a file that a pane's output names.
	OpenFile(*pane.Pane, vt.Link)
	// OpenURL follows a link of a pane's output.
	OpenURL(*pane.Pane, vt.Link)
}

// Register adds a controller's hooks. They run in the order in which they were registered.
func (w *Window) Register(hooks Hooks) { w.hooks = append(w.hooks, hooks) }

// PaneMenu implements [pane.Host].
func (w *Window) PaneMenu(p *pane.Pane) []widget.MenuItem { return w.Parts.PaneMenu(p) }

// OpenFile implements [pane.Host].
func (w *Window) OpenFile(p *pane.Pane, link vt.Link) { w.Parts.OpenFile(p, link) }

// OpenURL implements [pane.Host].
func (w *Window) OpenURL(p *pane.Pane, link vt.Link) { w.Parts.OpenURL(p, link) }

// AgentServices implements [pane.Host].
func (w *Window) AgentServices(p *pane.Pane) agentpanel.Services { return w.Parts.AgentServices(p) }

// HandlePaneEvent implements [pane.Host].
func (w *Window) HandlePaneEvent(p *pane.Pane, e sessions.Event) {
	for _, h := range w.hooks {
		if h.PaneEvent != nil {
			h.PaneEvent(p, e)
		}
	}
	if _, ended := e.(sessions.CommandEnded); ended && p.Link() == sessions.Local {
		w.reload()
	}
}

// Handle implements [app.Window].
func (w *Window) Handle(event app.Event) {
	switch e := event.(type) {
	case app.SettingsChanged:
		w.applySettings()
	case app.Problem:
		w.ShowError(e.Err)
	case app.Notice:
		w.UI().Toast(e.Text)
	}
	for _, h := range w.hooks {
		if h.Event != nil {
			h.Event(event)
		}
	}
	w.env.Wake()
}

func (w *Window) applySettings() {
	w.UI().Palette = w.App.Settings.Colors.Window
	w.Fonts.applySettings()
	for _, p := range w.Tabs.Panes() {
		p.ApplySettings()
	}
}

func (w *Window) reload() {
	for _, h := range w.hooks {
		if h.Reload != nil {
			h.Reload()
		}
	}
}
