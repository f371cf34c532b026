package window

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"gioui.org/io/system"
	"gioui.org/layout"

	"hearth/gui/internal/agentpanel"
	"hearth/gui/internal/termview"
	"hearth/gui/internal/widget"
)

// endingLimit bounds the wait for agents' commands and for transfers when the window has closed.
const endingLimit = 5 * time.Second

// confirmClosing asks before programs in panes are ended and about the jobs of panes and chats, and reports whether
// it did ask; then it calls proceed if the user agrees.
func (w *Window) confirmClosing(what string, panes []*pane, proceed func(), chats ...*chatHost) bool {
	if again := func() { w.closeIfAgreed(what, panes, proceed) }; what == "window" && (w.confirmDiscarding(again) || w.confirmWorkflows(w.tabs, again)) {
		return true
	}
	if what == "window" || len(w.tabs) == 1 && len(panes) > 0 && len(panes) == len(w.panes()) {
		chats = w.chats.open // they go with the last tab
	}
	panels := jobPanels(panes, chats...)
	afterJobs := func() {
		if !w.confirmJobs(what, panels, proceed) {
			proceed()
		}
	}
	return w.confirmEnding(what, panes, afterJobs) || w.confirmJobs(what, panels, proceed)
}

// jobPanels lists the agent's panels of panes and chats.
func jobPanels(panes []*pane, chats ...*chatHost) (panels []*agentpanel.Panel) {
	for _, p := range panes {
		panels = append(panels, p.agent)
	}
	for _, c := range chats {
		if panel := c.JobPanel(); panel != nil {
			panels = append(panels, panel)
		}
	}
	return panels
}

// confirmJobs asks what becomes of the jobs that the agent has left running, and reports whether it did ask.
// No setting turns it off, since nothing in Hearth would show those jobs afterwards.
func (w *Window) confirmJobs(what string, panels []*agentpanel.Panel, proceed func()) bool {
	var jobs []string
	for _, panel := range panels {
		jobs = append(jobs, panel.RunningJobs()...)
	}
	if len(jobs) == 0 {
		return false
	}
	if w.confirming != nil {
		w.confirming.Close()
	}
	w.confirming = agentpanel.JobsDialog(what, jobs, func(stop bool) {
		for _, panel := range panels {
			if stop {
				panel.StopJobs()
			}
		}
		proceed()
	})
	w.confirming.Open(w.ui)
	return true
}

// confirmEnding is the question about programs and runs that closing would end.
func (w *Window) confirmEnding(what string, panes []*pane, proceed func()) bool {
	var busy []string
	for _, p := range panes {
		if program, ok := p.session.Busy(); ok {
			busy = append(busy, termview.Legible(program))
		}
		if p.agent.Running() {
			busy = append(busy, "an agent run")
		}
	}
	if len(panes) == len(w.panes()) && w.sides.filePanel.Transferring() {
		busy = append(busy, "a file transfer")
	}
	if what == "window" || len(w.tabs) == 1 && len(panes) == len(w.panes()) {
		busy = append(busy, w.fleetBusy()...)
	}
	slices.Sort(busy)
	if busy = slices.Compact(busy); len(busy) == 0 || !w.config.Window.ConfirmClose {
		return false
	}
	if w.confirming != nil {
		w.confirming.Close()
	}
	w.confirming = &widget.Dialog{
		Title: fmt.Sprintf("Close the %s?", what), Text: fmt.Sprintf("That ends %s.", strings.Join(busy, ", ")),
		Actions: []widget.Action{{Label: "Cancel"}, {Label: "Close", Do: func(layout.Context) { proceed() }}},
		Default: "Close",
	}
	w.confirming.Open(w.ui)
	return true
}

func (w *Window) closeIfAgreed(what string, panes []*pane, proceed func(), chats ...*chatHost) {
	if !w.confirmClosing(what, panes, proceed, chats...) {
		proceed()
	}
}

func (w *Window) requestClosePane(p *pane) {
	w.closeIfAgreed("pane", []*pane{p}, func() { w.removePane(p) })
}

func (w *Window) requestCloseTabs(what string, tabs ...*tab) {
	var panes []*pane
	var chats []*chatHost
	for _, t := range tabs {
		panes = append(panes, t.panes()...)
		if c, ok := t.page.(*chatHost); ok {
			chats = append(chats, c)
		}
	}
	w.closeIfAgreed(what, panes, func() {
		for _, t := range tabs {
			w.removeTab(t)
		}
	}, chats...)
}

func (w *Window) requestCloseOthers(kept *tab) {
	others := slices.DeleteFunc(slices.Clone(w.tabs), func(t *tab) bool { return t == kept })
	w.requestCloseTabs("other tabs", others...)
}

func (w *Window) tabsToTheRight() []*tab {
	return slices.Clone(w.tabs[slices.Index(w.tabs, w.current)+1:])
}

func (w *Window) needsTabsToTheRight() string {
	if len(w.tabsToTheRight()) == 0 {
		return "This is the last tab"
	}
	return ""
}

func (w *Window) close() {
	if !w.closing {
		w.closing = true
		w.native.Perform(system.ActionClose)
		w.native.Invalidate() // or Gio may sleep on the request until the next input
	}
}

func (w *Window) shutDown() {
	if w.result.Err == nil {
		w.result.Err = w.saveLastLayout()
	}
	if w.saving != nil {
		<-w.saving
	}
	for _, p := range w.panes() {
		p.end()
	}
	for len(w.chats.open) > 0 {
		w.chats.open[0].close()
	}
	w.endFleet()
	w.sides.sidebar.Close()
	transfers := w.sides.filePanel.Close()
	w.ending.Go(func() { <-transfers })
	ended := make(chan struct{})
	go func() {
		w.ending.Wait()
		close(ended)
	}()
	select {
	case <-ended:
	case <-time.After(endingLimit):
	}
	if err := w.core.Close(); w.result.Err == nil {
		w.result.Err = err
	}
}
