package window

import (
	"context"
	"errors"
	"slices"
	"time"

	"gioui.org/layout"

	"hearth/agentcore/agent"
	"hearth/agentcore/chat"
	"hearth/agentcore/event"
	"hearth/gui/internal/agentpanel"
	"hearth/gui/internal/chatview"
	"hearth/gui/internal/page"
	"hearth/gui/internal/widget"
	"hearth/internal/ask"
	"hearth/vt"
)

// chats is the window's open chats.
type chats struct {
	open []*chatHost
	// beside is the one in the side panel; the others have tabs.
	beside *chatHost
	side   side
	// inSide says that it has the keyboard, or had it before a menu or a dialog.
	inSide bool
	// preview is the last one that was started. It is in front while it is open.
	preview *chatview.Preview
	// used holds the open panes that have had the keyboard, the last one first.
	used []*pane
}

// chatHost is a chat in the window.
type chatHost struct {
	*chatview.Screen
	w      *Window
	origin *pane // nil unless it was started from a terminal
	state  agentpanel.State
	sender codeSender
	// workplace is the pane of its latest run.
	workplace *pane
	// opening is set if an agent line started it.
	opening *opening
}

func (w *Window) chatBook() chat.Book { return chat.Book{Core: w.core} }

// showChat opens a screen where the settings say. A chat that is in the side panel already moves to a tab.
func (w *Window) showChat(screen *chatview.Screen, origin *pane) *chatHost {
	c := &chatHost{Screen: screen, w: w, origin: origin, sender: codeSender{w: w}}
	screen.Attach(c)
	w.chats.open = append(w.chats.open, c)
	w.placeChat(c, w.config.Chat.Place == "side")
	return c
}

func (w *Window) placeChat(c *chatHost, beside bool) {
	all := &w.chats
	if !beside {
		w.addTab(&tab{page: c})
		return
	}
	if old := all.beside; old != nil && old.Empty() {
		old.close()
	} else if old != nil {
		w.tabs = append(w.tabs, &tab{page: old})
	}
	all.beside, all.side.entered, w.refocus = c, true, false
	if all.side.width == 0 {
		all.side.width = 460
	}
}

func (c *chatHost) tab() *tab {
	if i := slices.IndexFunc(c.w.tabs, func(t *tab) bool { return t.page == screen(c) }); i >= 0 {
		return c.w.tabs[i]
	}
	return nil
}

func (c *chatHost) temporary() bool { return c.Chat().Temporary() }

// move takes the chat from its tab to the side panel, or back.
func (c *chatHost) move() {
	w, t := c.w, c.tab()
	if t == nil {
		w.chats.beside = nil
	} else {
		t.page = nil // so that removing the tab leaves the chat open
		w.removeTab(t)
		if p := c.target(); p != nil {
			w.selectTab(p.tab)
		}
	}
	w.placeChat(c, t != nil)
}

func (c *chatHost) close() {
	w := c.w
	for _, ended := range c.Close() {
		w.ending.Go(func() { <-ended })
	}
	if w.chats.open = slices.DeleteFunc(w.chats.open, func(other *chatHost) bool { return other == c }); w.chats.beside == c {
		w.chats.beside, w.refocus = nil, true
	}
}

// openChat shows a stored chat, which load finds in the background.
func (w *Window) openChat(origin *pane, load func(chat.Book) (*chat.Chat, error)) {
	env := w.pageEnv()
	page.Go(env, func(context.Context) (*chatview.Screen, error) {
		c, err := load(w.chatBook())
		if err != nil {
			return nil, err
		}
		return chatview.New(env, c), nil
	}, func(screen *chatview.Screen, err error) {
		if env.Report(err); err != nil {
			return
		}
		i := slices.IndexFunc(w.chats.open, func(c *chatHost) bool { return c.Chat().Info().ID == screen.Chat().Info().ID })
		switch {
		case i < 0:
			w.showChat(screen, origin)
		case w.chats.open[i] == w.chats.beside:
			w.chats.side.entered = true
		default:
			w.selectTab(w.chats.open[i].tab())
		}
	})
}

func (p *pane) continueInChat(run string) {
	p.w.openChat(p, func(book chat.Book) (*chat.Chat, error) { return book.FromRun(run) })
}

// currentChat is the chat that the chat's actions mean, or nil.
func (w *Window) currentChat() *chatHost {
	if c, ok := w.current.page.(*chatHost); ok && (w.chats.beside == nil || !w.chats.inSide) {
		return c
	}
	return w.chats.beside
}

func (w *Window) updateChats(gtx layout.Context) {
	if c := w.chats.beside; c == nil || !w.ui.HasPopup() && !gtx.Focused(nil) {
		w.chats.inSide = c != nil && (gtx.Focused(c.Tag()) || c.HasKeyboard())
	}
	active := w.activePane()
	w.chats.used = slices.DeleteFunc(w.chats.used, func(p *pane) bool { return p.ended || p == active })
	if active != nil {
		w.chats.used = slices.Insert(w.chats.used, 0, active)
	}
	for _, c := range w.chats.open {
		c.Update(gtx)
		if p := c.target(); p != nil {
			c.Chat().Secrets().AddPasswords(p.session.Secrets()...)
			c.Chat().UseTerminal(p.session)
		}
		was := c.state
		if c.state = c.State(); c.state != was && c.state != agentpanel.Working {
			w.describeModel()
			if t := c.tab(); t != nil && t != w.current {
				t.rang = true
			}
		}
	}
}

// pollChats tells of an agent that needs the user or has ended. A chat's title is its question, so it is not passed on.
func (w *Window) pollChats() {
	for _, c := range w.chats.open {
		inSight := w.focused && (c == w.chats.beside || c.tab() == w.current)
		if text, ok := agentNews[c.Poll(time.Now())]; ok && !inSight && w.config.AgentPanel.Notify {
			w.announce("Chat", text)
		}
	}
}

func (w *Window) layoutBesideChat(gtx layout.Context) layout.Dimensions {
	c := w.chats.beside
	if c == nil {
		return w.layoutSides(gtx)
	}
	return layout.Flex{}.Layout(gtx, append([]layout.FlexChild{layout.Flexed(1, w.layoutSides)}, w.layoutSide(gtx, &w.chats.side, -1, c.Tag(), c.Layout)...)...)
}

// target is the pane that the chat's code and its agent go to: the one that it
// came from while that is open, and else the one that had the keyboard last.
func (c *chatHost) target() *pane {
	if c.origin != nil && !c.origin.ended {
		return c.origin
	}
	return c.w.lastPane()
}

func (c *chatHost) Hint(action string) string { return c.w.keys.Hint(action) }
func (c *chatHost) Wake()                     { c.w.native.Invalidate() }
func (c *chatHost) OpenLink(target string)    { c.w.openLabelled(target) }

func (c *chatHost) Services() agentpanel.Services {
	env := c.w.pageEnv()
	return agentpanel.Services{Core: env.Core, Settings: env.Config(), Asker: ask.From(env.Context), OpenSetup: func() { env.Perform("model_setup") }, Remember: c.Remember, SaveSnippet: c.w.saveSnippet,
		OpenWizard: c.w.openWizardSoon, OpenLink: c.OpenLink, OpenSource: c.w.openSourceSoon}
}

func (c *chatHost) Terminal() chatview.Terminal { return chatTerminal{c, c.target()} }

// openLabelled opens a link whose text is not its target, after showing that.
func (w *Window) openLabelled(target string) { w.openLink(vt.Link{Target: target, Labelled: true}) }

// chatTerminal is the pane, or nil, that a chat meant at one moment.
type chatTerminal struct {
	chat *chatHost
	pane *pane
}

func (t chatTerminal) Name() string {
	if t.pane == nil {
		return "a terminal"
	}
	return t.pane.name()
}

func (t chatTerminal) Work(session *agent.Session, task agent.Task) (*agentpanel.Work, error) {
	switch p := t.pane; {
	case p == nil:
		return nil, errors.New("the agent works in a terminal's folder, and none is open; open one first")
	case p.ended:
		return nil, errors.New("that terminal has closed, so nothing was done")
	default:
		t.chat.workplace = p
		if o := t.chat.opening; o != nil && p == t.chat.origin && task.Kind != event.Writing && len(t.chat.Chat().Exchanges()) == 1 {
			return agentpanel.NewWork(t.chat, session, p.journalled(o.briefed(task)), o.locate), nil
		}
		return agentpanel.NewWork(t.chat, session, p.journalled(sparingOptions(task)), p.locate(task.Kind, nil, false)), nil
	}
}

func (c *chatHost) Menu() []widget.MenuItem {
	c.w.chats.inSide = c == c.w.chats.beside // a click may not have moved the keyboard
	return c.w.menuItems("chat_retry", "chat_copy", "chat_code", "chat_language", "chat_temporary", "", "chat_font_larger", "chat_font_smaller", "chat_move", "", "chat", "saved_chats", "chat_close")
}

// newChat starts a chat from a pane, which may be nil.
func (w *Window) newChat(from *pane) *chat.Chat {
	info := chat.Info{Language: w.config.Chat.Language}
	if from == nil {
		return w.chatBook().Start(info)
	}
	info.Origin, info.Host = "From "+from.name(), from.session.Host()
	if host := from.where.typedHost; host != nil { // so that its profile applies
		info.Host = host.Name
	}
	c := w.chatBook().Start(info)
	c.Secrets().AddPasswords(from.session.Secrets()...)
	c.UseTerminal(from.session)
	return c
}
