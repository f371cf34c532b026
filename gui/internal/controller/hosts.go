package controller

import (
	"context"
	"image"
	"slices"

	"gioui.org/layout"
	"gioui.org/unit"

	"hearth/gui/internal/agentpanel"
	"hearth/gui/internal/hosteditor"
	"hearth/gui/internal/pane"
	"hearth/gui/internal/sidebar"
	"hearth/gui/internal/widget"
	"hearth/gui/internal/window"
	"hearth/sessions"
	"hearth/store/layoutfile"
)

// screenWidth is the width that a screen with a list of its own needs.
const screenWidth unit.Dp = 760

// hostController is the sidebar of hosts. It implements [sidebar.Host].
type hostController struct {
	base
	sidebar *sidebar.Sidebar
	side    side
	// chosen says that the user has shown or hidden the sidebar. Until then it is shown if there are any hosts.
	chosen bool
	// aside says that the sidebar is hidden to make room for a screen. That never happens on the tab askedOn, where the user asked for it.
	aside   bool
	askedOn *pane.Tab
}

func (c *hostController) register() {
	c.sidebar = sidebar.New(c.w.App.Core, c)
	c.sidebar.OnChange, c.sidebar.MoreItems = c.hostsChanged, c.menuItems
	c.side.width = 200
	// The window of a single program, or with a given grid size, opens without the sidebar.
	if plan := c.w.Plan; len(plan.Program) > 0 || plan.Grid != (image.Point{}) {
		c.chosen = true
	} else {
		c.side.shown, c.chosen = plan.Layout.HostsShown, plan.Layout.HostsChosen
		c.sidebar.Reload()
	}
	c.w.Register(window.Hooks{Input: c.readInput, Reload: c.reload, Describe: c.describe, Release: c.release})

	onHost := c.needs("This pane is on no host", func(p *pane.Pane) bool { return p.Link() != sessions.Local })
	c.w.Actions().Add("hosts", "Connect to a host…", "ctrl+shift+s", nil, func(gtx layout.Context) { c.toggle(c.sidebar.Focused(gtx)) })
	c.add("toggle_hosts", "Show or hide the hosts", "", nil, func() { c.toggle(true) })
	c.addForPane("edit_host", "Edit this pane's host…", "", onHost, func(p *pane.Pane) { c.sidebar.Edit(c.w.UI(), p.Session.Host()) })
	installKey := func(p *pane.Pane) { hosteditor.OpenKey(c.w.Env(), p.Session.Host()) }
	c.addForPane("install_key", "Install a key on this host…", "", onHost, installKey)
}

// menuItems are what a host's menu offers beyond the sidebar's own.
func (c *hostController) menuItems(name string) []widget.MenuItem {
	return []widget.MenuItem{
		{},
		{Label: "Detached sessions…", Do: func(layout.Context) { c.sessions.openList(name) }},
		{Label: "Open its tunnels", Do: func(layout.Context) { c.tunnels.hold(name) }},
		{Label: "Install a key…", Do: func(layout.Context) { hosteditor.OpenKey(c.w.Env(), name) }},
	}
}

func (c *hostController) hostsChanged() {
	c.describeMachines()
	store := c.w.App.Core.Hosts
	c.w.Env().Do(func(ctx context.Context) error {
		store.UpdateTunnels(ctx)
		return nil
	})
}

func (c *hostController) toggle(hide bool) {
	c.chosen = true
	c.askedOn = c.w.Tabs.Current()
	c.side.shown = c.side.shown && !c.aside
	c.sidebar.Reload()
	c.side.toggle(c.w, hide)
}

func (c *hostController) readInput(gtx layout.Context) {
	c.sidebar.Current = ""
	if p := c.w.ActivePane(); p != nil {
		c.sidebar.Current = p.Session.Host()
	}
	c.sidebar.Update(gtx, c.w.UI())
	if !c.chosen && c.sidebar.HasHosts() {
		c.side.shown = true
	}
}

func (c *hostController) reload() {
	if c.side.shown {
		c.sidebar.Reload()
	}
	c.describeMachines()
}

// describeMachines looks up the panes' machines again, after a host or a group may have changed.
func (c *hostController) describeMachines() {
	for _, p := range c.w.Tabs.Panes() {
		p.DescribeMachine()
	}
}

func (c *hostController) describe(saved *layoutfile.Window) {
	saved.HostsShown = c.side.shown
	saved.HostsChosen = c.chosen && c.w.Plan.Grid == (image.Point{}) && len(c.w.Plan.Program) == 0
}

func (c *hostController) release() { c.w.App.Await(c.sidebar.Close) }

// beside puts the sidebar to the left of rest.
func (c *hostController) beside(rest layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		if c.askedOn != c.w.Tabs.Current() {
			c.askedOn = nil
		}
		_, isChat := c.w.View().(*openChat)
		narrow := gtx.Constraints.Max.X < gtx.Dp(c.side.width+screenWidth)
		c.aside = c.w.Screen() != nil && !isChat && c.askedOn == nil && narrow
		if !c.side.shown || c.aside {
			return rest(gtx)
		}
		return c.side.layout(gtx, c.w.UI(), c.sidebar, rest)
	}
}

func (c *hostController) Wake() { c.w.Env().Wake() }

func (c *hostController) Connect(name string) { c.w.OpenTerminal(pane.Start{Host: name}) }

func (c *hostController) Show(name string) bool {
	panes := c.w.Tabs.Panes()
	if active := c.w.ActivePane(); active != nil {
		panes = slices.Insert(panes, 0, active)
	}
	i := slices.IndexFunc(panes, func(p *pane.Pane) bool { return p.Session.Host() == name })
	if i < 0 {
		return false
	}
	panes[i].Session.Reconnect()
	c.w.Reveal(panes[i])
	return true
}

// hostStateRank orders the states. Where a host has several panes, the later state wins.
var hostStateRank = []sidebar.State{
	sidebar.Idle, sidebar.Down, sidebar.Connecting, sidebar.Connected,
	sidebar.AgentDone, sidebar.AgentFailed, sidebar.AgentPaused, sidebar.AgentWorking, sidebar.NeedsYou,
}

var connectedStates = map[agentpanel.State]sidebar.State{
	agentpanel.Idle:    sidebar.Connected,
	agentpanel.Done:    sidebar.AgentDone,
	agentpanel.Failed:  sidebar.AgentFailed,
	agentpanel.Paused:  sidebar.AgentPaused,
	agentpanel.Working: sidebar.AgentWorking,
}

func (c *hostController) States() map[string]sidebar.State {
	states := map[string]sidebar.State{}
	for _, p := range c.w.Tabs.Panes() {
		name, state := p.Session.Host(), hostState(p)
		if slices.Index(hostStateRank, state) > slices.Index(hostStateRank, states[name]) {
			states[name] = state
		}
	}
	return states
}

func hostState(p *pane.Pane) sidebar.State {
	switch {
	case p.Link() == sessions.Local || p.Dormant():
		return sidebar.Idle
	case p.NeedsUser():
		return sidebar.NeedsYou
	case p.Link() == sessions.Connected:
		return connectedStates[p.Agent.State()]
	case p.Link() == sessions.Connecting:
		return sidebar.Connecting
	}
	return sidebar.Down
}
