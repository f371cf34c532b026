package controller

import (
	"context"
	"slices"
	"strings"
	"time"

	gioevent "gioui.org/io/event"
	"gioui.org/layout"

	"hearth/agentcore/chat"
	"hearth/agentcore/event"
	"hearth/gui/internal/agentpanel"
	"hearth/gui/internal/app"
	"hearth/gui/internal/chatview"
	"hearth/gui/internal/page"
	"hearth/gui/internal/pane"
	"hearth/gui/internal/window"
	"hearth/inference"
)

// chatController keeps a window's open chats, in tabs and in the side panel. Its actions are in chat_actions.go.
type chatController struct {
	base
	open []*openChat
	// inPanel is the chat in the side panel, or nil. The others have tabs.
	inPanel *openChat
	side    side
	// panelFocused says that the side panel has the focus, or had it before a menu or a dialog.
	panelFocused bool
}

func (c *chatController) register() {
	c.side = side{onRight: true, width: 460, least: 360}
	c.w.Register(window.Hooks{
		Poll: c.poll, Update: c.update, Home: c.home, Event: c.handle, Reload: c.reload, JobPanels: c.jobPanels, Release: c.release,
	})
	c.registerActions()
}

func (c *chatController) store() chat.Store { return chat.Store{Core: c.w.App.Core} }

// newChat starts a chat from a pane, which may be nil.
func (c *chatController) newChat(from *pane.Pane) *chat.Chat {
	info := chat.Info{Language: c.config().Chat.Language}
	if from == nil {
		return c.store().Start(info)
	}
	info.Origin, info.Host = "From "+from.Name(), from.Session.Host()
	if host := from.Machine.Typed; host != nil { // use the host of a typed ssh, so that its profile applies
		info.Host = host.Name
	}
	started := c.store().Start(info)
	started.Secrets().AddPasswords(from.Session.Secrets()...)
	started.UseTerminal(from.Session)
	return started
}

// show opens a chat in a tab or in the side panel, as the settings say.
// The chat must be short, because its screen is built during the frame. origin may be nil.
func (c *chatController) show(conversation *chat.Chat, origin *pane.Pane) *openChat {
	anchor := window.NewAnchor(c.w)
	return c.showScreen(chatview.New(anchor.Env, conversation), anchor, origin)
}

func (c *chatController) showScreen(screen *chatview.Screen, anchor *window.Anchor, origin *pane.Pane) *openChat {
	opened := &openChat{Screen: screen, owner: c, anchor: anchor, origin: origin}
	opened.sender.env = anchor.Env
	screen.Attach(opened)
	c.open = append(c.open, opened)
	if c.config().Chat.Place == "side" {
		c.putInPanel(opened)
	} else {
		c.w.Tabs.Add(opened.newTab())
	}
	return opened
}

// putInPanel shows a chat in the side panel. The chat that was there moves to a tab, or closes if it is empty.
func (c *chatController) putInPanel(opened *openChat) {
	if old := c.inPanel; old != nil && old.Empty() {
		old.close()
	} else if old != nil {
		c.w.Tabs.AddBehind(old.newTab())
	}
	c.inPanel = opened
	c.side.entered = true
	c.w.CancelRefocus()
}

// switchPlace takes a chat from its tab to the side panel, or back.
func (c *chatController) switchPlace(opened *openChat) {
	if opened == c.inPanel {
		c.inPanel = nil
		c.w.Tabs.Add(opened.newTab())
		return
	}
	c.w.TakeTab(c.w.TabOf(opened))
	if p := opened.target(); p != nil {
		c.w.Tabs.Select(p.Tab)
	}
	c.putInPanel(opened)
}

// forget drops a chat that has closed, or has gone to another window.
func (c *chatController) forget(gone *openChat) {
	c.open = slices.DeleteFunc(c.open, func(other *openChat) bool { return other == gone })
	if c.inPanel == gone {
		c.inPanel = nil
		c.w.Refocus()
	}
}

// openStored shows a stored chat, which load reads in the background. If the chat is open in some window, that window shows it.
func (c *chatController) openStored(origin *pane.Pane, load func(chat.Store) (*chat.Chat, error)) {
	env, anchor := c.w.Env(), window.NewAnchor(c.w)
	build := func(context.Context) (*chatview.Screen, error) {
		stored, err := load(c.store())
		if err != nil {
			return nil, err
		}
		return chatview.New(anchor.Env, stored), nil
	}
	page.Go(env, build, func(screen *chatview.Screen, err error) {
		if err != nil {
			env.Report(err)
			return
		}
		for _, w := range append(c.w.Others(), c.w) {
			if controllersOf(w).chats.reveal(screen.Chat().Info().ID) {
				return
			}
		}
		c.showScreen(screen, anchor, origin)
	})
}

// reveal gives a chat the focus, and reports whether it is open in this window.
func (c *chatController) reveal(id string) bool {
	i := slices.IndexFunc(c.open, func(opened *openChat) bool { return opened.Chat().Info().ID == id })
	if i < 0 {
		return false
	}
	if c.open[i] == c.inPanel {
		c.side.entered = true
	} else {
		c.w.Tabs.Select(c.w.TabOf(c.open[i]))
	}
	c.w.Raise()
	return true
}

func (c *chatController) continueRun(p *pane.Pane, run string) {
	c.openStored(p, func(store chat.Store) (*chat.Chat, error) { return store.FromRun(run) })
}

// openForRun shows a run in a new chat. The chat gets the agent's profile, so that it shows the profile that really answers.
func (c *chatController) openForRun(p *pane.Pane, run *firstRun) {
	core, conversation, host := c.w.App.Core, c.newChat(p), p.Session.Target()
	first := chat.Exchange{Question: strings.TrimSpace(run.task.Goal), Agent: true}
	if text := run.task.Selection; strings.TrimSpace(text) != "" {
		first.Attachments = []chat.Attachment{{Name: chat.Lines(text, "selected"), Text: text}}
	}
	chooseProfile := func(ctx context.Context) (string, error) {
		connection, err := hostProfile(ctx, core, host)
		if err != nil {
			return "", err
		}
		chosen, err := core.Profiles.Choose(run.task.Profile, connection, inference.ForAgent)
		return chosen.Name, err
	}
	page.Go(c.w.Env(), chooseProfile, func(profile string, err error) {
		if p.Ended() {
			return
		}
		if err != nil { // the run reports it, or offers a model
			profile = run.task.Profile
		}
		conversation.Choose(profile, "")
		opened := c.show(conversation, p)
		if run.task.Kind != event.AskOnly {
			opened.ToggleMode()
		}
		opened.firstRun = run
		opened.Ask(first)
	})
}

// current is the chat that the chat actions apply to, or nil.
func (c *chatController) current() *openChat {
	if inTab, ok := c.w.View().(*openChat); ok && (c.inPanel == nil || !c.panelFocused) {
		return inTab
	}
	return c.inPanel
}

// focused is the chat that has the focus, or nil.
func (c *chatController) focused() *openChat {
	if current := c.current(); current != c.inPanel || c.panelFocused {
		return current
	}
	return nil
}

// workingPanel is the run under way in the chat that has the focus, or nil.
func (c *chatController) workingPanel() *agentpanel.Panel {
	if focused := c.focused(); focused != nil && focused.Panel() != nil && focused.Panel().Running() {
		return focused.Panel()
	}
	return nil
}

// home returns the side panel's chat if it should get the focus back after a dialog.
// Otherwise the next question would be typed into the shell.
func (c *chatController) home() gioevent.Tag {
	if c.inPanel != nil && c.panelFocused {
		return c.inPanel.Tag()
	}
	return nil
}

func (c *chatController) update(gtx layout.Context) {
	if c.inPanel == nil {
		c.panelFocused = false
	} else if !c.w.UI().HasPopup() && !gtx.Focused(nil) {
		c.panelFocused = gtx.Focused(c.inPanel.Tag()) || c.inPanel.HasKeyboard()
	}
	for _, opened := range c.open {
		opened.update(gtx)
	}
}

// poll notifies the user when the agent of a hidden chat needs them or has ended.
// The notification leaves out the chat's title, which is the user's question.
func (c *chatController) poll() {
	for _, opened := range c.open {
		inSight := c.w.Focused() && (opened == c.inPanel || c.w.View() == window.View(opened))
		text, isNews := pane.AgentNews[opened.Poll(time.Now())]
		if isNews && !inSight && c.config().AgentPanel.Notify {
			c.w.Announce("Chat", text)
		}
	}
}

func (c *chatController) handle(e app.Event) {
	if _, changed := e.(app.ModelsChanged); changed {
		c.reload()
	}
}

func (c *chatController) reload() {
	for _, opened := range c.open {
		opened.Reload()
	}
}

func (c *chatController) jobPanels() []*agentpanel.Panel {
	if c.inPanel == nil || c.inPanel.JobPanel() == nil {
		return nil
	}
	return []*agentpanel.Panel{c.inPanel.JobPanel()}
}

func (c *chatController) release() {
	if c.inPanel != nil {
		c.inPanel.close()
	}
}

// beside puts the side panel to the right of rest.
func (c *chatController) beside(rest layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		if c.inPanel == nil {
			return rest(gtx)
		}
		return c.side.layout(gtx, c.w.UI(), c.inPanel, rest)
	}
}
