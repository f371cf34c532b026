// Package pane is one terminal in a window, with its search bar, its agent panel and the card for a login's questions.
//
// A [Pane] joins a [sessions.Pane], which runs the program, to the [termview.View] that draws it.
// The session reports from its own goroutines and asks for a frame. [Pane.Poll] and [Pane.Update] then apply what it reported.
// Keys go from the view to [Pane.Press], which sends them to this pane, or to all panes of a tab that broadcasts.
//
// A pane belongs to the app, not to a window.
// It reaches the window that shows it through a [Host], and [Pane.MoveTo] gives it another while its program and its runs go on.
// Everything here needs the app's lock, unless its comment says otherwise.
package pane

import (
	"cmp"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"

	"gioui.org/layout"
	"mvdan.cc/sh/v3/shell"

	"hearth/agentcore/journal"
	"hearth/gui/internal/action"
	"hearth/gui/internal/agentpanel"
	"hearth/gui/internal/app"
	"hearth/gui/internal/future"
	"hearth/gui/internal/page"
	"hearth/gui/internal/question"
	"hearth/gui/internal/search"
	"hearth/gui/internal/termview"
	"hearth/gui/internal/widget"
	"hearth/sessions"
	"hearth/store/config"
	"hearth/store/layoutfile"
	"hearth/vt"
)

// Host is the window that shows a pane.
type Host interface {
	// Env is safe from any goroutine, and so is its queue.
	Env() *page.Env
	// ShowOutput asks for a frame, at the pace that suits the amount of output. It is safe from any goroutine.
	ShowOutput()
	Look() *termview.Look
	Actions() *action.Registry

	ActivePane() *Pane
	// InSight reports whether the user can be looking at a pane.
	InSight(*Pane) bool
	// Reveal brings a pane into view, and gives it the focus.
	Reveal(*Pane)
	// Refocus gives the focus to the current tab. Refocusing reports whether that is still pending.
	Refocus()
	Refocusing() bool
	// RemovePane closes a pane. It asks only about jobs of the agent that still run.
	RemovePane(*Pane)

	Handle(app.Event)
	Announce(title, text string)
	OpenLink(vt.Link)

	// The window passes these on to its controllers.
	HandlePaneEvent(*Pane, sessions.Event)
	PaneMenu(*Pane) []widget.MenuItem
	OpenFile(*Pane, vt.Link)
	OpenURL(*Pane, vt.Link)
	AgentServices(*Pane) agentpanel.Services
}

// Start says what a new pane runs, and where.
type Start struct {
	// Program is empty for the shell.
	Program []string
	Dir     string
	// Host is the one to connect to, if any. With Dormant, the pane waits for Enter first.
	Host    string
	Dormant bool
	// Session is the ID of a durable session on that host to attach, if any.
	Session string
	// Beside is a pane whose machine and folder replace Host and Dir.
	Beside *Pane
	// Env is nil for Hearth's own environment.
	Env []string
	// SavedAs is the ID that the pane had in a saved layout, if any. The pane starts with the scrollback saved under it.
	SavedAs string
	// Own says that the program's exit status becomes Hearth's.
	Own bool
}

// Pane is a terminal with all that belongs to it.
type Pane struct {
	// ID names the pane in a saved layout.
	ID string
	// Session and Queue are safe from any goroutine. The queue delivers in the window that holds the pane at that time.
	Session *sessions.Pane
	Queue   *future.Queue
	// Journal is nil unless the pane is recorded. The goroutines of runs read it too.
	Journal atomic.Pointer[journal.Recorder]

	View     *termview.View
	Search   *search.Bar
	Agent    *agentpanel.Panel
	Question *question.Card
	Tab      *Tab
	Machine  Machine
	// Draft is a goal that was typed in the spotlight and not started.
	Draft string

	app  *app.App
	host atomic.Pointer[Host]

	link    sessions.Link
	note    string // the status of a durable pane that is not connected
	title   string
	own     bool
	dormant bool // it was restored, and has not been asked to connect
	dead    bool // its program is gone, and it shows why
	ended   bool

	workers        []Worker
	missedInput    bool             // the tab's broadcast has skipped it, perhaps in the middle of a line
	agentState     agentpanel.State // as of the last frame
	openMenu       func(layout.Context)
	clipboardQuery vt.Event // its address is also the tag that receives the answer
}

// New starts a pane of grid cells in a window. The caller puts it in a tab.
func New(a *app.App, host Host, start Start, grid image.Point) *Pane {
	p := &Pane{app: a, own: start.Own, dormant: start.Dormant}
	p.ID = cmp.Or(start.SavedAs, layoutfile.NewPaneID())
	p.host.Store(&host)
	p.Queue = future.NewRelay(func() *future.Queue { return p.Host().Env().Queue })
	p.Question = question.New(p.Wake, func(text string) { p.Tell(app.Notice{Text: text}) })
	p.Session = sessions.Start(p.spec(start, grid), p)
	p.View = termview.New(p.Session, p, host.Look())
	p.Search = search.New(p.Session, p.Wake)
	p.Agent = agentpanel.New(p)
	p.title, p.link = p.Session.Title(), p.Session.Link()
	p.DescribeMachine()
	return p
}

func (p *Pane) spec(start Start, grid image.Point) sessions.Spec {
	settings := p.settings()
	spec := sessions.Spec{
		Program: start.Program,
		Dir:     start.Dir,
		Env:     start.Env,
		Cols:    grid.X,
		Rows:    grid.Y,
		Options: p.app.Settings.TerminalOptions(),
		Agent:   sessions.AgentCommand{Name: settings.Agent.Name, IgnoreCase: settings.Agent.IgnoreCase, Off: settings.Agent.Name == ""},
		Hosts:   p.app.Core.Hosts,
	}
	spec.OnCommand = p.app.Core.Commands.Add
	if len(spec.Program) == 0 {
		spec.Program = p.shell()
	}
	if settings.Terminal.ShellIntegration {
		spec.ScriptDir = filepath.Join(p.app.Dirs.Cache, "shell")
		spec.Self, _ = os.Executable() // on error, a typed ssh runs plain OpenSSH
	}
	if start.SavedAs != "" {
		spec.Earlier = p.app.EarlierOutput(start.SavedAs)
	}
	if start.Beside != nil {
		spec.Beside, spec.Remote = start.Beside.Session, start.Beside.Session.Beside()
	} else if start.Host != "" {
		spec.Remote = &sessions.Remote{Host: start.Host, Session: start.Session, Store: p.app.Core.Hosts}
	}
	if spec.Remote != nil {
		spec.Remote.Asker, spec.Remote.Dormant = p.Question, start.Dormant
	}
	return spec
}

func (p *Pane) shell() []string {
	line := p.settings().Terminal.Shell
	if runtime.GOOS == "windows" { // where a backslash escapes nothing
		line = strings.ReplaceAll(line, `\`, `\\`)
	}
	argv, err := shell.Fields(line, nil)
	if err != nil {
		p.report(fmt.Errorf("terminal.shell cannot be read (%w), so your usual shell is used", err))
	}
	if len(argv) == 0 {
		return sessions.DefaultProgram()
	}
	return argv
}

// Host is the window that shows the pane now. It is safe from any goroutine.
func (p *Pane) Host() Host { return *p.host.Load() }

// MoveTo gives the pane to another window.
func (p *Pane) MoveTo(host Host) {
	p.host.Store(&host)
	p.View.SetLook(host.Look())
	p.openMenu = nil
	p.Queue.Wake() // the old window may close before it has delivered
}

// Finish is End for a pane that the user has closed, which also ends a durable session.
func (p *Pane) Finish() {
	if p.Session.SessionID() != "" && !p.Session.Closed() {
		p.app.AwaitClosed(p.Session.Finish())
		if p.link != sessions.Connected {
			notice := "If the session on " + p.Name() + " cannot be reached now, it runs on. The host's menu lists it."
			p.Host().Handle(app.Notice{Text: notice})
		}
	}
	p.End()
}

// End hangs up on the program, and stops the pane's runs. A durable session goes on.
func (p *Pane) End() {
	p.ended = true
	p.StopJournal()
	p.Session.Close()
	p.Search.Close()
	p.app.AwaitClosed(p.Agent.Close())
}

// StopJournal ends the recording, if there is one.
func (p *Pane) StopJournal() {
	if recorder := p.Journal.Swap(nil); recorder != nil {
		recorder.Stop()
	}
}

// ApplySettings follows a change of the settings.
func (p *Pane) ApplySettings() {
	p.Session.SetOptions(p.app.Settings.TerminalOptions())
	if recorder := p.Journal.Load(); recorder != nil {
		recorder.Apply(p.settings().Journal)
	}
}

// Tell gives an event to the pane's window. It is safe from any goroutine.
func (p *Pane) Tell(e app.Event) {
	p.Queue.Post(func(layout.Context) { p.Host().Handle(e) })
}

// Output implements [sessions.Observer].
func (p *Pane) Output() { p.Host().ShowOutput() }

// Events implements [sessions.Observer].
func (p *Pane) Events() { p.Host().ShowOutput() }

// Wake asks for a frame. It is safe from any goroutine.
func (p *Pane) Wake() { p.Host().Env().Wake() }

// Hint implements [agentpanel.Host].
func (p *Pane) Hint(action string) string { return p.Host().Actions().Hint(action) }

// Services implements [agentpanel.Host].
func (p *Pane) Services() agentpanel.Services { return p.Host().AgentServices(p) }

// Link says whether the pane is local, or else the state of its connection.
func (p *Pane) Link() sessions.Link { return p.link }

// Title is the one that the program has set.
func (p *Pane) Title() string { return p.title }

// Dormant reports whether the pane was restored, and waits for Enter before it connects.
func (p *Pane) Dormant() bool { return p.dormant }

// Dead reports whether the program is gone, and the pane only shows why.
func (p *Pane) Dead() bool { return p.dead }

// Ended reports whether the pane has closed.
func (p *Pane) Ended() bool { return p.ended }

// NeedsUser reports whether a login or the agent waits for an answer.
func (p *Pane) NeedsUser() bool { return p.Question.Asking() || p.Agent.State() == agentpanel.NeedsYou }

// With runs use on the pane's terminal.
func (p *Pane) With(use func(*vt.Terminal)) { p.Session.With(use) }

// OnAlternateScreen reports whether a full-screen program is running.
func (p *Pane) OnAlternateScreen() (alternate bool) {
	p.With(func(term *vt.Terminal) { alternate = term.OnAlternateScreen() })
	return alternate
}

// BracketsPaste reports whether the program can tell a paste from typing.
func (p *Pane) BracketsPaste() (brackets bool) {
	p.With(func(term *vt.Terminal) { brackets = term.BracketsPaste() })
	return brackets
}

// AtShellPrompt reports whether the shell waits, and no other program runs.
func (p *Pane) AtShellPrompt() bool {
	_, busy := p.Session.Busy()
	return !busy && !p.OnAlternateScreen()
}

// Selection is the selected text, without the line breaks around it.
func (p *Pane) Selection() (text string) {
	p.With(func(term *vt.Terminal) { text = term.SelectedText() })
	return strings.Trim(text, "\n")
}

func (p *Pane) settings() *config.Config { return &p.app.Settings.Config }

func (p *Pane) ui() *widget.UI { return p.Host().Env().UI }

func (p *Pane) report(err error) { p.Host().Handle(app.Problem{Err: err}) }
