package window

import (
	"cmp"
	"fmt"
	"image"
	"os"
	"reflect"
	"slices"
	"time"

	"gioui.org/layout"
	"gioui.org/op"

	"hearth/gui/internal/split"
	"hearth/sessions"
	"hearth/store/layoutfile"
)

// saveEvery spaces the writes of a layout that keeps changing.
const saveEvery = time.Second

// layoutKeeper is the file that this window keeps its layout in.
type layoutKeeper struct {
	file    *layoutfile.File
	saved   layoutfile.Layout
	nextAt  time.Time
	writing chan struct{} // holds a token while a write runs
}

func (w *Window) openFirstTabs() {
	w.wantedGrid = cmp.Or(w.options.Size, usualGrid)
	if len(w.options.Program) > 0 || w.options.Host != "" {
		w.addTab(newTab(w.newPane(start{program: w.options.Program, host: w.options.Host})))
		w.current.active.own = true
		return
	}
	here, _ := os.Getwd()
	if w.config.Window.RestoreLayout {
		w.restore(here)
	}
	if len(w.tabs) == 0 {
		w.addTab(newTab(w.newPane(start{dir: here})))
	}
}

// restore opens the saved layout. Whoever starts Hearth in a particular
// folder gets a pane there as well.
func (w *Window) restore(here string) {
	file, saved, err := layoutfile.Claim(w.options.Dirs.Data)
	if err != nil {
		w.showError(fmt.Errorf("the last layout was not restored: %w", err))
	}
	if file == nil {
		return
	}
	w.layouts = &layoutKeeper{file: file, saved: saved, writing: make(chan struct{}, 1)}
	if saved.Width > 0 && w.options.Size == (image.Point{}) {
		w.size, w.wantedGrid = image.Pt(saved.Width, saved.Height), image.Point{}
	}
	if s := &w.sides; !s.chosen {
		s.hosts.shown, s.chosen = saved.HostsShown, saved.HostsChosen
	}
	home, _ := os.UserHomeDir()
	particular := here != "" && here != home && here != "/"
	if particular && len(saved.Tabs) == 1 && saved.Tabs[0].Name == "" && saved.Tabs[0].Panes.First == nil && saved.Tabs[0].Panes.Host == "" {
		if only := saved.Tabs[0].Panes; only.Run == "" || only.Dir != here {
			return // one plain tab is no layout worth keeping
		}
	}
	var found *pane
	for _, s := range saved.Tabs {
		t := &tab{name: s.Name}
		t.root = w.restoreNode(t, &s.Panes)
		w.addTab(t)
		for _, p := range t.panes() {
			if p.link == sessions.Local && p.session.ReportedDirectory() == here && (found == nil || p == t.active && len(w.tabs)-1 == saved.Current) {
				found = p
			}
		}
	}
	switch {
	case len(w.tabs) == 0:
	case !particular:
		w.selectTab(w.tabs[saved.Current])
	case found != nil:
		found.tab.active = found
		w.selectTab(found.tab)
	default:
		w.addTab(newTab(w.newPane(start{dir: here})))
	}
}

func (w *Window) restoreNode(t *tab, saved *layoutfile.Node) *split.Node[*pane] {
	if saved.First == nil {
		p := w.newPane(start{dir: saved.Dir, host: saved.Host, dormant: true})
		if p.tab = t; saved.Active || t.active == nil {
			t.active = p
		}
		if saved.Run != "" {
			p.agent.Restore(saved.Run)
		}
		return &split.Node[*pane]{Leaf: p}
	}
	node := &split.Node[*pane]{First: w.restoreNode(t, saved.First), Second: w.restoreNode(t, saved.Second), Ratio: saved.Ratio}
	if saved.Stacked {
		node.Axis = layout.Vertical
	}
	return node
}

// snapshot is the layout, with the directories that dir gives.
func (w *Window) snapshot(dir func(*pane) string) layoutfile.Layout {
	var describe func(*split.Node[*pane]) *layoutfile.Node
	describe = func(n *split.Node[*pane]) *layoutfile.Node {
		if n.IsLeaf() {
			p := n.Leaf
			return &layoutfile.Node{Host: p.session.Host(), Dir: dir(p), Active: p.tab.active == p, Run: p.agent.LatestRun()}
		}
		return &layoutfile.Node{First: describe(n.First), Second: describe(n.Second), Ratio: n.Ratio, Stacked: n.Axis == layout.Vertical}
	}
	terminals := slices.DeleteFunc(slices.Clone(w.tabs), func(t *tab) bool { return t.root == nil })
	l := layoutfile.Layout{Width: w.size.X, Height: w.size.Y, Current: max(0, slices.Index(terminals, w.current))}
	l.HostsShown, l.HostsChosen = w.sides.hosts.shown, w.sides.chosen && w.options.Size == (image.Point{})
	for _, t := range terminals {
		l.Tabs = append(l.Tabs, layoutfile.Tab{Name: t.name, Panes: *describe(t.root)})
	}
	return l
}

// saveLayout writes a changed layout in the background, so that it also
// survives a crash.
func (w *Window) saveLayout(gtx layout.Context) {
	k := w.layouts
	if k == nil || !w.config.Window.RestoreLayout {
		return
	}
	now := w.snapshot(func(p *pane) string { return p.session.ReportedDirectory() })
	if reflect.DeepEqual(now, k.saved) {
		return
	}
	if gtx.Now.Before(k.nextAt) || len(k.writing) > 0 {
		gtx.Execute(op.InvalidateCmd{At: gtx.Now.Add(saveEvery)})
		return
	}
	k.saved, k.nextAt = now, gtx.Now.Add(saveEvery)
	k.writing <- struct{}{}
	go func() {
		_ = k.file.Save(now) // the last write, at the end, reports a failure
		<-k.writing
	}()
}

func (w *Window) saveLastLayout() error {
	if w.layouts == nil || !w.config.Window.RestoreLayout {
		return nil
	}
	w.layouts.writing <- struct{}{}
	return w.layouts.file.Save(w.snapshot(func(p *pane) string {
		if p.link != sessions.Local {
			return p.session.ReportedDirectory() // closing does not wait for a host
		}
		return p.session.Directory()
	}))
}
