package controller

import (
	"strings"

	"gioui.org/io/key"
	"gioui.org/layout"

	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/gui/internal/agentpanel"
	"hearth/gui/internal/memorypage"
	"hearth/gui/internal/pane"
	"hearth/gui/internal/widget"
	"hearth/sessions"
)

// agentController connects the agent's panels to the window. Its actions are in agent_actions.go.
type agentController struct{ base }

// services returns the dependencies of a pane's panel.
func (c *agentController) services(p *pane.Pane) agentpanel.Services {
	env := c.w.Env()
	return agentpanel.Services{
		Core:           env.Core,
		Settings:       *c.config(),
		Asker:          p.Question,
		Save:           env.Save,
		Menu:           func() []widget.MenuItem { return c.menu(p) },
		ContinueInChat: func(run string) { c.chats.continueRun(p, run) },
		Remember:       rememberFor(p),
		SaveSnippet:    c.snippets.saveAs,
		OpenSetup:      func() { env.Perform("model_setup") },
		OpenWizard:     c.models.openWizardSoon,
		OpenLink:       c.w.OpenLabelledLink,
		OpenSource:     c.manual.openSourceSoon,
		Workflow:       c.workflows.openForRun,
		ModelInstalled: env.Changed,
		Machine:        func() string { return machineAddress(p) },
		NewRun: func(goal string, kind event.Kind) (agent.Task, agentpanel.Locate) {
			return c.launcher.replyRun(p, goal, kind)
		},
	}
}

// rememberFor returns a function that opens the card for a new rule, in the window that holds the pane when it is called.
func rememberFor(p *pane.Pane) func(text string) {
	return func(text string) { memorypage.Remember(p.Host().Env(), text, p.Session.Host(), nil) }
}

// machineAddress is the address of the pane's host, its name until it has connected, or "" for this computer.
func machineAddress(p *pane.Pane) string {
	if target := p.Session.Target(); target != nil {
		return target.Settings.Target()
	}
	return p.Session.Host()
}

// menu fills the menu in the header of a pane's panel.
func (c *agentController) menu(p *pane.Pane) []widget.MenuItem {
	if p.Tab.Active != p { // the actions work on the active pane
		p.Tab.Active = p
		c.w.Refocus()
	}
	ids := []string{
		"agent_new", "agent_undo", "agent_continue_in_chat", "agent_workflow", "agent_jobs", "",
		"agent_export", "agent_export_pane", "agent_history", "agent_close_run", "",
		"agent_expand_all", "agent_keep_collapsed", "agent_compact", "agent_font_larger", "agent_font_smaller", "",
		"agent_panel_bottom", "agent_panel_left", "agent_panel_right",
	}
	settings := c.config().AgentPanel
	checked := map[string]bool{
		"agent_expand_all":              settings.ExpandAll,
		"agent_keep_collapsed":          settings.KeepCollapsed,
		"agent_compact":                 settings.Design == "compact",
		"agent_panel_" + settings.Place: true,
	}
	items := c.w.Actions().MenuItems(ids...)
	for i, id := range ids {
		items[i].Label = widget.Sentence(strings.TrimPrefix(items[i].Label, "Agent: "))
		items[i].Checked = checked[id]
	}
	return items
}

// cardItems are the buttons of the card that waits, for the palette.
func (c *agentController) cardItems() []widget.MenuItem {
	if chat := c.chats.current(); chat != nil && chat.State() == agentpanel.NeedsYou {
		return chat.Panel().CardActions()
	}
	if p := c.w.ActivePane(); p != nil {
		return p.Agent.CardActions()
	}
	return nil
}

// maximizedPanel is the agent's panel that fills the window, or nil.
func (c *agentController) maximizedPanel() *agentpanel.Panel {
	if chat := c.chats.current(); chat != nil && chat.Panel() != nil && chat.Panel().Maximized() {
		return chat.Panel()
	}
	if p := c.w.ActivePane(); p != nil && p.Agent.Maximized() {
		return p.Agent
	}
	return nil
}

// interceptKey sends all card shortcuts to a maximized panel, so that no key answers a card that the panel hides.
func (c *agentController) interceptKey(_ layout.Context, id string) (used bool) {
	panel := c.maximizedPanel()
	choice, answers := cardChoice(id)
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

// programWantsKey reports whether an unmodified key such as Esc should go to the pane: to a program such as vim, or to a
// shell with a half-typed line.
func (c *agentController) programWantsKey(gtx layout.Context, e key.Event) bool {
	if e.Modifiers != 0 {
		return false
	}
	p := c.w.ActivePane()
	return p == nil || !p.AtShellPrompt() || gtx.Focused(p.View) && p.Session.Readiness() == sessions.Typing
}

// above draws a maximized panel over rest. The panes stay in place under it, and so keep their sizes.
func (c *agentController) above(rest layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		dims := rest(gtx)
		if panel := c.maximizedPanel(); panel != nil {
			panel.LayoutMaximized(gtx, c.w.UI())
		}
		return dims
	}
}
