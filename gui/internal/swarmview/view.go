package swarmview

import (
	"fmt"
	"image"
	"maps"
	"slices"
	"strings"
	"time"

	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/unit"

	"hearth/agentcore/swarm"
	"hearth/gui/internal/markdown"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// tab is one way to look at a swarm.
type tab int

const (
	hostsTab tab = iota
	groupsTab
	tableTab
	tabCount
)

// view shows one swarm: one that is open in this window, or a saved one.
type view struct {
	s      *Screen
	live   *swarm.Swarm // nil for a saved one
	status swarm.Status
	groups []swarm.Group
	seen   time.Time // when status was taken

	tab      tab
	tabs     [tabCount]widget.Button
	scrolls  [tabCount]widget.Scroll
	style    markdown.Style
	table    tableView
	followUp followUp
	more     widget.Button
	buttons  map[string]*widget.Button
	hosts    map[int]*hostRow
	unfolded map[int]bool // groups, by their first host
	answers  map[int]answer
	cards    cards
}

func newView(s *Screen, live *swarm.Swarm, status swarm.Status) *view {
	v := &view{
		s: s, live: live, buttons: map[string]*widget.Button{},
		hosts: map[int]*hostRow{}, unfolded: map[int]bool{}, answers: map[int]answer{},
		tabs: [tabCount]widget.Button{
			{Label: "Hosts", Kind: widget.Ghost},
			{Label: "Comparison", Kind: widget.Ghost},
			{Label: "Table", Kind: widget.Ghost},
		},
		more: widget.Button{Label: "More", Icon: theme.IconMore, Kind: widget.IconOnly},
	}
	v.style = markdown.Style{Size: theme.TextBody, Open: s.host.OpenLink}
	v.table = tableView{view: v, cells: map[cellKey]*widget.Control{}}
	v.followUp = followUp{view: v, chosen: map[int]bool{}}
	v.take(status)
	if status.Table != nil {
		v.tab = tableTab
	} else if status.State != swarm.Working {
		v.tab = groupsTab
	}
	return v
}

func (v *view) working() bool { return v.live != nil && v.status.State == swarm.Working }

func (v *view) needsUser() bool { return len(v.status.Proposals) > 0 || v.status.Holding }

func (v *view) take(status swarm.Status) {
	v.status, v.groups, v.seen = status, swarm.Compare(status.Rows), time.Now()
	if v.live == nil {
		v.table.show(status.Table)
	} else if v.working() {
		v.table.discard()
	}
	for place, h := range v.hosts {
		if h.open {
			v.readTranscript(place)
		}
	}
}

// refresh reads a live swarm's status, and notifies the user of its questions and its end.
func (v *view) refresh() {
	working, needed := v.working(), v.needsUser()
	v.take(v.live.Status())
	switch shown := v.s.current == v; {
	case v.needsUser() && !needed:
		v.s.host.Tell("Swarm", "It needs you: "+v.status.Title, shown)
	case working && !v.working():
		v.s.host.Tell("Swarm", swarm.Tally(v.status.Rows)+": "+v.status.Title, shown)
		if !slices.ContainsFunc(slices.Collect(maps.Values(v.hosts)), func(h *hostRow) bool { return h.open }) {
			v.tab = groupsTab
		}
		stopped := slices.ContainsFunc(v.status.Rows, func(r swarm.Row) bool { return r.State == swarm.Stopped })
		if v.status.WantsTable() && !stopped {
			v.table.make("")
		}
		v.s.Reload()
	}
}

// button keeps a button from frame to frame, and performs item if it was clicked.
func (v *view) button(gtx layout.Context, key string, item widget.MenuItem) *widget.Button {
	b := v.buttons[key]
	if b == nil {
		b = &widget.Button{}
		v.buttons[key] = b
	}
	b.Label, b.Hint, b.Disabled = item.Label, item.Hint, item.Disabled
	if b.Clicked(gtx) {
		item.Do(gtx)
		gtx.Execute(op.InvalidateCmd{})
	}
	return b
}

func (v *view) header(gtx layout.Context) layout.Dimensions {
	ui, status, actions := v.s.env.UI, v.status, v.actions()
	split := slices.IndexFunc(actions, func(item widget.MenuItem) bool { return item.Label == "" })
	var buttons []layout.FlexChild
	for _, item := range actions[:split] {
		buttons = append(buttons, layout.Rigid(v.button(gtx, item.Label, item).Widget(ui)))
	}
	buttons = append(buttons, layout.Rigid(func(gtx layout.Context) layout.Dimensions {
		if side := gtx.Dp(theme.ControlHeight); v.more.Clicked(gtx) {
			ui.OpenMenu(gtx, image.Rect(0, 0, side, side), actions[split+1:]...)
		}
		return v.more.Layout(gtx, ui)
	}))
	kind := "script"
	if status.Spec.Script == "" {
		kind = "agents"
	}
	about := []string{swarm.Tally(status.Rows), span(status.Seconds), kind}
	if status.Spec.ReadOnly() {
		about = append(about, "read-only")
	}
	if status.Job != "" {
		about = append(about, "started by a job")
	}
	title := widget.Row(2*theme.Step, append([]layout.FlexChild{layout.Flexed(1, ui.Title(status.Title).Lines(1).Layout)}, buttons...)...)
	if gtx.Constraints.Max.X < gtx.Dp(560) && !v.working() { // while the swarm works, a card needs the height
		title = widget.Column(2*theme.Step, ui.Title(status.Title).Lines(2).Layout, widget.Row(2*theme.Step, buttons...))
	}
	parts := []layout.Widget{
		title,
		v.strip, ui.Label(strings.Join(about, " · ")).In(ui.Dim).Lines(2).Layout,
	}
	if note := status.Spec.DuplicatesNote(); note != "" {
		parts = append(parts, ui.Label(note).In(ui.Dim).Lines(2).Layout)
	}
	if status.Unsaved != nil {
		parts = append(parts, ui.Label("Not all of this is saved: "+status.Unsaved.Error()).In(ui.Error).Lines(3).Layout)
	}
	return widget.Column(3*theme.Step, parts...)(gtx)
}

func span(seconds float64) string {
	if seconds < 10 {
		return fmt.Sprintf("%.1f s", seconds)
	} else if seconds < 120 {
		return fmt.Sprintf("%.0f s", seconds)
	}
	return fmt.Sprintf("%.0f min", seconds/60)
}

func (v *view) layout(gtx layout.Context) layout.Dimensions {
	ui, size := v.s.env.UI, gtx.Constraints.Max
	if v.status.State == swarm.Working { // refresh the clocks, and a swarm that runs in another process
		if time.Since(v.seen) >= time.Second && v.live != nil {
			v.refresh()
		} else if time.Since(v.seen) >= time.Second {
			v.seen = time.Now()
			v.s.Open(v.status.ID)
		}
		gtx.Execute(op.InvalidateCmd{At: gtx.Now.Add(time.Second)})
	}
	for i := range v.tabs {
		if v.tabs[i].Clicked(gtx) {
			v.tab = tab(i)
		}
	}
	inset := widget.Pad(8*theme.Step, 0)
	if gtx.Metric.PxToDp(size.X) < 640 {
		inset = widget.Pad(4*theme.Step, 0)
	}
	above := func(top unit.Dp, w layout.Widget) layout.FlexChild {
		return layout.Rigid(func(gtx layout.Context) layout.Dimensions {
			inset := inset
			inset.Top = top
			return inset.Layout(gtx, w)
		})
	}
	parts := []layout.FlexChild{above(6*theme.Step, v.header)}
	if card := v.card(gtx, size.Y*2/5); card != nil {
		parts = append(parts, above(3*theme.Step, card))
	}
	parts = append(parts, above(3*theme.Step, v.layoutTabs),
		layout.Rigid(layout.Spacer{Height: 2 * theme.Step}.Layout),
		layout.Flexed(1, func(gtx layout.Context) layout.Dimensions {
			rows := [tabCount]func() []layout.Widget{v.hostRows, v.comparison, v.table.rows}[v.tab]
			all := append(rows(), layout.Spacer{Height: 4 * theme.Step}.Layout)
			v.style.Scroll = &v.scrolls[v.tab]
			v.style.Scroll.Layout(gtx, ui, len(all), func(gtx layout.Context, i int) layout.Dimensions { return inset.Layout(gtx, all[i]) })
			return layout.Dimensions{Size: gtx.Constraints.Max}
		}))
	if v.followUp.possible() {
		parts = append(parts, above(theme.Step, v.followUp.layout), layout.Rigid(layout.Spacer{Height: 3 * theme.Step}.Layout))
	}
	layout.Flex{Axis: layout.Vertical}.Layout(gtx, parts...)
	return layout.Dimensions{Size: size}
}

func (v *view) layoutTabs(gtx layout.Context) layout.Dimensions {
	var parts []layout.FlexChild
	for i := range v.tabs {
		v.tabs[i].Selected = v.tab == tab(i)
		if tab(i) != tableTab || v.status.Spec.Goal != "" {
			parts = append(parts, layout.Rigid(v.tabs[i].Widget(v.s.env.UI)))
		}
	}
	return widget.Row(theme.Step, append(parts, layout.Flexed(1, v.table.layoutProgress))...)(gtx)
}

// formatted returns a finished view of an agent's answer.
func (v *view) formatted(text string) *markdown.View {
	formatted := markdown.NewView(v.s.env.Wake)
	formatted.Append(text)
	formatted.Finish()
	return formatted
}

func (v *view) formattedRows(formatted *markdown.View) (rows []layout.Widget) {
	for i := range formatted.Len() {
		rows = append(rows, func(gtx layout.Context) layout.Dimensions { return formatted.Layout(gtx, v.s.env.UI, i, &v.style) })
	}
	return rows
}
