package widget

import (
	"gioui.org/layout"
	"gioui.org/unit"

	"hearth/gui/internal/theme"
)

// TextBox shows a text that may be long, read-only and in the terminal's font.
type TextBox struct {
	Height unit.Dp // at most

	text   string
	lines  []string
	scroll Scroll
}

// SetText replaces the text.
func (b *TextBox) SetText(text string) {
	if text != b.text {
		b.text, b.lines = text, Lines(text)
	}
}

// Widget returns the box.
func (b *TextBox) Widget(ui *UI) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Max.Y = gtx.Dp(b.Height)
		return b.scroll.Layout(gtx, ui, len(b.lines), func(gtx layout.Context, i int) layout.Dimensions {
			band := Band{Fill: ui.Background, First: i == 0, Last: i == len(b.lines)-1}
			return band.Layout(gtx, ui, ui.Label(b.lines[i]).Mono().Sized(theme.TextSmall).Layout)
		})
	}
}
