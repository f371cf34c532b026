package widget

import (
	"cmp"
	"image"
	"time"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/io/semantic"
	"gioui.org/layout"
	"gioui.org/op/clip"

	"hearth/gui/internal/theme"
)

const (
	doubleClick = 400 * time.Millisecond
	// nameMenu is the Menu key, which only the patched Gio reports.
	nameMenu key.Name = "Menu"
)

// Control is the behaviour of a button without its look: hover, press, focus,
// tooltip and accessibility. Tabs and other custom controls are built on it.
type Control struct {
	Label    string // what a screen reader calls it
	Tooltip  string
	Disabled string // why it cannot be used
	// NoFocus keeps the focus away from the control, on a click and on Tab.
	// Its action then needs a shortcut of its own.
	NoFocus  bool
	Selected bool

	class     semantic.ClassOp
	hovered   bool
	pressed   pointer.Buttons
	byPointer bool // the focus came from a click, so it shows no ring
	quiet     bool // a click dismissed the tooltip
	count     int
	lastPress time.Duration
}

// Click is one use of a control. Space and Enter count as the primary button,
// Menu and Shift+F10 as the secondary one.
type Click struct {
	Button    pointer.Buttons
	Count     int // 2 for a double click, 0 for a key
	Position  image.Point
	Modifiers key.Modifiers
}

// Hovered reports whether the pointer is over the enabled control.
func (c *Control) Hovered() bool { return c.hovered && c.Disabled == "" }

// Pressed reports whether the primary button is held on the control.
func (c *Control) Pressed() bool { return c.Hovered() && c.pressed == pointer.ButtonPrimary }

// Focus gives the control the focus.
func (c *Control) Focus(gtx layout.Context) { gtx.Execute(key.FocusCmd{Tag: c}) }

// Clicked reports a primary click, and drops clicks of other buttons.
func (c *Control) Clicked(gtx layout.Context) bool {
	for {
		click, ok := c.Update(gtx)
		if !ok || click.Button == pointer.ButtonPrimary {
			return ok
		}
	}
}

// Update returns the next click of any button.
func (c *Control) Update(gtx layout.Context) (Click, bool) {
	if !gtx.Enabled() {
		// The Leave and Release that would clear these are never delivered.
		c.hovered, c.pressed = false, 0
	}
	filters := []event.Filter{
		pointer.Filter{Target: c, Kinds: pointer.Press | pointer.Release | pointer.Enter | pointer.Leave | pointer.Cancel},
		key.FocusFilter{Target: c},
		key.Filter{Focus: c, Name: key.NameSpace},
		key.Filter{Focus: c, Name: key.NameReturn},
		key.Filter{Focus: c, Name: key.NameEnter},
		key.Filter{Focus: c, Name: nameMenu},
		key.Filter{Focus: c, Name: key.NameF10, Required: key.ModShift},
	}
	if c.NoFocus {
		filters = filters[:1]
	}
	for {
		e, ok := gtx.Event(filters...)
		if !ok {
			return Click{}, false
		}
		var click Click
		switch e := e.(type) {
		case pointer.Event:
			click = c.point(gtx, e)
		case key.FocusEvent:
			c.byPointer = c.byPointer && gtx.Focused(c)
		case key.Event:
			if e.State == key.Press {
				c.byPointer, click.Button = false, pointer.ButtonPrimary
				if e.Name == nameMenu || e.Name == key.NameF10 {
					click.Button = pointer.ButtonSecondary
				}
			}
		}
		if click.Button != 0 && c.Disabled == "" {
			return click, true
		}
	}
}

func (c *Control) point(gtx layout.Context, e pointer.Event) Click {
	switch e.Kind {
	case pointer.Enter:
		c.hovered = true
	case pointer.Leave:
		c.hovered, c.quiet = false, false
	case pointer.Cancel:
		c.hovered, c.pressed = false, 0
	case pointer.Press:
		c.hovered, c.quiet = true, c.Disabled == ""
		c.pressed = cmp.Or(e.Buttons, pointer.ButtonPrimary) // a touch has no button
		if e.Time-c.lastPress > doubleClick {
			c.count = 0
		}
		c.count, c.lastPress = c.count+1, e.Time
		if !c.NoFocus && c.Disabled == "" {
			c.byPointer = true
			c.Focus(gtx)
		}
	case pointer.Release:
		button := c.pressed
		c.pressed = 0
		if c.hovered {
			return Click{Button: button, Count: c.count, Position: e.Position.Round(), Modifiers: e.Modifiers}
		}
	}
	return Click{}
}

// Layout makes what w draws act as the control. It drops clicks that the caller has not read.
func (c *Control) Layout(gtx layout.Context, ui *UI, w layout.Widget) layout.Dimensions {
	for c.Clicked(gtx) {
		continue
	}
	// Lay w out before asking for the tooltip, so that a nested control's tooltip wins.
	call, dims := record(gtx, w)
	ring := gtx.Focused(c) && !c.byPointer
	if c.hovered && !c.quiet || ring {
		ui.tip.ask(gtx, c, dims.Size, cmp.Or(c.Disabled, c.Tooltip))
	}
	bounds := image.Rectangle{Max: dims.Size}
	area := clip.Rect(bounds).Push(gtx.Ops)
	event.Op(gtx.Ops, c)
	describe(gtx, cmp.Or(c.class, semantic.Button), c.Label, c.Tooltip, c.Disabled)
	semantic.SelectedOp(c.Selected).Add(gtx.Ops)
	call.Add(gtx.Ops)
	area.Pop()
	if !c.NoFocus {
		ui.track(c)
	}
	if ring {
		ui.DrawBox(gtx.Ops, bounds.Inset(-gtx.Dp(2)),
			theme.Box{Border: ui.Link, Width: gtx.Dp(1.5), Radius: gtx.Dp(theme.CardCorner)})
	}
	return dims
}

// describe tells a screen reader about the current clip area.
func describe(gtx layout.Context, class semantic.ClassOp, label, description, disabled string) {
	class.Add(gtx.Ops)
	semantic.LabelOp(label).Add(gtx.Ops)
	semantic.DescriptionOp(cmp.Or(disabled, description)).Add(gtx.Ops)
	semantic.EnabledOp(disabled == "").Add(gtx.Ops)
}

// nextKey returns the next press that matches a filter, and drops releases.
func nextKey(gtx layout.Context, filters ...event.Filter) (key.Name, bool) {
	for {
		e, ok := gtx.Event(filters...)
		if !ok {
			return "", false
		}
		if e, ok := e.(key.Event); ok && e.State == key.Press {
			return e.Name, true
		}
	}
}

// keys returns filters for unmodified keys. A nil focus matches whichever control has the focus.
func keys(focus event.Tag, names ...key.Name) []event.Filter {
	filters := make([]event.Filter, len(names))
	for i, name := range names {
		filters[i] = key.Filter{Focus: focus, Name: name}
	}
	return filters
}
