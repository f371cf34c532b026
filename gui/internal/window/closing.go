package window

import (
	"fmt"
	"slices"
	"strings"

	"gioui.org/layout"
	"github.com/dustin/go-humanize/english"

	"hearth/gui/internal/agentpanel"
	"hearth/gui/internal/pane"
	"hearth/gui/internal/termview"
	"hearth/gui/internal/widget"
)

// Closer closes panes, tabs and windows, after asking about what would be lost.
type Closer struct {
	w      *Window
	dialog *widget.Dialog // the latest question
}

// loss lists what would be lost if something closed.
type loss struct {
	unsaved []string
	busy    []string
	panels  []*agentpanel.Panel // which may have jobs
	// detaches says that durable sessions would be detached, and keep running.
	detaches bool
}

func (l *loss) addPane(p *pane.Pane) {
	if program, busy := p.Session.Busy(); busy && (!l.detaches || p.Session.SessionID() == "") {
		l.busy = append(l.busy, termview.Legible(program))
	}
	if p.Agent.Running() {
		l.busy = append(l.busy, "an agent run")
	}
	l.panels = append(l.panels, p.Agent)
}

func (l *loss) addTabs(tabs []*pane.Tab) {
	for _, t := range tabs {
		for _, p := range t.Panes() {
			l.addPane(p)
		}
		screen := ScreenOf(t)
		if screen != nil && screen.Unsaved != nil {
			l.unsaved = append(l.unsaved, screen.Unsaved()...)
		}
		if screen != nil && screen.JobPanel != nil && screen.JobPanel() != nil {
			l.panels = append(l.panels, screen.JobPanel())
		}
	}
}

// addOutsideTabs adds what a window holds besides its tabs.
func (l *loss) addOutsideTabs(w *Window) {
	for _, h := range w.hooks {
		if h.Busy != nil {
			l.busy = append(l.busy, h.Busy()...)
		}
		if h.JobPanels != nil {
			l.panels = append(l.panels, h.JobPanels()...)
		}
	}
}

func (l *loss) addScheduledJobs(w *Window) {
	if w.App.Scheduler.Busy() {
		l.busy = append(l.busy, "a job")
	}
}

// lossOf returns what closing some tabs would lose. Closing the last tab also closes the window, and closing the last window ends the app.
func (c *Closer) lossOf(tabs []*pane.Tab) loss { return c.addLossOf(loss{}, tabs) }

func (c *Closer) addLossOf(l loss, tabs []*pane.Tab) loss {
	l.addTabs(tabs)
	if len(tabs) == c.w.Tabs.Len() {
		l.addOutsideTabs(c.w)
		if len(c.w.Others()) == 0 {
			l.addScheduledJobs(c.w)
		}
	}
	return l
}

// ClosePane closes a pane, and with the last one its tab.
func (c *Closer) ClosePane(p *pane.Pane) {
	var l loss
	if p.Tab.IsSplit() {
		l.addPane(p)
	} else {
		l = c.lossOf([]*pane.Tab{p.Tab})
	}
	c.confirm("pane", l, func() { c.w.removePane(p) })
}

func (c *Closer) closeEndedPane(p *pane.Pane) {
	c.ConfirmJobs("pane", []*agentpanel.Panel{p.Agent}, func() { c.w.removePane(p) })
}

// CloseTabs closes some tabs. what names them in the confirmation, such as "other tabs".
func (c *Closer) CloseTabs(what string, tabs ...*pane.Tab) {
	c.confirm(what, c.lossOf(tabs), func() {
		for _, t := range tabs {
			c.w.removeTab(t)
		}
	})
}

// CloseWindow closes the window.
func (c *Closer) CloseWindow() {
	c.confirm("window", c.addLossOf(loss{detaches: true}, c.w.Tabs.Tabs()), func() {
		c.notifyDurableSessions()
		c.w.Close()
	})
}

// notifyDurableSessions shows in another window that this window's durable sessions keep running,
// because the next start will not attach them.
func (c *Closer) notifyDurableSessions() {
	var hosts []string
	for _, p := range c.w.Tabs.Panes() {
		if host := termview.Legible(p.Session.Host()); p.Session.SessionID() != "" && !slices.Contains(hosts, host) {
			hosts = append(hosts, host)
		}
	}
	if others := c.w.Others(); hosts != nil && len(others) > 0 {
		others[0].UI().Toast("Durable sessions go on, on " + english.WordSeries(hosts, "and") + ". The host's menu lists them.")
		others[0].Env().Wake()
	}
}

// Quit closes all windows.
func (c *Closer) Quit() {
	l := loss{detaches: true}
	for _, w := range append(c.w.Others(), c.w) {
		l.addTabs(w.Tabs.Tabs())
		l.addOutsideTabs(w)
	}
	l.addScheduledJobs(c.w)
	c.confirm("windows", l, c.w.App.Quit)
}

// MoveTab is [Window.MoveTab]. Moving the last tab closes the window, so it first asks about what that would end.
func (c *Closer) MoveTab(t *pane.Tab, to *Window) {
	var l loss
	if c.w.Tabs.Len() == 1 {
		l.addOutsideTabs(c.w)
	}
	c.confirm("window", l, func() {
		if c.w.Tabs.Index(t) >= 0 && !to.native.closing { // the tab or the window may have closed while the dialog was open
			c.w.MoveTab(t, to)
		}
	})
}

// confirm asks each question that a loss needs, and calls proceed if the user agrees to all.
func (c *Closer) confirm(what string, l loss, proceed func()) {
	c.confirmUnsaved(l.unsaved, func() {
		c.confirmBusy(what, l.busy, func() {
			c.ConfirmJobs(what, l.panels, proceed)
		})
	})
}

func (c *Closer) confirmUnsaved(unsaved []string, proceed func()) {
	if len(unsaved) == 0 {
		proceed()
		return
	}
	c.ask(&widget.Dialog{
		Title:   "Discard unsaved changes?",
		Text:    "Not saved: " + english.WordSeries(unsaved, "and") + ".",
		Actions: []widget.Action{{Label: "Cancel"}, {Label: "Discard", Do: func(layout.Context) { proceed() }}},
		Default: "Cancel",
	})
}

func (c *Closer) confirmBusy(what string, busy []string, proceed func()) {
	if len(busy) == 0 || !c.w.App.Settings.Config.Window.ConfirmClose {
		proceed()
		return
	}
	slices.Sort(busy)
	c.ask(&widget.Dialog{
		Title:   fmt.Sprintf("Close the %s?", what),
		Text:    fmt.Sprintf("That ends %s.", strings.Join(slices.Compact(busy), ", ")),
		Actions: []widget.Action{{Label: "Cancel"}, {Label: "Close", Do: func(layout.Context) { proceed() }}},
		Default: "Close",
	})
}

// ConfirmJobs asks what to do with the jobs that the agent has left running, if there are any, and then calls proceed.
// No setting turns the question off, because nothing in Hearth would show those jobs afterwards.
func (c *Closer) ConfirmJobs(what string, panels []*agentpanel.Panel, proceed func()) {
	var jobs []string
	for _, panel := range panels {
		jobs = append(jobs, panel.RunningJobs()...)
	}
	if len(jobs) == 0 {
		proceed()
		return
	}
	c.ask(agentpanel.JobsDialog(what, jobs, func(stop bool) {
		if stop {
			for _, panel := range panels {
				panel.StopJobs()
			}
		}
		proceed()
	}))
}

func (c *Closer) ask(dialog *widget.Dialog) {
	if c.dialog != nil {
		c.dialog.Close()
	}
	c.dialog = dialog
	dialog.Open(c.w.UI())
}
