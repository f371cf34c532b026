package widget

import (
	"image"
	"image/color"
	"strings"

	"gioui.org/font"
	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/paint"
	"gioui.org/text"
	"gioui.org/unit"
	"gioui.org/widget"

	"hearth/gui/internal/clip"
	"hearth/gui/internal/theme"
)

// lineHeight is the distance between baselines, in text sizes.
const lineHeight = 1.45

// Label is text with a style. Its methods return a changed copy:
//
//	ui.Label(path).Mono().In(ui.Dim).Lines(1).Layout(gtx)
type Label struct {
	ui        *UI
	text      string
	font      font.Font
	size      unit.Sp
	color     color.NRGBA
	lines     int
	align     text.Alignment
	selection *Selection
}

// Selection is the state of a selectable label.
type Selection struct{ state widget.Selectable }

// Text returns what is selected.
func (s *Selection) Text() string { return s.state.SelectedText() }

// Label returns body text that wraps.
func (ui *UI) Label(s string) Label {
	return Label{ui: ui, text: s, font: font.Font{Typeface: theme.Sans}, size: theme.TextBody, color: ui.Text}
}

// Title returns the title of a page.
func (ui *UI) Title(s string) Label { return ui.Label(s).Sized(theme.TextTitle).Bold() }

// Section returns the small heading above a group of rows.
func (ui *UI) Section(s string) Label {
	return ui.Label(strings.ToUpper(s)).Sized(theme.TextCaption).In(ui.Dim).Lines(1)
}

// In sets the colour.
func (l Label) In(c color.NRGBA) Label { l.color = c; return l }

// Sized sets the text size.
func (l Label) Sized(size unit.Sp) Label { l.size = size; return l }

// Bold sets a heavier weight.
func (l Label) Bold() Label { l.font.Weight = font.SemiBold; return l }

// Mono sets the fixed-width typeface.
func (l Label) Mono() Label { l.font.Typeface = theme.Mono; return l }

// Lines cuts the text with an ellipsis after n lines.
func (l Label) Lines(n int) Label { l.lines = n; return l }

// Aligned sets where lines sit within the minimum width.
func (l Label) Aligned(a text.Alignment) Label { l.align = a; return l }

// Selectable lets the user select the text and copy it with Ctrl+C or
// Ctrl+Shift+C. A click on it takes the keyboard.
func (l Label) Selectable(s *Selection) Label { l.selection = s; return l }

// Layout draws the label. While the theme's fonts load it leaves a blank line.
func (l Label) Layout(gtx layout.Context) layout.Dimensions {
	gtx.Constraints.Min.Y = 0
	if l.ui.Loading() {
		return layout.Dimensions{Size: gtx.Constraints.Constrain(image.Pt(0, gtx.Sp(l.size*1.3)))}
	}
	wrap := text.WrapHeuristically
	if l.lines == 1 {
		wrap = text.WrapGraphemes
	}
	ink := material(gtx, l.color)
	if l.selection == nil {
		return widget.Label{MaxLines: l.lines, Alignment: l.align, WrapPolicy: wrap, LineHeightScale: lineHeight}.
			Layout(gtx, l.ui.Shaper(), l.font, l.size, l.text, ink)
	}
	s := &l.selection.state
	s.MaxLines, s.Alignment, s.WrapPolicy, s.LineHeightScale = l.lines, l.align, wrap, lineHeight
	s.SetText(l.text)
	if _, ok := nextKey(gtx, key.Filter{Focus: s, Name: "C", Required: key.ModShortcut | key.ModShift}); ok {
		clip.Write(gtx, clip.Clipboard, s.SelectedText())
	}
	dims := s.Layout(gtx, l.ui.Shaper(), l.font, l.size, ink, material(gtx, l.ui.Selection()))
	l.ui.track(s)
	return dims
}

func material(gtx layout.Context, c color.NRGBA) op.CallOp {
	m := op.Record(gtx.Ops)
	paint.ColorOp{Color: c}.Add(gtx.Ops)
	return m.Stop()
}
