package sidebar

import (
	"fmt"
	"image"
	"image/color"
	"slices"
	"strconv"
	"strings"

	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"

	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/sessions/hosts"
)

// Layout fills the constraints.
func (s *Sidebar) Layout(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	s.takeInput(gtx, ui)
	s.wasInView, s.menuIsOpen = true, s.menuIsOpen && ui.HasPopup()
	size := gtx.Constraints.Max
	defer clip.Rect{Max: size}.Push(gtx.Ops).Pop()
	theme.Fill(gtx.Ops, image.Rectangle{Max: size}, ui.Panel)
	gtx.Constraints = layout.Exact(size)
	layout.Flex{Axis: layout.Vertical}.Layout(gtx,
		layout.Rigid(func(gtx layout.Context) layout.Dimensions { return s.layoutSearch(gtx, ui) }),
		layout.Flexed(1, func(gtx layout.Context) layout.Dimensions { return s.layoutRows(gtx, ui) }),
		layout.Rigid(func(gtx layout.Context) layout.Dimensions { return s.layoutProblems(gtx, ui) }),
	)
	return layout.Dimensions{Size: size}
}

func (s *Sidebar) layoutSearch(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	add := func(gtx layout.Context) layout.Dimensions {
		clicked := s.add.Clicked(gtx)
		dims := s.add.Layout(gtx, ui)
		if clicked {
			ui.OpenMenu(gtx, image.Rectangle{Max: dims.Size}, s.generalActions(ui)...)
		}
		return dims
	}
	return layout.Inset{Left: 8, Right: 4, Top: 8}.Layout(gtx, widget.Row(4, layout.Flexed(1, s.search.Widget(ui)), layout.Rigid(add)))
}

func (s *Sidebar) layoutProblems(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	switch n := len(s.catalog.Problems); n {
	case 0:
		return layout.Dimensions{}
	case 1:
		s.problems.Label = "1 problem"
	default:
		s.problems.Label = fmt.Sprint(n, " problems")
	}
	return widget.Pad(8, 4).Layout(gtx, widget.Row(0, layout.Rigid(s.problems.Widget(ui))))
}

func (s *Sidebar) layoutEmpty(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	dim := func(text string) layout.Widget { return ui.Label(text).Sized(theme.TextSmall).In(ui.Dim).Layout }
	switch {
	case !s.listed:
	case s.query() != "":
		widget.Pad(16, 12).Layout(gtx, dim("No host matches. Type user@host to connect to a new one."))
	default:
		widget.Pad(16, 12).Layout(gtx, widget.Column(8, ui.Label("No hosts yet").Layout,
			dim("Type user@host above to connect. Hosts in ~/.ssh/config appear here by themselves."), s.first.Widget(ui)))
	}
	return layout.Dimensions{Size: gtx.Constraints.Max}
}

func (s *Sidebar) layoutRows(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	old := s.controls
	s.controls = make(map[int]*widget.Control, len(old))
	defer func() { s.menu = nil }()
	if len(s.rows) == 0 {
		return s.layoutEmpty(gtx, ui)
	}
	states, steering := s.host.States(), gtx.Focused(s.Tag()) || s.menuIsOpen
	return s.scroll.Layout(gtx, ui, len(s.rows), func(gtx layout.Context, i int) layout.Dimensions {
		r, control := s.rows[i], old[i]
		if control == nil {
			control = &widget.Control{NoFocus: true}
		}
		s.controls[i] = control
		control.Selected = steering && i == s.selected || !steering && r.kind == hostRow && r.text == s.Current
		inset := layout.Inset{Left: 8, Right: 8}
		if i == 0 || r.kind == headingRow || r.kind == connectRow {
			inset.Top = 8
		}
		return inset.Layout(gtx, func(gtx layout.Context) layout.Dimensions {
			dims := s.layoutRow(gtx, ui, r, control, states[r.text])
			if s.menu != nil && s.menu.row == i && len(s.rowMenu(ui, r)) > 0 {
				from := image.Rectangle{Min: s.menu.at, Max: s.menu.at}
				if s.menu.at == (image.Point{}) {
					from.Max = dims.Size
				}
				ui.OpenMenu(gtx, from, s.rowMenu(ui, r)...)
				s.menuIsOpen = true
			}
			return dims
		})
	})
}

func (s *Sidebar) layoutRow(gtx layout.Context, ui *widget.UI, r row, control *widget.Control, state State) layout.Dimensions {
	var content layout.Widget
	height := gtx.Dp(theme.ControlHeight)
	var traits hosts.Traits
	control.Label, control.Tooltip = r.text, ""
	switch r.kind {
	case headingRow:
		content, height = s.heading(ui, r, control.Hovered() || control.Selected), gtx.Dp(22)
	case hostRow:
		traits = s.catalog.Groups.TraitsOf(r.entry.Host)
		content = hostLine(ui, r, state, traits.Mode)
		about := []string{r.entry.Target, string(traits.Mode), stateNames[state]}
		control.Tooltip = strings.Join(slices.DeleteFunc(about, func(part string) bool { return part == "" }), " · ")
	case connectRow:
		control.Label = "Connect to " + r.text
		control.Tooltip = control.Label
		label := ui.Label(control.Label).Lines(3)
		content = widget.Row(4, layout.Rigid(ui.Icon(theme.IconTerminal, ui.Dim)), layout.Flexed(1, label.Layout))
	default:
		control.Label = "Save as a host…"
		content = widget.Row(4, layout.Rigid(ui.Icon(theme.IconPlus, ui.Dim)), layout.Flexed(1, ui.Label(control.Label).Lines(1).Layout))
	}
	return control.Layout(gtx, ui, func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Min = image.Pt(gtx.Constraints.Max.X, height)
		recording := op.Record(gtx.Ops)
		dims := widget.Pad(8, 2).Layout(gtx, func(gtx layout.Context) layout.Dimensions {
			gtx.Constraints.Min.Y = height - 2*gtx.Dp(2)
			return content(gtx)
		})
		call, box := recording.Stop(), theme.Box{Radius: gtx.Dp(theme.Corner)}
		switch {
		case control.Selected && (gtx.Focused(s.Tag()) || s.menuIsOpen):
			box.Fill = ui.Line
		case control.Selected:
			box.Fill = ui.Raised
		case control.Hovered():
			box.Fill = theme.Mix(ui.Panel, ui.Raised, 0.6)
		}
		ui.DrawBox(gtx.Ops, image.Rectangle{Max: dims.Size}, box)
		if tint, ok := ui.Tint(string(traits.Color)); ok {
			theme.Fill(gtx.Ops, image.Rect(0, gtx.Dp(5), gtx.Dp(3), dims.Size.Y-gtx.Dp(5)), tint)
		}
		call.Add(gtx.Ops)
		return dims
	})
}

// heading draws a section's heading. Its fold icon shows only when it is folded or hovered.
func (s *Sidebar) heading(ui *widget.UI, r row, pointedAt bool) layout.Widget {
	title := ui.Section(r.text)
	if tint, ok := ui.Tint(string(s.catalog.Groups.Find(r.section.group).Color)); ok {
		title = title.In(tint)
	}
	parts := []layout.FlexChild{layout.Flexed(1, title.Layout)}
	switch {
	case s.query() != "":
	case s.collapsed[r.section]:
		parts = append(parts, layout.Rigid(ui.Section(strconv.Itoa(r.count)).Layout), layout.Rigid(ui.Icon(theme.IconRight, ui.Dim)))
	case pointedAt:
		parts = append(parts, layout.Rigid(ui.Icon(theme.IconDown, ui.Dim)))
	}
	return widget.Row(2, parts...)
}

var stateNames = map[State]string{
	Connecting: "connecting", Connected: "connected", Down: "disconnected", NeedsYou: "needs you",
	AgentWorking: "working", AgentPaused: "paused", AgentDone: "done", AgentFailed: "failed",
}

func hostLine(ui *widget.UI, r row, state State, mode hosts.Mode) layout.Widget {
	dot := [...]color.NRGBA{
		Idle:       theme.Mix(ui.Line, ui.Dim, 0.25),
		Connecting: ui.Dim,
		Connected:  ui.OK,
		Down:       ui.Error,
		NeedsYou:   ui.NeedsYou,
	}[min(state, NeedsYou)]
	if state > NeedsYou {
		dot = ui.OK
	}
	parts := []layout.FlexChild{layout.Rigid(ui.Dot(dot)), layout.Flexed(1, ui.Label(r.text).Lines(1).Layout)}
	note := func(text string, fg color.NRGBA) {
		parts = append(parts, layout.Rigid(ui.Label(text).Sized(theme.TextCaption).In(fg).Lines(1).Layout))
	}
	switch {
	case state == NeedsYou:
		note(stateNames[state], ui.NeedsYou)
	case state > NeedsYou:
		colors := [...]color.NRGBA{AgentWorking: ui.Link, AgentPaused: ui.Text, AgentDone: ui.OK, AgentFailed: ui.Error}
		note(stateNames[state], colors[state])
	case state == Down:
		note("down", ui.Dim)
	case r.entry.AgentDisabled:
		note("no agent", ui.Dim)
	case mode == hosts.ReadOnly || mode == hosts.FullAccess:
		note(string(mode), ui.Dim)
	}
	return widget.Row(8, parts...)
}
