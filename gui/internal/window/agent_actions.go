package window

import (
	"slices"
	"strconv"

	"gioui.org/layout"

	"hearth/agentcore/event"
	"hearth/gui/internal/agentpanel"
	"hearth/gui/internal/widget"
)

func (w *Window) agentActions() []action {
	return slices.Concat(w.runActions(), w.conversationActions(), w.storedRunActions(), w.workflowActions(), w.panelActions())
}

func (w *Window) needsPanel(reason string, holds func(*agentpanel.Panel) bool) func() string {
	return w.needs(reason, func(p *pane) bool { return holds(p.agent) })
}

func (w *Window) needsRun() func() string {
	return w.needsPanel("Type agent and a goal first", (*agentpanel.Panel).HasRuns)
}

func (w *Window) onPanel(do func(*agentpanel.Panel)) func(layout.Context) {
	return plain(func() { do(w.activePane().agent) })
}

func (w *Window) runActions() []action {
	asking, used := w.needsPanel("The agent is not asking", (*agentpanel.Panel).Asking), w.needsRun()
	running := w.needsPanel("The agent is not working", func(p *agentpanel.Panel) bool { return p.Running() && p.Visible() })
	answer := func(choice event.Choice) func(layout.Context) {
		return w.onPanel(func(p *agentpanel.Panel) { p.Answer(choice) })
	}
	return []action{
		{"agent_allow_once", "Agent: allow once", "alt+1", asking, answer(event.AllowOnce)},
		{"agent_allow_run", "Agent: allow for this run", "alt+2", asking, answer(event.AllowRun)},
		{"agent_decline", "Agent: cancel the step", "alt+3", asking, answer(event.Decline)},
		{"agent_allow_next", "Agent: allow the next step only", "alt+4", asking, answer(event.AllowNext)},
		{"agent_edit", "Agent: edit the command first", "alt+5", asking, answer(event.Revise)},
		{"agent_decline_reason", "Agent: decline with a reason", "alt+6", asking, answer(agentpanel.Explain)},
		{"agent_allow_here", "Agent: always allow this in this folder", "alt+7", asking, answer(event.AllowHere)},
		{"agent_allow_host", "Agent: always allow this on this host", "alt+8", asking, answer(event.AllowOnHost)},
		{"agent_allow_tool", "Agent: always allow this tool", "alt+9", asking, answer(event.AllowTool)},
		{"agent_stop", "Agent: stop", "esc", running, w.onPanel((*agentpanel.Panel).Stop)},
		{"agent_pause", "Agent: pause or resume", "", w.needsPanel("The shown run is not under way", (*agentpanel.Panel).CanPause), w.onPanel((*agentpanel.Panel).Pause)},
		{"agent_run_again", "Agent: run again", "", w.needsPanel("Show a run of this pane that has ended", (*agentpanel.Panel).CanRunAgain), w.onPanel((*agentpanel.Panel).RunAgain)},
		{"agent_next_run", "Agent: next conversation", "", used, w.onPanel(func(p *agentpanel.Panel) { p.StepRun(1) })},
		{"agent_previous_run", "Agent: previous conversation", "", used, w.onPanel(func(p *agentpanel.Panel) { p.StepRun(-1) })},
		{"agent_close_run", "Agent: close this conversation", "", used, w.onPanel(func(p *agentpanel.Panel) { p.CloseRun(w.ui) })},
		{"agent_copy_answer", "Agent: copy the answer", "", used, func(gtx layout.Context) {
			if !w.activePane().agent.CopyAnswer(gtx) {
				w.ui.Toast("This run has no answer to copy.")
			}
		}},
		{"agent_copy_row", "Agent: copy a row…", "", w.needsPanel("The agent has done nothing yet", func(p *agentpanel.Panel) bool { return len(p.RowCopies()) > 0 }),
			w.onPanel(func(p *agentpanel.Panel) { w.palette.Open(w.ui, p.RowCopies()) })},
		{"agent_reasoning", "Agent: show or hide the reasoning", "ctrl+alt+shift+r", func() string {
			if w.workingChat() != nil {
				return ""
			}
			return used()
		}, plain(w.toggleReasoning)},
	}
}

func (w *Window) conversationActions() []action {
	shown := w.needsPanel("The agent's panel is not shown", (*agentpanel.Panel).CanReply)
	withJobs := func() string {
		if len(w.jobActions()) == 0 {
			return "The agent has no jobs here"
		}
		return ""
	}
	return []action{
		{"agent_reply", "Agent: reply", "alt+r", shown, w.onPanel((*agentpanel.Panel).Reply)},
		{"agent_new", "Agent: new conversation", "", w.needsRun(), w.onPanel((*agentpanel.Panel).NewConversation)},
		{"agent_maximize", "Agent: fill the window, or go back", "alt+z", shown, w.onPanel((*agentpanel.Panel).Maximize)},
		{"agent_jobs", "Agent: show or stop a job…", "", withJobs, plain(func() { w.palette.Open(w.ui, w.jobActions()) })},
	}
}

// jobActions are those of the active pane's jobs, and of the current chat's.
func (w *Window) jobActions() (items []widget.MenuItem) {
	if p := w.activePane(); p != nil {
		items = p.agent.JobActions()
	}
	if c := w.currentChat(); c != nil && c.JobPanel() != nil {
		items = append(items, c.JobPanel().JobActions()...)
	}
	return items
}

// workingChat is the run under way in the chat that has the keyboard, or nil.
func (w *Window) workingChat() *agentpanel.Panel {
	if c := w.currentChat(); c != nil && (c != w.chats.beside || w.chats.inSide) && c.Panel() != nil && c.Panel().Running() {
		return c.Panel()
	}
	return nil
}

func (w *Window) toggleReasoning() {
	panel := w.workingChat()
	if panel == nil {
		panel = w.activePane().agent
	}
	if !panel.ToggleReasoning() {
		w.ui.Toast(agentpanel.NoReasoning)
	}
}

func (w *Window) storedRunActions() []action {
	ended := w.needsPanel("Show a run that has ended", func(p *agentpanel.Panel) bool { return p.ShownRun() != "" })
	export := func(ids ...string) { agentpanel.ExportDialog(w.core, w.post, ids...).Open(w.ui) }
	return []action{
		{"agent_undo", "Agent: undo this run's edits…", "", w.needsPanel("Show an ended run that has edits", (*agentpanel.Panel).CanUndo), w.onPanel((*agentpanel.Panel).Undo)},
		{"agent_history", "Agent: earlier runs…", "", w.needs("", nil), plain(func() { w.activePane().browseRuns() })},
		{"agent_export", "Agent: export this run…", "", ended, w.onPanel(func(p *agentpanel.Panel) { export(p.ShownRun()) })},
		{"agent_export_pane", "Agent: export this pane's runs…", "", w.needsPanel("No run of this pane has ended", func(p *agentpanel.Panel) bool { return len(p.StoredRuns()) > 0 }),
			w.onPanel(func(p *agentpanel.Panel) { export(p.StoredRuns()...) })},
		{"agent_export_all", "Agent: export all stored runs…", "", nil, plain(func() { export() })},
		{"agent_delete_run", "Agent: delete this run from the history…", "", ended, w.onPanel(w.deleteRun)},
	}
}

func (p *pane) browseRuns() {
	w := p.w
	w.background(func() error {
		runs, err := w.core.History.Own()
		if err == nil {
			w.post(func(layout.Context) { agentpanel.Browse(w.ui, runs, p.agent.Open) })
		}
		return err
	})
}

func (w *Window) deleteRun(panel *agentpanel.Panel) {
	id := panel.ShownRun()
	remove := func(layout.Context) {
		if panel.ShownRun() == id {
			panel.CloseRun(w.ui)
		}
		w.background(func() error { return w.core.History.Remove(id) })
	}
	dialog := &widget.Dialog{Title: "Delete this run?", Text: "Its edits can then no longer be undone.", Default: "Cancel",
		Actions: []widget.Action{{Label: "Delete", Do: remove}, {Label: "Cancel"}}}
	dialog.Open(w.ui)
}

func (w *Window) panelActions() []action {
	shown, used, s := w.needsPanel("The agent's panel is not shown", (*agentpanel.Panel).Visible), w.needsRun(), &w.config.AgentPanel
	set := func(name, value string) func(layout.Context) {
		return plain(func() { w.saveSetting("agent_panel."+name, value) })
	}
	flip := func(name string, on *bool) func(layout.Context) {
		return plain(func() { w.saveSetting("agent_panel."+name, strconv.FormatBool(!*on)) })
	}
	return []action{
		{"agent_toggle_panel", "Agent: show or hide the panel", "ctrl+shift+g", used, w.onPanel((*agentpanel.Panel).Toggle)},
		{"agent_collapse", "Agent: collapse or expand the panel", "", used, w.onPanel((*agentpanel.Panel).Collapse)},
		{"agent_page_up", "Agent: scroll up", "alt+pageup", shown, w.onPanel(func(p *agentpanel.Panel) { p.Scroll(-1) })},
		{"agent_page_down", "Agent: scroll down", "alt+pagedown", shown, w.onPanel(func(p *agentpanel.Panel) { p.Scroll(1) })},
		{"agent_font_larger", "Agent: larger text", "", shown, w.onPanel(func(p *agentpanel.Panel) { p.Zoom(1) })},
		{"agent_font_smaller", "Agent: smaller text", "", shown, w.onPanel(func(p *agentpanel.Panel) { p.Zoom(-1) })},
		{"agent_panel_larger", "Agent: larger panel", "", shown, plain(func() { w.resizeAgentPanel(1) })},
		{"agent_panel_smaller", "Agent: smaller panel", "", shown, plain(func() { w.resizeAgentPanel(-1) })},
		{"agent_panel_fit", "Agent: fit the panel's height to the run", "", shown, set("height_percent", "0")},
		{"agent_expand_all", "Agent: expand all rows", "", nil, flip("expand_all", &s.ExpandAll)},
		{"agent_keep_collapsed", "Agent: keep collapsed", "", nil, flip("keep_collapsed", &s.KeepCollapsed)},
		{"agent_compact", "Agent: compact design", "", nil, plain(func() {
			w.saveSetting("agent_panel.design", map[string]string{"classic": "compact", "compact": "classic"}[s.Design])
		})},
		{"agent_panel_bottom", "Agent: panel at the bottom", "", nil, set("place", "bottom")},
		{"agent_panel_left", "Agent: panel on the left", "", nil, set("place", "left")},
		{"agent_panel_right", "Agent: panel on the right", "", nil, set("place", "right")},
	}
}
