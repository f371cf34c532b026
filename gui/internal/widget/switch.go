package widget

import (
	"image"

	"gioui.org/io/semantic"
	"gioui.org/layout"

	"hearth/gui/internal/theme"
)

// Switch is an on/off setting. The screen draws its name beside it.
type Switch struct {
	Label    string // what a screen reader calls it
	On       bool
	Disabled string // why it cannot be used

	control Control
}

// Changed applies clicks and keys to On, and reports whether they changed it.
func (s *Switch) Changed(gtx layout.Context) bool {
	c := &s.control
	c.class = semantic.Switch
	c.Label = s.Label
	c.Disabled = s.Disabled
	was := s.On
	for c.Clicked(gtx) {
		s.On = !s.On
	}
	c.Selected = s.On
	return s.On != was
}

// Widget returns Layout in the form that Row and Column take.
func (s *Switch) Widget(ui *UI) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions { return s.Layout(gtx, ui) }
}

// Layout draws the switch.
func (s *Switch) Layout(gtx layout.Context, ui *UI) layout.Dimensions {
	s.Changed(gtx)
	return s.control.Layout(gtx, ui, func(gtx layout.Context) layout.Dimensions {
		w, h := gtx.Dp(32), gtx.Dp(18)
		track, knob, x := ui.Line, ui.Dim, 0
		if s.On {
			track, knob, x = ui.Accent, ui.OnAccent, w-h
		}
		switch {
		case s.Disabled != "":
			track, knob = theme.Mix(track, ui.Panel, 0.6), ui.Faint()
		case s.control.Hovered():
			track = theme.Mix(track, ui.Text, 0.14)
		}
		ui.DrawBox(gtx.Ops, image.Rect(0, 0, w, h), theme.Box{Fill: track, Radius: h})
		ui.DrawBox(gtx.Ops, image.Rect(x, 0, x+h, h).Inset(gtx.Dp(3)), theme.Box{Fill: knob, Radius: h})
		return layout.Dimensions{Size: image.Pt(w, h)}
	})
}
