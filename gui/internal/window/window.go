// Package window is one window of the app: Gio's events, the frame and the tab bar.
//
// A [Window] shows a workspace of tabs. A tab holds either panes or a [Screen], such as the settings.
// [Window.Run] is the event loop. Each frame reads input before it lays anything out, because a key can change the tabs.
// Terminal output asks for frames through [Window.ShowOutput], which limits their rate under a flood.
//
// The window knows no feature.
// Each controller adds its actions to [Window.Actions], and registers [Hooks] to take part in a frame.
// Everything here needs the app's lock, unless its comment says otherwise.
package window

import (
	"context"

	"gioui.org/layout"
	"gioui.org/op"

	"hearth/gui/internal/action"
	"hearth/gui/internal/app"
	"hearth/gui/internal/future"
	"hearth/gui/internal/page"
	"hearth/gui/internal/palette"
	"hearth/gui/internal/pane"
	"hearth/gui/internal/question"
	"hearth/gui/internal/termview"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/gui/internal/workspace"
	"hearth/internal/ask"
	"hearth/store/config"
)

// Window is one window and the tabs that it shows.
type Window struct {
	App *app.App
	// Plan holds the options that the window was opened with.
	Plan    app.Plan
	Tabs    workspace.Workspace[*pane.Pane]
	Parts   Parts
	Fonts   *Fonts
	Closer  *Closer
	Palette palette.Palette

	actions   *action.Registry
	hooks     []Hooks
	env       *page.Env
	endWork   context.CancelFunc // ends env.Context
	questions question.Dialog
	notices   noticeLimit

	native   native
	pacer    pacer
	tabBar   tabBar
	dividers dividers
	refocus  bool // the current tab should take the focus
}

// New returns a window without tabs. Set its Parts, and then call [Window.OpenTabs].
func New(a *app.App, plan app.Plan) *Window {
	w := &Window{App: a, Plan: plan}
	w.native.init(plan)
	w.pacer.invalidate = w.native.window.Invalidate
	w.actions = action.NewRegistry(w)
	w.Fonts = &Fonts{w: w, look: termview.Look{Notch: 100}}
	w.Closer = &Closer{w: w}
	w.tabBar = tabBar{w: w}
	w.Tabs.OnSelect = w.tabSelected

	w.questions.Card = question.New(w.native.window.Invalidate, func(text string) {
		w.env.Post(func(layout.Context) { w.UI().Toast(text) })
	})
	life, end := context.WithCancel(a.Context)
	w.endWork = end
	w.env = &page.Env{
		UI:      widget.NewUI(theme.New(theme.Dark())),
		Core:    a.Core,
		Context: ask.With(life, w.questions.Card),
		Queue:   future.NewQueue(w.native.window.Invalidate),
		Config:  func() config.Config { return a.Settings.Config },
		Save:    a.Settings.Save,
		Changed: func() { a.Broadcast(app.ModelsChanged{}) },
		Perform: w.performSoon,
	}
	return w
}

// Env is the window as a screen sees it. It is safe from any goroutine.
func (w *Window) Env() *page.Env { return w.env }

// UI is the window's theme, dialogs and toasts.
func (w *Window) UI() *widget.UI { return w.env.UI }

// Actions lists the commands of this window.
func (w *Window) Actions() *action.Registry { return w.actions }

// Look is the appearance that the window's terminals share.
func (w *Window) Look() *termview.Look { return &w.Fonts.look }

// ShowOutput asks for a frame on behalf of a pane. It is safe from any goroutine.
func (w *Window) ShowOutput() { w.pacer.request() }

// Bare reports whether the window shows only its program, without bars.
func (w *Window) Bare() bool { return len(w.Plan.Program) > 0 && w.Tabs.Len() <= 1 }

// Focused reports whether the window has the focus.
func (w *Window) Focused() bool { return w.native.focused }

// ToggleFullscreen fills the screen, or goes back.
func (w *Window) ToggleFullscreen() { w.native.toggleFullscreen() }

// Close closes the window without asking.
func (w *Window) Close() { w.native.close() }

// Ready implements [action.Host].
func (w *Window) Ready() bool { return w.Tabs.Current() != nil }

// Performed implements [action.Host].
func (w *Window) Performed(gtx layout.Context) {
	w.moveFocus(gtx)
	gtx.Execute(op.InvalidateCmd{})
}

// performSoon runs an action in the next frame. It is safe from any goroutine.
func (w *Window) performSoon(id string) {
	w.env.Post(func(gtx layout.Context) { w.actions.Perform(gtx, id) })
}

// Release implements [app.Window].
func (w *Window) Release() {
	for _, t := range w.Tabs.Tabs() {
		endTab(t, (*pane.Pane).End)
	}
	for _, h := range w.hooks {
		if h.Release != nil {
			h.Release()
		}
	}
	w.endWork()
}
