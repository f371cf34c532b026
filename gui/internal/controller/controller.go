// Package controller gives a window its features, with one controller a feature.
//
// A controller holds its feature's state for one window. Its register method adds
// its actions to the window, and the hooks through which it takes part in a frame.
// To add a feature, write such a type, and list it in attach.
//
// A pane can move to another window. So a function that a run keeps must reach the
// window through its pane, and not through the controller that started the run.
//
// Everything here needs the app's lock, unless its comment says otherwise.
package controller

import (
	"strings"

	"gioui.org/layout"

	"hearth/gui/internal/action"
	"hearth/gui/internal/agentpanel"
	"hearth/gui/internal/app"
	"hearth/gui/internal/pane"
	"hearth/gui/internal/widget"
	"hearth/gui/internal/window"
	"hearth/store/config"
)

// controllers holds the controllers of one window, so that they can call each other. It implements [window.Parts].
type controllers struct {
	tabs      tabController
	panes     paneController
	terminal  terminalController
	commands  commandController
	welcome   welcomeController
	hosts     hostController
	files     fileController
	sessions  sessionController
	tunnels   tunnelController
	launcher  launchController
	agent     agentController
	dock      dockController
	explain   explainController
	chats     chatController
	snippets  snippetController
	journals  journalController
	workflows workflowController
	fleet     fleetController
	models    modelController
	manual    manualController
	settings  settingsController
	looks     looksController
	history   historyController
	windows   windowController
	status    statusBar
	menus     menuController

	workArea layout.Widget
}

// base is embedded in each controller.
type base struct {
	*controllers
	w *window.Window
}

func (b *base) bind(to base) { *b = to }

// NewWindow returns a window with all features, and with the tabs of its plan.
func NewWindow(a *app.App, plan app.Plan) app.Window {
	w := window.New(a, plan)
	attach(w)
	w.OpenTabs()
	return w
}

// controllersOf returns the controllers of a window.
func controllersOf(w *window.Window) *controllers { return w.Parts.(*controllers) }

func attach(w *window.Window) {
	p := new(controllers)
	// The palette lists the actions in this order.
	for _, c := range []interface {
		bind(base)
		register()
	}{
		&p.tabs, &p.panes, &p.terminal, &p.hosts, &p.sessions, &p.tunnels, &p.files,
		&p.launcher, &p.agent, &p.workflows, &p.dock, &p.explain, &p.chats,
		&p.snippets, &p.journals, &p.fleet, &p.models, &p.manual, &p.windows, &p.menus, &p.status, &p.settings,
		&p.looks, &p.history, &p.commands, &p.welcome,
	} {
		c.bind(base{p, w})
		c.register()
	}
	p.panes.registerDirections()
	p.tabs.registerNumbers()

	w.Actions().Intercept(p.agent.interceptKey, p.fleet.interceptKey, p.chats.interceptKey)
	p.workArea = p.agent.above(p.chats.beside(p.hosts.beside(p.tunnels.beside(p.files.beside(p.dock.beside(w.LayoutTab))))))
	w.Parts = p
}

func (p *controllers) LayoutBanner(gtx layout.Context) layout.Dimensions {
	return p.settings.layoutProblem(gtx)
}
func (p *controllers) LayoutWorkArea(gtx layout.Context) layout.Dimensions { return p.workArea(gtx) }
func (p *controllers) LayoutStatusBar(gtx layout.Context) layout.Dimensions {
	return p.status.layout(gtx)
}
func (p *controllers) MainMenu() []widget.MenuItem                     { return p.menus.mainMenu() }
func (p *controllers) TabMenu() []widget.MenuItem                      { return p.menus.tabMenu() }
func (p *controllers) PaneMenu(of *pane.Pane) []widget.MenuItem        { return p.menus.paneMenu(of) }
func (p *controllers) AgentServices(of *pane.Pane) agentpanel.Services { return p.agent.services(of) }

// config is the settings in force.
func (b *base) config() *config.Config { return &b.w.App.Settings.Config }

func (b *base) save(key, value string) { b.w.App.Settings.Save(key, value) }

// add registers an action that needs no frame.
func (b *base) add(id, label string, shortcuts config.Shortcuts, condition action.Condition, do func()) *action.Action {
	return b.w.Actions().Add(id, label, shortcuts, condition, action.Plain(do))
}

// addForPane registers an action on the active pane. Its condition must include that there is one.
func (b *base) addForPane(id, label string, shortcuts config.Shortcuts, condition action.Condition, do func(*pane.Pane)) *action.Action {
	return b.add(id, label, shortcuts, condition, func() { do(b.w.ActivePane()) })
}

// needsTerminal is the condition that a pane has the focus.
func (b *base) needsTerminal() string {
	if b.w.ActivePane() == nil {
		return "Go to a terminal first"
	}
	return ""
}

// needs returns a condition on the active pane, with the reason for when it fails.
func (b *base) needs(reason string, holds func(*pane.Pane) bool) action.Condition {
	return func() string {
		if p := b.w.ActivePane(); p != nil && !holds(p) {
			return reason
		}
		return b.needsTerminal()
	}
}

func (b *base) needsScrollback() action.Condition {
	return b.needs("This program has the whole screen", func(p *pane.Pane) bool { return !p.OnAlternateScreen() })
}

func (b *base) needsSelectedText() action.Condition {
	return b.needs("Select some text first", func(p *pane.Pane) bool { return strings.TrimSpace(p.Selection()) != "" })
}

// choose opens the palette with some items.
func (b *base) choose(items []widget.MenuItem) { b.w.Palette.Open(b.w.UI(), items) }

// soon runs do in the next frame. Use it for a click that changes the tabs, which must not change in the middle of a frame.
func (b *base) soon(do func()) { b.w.Env().Post(func(layout.Context) { do() }) }
