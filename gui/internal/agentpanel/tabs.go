package agentpanel

import (
	"image"
	"image/color"
	"slices"

	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/unit"

	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

const tabsHeight unit.Dp = 30

// runTab is a conversation's part of the strip of tabs.
type runTab struct {
	control widget.Control
	close   widget.Button
}

// String names the state as the user reads it.
func (s State) String() string {
	return [...]string{Idle: "stopped", Working: "working", NeedsYou: "needs you", Done: "done", Failed: "failed", Paused: "paused"}[s]
}

// Mark is the state's icon, wherever it is shown.
func (s State) Mark(ui *widget.UI) (theme.Icon, color.NRGBA) {
	return [...]theme.Icon{
			Idle:     theme.IconMinus,
			Working:  theme.IconBolt,
			NeedsYou: theme.IconHand,
			Done:     theme.IconCheck,
			Failed:   theme.IconWarning,
			Paused:   theme.IconPause,
		}[s],
		[...]color.NRGBA{Idle: ui.Dim, Working: ui.Link, NeedsYou: ui.NeedsYou, Done: ui.OK, Failed: ui.Error, Paused: ui.Text}[s]
}

func (p *Panel) updateTabs(gtx layout.Context, ui *widget.UI) {
	for _, r := range slices.Clone(p.runs) {
		tab := &r.conversation.tab
		closed := tab.close.Clicked(gtx)
		for click, ok := tab.control.Update(gtx); ok; click, ok = tab.control.Update(gtx) {
			closed = closed || click.Button == pointer.ButtonTertiary
			if !closed {
				p.show(r)
			}
		}
		if closed && len(p.runs) > 1 {
			p.closeTab(ui, r.conversation)
		}
	}
}

func (p *Panel) layoutTabs(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	if len(p.runs) < 2 {
		return layout.Dimensions{}
	}
	size := image.Pt(gtx.Constraints.Max.X, gtx.Dp(tabsHeight))
	theme.Fill(gtx.Ops, rectangle(size), ui.Background)
	theme.Fill(gtx.Ops, image.Rect(0, size.Y-gtx.Dp(1), size.X, size.Y), ui.Line)
	var tabs []layout.FlexChild
	for _, r := range p.runs {
		tabs = append(tabs, layout.Rigid(func(gtx layout.Context) layout.Dimensions {
			gtx.Constraints = layout.Exact(image.Pt(min(gtx.Dp(220), size.X/len(p.runs)), size.Y))
			return p.layoutTab(gtx, ui, r)
		}))
	}
	layout.Flex{}.Layout(gtx, tabs...)
	return layout.Dimensions{Size: size}
}

func (p *Panel) layoutTab(gtx layout.Context, ui *widget.UI, r *run) layout.Dimensions {
	t, size, state := &r.conversation.tab, gtx.Constraints.Max, r.state()
	t.control.NoFocus, t.control.Selected, t.control.Label = true, r == p.shown, r.conversation.title()+": "+state.String()
	t.control.Tooltip = t.control.Label
	t.close.Kind = widget.IconOnly
	t.close.Icon = theme.IconClose
	t.close.Small = true
	t.close.NoFocus = true
	t.close.Label = "Close the conversation"
	if r.busy() {
		t.close.Label = "Stop and close the conversation"
	}
	label, hovered := ui.Label(r.conversation.title()).Sized(theme.TextSmall).In(ui.Dim).Lines(1), t.control.Hovered() || t.close.Hovered()
	switch {
	case r == p.shown:
		label = label.In(ui.Text)
		theme.Fill(gtx.Ops, rectangle(size), ui.Panel)
		theme.Fill(gtx.Ops, image.Rect(size.X-gtx.Dp(1), 0, size.X, size.Y), ui.Line)
	case hovered:
		theme.Fill(gtx.Ops, image.Rect(0, 0, size.X, size.Y-gtx.Dp(1)), ui.Raised)
	}
	if state == NeedsYou {
		label = label.Bold().In(ui.NeedsYou)
	}
	roomy := wider(gtx, 72)
	t.control.Layout(gtx, ui, func(gtx layout.Context) layout.Dimensions {
		if !roomy {
			return layout.Center.Layout(gtx, ui.Icon(state.Mark(ui)))
		}
		layout.W.Layout(gtx, func(gtx layout.Context) layout.Dimensions {
			content := widget.Row(theme.Step, layout.Rigid(ui.Icon(state.Mark(ui))), layout.Flexed(1, label.Layout))
			return layout.Inset{Left: margin, Right: 26}.Layout(gtx, content)
		})
		return layout.Dimensions{Size: size}
	})
	if roomy && (hovered || r == p.shown) {
		layout.E.Layout(gtx, func(gtx layout.Context) layout.Dimensions {
			return widget.Pad(theme.Step, 0).Layout(gtx, t.close.Widget(ui))
		})
	}
	return layout.Dimensions{Size: size}
}
