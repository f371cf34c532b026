package controller

import (
	"context"

	"gioui.org/layout"

	"hearth/agentcore/event"
	"hearth/agentcore/history"
	"hearth/gui/internal/action"
	"hearth/gui/internal/agentpanel"
	"hearth/gui/internal/page"
	"hearth/gui/internal/pane"
	"hearth/gui/internal/widget"
	"hearth/store/config"
	"hearth/store/policy"
)

// cardAnswers are the actions that answer a card.
var cardAnswers = []struct {
	id, label string
	shortcuts config.Shortcuts
	choice    event.Choice
}{
	{"agent_allow_once", "Agent: allow once", "alt+1", event.AllowOnce},
	{"agent_allow_run", "Agent: allow for this run", "alt+2", event.AllowRun},
	{"agent_decline", "Agent: cancel the step", "alt+3", event.Decline},
	{"agent_allow_next", "Agent: allow the next step only", "alt+4", event.AllowNext},
	{"agent_edit", "Agent: edit the command first", "alt+5", event.Revise},
	{"agent_decline_reason", "Agent: decline with a reason", "alt+6", agentpanel.Explain},
	{"agent_allow_here", "Agent: always allow this in this folder", "alt+7", event.AllowHere},
	{"agent_allow_host", "Agent: always allow this on this host", "alt+8", event.AllowOnHost},
	{"agent_allow_tool", "Agent: always allow this tool", "alt+9", event.AllowTool},
}

// cardChoice returns the answer that an action gives to a card, if it gives one.
func cardChoice(id string) (choice event.Choice, ok bool) {
	for _, answer := range cardAnswers {
		if answer.id == id {
			return answer.choice, true
		}
	}
	return choice, false
}

// needsPanel returns a condition on the panel of the active pane.
func (b *base) needsPanel(reason string, holds func(*agentpanel.Panel) bool) action.Condition {
	return b.needs(reason, func(p *pane.Pane) bool { return holds(p.Agent) })
}

func (b *base) needsRun() action.Condition {
	return b.needsPanel("Type agent and a goal first", (*agentpanel.Panel).HasRuns)
}

func (b *base) needsEndedRun() action.Condition {
	return b.needsPanel("Show a run that has ended", func(p *agentpanel.Panel) bool { return p.ShownRun() != "" })
}

// addForPanel registers an action on the panel of the active pane.
func (b *base) addForPanel(id, label string, keys config.Shortcuts, condition action.Condition, do func(*agentpanel.Panel)) *action.Action {
	return b.addForPane(id, label, keys, condition, func(p *pane.Pane) { do(p.Agent) })
}

func (c *agentController) register() {
	asking := c.needsPanel("The agent is not asking", (*agentpanel.Panel).Asking)
	for _, answer := range cardAnswers {
		c.addForPanel(answer.id, answer.label, answer.shortcuts, asking, func(p *agentpanel.Panel) { p.Answer(answer.choice) })
	}
	c.registerRunActions()
	c.registerConversationActions()
	c.registerStoredRunActions()
}

func (c *agentController) registerRunActions() {
	var (
		used    = c.needsRun()
		running = c.needsPanel("The agent is not working", func(p *agentpanel.Panel) bool { return p.Running() && p.Visible() })
		going   = c.needsPanel("The shown run is not under way", (*agentpanel.Panel).CanPause)
		ended   = c.needsPanel("Show a run of this pane that has ended", (*agentpanel.Panel).CanRunAgain)
		hasRows = c.needsPanel("The agent has done nothing yet", func(p *agentpanel.Panel) bool { return len(p.RowCopies()) > 0 })
	)
	reasons := func() string {
		if c.chats.workingPanel() != nil {
			return ""
		}
		return used()
	}
	c.addForPanel("agent_stop", "Agent: stop", "esc", running, (*agentpanel.Panel).Stop).YieldsKey = c.programWantsKey
	c.addForPanel("agent_pause", "Agent: pause or resume", "", going, (*agentpanel.Panel).Pause)
	c.addForPanel("agent_run_again", "Agent: run again", "", ended, (*agentpanel.Panel).RunAgain).Requires(policy.Agent)
	c.addForPanel("agent_next_run", "Agent: next conversation", "", used, func(p *agentpanel.Panel) { p.StepRun(1) })
	c.addForPanel("agent_previous_run", "Agent: previous conversation", "", used, func(p *agentpanel.Panel) { p.StepRun(-1) })
	c.addForPanel("agent_close_run", "Agent: close this conversation", "", used, func(p *agentpanel.Panel) { p.CloseRun(c.w.UI()) })
	c.w.Actions().Add("agent_copy_answer", "Agent: copy the answer", "", used, c.copyAnswer)
	c.addForPanel("agent_copy_row", "Agent: copy a row…", "", hasRows, func(p *agentpanel.Panel) { c.choose(p.RowCopies()) })
	c.add("agent_reasoning", "Agent: show or hide the reasoning", "ctrl+alt+shift+r", reasons, c.toggleReasoning)
}

func (c *agentController) registerConversationActions() {
	shown := c.needsPanel("The agent's panel is not shown", (*agentpanel.Panel).CanReply)
	hasJobs := action.If(func() bool { return len(c.jobItems()) > 0 }, "The agent has no jobs here")
	c.addForPanel("agent_reply", "Agent: reply", "alt+r", shown, (*agentpanel.Panel).Reply)
	c.addForPanel("agent_new", "Agent: new conversation", "", c.needsRun(), (*agentpanel.Panel).NewConversation)
	c.addForPanel("agent_maximize", "Agent: fill the window, or go back", "alt+z", shown, (*agentpanel.Panel).Maximize)
	c.add("agent_jobs", "Agent: show or stop a job…", "", hasJobs, func() { c.choose(c.jobItems()) })
}

func (c *agentController) registerStoredRunActions() {
	var (
		ended   = c.needsEndedRun()
		edited  = c.needsPanel("Show an ended run that has edits", (*agentpanel.Panel).CanUndo)
		anyKept = c.needsPanel("No run of this pane has ended", func(p *agentpanel.Panel) bool { return len(p.StoredRuns()) > 0 })
	)
	export := func(ids ...string) { agentpanel.ExportDialog(c.w.App.Core, c.w.Env().Queue, ids...).Open(c.w.UI()) }
	c.addForPanel("agent_undo", "Agent: undo this run's edits…", "", edited, (*agentpanel.Panel).Undo)
	c.addForPanel("agent_history", "Agent: earlier runs…", "", c.needsTerminal, c.browseRuns)
	c.addForPanel("agent_export", "Agent: export this run…", "", ended, func(p *agentpanel.Panel) { export(p.ShownRun()) })
	c.addForPanel("agent_export_pane", "Agent: export this pane's runs…", "", anyKept, func(p *agentpanel.Panel) {
		export(p.StoredRuns()...)
	})
	c.add("agent_export_all", "Agent: export all stored runs…", "", nil, func() { export() })
	c.addForPanel("agent_delete_run", "Agent: delete this run from the history…", "", ended, c.deleteRun)
}

func (c *agentController) copyAnswer(gtx layout.Context) {
	if !c.w.ActivePane().Agent.CopyAnswer(gtx) {
		c.w.UI().Toast("This run has no answer to copy.")
	}
}

// jobItems returns the palette items for the jobs of the active pane and of the current chat.
func (c *agentController) jobItems() (items []widget.MenuItem) {
	if p := c.w.ActivePane(); p != nil {
		items = p.Agent.JobActions()
	}
	if chat := c.chats.current(); chat != nil && chat.JobPanel() != nil {
		items = append(items, chat.JobPanel().JobActions()...)
	}
	return items
}

func (c *agentController) toggleReasoning() {
	panel := c.chats.workingPanel()
	if panel == nil {
		panel = c.w.ActivePane().Agent
	}
	if !panel.ToggleReasoning() {
		c.w.UI().Toast(agentpanel.NoReasoning)
	}
}

func (c *agentController) browseRuns(panel *agentpanel.Panel) {
	env := c.w.Env()
	list := func(context.Context) ([]history.RunInfo, error) { return env.Core.History.Own() }
	page.Go(env, list, func(runs []history.RunInfo, err error) {
		if err != nil {
			env.Report(err)
			return
		}
		agentpanel.Browse(env.UI, runs, panel.Open)
	})
}

func (c *agentController) deleteRun(panel *agentpanel.Panel) {
	env, id := c.w.Env(), panel.ShownRun()
	remove := func(layout.Context) {
		if panel.ShownRun() == id {
			panel.CloseRun(env.UI)
		}
		env.Do(func(context.Context) error { return env.Core.History.Remove(id) })
	}
	dialog := &widget.Dialog{
		Title:   "Delete this run?",
		Text:    "Its edits can then no longer be undone.",
		Actions: []widget.Action{{Label: "Delete", Do: remove}, {Label: "Cancel"}},
		Default: "Cancel",
	}
	dialog.Open(env.UI)
}
