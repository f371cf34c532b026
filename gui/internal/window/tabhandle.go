package window

import (
	"cmp"
	"image"
	"image/color"
	"slices"

	"gioui.org/io/pointer"
	"gioui.org/layout"

	"hearth/gui/internal/agentpanel"
	"hearth/gui/internal/pane"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/sessions"
)

// tabHandle is a tab's part of the bar.
type tabHandle struct {
	w       *Window
	tab     *pane.Tab
	control widget.Control
	close   widget.Button
	menuAt  *image.Point // a context menu to open while the tab is laid out
}

func (h *tabHandle) update(gtx layout.Context) {
	if h.close.Clicked(gtx) {
		h.w.Closer.CloseTabs("tab", h.tab)
	}
	for click, ok := h.control.Update(gtx); ok; click, ok = h.control.Update(gtx) {
		switch {
		case click.Button == pointer.ButtonTertiary:
			h.w.Closer.CloseTabs("tab", h.tab)
		case click.Button == pointer.ButtonSecondary:
			h.w.Tabs.Select(h.tab)
			h.menuAt = &click.Position
		case click.Count == 2:
			h.w.RenameTab(h.tab)
		}
	}
}

func (h *tabHandle) current() bool { return h.tab == h.w.Tabs.Current() }

func (h *tabHandle) hovered() bool { return h.control.Hovered() || h.close.Hovered() }

func (h *tabHandle) layout(gtx layout.Context) layout.Dimensions {
	ui, size := h.w.UI(), gtx.Constraints.Max
	h.control.Label, h.control.Selected, h.control.NoFocus = pane.FullTabLabel(h.tab), h.current(), true
	h.close.Kind = widget.IconOnly
	h.close.Icon = theme.IconClose
	h.close.Label = "Close tab"
	h.close.Small = true
	h.close.NoFocus = true
	if h.menuAt != nil {
		ui.OpenMenu(gtx, image.Rectangle{Min: *h.menuAt, Max: *h.menuAt}, h.w.Parts.TabMenu()...)
		h.menuAt = nil
	}
	closable := h.hovered() || h.current()
	titleEnd := size.X - gtx.Dp(2*theme.Step)
	if closable {
		titleEnd = size.X - gtx.Dp(28)
	}
	h.control.Layout(gtx, ui, func(gtx layout.Context) layout.Dimensions {
		h.drawBackground(gtx, size)
		widget.Place(gtx, image.Rect(gtx.Dp(14), 0, titleEnd, size.Y), h.layoutTitle)
		return layout.Dimensions{Size: size}
	})
	if closable {
		widget.Place(gtx, image.Rect(titleEnd, 0, size.X, size.Y), func(gtx layout.Context) layout.Dimensions {
			return layout.W.Layout(gtx, h.close.Widget(ui))
		})
	}
	return layout.Dimensions{Size: size}
}

// tint is the colour of the machine of the tab's active pane, if that has one.
func (h *tabHandle) tint() (tint color.NRGBA, ok bool) {
	if h.tab.Active == nil {
		return tint, false
	}
	return h.w.UI().Tint(string(h.tab.Active.Machine.Color))
}

func (h *tabHandle) drawBackground(gtx layout.Context, size image.Point) {
	ui, aboveLine := h.w.UI(), image.Rect(0, 0, size.X, size.Y-gtx.Dp(1))
	switch tint, tinted := h.tint(); {
	case h.current():
		theme.Fill(gtx.Ops, image.Rectangle{Max: size}, ui.Background)
		theme.Fill(gtx.Ops, image.Rect(0, 0, size.X, gtx.Dp(2)), cmp.Or(tint, ui.Accent))
	case h.hovered():
		theme.Fill(gtx.Ops, aboveLine, ui.Raised)
	case tinted:
		theme.Fill(gtx.Ops, aboveLine, theme.Mix(ui.Panel, tint, 0.12))
	}
}

func (h *tabHandle) layoutTitle(gtx layout.Context) layout.Dimensions {
	ui := h.w.UI()
	fg := ui.Dim
	if h.current() {
		fg = ui.Text
	}
	row := h.badges()
	machine, title := pane.TabLabel(h.tab)
	if machine != "" {
		tint, _ := h.tint()
		row = append(row, layout.Rigid(ui.Label(machine).Bold().In(cmp.Or(tint, fg)).Lines(1).Layout))
	}
	row = append(row, layout.Flexed(1, ui.Label(shortTitle(title)).In(fg).Lines(1).Layout))
	return layout.W.Layout(gtx, widget.Row(2*theme.Step, row...))
}

// badges show what goes on in the tab.
func (h *tabHandle) badges() (badges []layout.FlexChild) {
	ui, t := h.w.UI(), h.tab
	add := func(badge layout.Widget) { badges = append(badges, layout.Rigid(badge)) }
	state := agentState(t)
	if state != agentpanel.Idle {
		add(ui.Icon(state.Mark(ui)))
	}
	if t.Alerted && state != agentpanel.NeedsYou {
		add(ui.Icon(theme.IconBell, ui.NeedsYou))
	}
	switch {
	case len(badges) > 0 || t.Active == nil:
	case t.Active.Link() == sessions.Connected:
		add(ui.Dot(ui.OK))
	case t.Active.Link() != sessions.Local:
		add(ui.Dot(ui.Faint()))
	}
	if t.Broadcast {
		add(ui.Icon(theme.IconBroadcast, ui.NeedsYou))
	}
	if t.Zoomed {
		add(ui.Icon(theme.IconZoom, ui.Dim))
	}
	return badges
}

// agentState is the most urgent state among the agents of a tab.
func agentState(t *pane.Tab) agentpanel.State {
	if screen := ScreenOf(t); screen != nil && screen.State != nil {
		return screen.State()
	}
	panes := t.Panes()
	if slices.ContainsFunc(panes, (*pane.Pane).NeedsUser) {
		return agentpanel.NeedsYou
	}
	for _, state := range []agentpanel.State{agentpanel.Working, agentpanel.Paused, agentpanel.Failed, agentpanel.Done} {
		if slices.ContainsFunc(panes, func(p *pane.Pane) bool { return p.Agent.State() == state }) {
			return state
		}
	}
	return agentpanel.Idle
}

// shortTitle keeps the end of a long path, which is what tells tabs apart.
func shortTitle(title string) string {
	const kept = 22
	runes := []rune(title)
	if len(runes) <= kept || !slices.Contains(runes, '/') {
		return title
	}
	tail := runes[len(runes)-kept+1:]
	return "…" + string(tail[max(0, slices.Index(tail, '/')):])
}
