package window

import (
	"slices"
	"strings"
	"time"

	"gioui.org/io/key"
	"gioui.org/layout"

	"hearth/agentcore/event"
	"hearth/gui/internal/agentpanel"
	"hearth/gui/internal/widget"
)

func (p *pane) Hint(action string) string { return p.w.keys.Hint(action) }

func (p *pane) Services() agentpanel.Services {
	w := p.w
	return agentpanel.Services{
		Core: w.core, Settings: w.config, Asker: p.question, Save: w.saveSetting, Menu: p.agentMenu, ContinueInChat: p.continueInChat, Remember: p.rememberRule, SaveSnippet: w.saveSnippet,
		OpenSetup:  func() { w.post(func(gtx layout.Context) { w.perform(gtx, w.action("model_setup")) }) },
		OpenWizard: w.openWizardSoon,
		OpenLink:   w.openLabelled,
		OpenSource: w.openSourceSoon,
		Workflow:   w.runWorkflow,

		NewRun:  p.replyRun,
		Machine: p.machine,

		ModelInstalled: w.modelsChanged,
	}
}

func (p *pane) agentMenu() []widget.MenuItem {
	w, s := p.w, p.w.config.AgentPanel
	if p.tab.active != p { // the actions work on the active pane
		p.tab.active, w.refocus = p, true
	}
	ids := []string{
		"agent_new", "agent_undo", "agent_continue_in_chat", "agent_workflow", "agent_jobs", "",
		"agent_export", "agent_export_pane", "agent_history", "agent_close_run", "",
		"agent_expand_all", "agent_keep_collapsed", "agent_compact", "agent_font_larger", "agent_font_smaller", "",
		"agent_panel_bottom", "agent_panel_left", "agent_panel_right",
	}
	on := map[string]bool{"agent_expand_all": s.ExpandAll, "agent_keep_collapsed": s.KeepCollapsed, "agent_compact": s.Design == "compact", "agent_panel_" + s.Place: true}
	items := w.menuItems(ids...)
	for i, id := range ids {
		items[i].Label, items[i].Checked = widget.Sentence(strings.TrimPrefix(items[i].Label, "Agent: ")), on[id]
	}
	return items
}

// cardActions are the buttons of the active pane's card, for the palette.
func (w *Window) cardActions() []widget.MenuItem {
	if c := w.currentChat(); c != nil && c.State() == agentpanel.NeedsYou {
		return c.Panel().CardActions()
	}
	if p := w.activePane(); p != nil {
		return p.agent.CardActions()
	}
	return nil
}

var agentNews = map[agentpanel.State]string{
	agentpanel.NeedsYou: "The agent needs you.", agentpanel.Done: "The agent has answered.", agentpanel.Failed: "The agent could not finish.",
}

// updateAgent runs for every pane, shown or not.
func (p *pane) updateAgent(gtx layout.Context) {
	p.agent.Inactive = p.w.activePane() != p
	p.agent.Update(gtx)
	if p.question.Asking() && p.agent.Maximized() {
		p.agent.Maximize() // a login's question lies below it
	}
	p.tellOfAgent()
	if state := p.agent.State(); state != p.agentState {
		p.agentState = state
		p.w.describeModel() // the run may have started the model, or found it broken
	}
}

// pollAgent runs between frames too, since a hidden window is when a notice matters.
func (p *pane) pollAgent() {
	p.agent.Poll(time.Now())
	p.tellOfAgent()
}

func (p *pane) tellOfAgent() {
	if text, ok := agentNews[p.agent.TakeNews()]; ok && !p.inSight() && p.w.config.AgentPanel.Notify {
		rang := p.tab.rang
		p.announce(text)
		p.tab.rang = rang // the tab has the agent's own mark
	}
}

// interruptAgent stops the shown run on a Ctrl+C that has nothing else to stop. The shell gets the key too.
func (p *pane) interruptAgent(e key.Event) {
	if e.Name == "C" && e.Modifiers == key.ModCtrl && p.agent.Visible() && p.agent.Running() && p.session.Idle() {
		p.agent.Stop()
	}
}

// maximizedPanel is the agent's panel that fills the window, or nil.
func (w *Window) maximizedPanel() *agentpanel.Panel {
	if c := w.currentChat(); c != nil && c.Panel() != nil && c.Panel().Maximized() {
		return c.Panel()
	}
	if p := w.activePane(); p != nil && p.agent.Maximized() {
		return p.agent
	}
	return nil
}

// cardChoices are the answers that the actions of a card give.
var cardChoices = map[string]event.Choice{
	"agent_allow_once": event.AllowOnce, "agent_allow_run": event.AllowRun, "agent_decline": event.Decline,
	"agent_allow_next": event.AllowNext, "agent_edit": event.Revise, "agent_decline_reason": agentpanel.Explain,
	"agent_allow_here": event.AllowHere, "agent_allow_host": event.AllowOnHost, "agent_allow_tool": event.AllowTool,
}

// maximizedShortcut gives a panel that fills the window the keys of all cards, so that none answers a card that it hides.
func (w *Window) maximizedShortcut(id string) (used bool) {
	panel := w.maximizedPanel()
	choice, answers := cardChoices[id]
	switch {
	case panel == nil:
		return false
	case answers:
		panel.Answer(choice)
	case id == "agent_maximize" || id == "agent_stop":
		panel.Maximize()
	default:
		return false
	}
	return true
}

// layoutWorkArea draws all between the bars. The panes stay in place under a maximized panel, and so keep their sizes.
func (w *Window) layoutWorkArea(gtx layout.Context) layout.Dimensions {
	dims := w.layoutBesideChat(gtx)
	if panel := w.maximizedPanel(); panel != nil {
		panel.LayoutMaximized(gtx, w.ui)
	}
	return dims
}

// agentMark is the most pressing state among the agents of some panes.
func agentMark(panes []*pane) agentpanel.State {
	for _, state := range []agentpanel.State{agentpanel.NeedsYou, agentpanel.Working, agentpanel.Paused, agentpanel.Failed, agentpanel.Done} {
		if slices.ContainsFunc(panes, func(p *pane) bool { return p.agent.State() == state }) {
			return state
		}
	}
	return agentpanel.Idle
}
