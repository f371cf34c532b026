package window

import (
	"image"
	"slices"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/unit"

	"hearth/gui/internal/agentpanel"
	"hearth/gui/internal/filepanel"
	"hearth/gui/internal/sidebar"
	"hearth/gui/internal/widget"
	"hearth/sessions"
)

// side is a panel beside the tab: the hosts on the left, or the files on the right.
type side struct {
	shown   bool
	width   unit.Dp
	divider widget.Divider
	entered bool // it is to get the keyboard in this frame
}

type sides struct {
	hosts, files side
	// chosen says that the user has shown or hidden the hosts. Until then they
	// show if there are any.
	chosen    bool
	sidebar   *sidebar.Sidebar
	filePanel *filepanel.Panel
	dock      dock

	// aside says that the hosts have made room for a screen; not so on the tab that they were askedOn.
	aside   bool
	askedOn *tab
}

// screenWidth is what a screen with a list of its own needs.
const screenWidth unit.Dp = 760

func (w *Window) openSides() {
	s := &w.sides
	s.hosts.width, s.files.width = 200, 300
	s.sidebar, s.filePanel = sidebar.New(w.core, sidebarHost{w}), filepanel.New(w.native.Invalidate)
	s.sidebar.OnChange = w.describeMachines
	// A program's own window, and a grid of a given size, stay as they were asked for.
	if s.chosen = len(w.options.Program) > 0 || w.options.Size != (image.Point{}); !s.chosen {
		s.sidebar.Reload()
	}
}

func (w *Window) updateSides(gtx layout.Context) {
	s := &w.sides
	s.sidebar.Current = ""
	if p := w.activePane(); p != nil {
		s.sidebar.Current = p.session.Host()
	}
	s.sidebar.Update(gtx, w.ui)
	s.filePanel.Update(gtx, w.ui)
	if !s.chosen && s.sidebar.HasHosts() {
		s.hosts.shown = true
	}
}

func (w *Window) layoutSides(gtx layout.Context) layout.Dimensions {
	s := &w.sides
	if p := w.activePane(); p != nil && s.files.shown {
		s.filePanel.Follow(p.fileSource())
	}
	var row []layout.FlexChild
	if s.askedOn != w.current {
		s.askedOn = nil
	}
	_, chat := w.current.page.(*chatHost)
	s.aside = w.current.page != nil && !chat && s.askedOn == nil && gtx.Constraints.Max.X < gtx.Dp(s.hosts.width+screenWidth)
	if s.hosts.shown && !s.aside {
		row = append(row, w.layoutSide(gtx, &s.hosts, 1, s.sidebar.Tag(), s.sidebar.Layout)...)
	}
	row = append(row, layout.Flexed(1, w.layoutDock))
	if s.files.shown {
		row = append(row, w.layoutSide(gtx, &s.files, -1, s.filePanel.Tag(), s.filePanel.Layout)...)
	}
	return layout.Flex{}.Layout(gtx, row...)
}

// layoutSide returns a panel and its divider; outwards is 1 on the left and -1 on the right.
func (w *Window) layoutSide(gtx layout.Context, s *side, outwards int, tag event.Tag, draw func(layout.Context, *widget.UI) layout.Dimensions) []layout.FlexChild {
	s.divider.Label = "Divider beside the terminal"
	s.width = max(160, min(s.width+gtx.Metric.PxToDp(outwards*s.divider.Moved(gtx)), 640))
	if s.entered && gtx.Enabled() && !w.ui.HasPopup() {
		s.entered = false
		gtx.Execute(key.FocusCmd{Tag: tag})
	}
	size := image.Pt(min(gtx.Dp(s.width), gtx.Constraints.Max.X*2/5), gtx.Constraints.Max.Y)
	children := []layout.FlexChild{
		layout.Rigid(func(gtx layout.Context) layout.Dimensions {
			gtx.Constraints = layout.Exact(size)
			draw(gtx, w.ui)
			return layout.Dimensions{Size: size}
		}),
		layout.Rigid(func(gtx layout.Context) layout.Dimensions { return s.divider.Layout(gtx, w.ui) }),
	}
	if outwards < 0 {
		slices.Reverse(children)
	}
	return children
}

// toggleSide shows a side and gives it the keyboard, or hides it if it has that.
func (w *Window) toggleSide(s *side, focused, fromMenu bool) {
	s.shown = !s.shown || !focused && !fromMenu
	s.entered, w.refocus = s.shown, !s.shown
}

func (w *Window) sideActions() []action {
	s := &w.sides
	hosts := func(gtx layout.Context, fromMenu bool) {
		s.chosen, s.askedOn, s.hosts.shown = true, w.current, s.hosts.shown && !s.aside
		s.sidebar.Reload()
		w.toggleSide(&s.hosts, s.sidebar.Focused(gtx), fromMenu)
	}
	files := func(focused, fromMenu bool) {
		if w.toggleSide(&s.files, focused, fromMenu); s.files.shown {
			w.activePane().joinTypedHost()
		}
	}
	return []action{
		{"hosts", "Connect to a host…", "ctrl+shift+s", nil, func(gtx layout.Context) { hosts(gtx, false) }},
		{"toggle_hosts", "Show or hide the hosts", "", nil, func(gtx layout.Context) { hosts(gtx, true) }},
		{"edit_host", "Edit this pane's host…", "", w.needs("This pane is on no host", func(p *pane) bool { return p.link != sessions.Local }),
			plain(func() { s.sidebar.Edit(w.ui, w.activePane().session.Host()) })},
		{"files", "Browse files", "ctrl+shift+y", w.needs("", nil), func(gtx layout.Context) { files(s.filePanel.Focused(gtx), false) }},
		{"toggle_files", "Show or hide the files", "", w.needs("", nil), plain(func() { files(false, true) })},
	}
}

// refreshFiles lists the files anew, if they are this pane's and in sight.
func (p *pane) refreshFiles() {
	if w := p.w; w.sides.files.shown && w.activePane() == p {
		w.sides.filePanel.Refresh()
	}
}

// sidebarHost is the window as the sidebar sees it.
type sidebarHost struct{ *Window }

func (h sidebarHost) Wake() { h.native.Invalidate() }

func (h sidebarHost) Connect(name string) {
	h.addTab(newTab(h.newPane(start{host: name})))
	h.Wake()
}

func (h sidebarHost) Show(name string) bool {
	panes := h.panes()
	i := slices.IndexFunc(panes, func(p *pane) bool { return p.session.Host() == name })
	if i < 0 {
		return false
	}
	if p := h.activePane(); p != nil && p.session.Host() == name {
		i = slices.Index(panes, p)
	}
	panes[i].tab.active = panes[i]
	panes[i].session.Reconnect()
	h.selectTab(panes[i].tab)
	h.Wake()
	return true
}

func (h sidebarHost) States() map[string]sidebar.State {
	states := map[string]sidebar.State{}
	// Where a host has several panes, the later state of these wins.
	order := []sidebar.State{sidebar.Idle, sidebar.Down, sidebar.Connecting, sidebar.Connected,
		sidebar.AgentDone, sidebar.AgentFailed, sidebar.AgentPaused, sidebar.AgentWorking, sidebar.NeedsYou}
	marks := map[agentpanel.State]sidebar.State{
		agentpanel.Idle: sidebar.Connected, agentpanel.Done: sidebar.AgentDone, agentpanel.Failed: sidebar.AgentFailed,
		agentpanel.Paused: sidebar.AgentPaused, agentpanel.Working: sidebar.AgentWorking,
	}
	for _, p := range h.panes() {
		state := sidebar.Down
		switch {
		case p.link == sessions.Local, p.dormant:
			continue
		case p.needsUser():
			state = sidebar.NeedsYou
		case p.link == sessions.Connected:
			state = marks[p.agent.State()]
		case p.link == sessions.Connecting:
			state = sidebar.Connecting
		}
		if name := p.session.Host(); slices.Index(order, state) > slices.Index(order, states[name]) {
			states[name] = state
		}
	}
	return states
}
