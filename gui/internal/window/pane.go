package window

import (
	"cmp"
	"fmt"
	"image"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"

	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/op"
	"mvdan.cc/sh/v3/shell"

	"hearth/agentcore/journal"
	"hearth/gui/internal/agentpanel"
	"hearth/gui/internal/question"
	"hearth/gui/internal/search"
	"hearth/gui/internal/termview"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/sessions"
	"hearth/vt"
)

// pane is a terminal with its search bar and its agent panel. It is the host
// of all three.
type pane struct {
	w        *Window
	tab      *tab
	session  *sessions.Pane
	view     *termview.View
	search   *search.Bar
	agent    *agentpanel.Panel
	question *question.Card
	// journal is nil unless the pane is recorded. The goroutines of runs read it too.
	journal atomic.Pointer[journal.Recorder]

	link           sessions.Link
	dormant        bool // it was restored, and has not been asked to connect
	missedInput    bool // the tab's broadcast has passed it by, perhaps in the middle of a line
	title          string
	where          paneMachine
	draft          string           // a goal that was typed in the spotlight and not started
	agentState     agentpanel.State // as of the last frame
	own            bool             // it runs the window's own program
	dead           bool             // its program is gone, and it shows why
	ended          bool
	openMenu       func(layout.Context)
	clipboardQuery vt.Event // also the tag that its answer comes to
}

// start says what a new pane runs, and where.
type start struct {
	program []string // empty for the shell
	dir     string
	host    string // to connect to
	dormant bool   // it waits for Enter before connecting
	beside  *pane  // whose machine and directory to take
}

func (w *Window) newPane(s start) *pane {
	grid := cmp.Or(w.wantedGrid, usualGrid)
	spec := sessions.Spec{Program: s.program, Dir: s.dir, Cols: grid.X, Rows: grid.Y, Options: w.terminalOptions(), Agent: w.agentCommand()}
	spec.Hosts = w.core.Hosts
	if len(spec.Program) == 0 {
		spec.Program = w.shell()
	}
	if s.beside != nil {
		spec.Beside, s.host = s.beside.session, s.beside.session.Host()
	}
	if w.config.Terminal.ShellIntegration {
		spec.ScriptDir = filepath.Join(w.options.Dirs.Cache, "shell")
	}
	p := &pane{w: w}
	p.question = w.newQuestionCard()
	if s.host != "" {
		spec.Remote = &sessions.Remote{Host: s.host, Book: w.core.Hosts, Asker: p.question, Dormant: s.dormant}
	}
	p.session = sessions.Start(spec, p)
	p.view = termview.New(p.session, p, &w.look)
	p.search = search.New(p.session, w.native.Invalidate)
	p.agent = agentpanel.New(p)
	p.title, p.link, p.dormant = p.session.Title(), p.session.Link(), s.dormant
	p.describeMachine()
	return p
}

func (w *Window) shell() []string {
	line := w.config.Terminal.Shell
	if runtime.GOOS == "windows" { // where a backslash escapes nothing
		line = strings.ReplaceAll(line, `\`, `\\`)
	}
	argv, err := shell.Fields(line, nil)
	if err != nil {
		w.showError(fmt.Errorf("terminal.shell cannot be read (%w), so your usual shell is used", err))
	}
	if len(argv) == 0 {
		return sessions.DefaultProgram()
	}
	return argv
}

func (p *pane) end() {
	p.ended = true
	p.stopJournal()
	p.session.Close()
	p.search.Close()
	done := p.agent.Close()
	p.w.ending.Go(func() { <-done })
}

// Output, Events and Wake are called from other goroutines.

func (p *pane) Output() { p.w.pacer.request() }
func (p *pane) Events() { p.w.pacer.request() }
func (p *pane) Wake()   { p.w.native.Invalidate() }

func (p *pane) Shortcut(gtx layout.Context, e key.Event) bool {
	if p.ended {
		return true
	}
	p.tab.active = p
	p.interruptAgent(e)
	return p.w.shortcut(gtx, e)
}

func (p *pane) Press(k vt.Key) {
	if p.dead && k.Code == vt.KeyEnter && k.Action == vt.Press {
		p.closeDead()
		return
	}
	if p.question.Asking() && p.link == sessions.Connecting {
		p.w.refocus = true // a password belongs in the card
		return
	}
	if k.Action == vt.Release || k.Code >= vt.KeyLeftShift && k.Code <= vt.KeyLeftSuper { // it adds nothing to a line
		for _, to := range p.audience() {
			to.session.Press(k)
		}
		return
	}
	p.send(func(to *pane) {
		to.dormant = to.dormant && k.Code != vt.KeyEnter
		to.session.Press(k)
	})
}

func (p *pane) update(gtx layout.Context) {
	if p.search.Focused(gtx) {
		p.w.takeShortcuts(gtx, p.w.filtersOf("copy")) // the match, not the query
	}
	if p.search.Update(gtx) {
		p.view.Focus(gtx)
	}
	p.view.Highlight = p.search.Pattern()
	p.view.Update(gtx)
	p.answerClipboardQuery(gtx)
	if !p.ended && !p.w.refocus && p.focused(gtx) {
		p.tab.active = p
	}
}

func (p *pane) focused(gtx layout.Context) bool {
	return gtx.Focused(p.view) || p.search.Focused(gtx) || p.question.Focused(gtx) || p.agent.Focused(gtx)
}

// updateQuestion runs for every pane, shown or not. A question gets the
// keyboard only if its pane had it.
func (p *pane) updateQuestion(gtx layout.Context) {
	had := p.focused(gtx)
	if !p.question.Update(gtx) {
		return
	}
	p.w.refocus = p.w.refocus || had
	if p.question.Asking() && !p.inSight() {
		p.announce("A question is waiting.")
	}
}

func (p *pane) needsUser() bool { return p.question.Asking() || p.agent.State() == agentpanel.NeedsYou }

func (p *pane) layout(gtx layout.Context) layout.Dimensions {
	return layout.Flex{Axis: layout.Vertical}.Layout(gtx,
		layout.Flexed(1, p.layoutTerminal),
		layout.Rigid(func(gtx layout.Context) layout.Dimensions {
			if p.agent.Docked() {
				return layout.Dimensions{}
			}
			return p.agent.Layout(gtx, p.w.ui)
		}),
	)
}

func (p *pane) layoutTerminal(gtx layout.Context) layout.Dimensions {
	ui := p.w.ui
	dims := p.view.Layout(gtx, ui, p.w.colors.Terminal.Background)
	switch t := p.tab; {
	case t.broadcast:
		p.layoutBroadcastMark(gtx, dims.Size)
	case t.isSplit() && !t.zoomed && t.active == p:
		theme.Fill(gtx.Ops, image.Rect(0, 0, dims.Size.X, gtx.Dp(2)), theme.Mix(ui.Background, ui.Accent, 0.4))
	}
	p.layoutEdge(gtx, dims.Size)
	p.layoutJournalMark(gtx)
	p.search.Layout(gtx, ui)
	if p.question.Asking() {
		gtx := gtx
		gtx.Constraints.Min = gtx.Constraints.Max
		layout.Center.Layout(gtx, func(gtx layout.Context) layout.Dimensions {
			return layout.UniformInset(2*theme.Step).Layout(gtx, widget.Width(560, func(gtx layout.Context) layout.Dimensions { return p.question.Layout(gtx, ui) }))
		})
	}
	if p.openMenu != nil {
		p.openMenu(gtx)
		p.openMenu = nil
	}
	if p.view.Highlight != p.search.Pattern() {
		gtx.Execute(op.InvalidateCmd{})
	}
	return dims
}

// with runs use on the pane's terminal.
func (p *pane) with(use func(*vt.Terminal)) { p.session.With(use) }

func (p *pane) onAlternateScreen() (alternate bool) {
	p.with(func(term *vt.Terminal) { alternate = term.OnAlternateScreen() })
	return alternate
}
