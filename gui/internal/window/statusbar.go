package window

import (
	"image"

	"gioui.org/layout"
	"gioui.org/unit"

	"hearth/gui/internal/agentpanel"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

const statusBarHeight unit.Dp = 26

type statusBar struct {
	model               string
	local, asked        bool
	broadcast, commands widget.Button
}

// describeModel looks up the default model without holding up a frame.
func (w *Window) describeModel() {
	if w.bare() {
		return
	}
	go func() {
		text, local := agentpanel.Describe(w.core.Profiles)
		w.post(func(layout.Context) { w.status.model, w.status.local = text, local })
	}()
}

func (w *Window) updateStatusBar(gtx layout.Context) {
	if w.status.broadcast.Clicked(gtx) {
		w.perform(gtx, w.action("broadcast"))
	}
	if w.status.commands.Clicked(gtx) {
		w.perform(gtx, w.action("palette"))
	}
}

func (w *Window) layoutStatusBar(gtx layout.Context) layout.Dimensions {
	if w.bare() {
		return layout.Dimensions{}
	}
	s, ui := &w.status, w.ui
	if !s.asked {
		s.asked = true
		w.describeModel()
	}
	size := image.Pt(gtx.Constraints.Max.X, gtx.Dp(statusBarHeight))
	theme.Fill(gtx.Ops, image.Rectangle{Max: size}, ui.Panel)
	theme.Fill(gtx.Ops, image.Rect(0, 0, size.X, gtx.Dp(1)), ui.Line)

	dot := ui.Dim
	if s.local {
		dot = ui.OK
	}
	row := []layout.FlexChild{layout.Rigid(ui.Dot(dot)), layout.Flexed(1, ui.Label(s.model).Sized(theme.TextSmall).In(ui.Dim).Lines(1).Layout)}
	button := func(b *widget.Button, label, action string) {
		b.Kind, b.Small, b.NoFocus, b.Label, b.Hint = widget.Ghost, true, true, label, w.keys.Hint(action)
		row = append(row, layout.Rigid(b.Widget(ui)))
	}
	if w.current.broadcast {
		s.broadcast.Icon = theme.IconBroadcast
		button(&s.broadcast, "Stop broadcasting", "broadcast")
	}
	button(&s.commands, "Commands", "palette")
	placed(gtx, image.Rect(gtx.Dp(12), gtx.Dp(1), size.X-gtx.Dp(4), size.Y), func(gtx layout.Context) layout.Dimensions {
		return layout.W.Layout(gtx, widget.Row(2*theme.Step, row...))
	})
	return layout.Dimensions{Size: size}
}
