package controller

import (
	"cmp"
	"strconv"

	"gioui.org/layout"

	"hearth/agentcore/chat"
	"hearth/agentcore/event"
	"hearth/gui/internal/action"
	"hearth/gui/internal/chatview"
	"hearth/gui/internal/pane"
	"hearth/store/config"
	"hearth/store/policy"
)

func (c *chatController) registerActions() {
	var (
		open      = action.If(func() bool { return c.current() != nil }, "Open a chat first")
		used      = c.needsChat("Ask something first", func(o *openChat) bool { return !o.Empty() })
		answering = c.needsChat("Nothing is being answered", (*openChat).Answering)
		pausable  = c.needsChat("The agent is not answering", (*openChat).CanPause)
		stored    = c.needsChat("It is temporary already", func(o *openChat) bool { return !o.Chat().Temporary() })
		movable   = c.needsChat("Open a terminal first", func(*openChat) bool { return c.w.Tabs.LastPane() != nil })
	)
	canRetry := func() string {
		if why := open(); why != "" {
			return why
		}
		return cmp.Or(used(), c.current().CannotAsk())
	}
	add := func(id, label string, shortcuts config.Shortcuts, condition action.Condition, do func(*openChat)) *action.Action {
		return c.add(id, label, shortcuts, condition, func() { do(c.current()) })
	}
	c.w.Actions().Add("chat", "New chat", "ctrl+shift+u ctrl+shift+space", nil, c.openNew).Requires(policy.Chat)
	c.add("saved_chats", "Saved chats…", "", nil, c.browse)
	c.addForPane("agent_continue_in_chat", "Agent: continue this run in a chat", "", c.needsEndedRun(), func(p *pane.Pane) {
		c.continueRun(p, p.Agent.ShownRun())
	}).Requires(policy.Chat)
	add("chat_stop", "Chat: stop the answer", "", answering, (*openChat).Stop)
	add("chat_pause", "Chat: pause or resume the agent", "", pausable, (*openChat).Pause)
	add("chat_retry", "Chat: retry the last question", "", canRetry, (*openChat).Retry)
	add("chat_edit", "Chat: edit the last question", "", canRetry, (*openChat).EditLast)
	add("chat_find", "Chat: find…", "", used, (*openChat).Find)
	add("chat_attach", "Chat: attach a file…", "", open, func(o *openChat) { c.choose(o.AttachChoices()) })
	add("chat_model", "Chat: choose another model of the server…", "", open, (*openChat).ChooseModel).Requires(policy.NewProfiles)
	add("chat_knowledge", "Chat: choose the knowledge stores…", "", open, func(o *openChat) { c.choose(o.StoreChoices()) })
	add("chat_mode", "Chat: switch between Ask and Agent", "", open, (*openChat).ToggleMode).Requires(policy.Agent)
	add("chat_web", "Chat: turn web search on or off", "", open, (*openChat).ToggleWeb)
	add("chat_code", "Chat: use the last answer's code…", "ctrl+alt+shift+c", used, c.chooseCode)
	add("chat_save", "Chat: save or rename…", "", used, (*openChat).Save)
	add("chat_temporary", "Chat: make temporary", "", stored, (*openChat).MakeTemporary)
	add("chat_export", "Chat: export…", "", used, (*openChat).Export)
	add("chat_copy", "Chat: copy the conversation", "", used, (*openChat).Copy)
	add("chat_language", "Chat: language of the answers…", "", open, (*openChat).ChooseLanguage)
	c.add("chat_font_larger", "Chat: larger text", "", open, func() { c.zoom(1) })
	c.add("chat_font_smaller", "Chat: smaller text", "", open, func() { c.zoom(-1) })
	add("chat_move", "Chat: move between tab and side panel", "", movable, c.switchPlace)
	add("chat_close", "Chat: close", "", open, c.requestClose)
}

// needsChat returns a condition on the current chat, with the reason for when it fails.
func (c *chatController) needsChat(reason string, holds func(*openChat) bool) action.Condition {
	return func() string {
		switch current := c.current(); {
		case current == nil:
			return "Open a chat first"
		case !holds(current):
			return reason
		}
		return ""
	}
}

// openNew starts a chat. If a terminal has the focus and the side panel holds a chat, it focuses that chat instead.
func (c *chatController) openNew(gtx layout.Context) {
	p := c.w.ActivePane()
	if c.inPanel != nil && p != nil && gtx.Focused(p.View) {
		c.side.entered = true
		return
	}
	c.show(c.newChat(p), p)
}

func (c *chatController) browse() {
	openChat := func(id string) {
		c.openStored(nil, func(store chat.Store) (*chat.Chat, error) { return store.Open(id) })
	}
	chatview.Browse(c.w.Env(), openChat, c.fleet.ShowSwarm)
}

func (c *chatController) chooseCode(opened *openChat) {
	if items := opened.CodeActions(); len(items) > 0 {
		c.choose(items)
	} else {
		c.w.UI().Toast("The last answer has no complete code block.")
	}
}

func (c *chatController) zoom(step float64) {
	size := max(9, min(32, c.config().Chat.FontSize+step))
	c.save("chat.font_size", strconv.FormatFloat(size, 'f', -1, 64))
}

func (c *chatController) requestClose(opened *openChat) {
	if opened == c.inPanel {
		c.w.Closer.ConfirmJobs("chat", c.jobPanels(), opened.close)
	} else {
		c.w.Closer.CloseTabs("chat", c.w.TabOf(opened))
	}
}

// chatCounterparts maps the actions whose shortcuts do something else in a chat.
var chatCounterparts = map[string]string{
	"agent_stop":   "chat_stop",
	"agent_pause":  "chat_pause",
	"font_larger":  "chat_font_larger",
	"font_smaller": "chat_font_smaller",
	"close_pane":   "chat_close",
	"find":         "chat_find",
}

// interceptKey gives a focused chat the shortcuts that otherwise go to the agent's panel or the terminal.
func (c *chatController) interceptKey(gtx layout.Context, id string) (used bool) {
	current := c.current()
	if current == nil {
		return false
	}
	focused := current != c.inPanel || gtx.Focused(current.Tag()) || current.HasKeyboard()
	if choice, ok := cardChoice(id); ok {
		return c.answerCard(current, choice, focused)
	}
	panel := current.Panel()
	asking := panel != nil && panel.Asking()
	pages := map[string]int{"agent_page_up": -1, "agent_page_down": 1}[id]
	switch {
	case !focused:
		return false
	case id == "agent_maximize" && asking:
		panel.Maximize()
	case pages != 0 && asking:
		panel.Scroll(pages)
	case pages != 0:
		current.Scroll(pages)
	case id == "agent_stop" && current.Dismiss():
	case chatCounterparts[id] != "":
		if !c.w.Actions().Perform(gtx, chatCounterparts[id]) && id == "agent_stop" {
			c.w.Refocus() // Esc leaves an idle side panel
		}
	default:
		return false
	}
	return true
}

// answerCard answers the chat's card.
// It also accepts the shortcut at an idle shell prompt, because the card shows its shortcuts.
// A key that is meant for a program, or for the pane's own agent, must not approve this card.
func (c *chatController) answerCard(opened *openChat, choice event.Choice, focused bool) (used bool) {
	panel, p := opened.Panel(), c.w.ActivePane()
	if panel == nil || !panel.Asking() {
		return focused
	}
	if !focused && (p == nil || !p.AtShellPrompt() || p.Agent.Running() || p.NeedsUser()) {
		return false
	}
	panel.Answer(choice)
	return true
}
