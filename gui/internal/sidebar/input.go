package sidebar

import (
	"image"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"

	"hearth/gui/internal/widget"
)

// nameMenu is the Menu key, which only the patched Gio reports.
const nameMenu key.Name = "Menu"

// menuRequest waits for its row to be laid out, since only then is its place known.
type menuRequest struct {
	row int
	at  image.Point // zero if it was opened by a key
}

func (s *Sidebar) takeInput(gtx layout.Context, ui *widget.UI) {
	s.takeKeys(gtx, ui)
	for i, control := range s.controls {
		click, ok := control.Update(gtx)
		if !ok || i >= len(s.rows) {
			continue
		}
		s.selected = i
		switch {
		case click.Button == pointer.ButtonSecondary:
			s.menu = &menuRequest{i, click.Position}
		case click.Count == 2 && s.rows[i].kind != headingRow: // ignored: the first click may have changed the rows
		default:
			s.activate(gtx, ui, click.Button == pointer.ButtonTertiary)
		}
	}
	if s.first.Clicked(gtx) {
		s.newHost(ui, "")
	}
	if s.problems.Clicked(gtx) {
		s.showProblems(ui)
	}
}

func (s *Sidebar) takeKeys(gtx layout.Context, ui *widget.UI) {
	filters := []event.Filter{key.Filter{Focus: s.Tag(), Name: key.NameF10, Required: key.ModShift}}
	for _, name := range []key.Name{key.NameUpArrow, key.NameDownArrow, key.NamePageUp, key.NamePageDown, nameMenu} {
		filters = append(filters, key.Filter{Focus: s.Tag(), Name: name})
	}
	for _, name := range []key.Name{key.NameReturn, key.NameEnter} {
		filters = append(filters, key.Filter{Focus: s.Tag(), Name: name, Optional: key.ModShift})
	}
	for _, tag := range s.tags() {
		filters = append(filters, key.Filter{Focus: tag, Name: key.NameEscape})
	}
	// Read these keys before the field sees them, but apply them after the text that was typed with them.
	var pressed []key.Event
	for {
		e, ok := gtx.Event(filters...)
		if !ok {
			break
		}
		if e, ok := e.(key.Event); ok && e.State == key.Press {
			pressed = append(pressed, e)
		}
	}
	if s.search.Changed(gtx) {
		s.filter()
		s.scroll.StartAt(0)
		if s.selected > s.scroll.Page() {
			s.scroll.Reveal(s.selected)
		}
	}
	for _, e := range pressed {
		s.press(gtx, ui, e)
	}
}

func (s *Sidebar) press(gtx layout.Context, ui *widget.UI, e key.Event) {
	switch e.Name {
	case key.NameUpArrow:
		s.move(-1)
	case key.NameDownArrow:
		s.move(1)
	case key.NamePageUp:
		s.move(-s.scroll.Page())
	case key.NamePageDown:
		s.move(s.scroll.Page())
	case key.NameReturn, key.NameEnter:
		s.activate(gtx, ui, e.Modifiers.Contain(key.ModShift))
	case key.NameEscape:
		if s.search.Text() != "" {
			s.clearSearch()
		}
		gtx.Execute(key.FocusCmd{Tag: ui.Home})
	default:
		s.menu = &menuRequest{row: s.selected}
		s.scroll.Reveal(s.selected)
	}
}

// activate does what the selected row is for.
func (s *Sidebar) activate(gtx layout.Context, ui *widget.UI, newTab bool) {
	switch r := s.selection(); r.kind {
	case headingRow:
		s.fold(s.selected)
	case saveRow:
		s.newHost(ui, r.text)
	case hostRow, connectRow:
		s.connect(r.text, newTab)
	}
	gtx.Execute(op.InvalidateCmd{})
}

func (s *Sidebar) connect(name string, newTab bool) {
	if s.search.Text() != "" {
		s.clearSearch()
		s.selectHost(name)
	}
	if newTab || !s.host.Show(name) {
		s.host.Connect(name)
	}
}
