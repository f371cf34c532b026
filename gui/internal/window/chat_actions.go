package window

import (
	"cmp"
	"strconv"

	"gioui.org/layout"

	"hearth/agentcore/chat"
	"hearth/gui/internal/chatview"
)

// chatShortcut gives a chat that has the keyboard the keys that elsewhere are the agent's or the terminal's.
func (w *Window) chatShortcut(gtx layout.Context, id string) (used bool) {
	c := w.currentChat()
	if c == nil {
		return false
	}
	elsewhere := c == w.chats.beside && !gtx.Focused(c.Tag()) && !c.HasKeyboard()
	instead := map[string]string{"agent_stop": "chat_stop", "agent_pause": "chat_pause", "font_larger": "chat_font_larger", "font_smaller": "chat_font_smaller", "close_pane": "chat_close"}
	if choice, ok := cardChoices[id]; ok {
		// From an idle prompt too, as the card names its keys. A key that is meant
		// for a program, or for another agent's next card, must not approve this one.
		panel, p := c.Panel(), w.activePane()
		if panel == nil || !panel.Asking() || elsewhere && (!w.atShellPrompt() || p.agent.Running() || p.needsUser()) {
			return !elsewhere
		}
		panel.Answer(choice)
		return true
	}
	if panel := c.Panel(); id == "agent_maximize" && panel != nil && panel.Asking() && !elsewhere {
		panel.Maximize()
		return true
	}
	if pages := map[string]int{"agent_page_up": -1, "agent_page_down": 1}[id]; pages != 0 && !elsewhere {
		if panel := c.Panel(); panel != nil && panel.Asking() {
			panel.Scroll(pages)
		} else {
			c.Scroll(pages)
		}
		return true
	}
	if other, ok := instead[id]; ok && !elsewhere {
		w.refocus = !w.perform(gtx, w.action(other)) && id == "agent_stop" || w.refocus // Esc leaves an idle side panel
		return true
	}
	return false
}

func (w *Window) chatActions() []action {
	needs := func(unless func(*chatHost) string) func() string {
		return func() string {
			if c := w.currentChat(); c != nil {
				return unless(c)
			}
			return "Open a chat first"
		}
	}
	unless := func(reason string, holds func(*chatHost) bool) func() string {
		return needs(func(c *chatHost) string {
			if holds(c) {
				return reason
			}
			return ""
		})
	}
	open, used := needs(func(*chatHost) string { return "" }), unless("Ask something first", (*chatHost).Empty)
	on := func(do func(*chatHost)) func(layout.Context) { return plain(func() { do(w.currentChat()) }) }
	zoom := func(step float64) func(layout.Context) {
		return plain(func() {
			w.saveSetting("chat.font_size", strconv.FormatFloat(max(9, min(32, w.config.Chat.FontSize+step)), 'f', -1, 64))
		})
	}
	return append(w.explainActions(),
		action{"chat", "New chat", "ctrl+shift+u ctrl+shift+space", nil, func(gtx layout.Context) {
			if c := w.chats.beside; c != nil && !gtx.Focused(c.Tag()) && w.activePane() != nil && gtx.Focused(w.activePane().view) {
				w.chats.side.entered = true
				return
			}
			w.showChat(chatview.New(w.pageEnv(), w.newChat(w.activePane())), w.activePane())
		}},
		action{"saved_chats", "Saved chats…", "", nil, plain(func() {
			chatview.Browse(w.pageEnv(), func(id string) {
				w.openChat(nil, func(book chat.Book) (*chat.Chat, error) { return book.Open(id) })
			})
		})},
		action{"agent_continue_in_chat", "Agent: continue this run in a chat", "", w.needs("Show a run that has ended", func(p *pane) bool { return p.agent.ShownRun() != "" }),
			plain(func() { w.activePane().continueInChat(w.activePane().agent.ShownRun()) })},
		action{"chat_stop", "Chat: stop the answer", "", unless("Nothing is being answered", func(c *chatHost) bool { return !c.Answering() }), on((*chatHost).Stop)},
		action{"chat_pause", "Chat: pause or resume the agent", "", unless("The agent is not answering", func(c *chatHost) bool { return !c.CanPause() }), on((*chatHost).Pause)},
		action{"chat_retry", "Chat: retry the last question", "", needs(func(c *chatHost) string { return cmp.Or(used(), c.CannotAsk()) }), on((*chatHost).Retry)},
		action{"chat_mode", "Chat: switch between Ask and Agent", "", open, on((*chatHost).ToggleMode)},
		action{"chat_web", "Chat: turn web search on or off", "", open, on((*chatHost).ToggleWeb)},
		action{"chat_code", "Chat: use the last answer's code…", "ctrl+alt+shift+c", used, on(func(c *chatHost) {
			if items := c.CodeActions(); len(items) > 0 {
				w.palette.Open(w.ui, items)
			} else {
				w.ui.Toast("The last answer has no complete code block.")
			}
		})},
		action{"chat_save", "Chat: save or rename…", "", used, on((*chatHost).Save)},
		action{"chat_temporary", "Chat: make temporary", "", unless("It is temporary already", (*chatHost).temporary), on((*chatHost).MakeTemporary)},
		action{"chat_export", "Chat: export…", "", used, on((*chatHost).Export)},
		action{"chat_copy", "Chat: copy the conversation", "", used, on((*chatHost).Copy)},
		action{"chat_language", "Chat: language of the answers…", "", open, on((*chatHost).ChooseLanguage)},
		action{"chat_font_larger", "Chat: larger text", "", open, zoom(1)},
		action{"chat_font_smaller", "Chat: smaller text", "", open, zoom(-1)},
		action{"chat_move", "Chat: move between tab and side panel", "", unless("Open a terminal first", func(c *chatHost) bool { return c.target() == nil }), on((*chatHost).move)},
		action{"chat_close", "Chat: close", "", open, on(func(c *chatHost) {
			if t := c.tab(); t != nil {
				w.requestCloseTabs("chat", t)
			} else if !w.confirmJobs("chat", jobPanels(nil, c), c.close) {
				c.close()
			}
		})},
	)
}
