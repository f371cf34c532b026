package widget

import (
	"image"
	"slices"

	"gioui.org/io/key"
	"gioui.org/layout"

	"hearth/gui/internal/theme"
)

// Select is a choice of one option, made from a drop-down menu.
type Select struct {
	Label    string // what a screen reader calls it; shown while Value is empty
	Options  []string
	Value    string
	Disabled string // why it cannot be used
	// Picker, if set, runs in place of the menu, and Options stay empty.
	Picker func()

	control Control
	menu    *menu // the menu that it opened last
	opening bool
	changed bool
}

// Changed reports, once, that the user picked another option.
func (s *Select) Changed(gtx layout.Context) bool {
	s.update(gtx)
	changed := s.changed
	s.changed = false
	return changed
}

func (s *Select) update(gtx layout.Context) {
	c := &s.control
	c.Label, c.Disabled = s.Label, s.Disabled
	if c.Disabled == "" && len(s.Options) == 0 && s.Picker == nil {
		c.Disabled = "There is nothing to choose from"
	}
	_, arrow := nextKey(gtx, keys(c, key.NameDownArrow, key.NameUpArrow)...)
	if c.Clicked(gtx) || arrow && c.Disabled == "" {
		s.opening = true
	}
}

// Widget returns Layout in the form that Row and Column take.
func (s *Select) Widget(ui *UI) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions { return s.Layout(gtx, ui) }
}

// Layout draws the select, at least as wide as the minimum constraint.
func (s *Select) Layout(gtx layout.Context, ui *UI) layout.Dimensions {
	s.update(gtx)
	width := gtx.Constraints.Min.X
	gtx = controlSized(gtx, theme.ControlHeight)
	gtx.Constraints.Min.X = width
	dims := s.control.Layout(gtx, ui, func(gtx layout.Context) layout.Dimensions {
		box, fg, arrow := ui.buttonLook(gtx, Plain, &s.control)
		text := s.Value
		if text == "" {
			text, fg = s.Label, arrow
		}
		dims := ui.boxed(gtx, box, layout.Inset{Left: 12, Right: 28},
			Row(0, layout.Rigid(ui.Label(text).In(fg).Lines(1).Layout)))
		icon := gtx.Dp(theme.IconSize)
		ui.DrawIcon(gtx.Ops, theme.IconDown, image.Pt(dims.Size.X-icon-gtx.Dp(6), (dims.Size.Y-icon)/2), icon, arrow)
		return dims
	})
	if s.opening && s.Picker != nil {
		s.opening = false
		s.Picker()
	} else if s.opening {
		s.opening = false
		ui.OpenMenu(gtx, image.Rectangle{Max: dims.Size}, s.items()...)
		ui.menu.highlight(slices.Index(s.Options, s.Value))
		s.menu = ui.menu
	}
	if m := s.menu; m != nil && m == ui.menu && len(m.items) != len(s.Options) {
		// Options that are read in the background can come while the menu is open.
		m.items = s.items()
		m.rows = make([]Control, len(s.Options))
		m.metrics = menuMetrics{}
		m.highlight(slices.Index(s.Options, s.Value))
	}
	return dims
}

func (s *Select) items() []MenuItem {
	items := make([]MenuItem, len(s.Options))
	for i, option := range s.Options {
		items[i] = MenuItem{Label: option, Checked: option == s.Value, Do: func(layout.Context) {
			s.changed = s.changed || option != s.Value
			s.Value = option
		}}
	}
	return items
}
