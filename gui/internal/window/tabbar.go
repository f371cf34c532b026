package window

import (
	"image"
	"maps"
	"math"

	"gioui.org/io/event"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/unit"

	"hearth/gui/internal/pane"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

const (
	tabBarHeight             unit.Dp = 36
	minTabWidth, maxTabWidth unit.Dp = 120, 200
	arrowWidth               unit.Dp = 28
	barButtonWidth           unit.Dp = 44
)

// tabBar is the row at the top of a window.
type tabBar struct {
	w             *Window
	handles       map[*pane.Tab]*tabHandle
	menu, add     widget.Button
	before, after widget.Button // select the nearest tab that does not fit
	left          int           // where the first tab starts; negative when they overflow
	width         int           // of each tab
	wheel         float32       // notches not yet used
	dragged       *pane.Tab     // the tab under a held button
}

func (bar *tabBar) handleOf(t *pane.Tab) *tabHandle {
	if bar.handles == nil {
		bar.handles = map[*pane.Tab]*tabHandle{}
	}
	if bar.handles[t] == nil {
		bar.handles[t] = &tabHandle{w: bar.w, tab: t}
	}
	return bar.handles[t]
}

func (bar *tabBar) update(gtx layout.Context) {
	w := bar.w
	if bar.add.Clicked(gtx) {
		w.actions.Perform(gtx, "new_tab")
	}
	bar.readPointer(gtx)
	for _, t := range w.Tabs.Tabs() {
		bar.handleOf(t).update(gtx)
	}
	maps.DeleteFunc(bar.handles, func(t *pane.Tab, _ *tabHandle) bool { return w.Tabs.Index(t) < 0 })
}

// readPointer selects a tab on a press, and moves it while it is dragged. The wheel steps through the tabs.
func (bar *tabBar) readPointer(gtx layout.Context) {
	tabs := &bar.w.Tabs
	filter := pointer.Filter{
		Target:  bar,
		ScrollY: pointer.ScrollRange{Min: math.MinInt32, Max: math.MaxInt32},
		Kinds:   pointer.Press | pointer.Drag | pointer.Release | pointer.Cancel | pointer.Scroll,
	}
	for {
		e, ok := gtx.Event(filter)
		if !ok {
			return
		}
		p, _ := e.(pointer.Event)
		index := (int(p.Position.X) - bar.left) / max(1, bar.width)
		switch {
		case p.Kind == pointer.Press && p.Buttons == pointer.ButtonPrimary:
			bar.grab(index)
		case p.Kind == pointer.Scroll:
			bar.wheel += p.Scroll.Y / bar.w.Look().Notch
			steps := int(bar.wheel)
			bar.wheel -= float32(steps)
			tabs.SelectAt(tabs.Index(tabs.Current()) + steps)
		case p.Kind == pointer.Drag:
			tabs.Move(bar.dragged, index)
		default:
			bar.dragged = nil
		}
	}
}

func (bar *tabBar) grab(index int) {
	tabs := bar.w.Tabs.Tabs()
	bar.dragged = nil
	if index >= 0 && index < len(tabs) && !bar.handleOf(tabs[index]).close.Hovered() {
		bar.dragged = tabs[index]
		bar.w.Tabs.Select(bar.dragged)
	}
}

func (bar *tabBar) layout(gtx layout.Context) layout.Dimensions {
	w, ui := bar.w, bar.w.UI()
	size := image.Pt(gtx.Constraints.Max.X, gtx.Dp(tabBarHeight))
	theme.Fill(gtx.Ops, image.Rectangle{Max: size}, ui.Panel)
	theme.Fill(gtx.Ops, image.Rect(0, size.Y-gtx.Dp(1), size.X, size.Y), ui.Line)

	button := gtx.Dp(barButtonWidth)
	arrow, used := bar.arrange(gtx, max(0, size.X-2*button), w.Tabs.Len(), w.Tabs.Index(w.Tabs.Current()))
	x := 0
	next := func(width int, content layout.Widget) {
		if width > 0 {
			widget.Place(gtx, image.Rect(x, 0, x+width, size.Y), content)
			x += width
		}
	}
	next(button, bar.layoutMenuButton)
	next(arrow, bar.arrow(&bar.before, theme.IconLeft, "Tabs to the left", -bar.left/bar.width-1))
	next(used, bar.layoutHandles)
	next(arrow, bar.arrow(&bar.after, theme.IconRight, "Tabs to the right", (used-bar.left)/bar.width))
	next(button, bar.layoutAddButton)
	return layout.Dimensions{Size: size}
}

func (bar *tabBar) layoutMenuButton(gtx layout.Context) layout.Dimensions {
	b, ui, size := &bar.menu, bar.w.UI(), gtx.Constraints.Max
	b.Kind = widget.IconOnly
	b.Icon = theme.IconMenu
	b.Label = "Menu"
	b.NoFocus = true
	if b.Clicked(gtx) {
		ui.OpenMenu(gtx, image.Rect(gtx.Dp(8), 0, size.X, size.Y-gtx.Dp(4)), bar.w.Parts.MainMenu()...)
	}
	return layout.Center.Layout(gtx, b.Widget(ui))
}

func (bar *tabBar) layoutAddButton(gtx layout.Context) layout.Dimensions {
	b := &bar.add
	b.Kind = widget.IconOnly
	b.Icon = theme.IconPlus
	b.Label = "New tab"
	b.NoFocus = true
	b.Hint = bar.w.actions.Hint("new_tab")
	return layout.Center.Layout(gtx, b.Widget(bar.w.UI()))
}

func (bar *tabBar) layoutHandles(gtx layout.Context) layout.Dimensions {
	size := gtx.Constraints.Max
	defer clip.Rect{Max: size}.Push(gtx.Ops).Pop()
	event.Op(gtx.Ops, bar)
	for i, t := range bar.w.Tabs.Tabs() {
		if x := bar.left + i*bar.width; x < size.X && x+bar.width > 0 {
			widget.Place(gtx, image.Rect(x, 0, x+bar.width, size.Y), bar.handleOf(t).layout)
		}
	}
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

// arrow is a button that goes to the nearest tab that is out of view on its side.
func (bar *tabBar) arrow(b *widget.Button, icon theme.Icon, label string, nearest int) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		b.Kind = widget.IconOnly
		b.Icon = icon
		b.Label = label
		b.Small = true
		b.NoFocus = true
		b.Disabled = ""
		if nearest < 0 || nearest >= bar.w.Tabs.Len() {
			b.Disabled = "There are no more tabs on this side."
		} else if b.Clicked(gtx) {
			bar.w.Tabs.SelectAt(nearest)
			gtx.Execute(op.InvalidateCmd{})
		}
		return layout.Center.Layout(gtx, b.Widget(bar.w.UI()))
	}
}
