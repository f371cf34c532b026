package hosteditor

import (
	"cmp"
	"image"
	"slices"
	"strings"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/op"

	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/sessions/hosts"
)

type page int

const (
	connectionPage page = iota
	forwardsPage
	aiPage
	sessionPage
	pageCount
)

var pageNames = [pageCount]string{"Connection", "Forwards", "AI", "Session"}

func (e *editor) layout(gtx layout.Context) layout.Dimensions {
	e.update(gtx)
	parts := []layout.Widget{e.layoutTabs}
	if e.problem != "" {
		parts = append(parts, e.ui.Label(e.problem).In(e.ui.Error).Layout)
	}
	e.roomAtFocus = gtx.Constraints.Max.Y
	dims := widget.Column(12, append(parts, e.layoutPage)...)(gtx)
	if e.focus != nil {
		e.dialog.ScrollTo(gtx.Constraints.Max.Y - e.roomAtFocus - gtx.Dp(64))
		gtx.Execute(key.FocusCmd{Tag: e.focus})
		gtx.Execute(op.InvalidateCmd{})
		e.focus = nil
	}
	return dims
}

// field draws f. If f is about to get the focus, it also records its position.
func (e *editor) field(f *widget.Field) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		if e.focus == f.Tag() {
			e.roomAtFocus = gtx.Constraints.Max.Y
		}
		return f.Layout(gtx, e.ui)
	}
}

func (e *editor) update(gtx layout.Context) {
	// Text that was typed before a key that changes the page belongs to the old page.
	e.layoutHidden(gtx)
	filters := []event.Filter{
		key.Filter{Name: key.NameTab, Required: key.ModCtrl, Optional: key.ModShift},
		key.Filter{Name: key.NamePageUp, Required: key.ModCtrl},
		key.Filter{Name: key.NamePageDown, Required: key.ModCtrl},
	}
	for i := range e.tabs {
		if e.tabs[i].Clicked(gtx) {
			e.turnTo(page(i))
		}
		filters = append(filters, key.Filter{Focus: &e.tabs[i], Name: key.NameLeftArrow},
			key.Filter{Focus: &e.tabs[i], Name: key.NameRightArrow})
	}
	for {
		ev, ok := gtx.Event(filters...)
		if !ok {
			return
		}
		if k, ok := ev.(key.Event); ok && k.State == key.Press {
			step := page(1)
			if k.Name == key.NameLeftArrow || k.Name == key.NamePageUp || k.Modifiers.Contain(key.ModShift) {
				step = pageCount - 1
			}
			e.turnTo((e.page + step) % pageCount)
			if k.Modifiers == 0 {
				e.focus = &e.tabs[e.page]
			}
			return // the focus is about to move
		}
	}
}

// layoutHidden lays the page out without drawing it, so that its controls read their input.
func (e *editor) layoutHidden(gtx layout.Context) {
	unseen := op.Record(gtx.Ops)
	e.layoutPage(gtx)
	unseen.Stop()
}

func (e *editor) turnTo(p page) {
	e.page, e.focus = p, [pageCount]event.Tag{e.address.Tag(), e.local.fields[0].Tag(), e.agentDisabled.Tag(), e.durable.Tag()}[p]
}

func (e *editor) layoutTabs(gtx layout.Context) layout.Dimensions {
	ui := e.ui
	var tabs []layout.FlexChild
	for i, name := range pageNames {
		tab := &e.tabs[i]
		tab.Label, tab.Selected, tab.Tooltip = name, e.page == page(i), "Ctrl+Tab turns the page"
		tabs = append(tabs, layout.Rigid(func(gtx layout.Context) layout.Dimensions {
			return tab.Layout(gtx, ui, func(gtx layout.Context) layout.Dimensions {
				fg := ui.Dim
				if tab.Selected || tab.Hovered() {
					fg = ui.Text
				}
				dims := widget.Pad(12, 8).Layout(gtx, ui.Label(name).In(fg).Lines(1).Layout)
				if tab.Selected {
					theme.Fill(gtx.Ops, image.Rect(0, dims.Size.Y-gtx.Dp(2), dims.Size.X, dims.Size.Y), ui.Accent)
				}
				return dims
			})
		}))
	}
	return widget.Column(0, widget.Row(0, tabs...), ui.Rule)(gtx)
}

func (e *editor) layoutPage(gtx layout.Context) layout.Dimensions {
	var dims layout.Dimensions
	switch e.page {
	case connectionPage:
		dims = e.layoutConnection(gtx)
	case forwardsPage:
		dims = widget.Column(12, e.list(&e.local), e.list(&e.remote), e.list(&e.dynamic))(gtx)
	case sessionPage:
		dims = e.layoutSession(gtx)
	default:
		dims = e.layoutAI(gtx)
	}
	if e.height == 0 {
		e.height = dims.Size.Y
	}
	// If there is room, a short page is as high as the first, so that the tabs do not move.
	if gtx.Constraints.Max.X >= gtx.Dp(wideLayout) {
		dims.Size.Y = max(dims.Size.Y, e.height)
	}
	return dims
}

func (e *editor) layoutConnection(gtx layout.Context) layout.Dimensions {
	var rows []layout.Widget
	for _, f := range []*widget.Field{&e.address, &e.name, &e.group, &e.user, &e.port, &e.identity, &e.jump} {
		if f.Changed(gtx) {
			f.Error = ""
		}
		rows = append(rows, labelled(e.ui, f.Label, e.field(f)))
	}
	e.traits.color.Changed(gtx)
	rows = append(rows, e.traits.colorRow(e.ui, cmp.Or(e.name.Text(), e.address.Text(), "host"), e.inherited().Color))
	rows = append(rows, e.toggle(&e.forwardAgent, "While you are connected, the host's root can use your keys."))
	return widget.Column(8, rows...)(gtx)
}

func (e *editor) layoutSession(gtx layout.Context) layout.Dimensions {
	ui := e.ui
	e.durable.Changed(gtx)
	e.startCommand.Changed(gtx)
	help := ui.Label("It is entered at the first prompt of each new shell.").Sized(theme.TextSmall).In(ui.Dim)
	return widget.Column(16,
		e.toggle(&e.durable, "Programs run on while the link is down or Hearth is closed. The host needs tmux."),
		widget.Column(4, ui.Label(e.startCommand.Label).Layout, e.field(&e.startCommand), help.Layout),
	)(gtx)
}

func (e *editor) layoutAI(gtx layout.Context) layout.Dimensions {
	ui, help := e.ui, "The model that the agent uses on this host."
	e.agentDisabled.Changed(gtx)
	e.traits.mode.Changed(gtx)
	e.profile.Disabled = ""
	if e.agentDisabled.On {
		e.profile.Disabled = "The agent is disabled here"
	}
	e.traits.mode.Disabled = e.profile.Disabled
	if name := e.profile.Value; name != defaultProfile && !slices.Contains(e.Profiles, name) {
		help = "There is no profile of this name, so the agent will not start here."
	}
	return widget.Column(16,
		e.toggle(&e.agentDisabled, "No run starts on this host, also in tabs that are already open."),
		labelled(ui, "Profile", widget.Column(4, e.profile.Widget(ui), ui.Label(help).Sized(theme.TextSmall).In(ui.Dim).Layout)),
		e.traits.modeRow(ui, e.inherited().Mode),
	)(gtx)
}

// inherited returns the group that the Group field names.
func (e *editor) inherited() hosts.Group { return e.Groups.Find(strings.TrimSpace(e.group.Text())) }

func (e *editor) toggle(s *widget.Switch, help string) layout.Widget {
	text := widget.Column(2, e.ui.Label(s.Label).Layout, e.ui.Label(help).Sized(theme.TextSmall).In(e.ui.Dim).Layout)
	return widget.Row(12, layout.Flexed(1, text), layout.Rigid(s.Widget(e.ui)))
}

// wideLayout is the width in dp from which a name fits beside its control.
const wideLayout = 320

// labelled sets a name left of a control, or above it in a narrow window.
func labelled(ui *widget.UI, name string, control layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		label := ui.Label(name).Lines(1).Layout
		if gtx.Constraints.Max.X < gtx.Dp(wideLayout) {
			return widget.Column(4, label, control)(gtx)
		}
		return layout.Flex{}.Layout(gtx, layout.Rigid(widget.Width(96, func(gtx layout.Context) layout.Dimensions {
			gtx.Constraints.Min.Y = gtx.Dp(theme.ControlHeight)
			return widget.Row(0, layout.Rigid(label))(gtx)
		})), layout.Flexed(1, control))
	}
}
