package widget

import (
	"cmp"
	"image"
	"image/color"
	"strings"

	"gioui.org/layout"

	"hearth/gui/internal/theme"
)

// Kind is how much a button stands out.
type Kind uint8

// The kinds of button.
const (
	Plain    Kind = iota // raised, with a border
	Accent               // the one main action of a view
	Ghost                // only text until hovered
	IconOnly             // a square ghost; Label and Hint become its tooltip
)

// Button is a push button. Its fields may change from frame to frame.
type Button struct {
	Label    string
	Hint     string // the shortcut, such as "Alt+1"; the screen handles the key
	Icon     theme.Icon
	Kind     Kind
	Tooltip  string
	Disabled string // why it cannot be used
	Selected bool   // a toggle that is on
	Small    bool   // 20 dp high, for use inside a tab or a bar
	// NoFocus keeps the focus away from the button, on a click and on Tab.
	NoFocus bool

	control Control
}

func (b *Button) sync() *Control {
	c := &b.control
	c.Label = b.Label
	c.Tooltip = b.Tooltip
	c.Disabled = b.Disabled
	c.NoFocus = b.NoFocus
	c.Selected = b.Selected
	if b.Kind == IconOnly {
		c.Tooltip = strings.TrimSpace(cmp.Or(b.Tooltip, b.Label) + "   " + b.Hint)
	}
	return c
}

// Clicked reports a click, or Space or Enter while the button has the focus.
func (b *Button) Clicked(gtx layout.Context) bool { return b.sync().Clicked(gtx) }

// Focus gives the button the focus.
func (b *Button) Focus(gtx layout.Context) { b.control.Focus(gtx) }

// Widget returns Layout in the form that Row and Column take.
func (b *Button) Widget(ui *UI) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions { return b.Layout(gtx, ui) }
}

// Layout draws the button at its natural size.
func (b *Button) Layout(gtx layout.Context, ui *UI) layout.Dimensions {
	dims := b.draw(gtx, ui)
	ui.KeepClear(gtx, dims.Size)
	return dims
}

// Width returns the button's natural width. It does not change the button's state.
func (b *Button) Width(gtx layout.Context, ui *UI) int {
	twin := Button{Label: b.Label, Hint: b.Hint, Icon: b.Icon, Kind: b.Kind, Small: b.Small, NoFocus: true}
	gtx = gtx.Disabled()
	gtx.Constraints.Max.X = 1 << 20
	_, size := measure(gtx, func(gtx layout.Context) layout.Dimensions { return twin.draw(gtx, ui) })
	return size.X
}

func (b *Button) draw(gtx layout.Context, ui *UI) layout.Dimensions {
	height, inset, size := theme.ControlHeight, Pad(12, 0), theme.TextBody
	if b.Small {
		height, inset, size = 20, Pad(8, 0), theme.TextSmall
	}
	return b.sync().Layout(controlSized(gtx, height), ui, func(gtx layout.Context) layout.Dimensions {
		box, fg, hint := ui.buttonLook(gtx, b.Kind, &b.control)
		if b.Kind == IconOnly {
			side, icon := gtx.Dp(height), gtx.Dp(theme.IconSize)
			ui.DrawBox(gtx.Ops, image.Rect(0, 0, side, side), box)
			ui.DrawIcon(gtx.Ops, b.Icon, image.Pt(side-icon, side-icon).Div(2), icon, fg)
			return layout.Dimensions{Size: image.Pt(side, side)}
		}
		var parts []layout.FlexChild
		if b.Icon != 0 {
			inset.Left -= theme.Step
			parts = append(parts, layout.Rigid(ui.Icon(b.Icon, fg)))
		}
		label := ui.Label(b.Label).Sized(size).In(fg).Lines(1)
		if b.Kind == Accent {
			label = label.Bold()
		}
		parts = append(parts, layout.Rigid(label.Layout))
		if b.Hint != "" {
			parts = append(parts, layout.Rigid(ui.Label(b.Hint).Sized(theme.TextCaption).In(hint).Lines(1).Layout))
		}
		return ui.boxed(gtx, box, inset, Row(8, parts...))
	})
}

// buttonLook returns the box and the colours of label and hint for c's state.
func (ui *UI) buttonLook(gtx layout.Context, kind Kind, c *Control) (box theme.Box, fg, hint color.NRGBA) {
	var lift float32
	switch {
	case c.Pressed():
		lift = 0.14
	case c.Hovered():
		lift = 0.07
	}
	box = theme.Box{Radius: gtx.Dp(theme.Corner)}
	framed := kind == Plain || kind == Accent
	switch {
	case c.Disabled != "":
		if framed {
			box = ui.outlined(gtx, theme.Mix(ui.Raised, ui.Panel, 0.5), ui.Line, theme.Corner)
		}
		return box, ui.Faint(), ui.Faint()
	case kind == Accent:
		box.Fill = theme.Mix(ui.Accent, ui.Text, 2*lift)
		return box, ui.OnAccent, theme.Mix(ui.OnAccent, ui.Accent, 0.2)
	case framed:
		box, fg = ui.outlined(gtx, theme.Mix(ui.Raised, ui.Text, lift), theme.Mix(ui.Line, ui.Text, lift), theme.Corner), ui.Text
	case lift > 0 || c.Selected:
		box.Fill, fg = theme.Mix(ui.Raised, ui.Text, lift/2), ui.Text
	default:
		fg = ui.Dim
	}
	if c.Selected {
		fg = ui.Accent
	}
	return box, fg, ui.Dim
}
