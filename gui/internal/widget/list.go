package widget

import (
	"image"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/io/semantic"
	"gioui.org/layout"
	"gioui.org/op/clip"
	"gioui.org/text"

	"hearth/gui/internal/theme"
)

// List is a scrolling column of rows of which one is selected. The arrows,
// Home, End and the page keys move the selection; Enter or a click activates it.
type List struct {
	Label    string // what a screen reader calls it
	Empty    string // shown when there are no rows; it names the next step
	Disabled string // why it cannot be used
	// Driver is a field whose arrow and page keys move the selection, as in a
	// palette. The list then never takes the focus.
	Driver *Field
	// Marked holds the rows of a multiple selection.
	Marked map[int]bool

	selected  int
	count     int
	activated bool
	byPointer bool
	scroll    Scroll
	rows      map[int]*Control // of the rows laid out in the last frame
}

// Selected returns the selected row, or -1 if the last frame had no rows.
func (l *List) Selected() int { return min(l.selected, l.count-1) }

// ByPointer reports whether the latest input was a click, and not a key.
func (l *List) ByPointer() bool { return l.byPointer }

// Select selects row i and scrolls to it.
func (l *List) Select(i int) {
	l.selected = max(i, 0)
	l.scroll.Reveal(l.selected)
}

// Focus gives the list the focus.
func (l *List) Focus(gtx layout.Context) { gtx.Execute(key.FocusCmd{Tag: l}) }

// Activated applies keys and clicks to a list of n rows, and returns the row
// that was clicked or entered. With a Driver, call it after the field's Changed
// and with the rows that the new text gives.
func (l *List) Activated(gtx layout.Context, n int) (int, bool) {
	l.update(gtx, n)
	activated := l.activated && n > 0
	l.activated = false
	return l.Selected(), activated
}

func (l *List) update(gtx layout.Context, n int) {
	l.count = n
	l.selected = max(min(l.selected, n-1), 0)
	if l.Disabled != "" {
		return
	}
	for i, row := range l.rows {
		if row.Clicked(gtx) && i < n {
			l.selected = i
			l.activated = true
			l.byPointer = true
			if l.Driver == nil {
				l.Focus(gtx)
			}
		}
	}
	for _, name := range l.pressedKeys(gtx) {
		l.byPointer = false
		to := l.selected
		switch name {
		case key.NameUpArrow:
			to--
		case key.NameDownArrow:
			to++
		case key.NamePageUp:
			to -= l.scroll.Page()
		case key.NamePageDown:
			to += l.scroll.Page()
		case key.NameHome:
			to = 0
		case key.NameEnd:
			to = n - 1
		default:
			l.activated = true
		}
		l.Select(min(to, n-1))
	}
}

func (l *List) pressedKeys(gtx layout.Context) []key.Name {
	if f := l.Driver; f != nil {
		f.drives = true
		submitted := f.Submitted(gtx)
		names := f.steering
		f.steering = nil
		if submitted {
			names = append(names, key.NameReturn)
		}
		return names
	}
	filters := append(keys(l, key.NameUpArrow, key.NameDownArrow, key.NamePageUp, key.NamePageDown,
		key.NameHome, key.NameEnd, key.NameReturn, key.NameEnter, key.NameSpace), key.FocusFilter{Target: l})
	var names []key.Name
	for {
		name, ok := nextKey(gtx, filters...)
		if !ok {
			l.byPointer = l.byPointer && gtx.Focused(l)
			return names
		}
		names = append(names, name)
	}
}

// Layout draws n rows. The list supplies each row's background, inset and
// least height; row draws the rest, usually with Row.
func (l *List) Layout(gtx layout.Context, ui *UI, n int, row layout.ListElement) layout.Dimensions {
	l.Activated(gtx, n)
	ui.track(l)
	call, dims := record(gtx, func(gtx layout.Context) layout.Dimensions {
		if n == 0 {
			l.rows = nil
			gtx.Constraints.Min.X = gtx.Constraints.Max.X
			dims := Pad(12, 16).Layout(gtx, ui.Label(l.Empty).In(ui.Dim).Aligned(text.Middle).Layout)
			return layout.Dimensions{Size: gtx.Constraints.Constrain(dims.Size)}
		}
		old := l.rows
		l.rows = make(map[int]*Control, len(old))
		gutter := l.scroll.overflows
		dims := l.scroll.Layout(gtx, ui, n, func(gtx layout.Context, i int) layout.Dimensions {
			if gutter {
				gtx.Constraints.Max.X = max(gtx.Constraints.Max.X-gtx.Dp(10), 0)
				gtx.Constraints.Min.X = gtx.Constraints.Max.X
			}
			c := old[i]
			if c == nil {
				c = &Control{NoFocus: true, class: semantic.RadioButton}
			}
			l.rows[i] = c
			c.Selected = i == l.selected
			c.Disabled = l.Disabled
			return c.Layout(gtx, ui, func(gtx layout.Context) layout.Dimensions {
				gtx.Constraints.Min.Y = gtx.Dp(theme.ControlHeight)
				return ui.boxed(gtx, l.rowBox(gtx, ui, c, l.Marked[i]), Pad(8, 4), Row(0, layout.Flexed(1,
					func(gtx layout.Context) layout.Dimensions { return row(gtx, i) })))
			})
		})
		ui.dirty = ui.dirty || gutter != l.scroll.overflows
		return dims
	})
	defer clip.Rect(image.Rectangle{Max: dims.Size}).Push(gtx.Ops).Pop()
	describe(gtx, semantic.Unknown, l.Label, "", l.Disabled)
	// Use a separate area, because Gio drops the description of an area whose handler takes no clicks.
	area := clip.Rect(image.Rectangle{Max: dims.Size}).Push(gtx.Ops)
	event.Op(gtx.Ops, l)
	area.Pop()
	call.Add(gtx.Ops)
	return dims
}

func (l *List) rowBox(gtx layout.Context, ui *UI, row *Control, marked bool) theme.Box {
	box := theme.Box{Radius: gtx.Dp(theme.Corner)}
	markedFill := theme.Mix(ui.Panel, ui.Link, 0.25)
	switch outlined := row.Selected && gtx.Focused(l) && !l.byPointer; {
	case outlined && marked:
		return ui.outlined(gtx, markedFill, ui.Link, theme.Corner)
	case outlined:
		return ui.outlined(gtx, ui.Raised, ui.Link, theme.Corner)
	case marked:
		box.Fill = markedFill
	case row.Selected && l.Driver != nil:
		box.Fill = ui.Line
	case row.Selected && l.Disabled == "":
		box.Fill = ui.Raised
	case row.Selected || row.Hovered():
		box.Fill = theme.Mix(ui.Panel, ui.Raised, 0.6)
	}
	return box
}
