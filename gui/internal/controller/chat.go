package controller

import (
	"cmp"
	"errors"

	"gioui.org/layout"

	"hearth/agentcore/agent"
	"hearth/agentcore/chat"
	"hearth/agentcore/event"
	"hearth/gui/internal/agentpanel"
	"hearth/gui/internal/app"
	"hearth/gui/internal/chatview"
	"hearth/gui/internal/locked"
	"hearth/gui/internal/markdown"
	"hearth/gui/internal/pane"
	"hearth/gui/internal/widget"
	"hearth/gui/internal/window"
	"hearth/knowledge/gather"
	"hearth/store/policy"
)

// openChat is one chat in a window. It is the host of its screen and of its runs.
type openChat struct {
	*chatview.Screen
	owner  *chatController // the controller of the window that holds the chat now
	anchor *window.Anchor
	sender codeSender
	state  agentpanel.State // as of the last frame
	closed bool
	// origin is nil unless the chat was started from a terminal. workplace is the pane of its latest run.
	origin, lastRunPane *pane.Pane
	// firstRun is set if an agent line started the chat.
	firstRun *firstRun
}

func (c *openChat) newTab() *pane.Tab {
	return &pane.Tab{Screen: &window.Screen{
		View:     c,
		Label:    c.Title,
		State:    func() agentpanel.State { return c.state },
		JobPanel: c.JobPanel,
		Close:    c.close,
		MoveTo:   c.moveTo,
	}}
}

func (c *openChat) moveTo(w *window.Window) {
	c.owner.forget(c)
	c.owner = &controllersOf(w).chats
	c.owner.open = append(c.owner.open, c)
	c.anchor.MoveTo(w)
}

func (c *openChat) close() {
	c.closed = true
	for _, ended := range c.Close() {
		c.owner.w.App.AwaitClosed(ended)
	}
	c.owner.forget(c)
}

func (c *openChat) update(gtx layout.Context) {
	w, was := c.owner.w, c.state
	c.Update(gtx)
	if p := c.target(); p != nil {
		c.Chat().Secrets().AddPasswords(p.Session.Secrets()...)
		c.Chat().UseTerminal(p.Session)
	}
	c.state = c.State()
	if c.state == was || c.state == agentpanel.Working {
		return
	}
	w.App.Broadcast(app.ModelUsed{})
	if t := w.TabOf(c); t != nil && t != w.Tabs.Current() {
		t.Alerted = true
	}
}

// target is the pane that the chat's code and its agent use: the chat's origin while that is open, or else the pane that
// had the focus last.
func (c *openChat) target() *pane.Pane {
	if c.origin != nil && !c.origin.Ended() {
		return c.origin
	}
	return c.owner.w.Tabs.LastPane()
}

// WorksIn implements [pane.Worker].
func (c *openChat) WorksIn(p *pane.Pane) bool {
	return !c.closed && c.lastRunPane == p && c.Panel() != nil && c.Panel().Running()
}

func (c *openChat) Wake()                           { c.anchor.Window().Env().Wake() }
func (c *openChat) Hint(action string) string       { return c.owner.w.Actions().Hint(action) }
func (c *openChat) OpenLink(target string)          { c.owner.w.OpenLabelledLink(target) }
func (c *openChat) OpenSource(source gather.Source) { c.owner.manual.openSource(source) }
func (c *openChat) Choose(items []widget.MenuItem)  { c.owner.choose(items) }
func (c *openChat) Terminal() chatview.Terminal     { return chatTerminal{c, c.target()} }

func (c *openChat) Services() agentpanel.Services {
	env := c.anchor.Env
	return agentpanel.Services{
		Core:        env.Core,
		Settings:    env.Config(),
		Asker:       c.anchor,
		Remember:    c.Remember,
		SaveSnippet: c.owner.snippets.saveAs,
		OpenSetup:   func() { env.Perform("model_setup") },
		OpenWizard:  c.owner.models.openWizardSoon,
		OpenLink:    c.OpenLink,
		OpenSource:  c.owner.manual.openSourceSoon,
	}
}

func (c *openChat) Menu() []widget.MenuItem {
	c.owner.panelFocused = c == c.owner.inPanel // the click on the menu may not have moved the focus
	return c.owner.w.Actions().MenuItems(
		"chat_find", "chat_retry", "chat_model", "chat_copy", "chat_code", "chat_language", "chat_temporary", "",
		"chat_font_larger", "chat_font_smaller", "chat_move", "",
		"chat", "saved_chats", "chat_close",
	)
}

func (c *openChat) CodeButtons(code chat.Code) []markdown.CodeButton {
	p, offered := c.target(), c.owner.config().Chat.CodeButtons
	keep := markdown.CodeButton{Label: "Save as snippet…", Do: func(layout.Context) { c.owner.snippets.saveCode(code) }}
	if offered == "off" {
		return []markdown.CodeButton{keep}
	}
	buttons := c.sender.buttons(p, code)
	if offered == "insert" {
		return []markdown.CodeButton{buttons[0], keep}
	}
	terminal, nowhere := chatTerminal{c, p}, ""
	if p == nil {
		nowhere = c.sender.refusals.insert
	}
	write := markdown.CodeButton{
		Label:    "Write…",
		Tooltip:  "Write it to a file where " + terminal.Name() + " is, after showing the change",
		Disabled: cmp.Or(locked.Why(policy.Chat, policy.Changes), c.sender.whyMasked(code), nowhere),
		Do:       func(layout.Context) { c.Write(code, terminal) },
	}
	return append(buttons, write, keep)
}

// chatTerminal is the pane, or nil, that was a chat's target at one moment.
type chatTerminal struct {
	chat *openChat
	pane *pane.Pane
}

func (t chatTerminal) Name() string { return terminalName(t.pane) }

func (t chatTerminal) Folder() (chatview.Folder, error) {
	if t.pane == nil {
		return chatview.Folder{}, errors.New("no terminal is open")
	}
	place, err := filePlace(t.pane)
	return chatview.Folder{Host: place.Host, Dir: place.Dir}, err
}

func (t chatTerminal) Work(session *agent.Session, task agent.Task) (*agentpanel.Work, error) {
	c, p := t.chat, t.pane
	if p == nil {
		return nil, errors.New("the agent works in a terminal's folder, and none is open; open one first")
	}
	if p.Ended() {
		return nil, errors.New("that terminal has closed, so nothing was done")
	}
	c.lastRunPane = p
	p.AddWorker(c)
	if first := c.firstRun; first != nil && p == c.origin && task.Kind != event.Writing && len(c.Chat().Exchanges()) == 1 {
		return agentpanel.NewWork(c, session, withJournal(p, first.briefed(task)), first.locate), nil
	}
	locate := locator(c.owner.w.App, p, task.Kind, nil, false)
	return agentpanel.NewWork(c, session, withJournal(p, skipEstimateIfSimple(task)), locate), nil
}

// firstRun is the run that a chat was opened for. It answers the first question, also on a retry.
type firstRun struct {
	task   agent.Task
	locate agentpanel.Locate
}

// briefed returns the run's task, completed with the goal, profile and options of the chat's task.
func (r *firstRun) briefed(by agent.Task) agent.Task {
	task := r.task
	task.Goal = by.Goal
	task.Profile = by.Profile
	task.Web = by.Web
	task.Model, task.Stores = by.Model, by.Stores
	task.Selection = "" // the chat has it as an attachment
	task.Emit = func(e event.Event) {
		by.Emit(e)
		if r.task.Emit != nil {
			r.task.Emit(e)
		}
	}
	return task
}
