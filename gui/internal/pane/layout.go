package pane

import (
	"image"
	"image/color"

	"gioui.org/layout"
	"gioui.org/op"

	"hearth/gui/internal/termview"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/store/policy"
)

// Layout draws the terminal, and below it the agent's panel unless that is docked at a side.
func (p *Pane) Layout(gtx layout.Context) layout.Dimensions {
	return layout.Flex{Axis: layout.Vertical}.Layout(gtx,
		layout.Flexed(1, p.layoutTerminal),
		layout.Rigid(func(gtx layout.Context) layout.Dimensions {
			if p.Agent.Docked() {
				return layout.Dimensions{}
			}
			return p.Agent.Layout(gtx, p.ui())
		}),
	)
}

func (p *Pane) layoutTerminal(gtx layout.Context) layout.Dimensions {
	ui := p.ui()
	p.View.Blocks = termview.BlockOptions{Pin: p.settings().Terminal.PinCommand, OfferAgent: p.offersAgent()}
	dims := p.View.Layout(gtx, ui, p.app.Settings.Colors.Terminal.Background)
	whole := gtx
	whole.Constraints = layout.Exact(dims.Size)
	if p.settings().Window.DimInactive && p.Tab.Dims(p) {
		dim(whole, termview.Color(p.app.Settings.Colors.Terminal.Background))
	}
	p.layoutMarks(whole, ui)
	p.Search.Layout(gtx, ui)
	if p.Question.Asking() {
		card := widget.Width(560, func(gtx layout.Context) layout.Dimensions { return p.Question.Layout(gtx, ui) })
		layout.Center.Layout(whole, func(gtx layout.Context) layout.Dimensions {
			return layout.UniformInset(2*theme.Step).Layout(gtx, card)
		})
	}
	if p.openMenu != nil {
		p.openMenu(gtx)
		p.openMenu = nil
	}
	if p.View.Highlight != p.Search.Pattern() {
		gtx.Execute(op.InvalidateCmd{})
	}
	return dims
}

func (p *Pane) offersAgent() bool {
	return p.settings().Terminal.AgentHint && !p.agentBusy() && p.app.Core.Policy().Allows(policy.Agent)
}

// dim fades what is drawn towards the background. Gio blends in linear light,
// where light text needs a much thicker cover than dark text to look equally faded.
func dim(gtx layout.Context, background color.NRGBA) {
	const overDark, overLight = 0x98, 0x30
	isLight := color.GrayModel.Convert(background).(color.Gray).Y > 0x80
	background.A = overDark
	if isLight {
		background.A = overLight
	}
	theme.Fill(gtx.Ops, image.Rectangle{Max: gtx.Constraints.Max}, background)
}

// layoutMarks draws the overlays that show where input goes, which machine the pane is on, and whether it is recorded.
func (p *Pane) layoutMarks(gtx layout.Context, ui *widget.UI) {
	size, tab := gtx.Constraints.Max, p.Tab
	topEdge := image.Rect(0, 0, size.X, gtx.Dp(2))
	switch {
	case p.leftOut():
		layoutChip(gtx, layout.SE, ui.Chip(p.whyLeftOut(size.X < gtx.Dp(320)), ui.NeedsYou))
	case tab.Broadcast:
		theme.Fill(gtx.Ops, topEdge, ui.NeedsYou)
	case tab.IsSplit() && !tab.Zoomed && tab.Active == p:
		theme.Fill(gtx.Ops, topEdge, theme.Mix(ui.Background, ui.Accent, 0.4))
	}
	if tint, ok := ui.Tint(string(p.Machine.Color)); ok {
		theme.Fill(gtx.Ops, image.Rect(0, 0, gtx.Dp(3), size.Y), tint)
	}
	if p.note != "" {
		card := widget.Card{Fill: ui.Raised, Border: ui.NeedsYou}
		layoutChip(gtx, layout.S, widget.Width(560, func(gtx layout.Context) layout.Dimensions {
			return card.Layout(gtx, ui, ui.Label(termview.Legible(p.note)).Lines(4).Layout)
		}))
	}
	if p.Journal.Load() != nil {
		layoutChip(gtx, layout.NE, ui.Chip("● Journal", ui.Error))
	}
}

func (p *Pane) whyLeftOut(briefly bool) string {
	switch {
	case briefly:
		return "No broadcast"
	case p.agentBusy():
		return "No broadcast while the agent works here"
	}
	return "No broadcast until the next empty line"
}

func layoutChip(gtx layout.Context, corner layout.Direction, chip layout.Widget) {
	corner.Layout(gtx, func(gtx layout.Context) layout.Dimensions {
		return widget.Pad(4*theme.Step, 2*theme.Step).Layout(gtx, chip)
	})
}
