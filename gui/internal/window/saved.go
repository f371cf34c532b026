package window

import (
	"hearth/gui/internal/app"
	"hearth/gui/internal/pane"
	"hearth/gui/internal/workspace"
	"hearth/sessions"
	"hearth/store/layoutfile"
)

// OpenTabs puts the settings in force, and opens the tabs of the window's plan. The shells start while the fonts load.
func (w *Window) OpenTabs() {
	w.Handle(app.SettingsChanged{})
	for _, saved := range w.Plan.Layout.Tabs {
		t := &pane.Tab{Name: saved.Name}
		t.Root = w.restoreNode(t, &saved.Panes)
		w.Tabs.Add(t)
	}
	w.Tabs.SelectAt(w.Plan.Layout.Current)
	if len(w.Plan.Program) > 0 || w.Plan.Host != "" {
		w.OpenTerminal(pane.Start{Program: w.Plan.Program, Host: w.Plan.Host, Own: true})
	}
}

func (w *Window) restoreNode(t *pane.Tab, saved *layoutfile.Node) *node {
	if saved.First != nil {
		split := &node{First: w.restoreNode(t, saved.First), Second: w.restoreNode(t, saved.Second), Ratio: saved.Ratio}
		if saved.Stacked {
			split.Axis = workspace.Stacked
		}
		return split
	}
	start := pane.Start{Dir: saved.Dir, Host: saved.Host, Session: saved.Session, Dormant: saved.Session == ""}
	if layoutfile.IsPaneID(saved.ID) {
		start.SavedAs = saved.ID
	}
	p := w.newPane(start)
	p.Tab = t
	if saved.Active || t.Active == nil {
		t.Active = p
	}
	if saved.Run != "" {
		p.Agent.Restore(saved.Run)
	}
	return &node{Leaf: p}
}

// Describe implements [app.Window]. Screens are left out.
func (w *Window) Describe(exact bool) layoutfile.Window {
	saved := layoutfile.Window{Width: w.native.size.X, Height: w.native.size.Y}
	for _, t := range w.Tabs.Tabs() {
		if t.Screen != nil {
			continue
		}
		if t == w.Tabs.Current() {
			saved.Current = len(saved.Tabs)
		}
		saved.Tabs = append(saved.Tabs, layoutfile.Tab{Name: t.Name, Panes: *describeNode(t.Root, exact)})
	}
	for _, h := range w.hooks {
		if h.Describe != nil {
			h.Describe(&saved)
		}
	}
	return saved
}

// Terminals implements [app.Window].
func (w *Window) Terminals() app.Terminals {
	terminals := app.Terminals{}
	for _, p := range w.Tabs.Panes() {
		terminals[p.ID] = p.Session
	}
	return terminals
}

func describeNode(n *node, exact bool) *layoutfile.Node {
	if !n.IsLeaf() {
		first, second := describeNode(n.First, exact), describeNode(n.Second, exact)
		return &layoutfile.Node{First: first, Second: second, Ratio: n.Ratio, Stacked: n.Axis == workspace.Stacked}
	}
	p := n.Leaf
	saved := &layoutfile.Node{
		ID:      p.ID,
		Host:    p.Session.Host(),
		Dir:     p.Session.ReportedDirectory(),
		Session: p.Session.SessionID(),
		Active:  p.Tab.Active == p,
		Run:     p.Agent.LatestRun(),
	}
	if exact && p.Link() == sessions.Local { // only local panes: closing must not wait for a host
		saved.Dir = p.Session.Directory()
	}
	return saved
}
