package window

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"slices"

	"gioui.org/io/event"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/unit"

	"hearth/gui/internal/agentpanel"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/sessions"
)

const (
	tabBarHeight             unit.Dp = 36
	minTabWidth, maxTabWidth unit.Dp = 120, 200
	arrowWidth               unit.Dp = 28
)

type tabBar struct {
	menu, add     widget.Button
	before, after widget.Button // lead to the tabs that do not fit
	left          int           // where the first tab starts; negative when they overflow
	width         int           // of each tab
	wheel         float32       // notches not yet used
	dragged       *tab          // the tab under a held button
}

// tabHandle is a tab's part of the bar.
type tabHandle struct {
	control widget.Control
	close   widget.Button
	menuAt  *image.Point // a context menu to open while the tab is laid out
}

// bare reports a window that shows only its program.
func (w *Window) bare() bool { return len(w.options.Program) > 0 && len(w.tabs) <= 1 }

func (w *Window) updateTabBar(gtx layout.Context) {
	if w.tabBar.add.Clicked(gtx) {
		w.perform(gtx, w.action("new_tab"))
	}
	w.dragTabs(gtx)
	for _, t := range slices.Clone(w.tabs) {
		if t.handle.close.Clicked(gtx) {
			w.requestCloseTabs("tab", t)
		}
		for click, ok := t.handle.control.Update(gtx); ok; click, ok = t.handle.control.Update(gtx) {
			switch {
			case click.Button == pointer.ButtonTertiary:
				w.requestCloseTabs("tab", t)
			case click.Button == pointer.ButtonSecondary && slices.Contains(w.tabs, t):
				w.selectTab(t)
				t.handle.menuAt = &click.Position
			case click.Count == 2:
				w.renameTab(t)
			}
		}
	}
}

// dragTabs selects a tab on the press, and keeps it under the pointer.
// The wheel steps through the tabs.
func (w *Window) dragTabs(gtx layout.Context) {
	bar := &w.tabBar
	for {
		e, ok := gtx.Event(pointer.Filter{
			Target: bar, ScrollY: pointer.ScrollRange{Min: math.MinInt32, Max: math.MaxInt32},
			Kinds: pointer.Press | pointer.Drag | pointer.Release | pointer.Cancel | pointer.Scroll,
		})
		if !ok {
			return
		}
		p, _ := e.(pointer.Event)
		switch at := (int(p.Position.X) - bar.left) / max(1, bar.width); {
		case p.Kind == pointer.Press && p.Buttons == pointer.ButtonPrimary && at >= 0 && at < len(w.tabs) && !w.tabs[at].handle.close.Hovered():
			bar.dragged = w.tabs[at]
			w.selectTab(bar.dragged)
		case p.Kind == pointer.Scroll && len(w.tabs) > 0:
			bar.wheel += p.Scroll.Y / w.look.Notch
			steps := int(bar.wheel)
			bar.wheel -= float32(steps)
			w.selectTab(w.tabs[max(0, min(slices.Index(w.tabs, w.current)+steps, len(w.tabs)-1))])
		case p.Kind == pointer.Drag && slices.Contains(w.tabs, bar.dragged):
			w.moveTab(bar.dragged, at)
		default:
			bar.dragged = nil
		}
	}
}

func (w *Window) layoutTabBar(gtx layout.Context) layout.Dimensions {
	if w.bare() {
		return layout.Dimensions{}
	}
	bar, ui := &w.tabBar, w.ui
	size := image.Pt(gtx.Constraints.Max.X, gtx.Dp(tabBarHeight))
	theme.Fill(gtx.Ops, image.Rectangle{Max: size}, ui.Panel)
	theme.Fill(gtx.Ops, image.Rect(0, size.Y-gtx.Dp(1), size.X, size.Y), ui.Line)

	side := gtx.Dp(44)
	arrow, used := bar.arrange(gtx, max(0, size.X-2*side), len(w.tabs), slices.Index(w.tabs, w.current))

	button := func(x int, b *widget.Button, icon theme.Icon, label, hint string) {
		b.Kind, b.Icon, b.Label, b.Hint, b.NoFocus = widget.IconOnly, icon, label, hint, true
		placed(gtx, image.Rect(x, 0, x+side, size.Y), func(gtx layout.Context) layout.Dimensions {
			if b == &bar.menu && b.Clicked(gtx) {
				ui.OpenMenu(gtx, image.Rect(gtx.Dp(8), 0, side, size.Y-gtx.Dp(4)), w.menuItems(
					"new_tab", "new_window", "split_right", "split_down", "", "hosts", "toggle_hosts", "toggle_files", "snippets", "", "agent_ask", "agent_plan", "chat", "saved_chats", "agent_history", "swarm", "jobs", "find", "", "palette", "ai_manager", "settings", "manual", "", "quit")...)
			}
			return layout.Center.Layout(gtx, b.Widget(ui))
		})
	}
	button(0, &bar.menu, theme.IconMenu, "Menu", "")
	button(side+2*arrow+used, &bar.add, theme.IconPlus, "New tab", w.keys.Hint("new_tab"))
	if arrow > 0 {
		placed(gtx, image.Rect(side, 0, side+arrow, size.Y), w.tabArrow(&bar.before, theme.IconLeft, "Tabs to the left", -bar.left/bar.width-1))
		placed(gtx, image.Rect(side+arrow+used, 0, side+2*arrow+used, size.Y), w.tabArrow(&bar.after, theme.IconRight, "Tabs to the right", (used-bar.left)/bar.width))
	}
	placed(gtx, image.Rect(side+arrow, 0, side+arrow+used, size.Y), func(gtx layout.Context) layout.Dimensions {
		defer clip.Rect{Max: gtx.Constraints.Max}.Push(gtx.Ops).Pop()
		event.Op(gtx.Ops, bar)
		for i, t := range w.tabs {
			if x := bar.left + i*bar.width; x < used && x+bar.width > 0 {
				placed(gtx, image.Rect(x, 0, x+bar.width, size.Y), func(gtx layout.Context) layout.Dimensions { return w.layoutHandle(gtx, t) })
			}
		}
		return layout.Dimensions{}
	})
	return layout.Dimensions{Size: size}
}

// arrange fits whole tabs into room, the current one among them. It returns the
// width of each arrow, which is 0 if all fit, and that of the tabs in view.
func (bar *tabBar) arrange(gtx layout.Context, room, tabs, current int) (arrow, used int) {
	least, first, shown := gtx.Dp(minTabWidth), -bar.left/max(1, bar.width), tabs
	if tabs > 1 && tabs*least > room {
		arrow = gtx.Dp(arrowWidth)
		room -= 2 * arrow
		shown = max(1, room/least)
	}
	bar.width = max(1, min(gtx.Dp(maxTabWidth), room/shown))
	bar.left = -bar.width * max(0, current-shown+1, min(first, current, tabs-shown))
	return arrow, bar.width * shown
}

// tabArrow goes to the nearest tab that is out of view on its side.
func (w *Window) tabArrow(b *widget.Button, icon theme.Icon, label string, nearest int) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		b.Kind, b.Icon, b.Label, b.Small, b.NoFocus, b.Disabled = widget.IconOnly, icon, label, true, true, ""
		if nearest < 0 || nearest >= len(w.tabs) {
			b.Disabled = "There are no more tabs on this side."
		} else if b.Clicked(gtx) {
			w.selectTab(w.tabs[nearest])
			gtx.Execute(op.InvalidateCmd{})
		}
		return layout.Center.Layout(gtx, b.Widget(w.ui))
	}
}

// placed lays content out in a rectangle.
func placed(gtx layout.Context, bounds image.Rectangle, content layout.Widget) {
	defer op.Offset(bounds.Min).Push(gtx.Ops).Pop()
	gtx.Constraints = layout.Exact(bounds.Size())
	content(gtx)
}

func (w *Window) layoutHandle(gtx layout.Context, t *tab) layout.Dimensions {
	h, ui, size := &t.handle, w.ui, gtx.Constraints.Max
	h.control.Label, h.control.Selected, h.control.NoFocus = t.fullLabel(), t == w.current, true
	h.close.Kind, h.close.Icon, h.close.Label, h.close.Small, h.close.NoFocus = widget.IconOnly, theme.IconClose, "Close tab", true, true
	if h.menuAt != nil {
		ui.OpenMenu(gtx, image.Rectangle{*h.menuAt, *h.menuAt}, w.menuItems("rename_tab", "move_tab_left", "move_tab_right", "", "close_tab", "close_other_tabs", "close_tabs_right")...)
		h.menuAt = nil
	}
	hovered, ink, closeWidth := h.control.Hovered() || h.close.Hovered(), ui.Dim, gtx.Dp(28)
	if !hovered && t != w.current {
		closeWidth = gtx.Dp(2 * theme.Step) // the title has the button's room
	}
	h.control.Layout(gtx, ui, func(gtx layout.Context) layout.Dimensions {
		tint, tinted := ui.Tint(string(t.color()))
		switch {
		case t == w.current:
			ink = ui.Text
			theme.Fill(gtx.Ops, image.Rectangle{Max: size}, ui.Background)
			theme.Fill(gtx.Ops, image.Rect(0, 0, size.X, gtx.Dp(2)), cmp.Or(tint, ui.Accent))
		case hovered:
			theme.Fill(gtx.Ops, image.Rect(0, 0, size.X, size.Y-gtx.Dp(1)), ui.Raised)
		case tinted:
			theme.Fill(gtx.Ops, image.Rect(0, 0, size.X, size.Y-gtx.Dp(1)), theme.Mix(ui.Panel, tint, 0.12))
		}
		row := w.badges(t)
		machine, title := t.label()
		if machine != "" {
			row = append(row, layout.Rigid(ui.Label(machine).Bold().In(cmp.Or(tint, ink)).Lines(1).Layout))
		}
		row = append(row, layout.Flexed(1, ui.Label(shortTitle(title)).In(ink).Lines(1).Layout))
		placed(gtx, image.Rect(gtx.Dp(14), 0, size.X-closeWidth, size.Y), func(gtx layout.Context) layout.Dimensions {
			return layout.W.Layout(gtx, widget.Row(2*theme.Step, row...))
		})
		return layout.Dimensions{Size: size}
	})
	if hovered || t == w.current {
		placed(gtx, image.Rect(size.X-closeWidth, 0, size.X, size.Y), func(gtx layout.Context) layout.Dimensions {
			return layout.W.Layout(gtx, h.close.Widget(ui))
		})
	}
	return layout.Dimensions{Size: size}
}

// badges show what goes on in a tab.
func (w *Window) badges(t *tab) (badges []layout.FlexChild) {
	ui := w.ui
	icon := func(shown bool, icon theme.Icon, ink color.NRGBA) {
		if shown {
			badges = append(badges, layout.Rigid(ui.Icon(icon, ink)))
		}
	}
	mark := agentMark(t.panes())
	if c, ok := t.page.(*chatHost); ok {
		mark = c.state
	}
	if slices.ContainsFunc(t.panes(), (*pane).needsUser) {
		mark = agentpanel.NeedsYou
	}
	switch {
	case mark != agentpanel.Idle:
		badges = append(badges, layout.Rigid(ui.Icon(mark.Mark(ui))))
		icon(t.rang && mark != agentpanel.NeedsYou, theme.IconBell, ui.NeedsYou)
	case t.rang:
		icon(true, theme.IconBell, ui.NeedsYou)
	case t.active != nil && t.active.link == sessions.Connected:
		badges = append(badges, layout.Rigid(ui.Dot(ui.OK)))
	case t.active != nil && t.active.link != sessions.Local:
		badges = append(badges, layout.Rigid(ui.Dot(ui.Faint())))
	}
	icon(t.broadcast, theme.IconBroadcast, ui.NeedsYou)
	icon(t.zoomed, theme.IconZoom, ui.Dim)
	return badges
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
