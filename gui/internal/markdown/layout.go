package markdown

import (
	"image"
	"image/color"
	"strings"

	"gioui.org/io/semantic"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/unit"

	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

const (
	indent    unit.Dp = 24
	wordSpace unit.Dp = 4
	leading   unit.Dp = 3
)

// String returns the line's text without its style.
func (l Line) String() string {
	var s strings.Builder
	s.WriteString(l.code)
	for i, w := range l.words {
		if i > 0 {
			s.WriteByte(' ')
		}
		for _, p := range w {
			s.WriteString(p.text)
		}
	}
	return s.String()
}

// Layout draws the line, wrapped to the available width.
func (l Line) Layout(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	gtx.Constraints.Min = image.Point{}
	var above layout.Inset
	if l.opens {
		above.Top = 2 * theme.Step
	}
	if !l.isCode || l.last {
		above.Bottom = leading
	}
	return above.Layout(gtx, func(gtx layout.Context) layout.Dimensions {
		margin := indent * unit.Dp(l.depth)
		dims := layout.Inset{Left: margin}.Layout(gtx, l.content(ui))
		defer op.Offset(image.Pt(gtx.Dp(margin-indent), 0)).Push(gtx.Ops).Pop()
		if l.marker != "" {
			ui.Label(l.marker).In(ui.Dim).Lines(1).Layout(gtx)
		} else if l.quoted {
			theme.Fill(gtx.Ops, image.Rect(gtx.Dp(8), 0, gtx.Dp(10), dims.Size.Y+gtx.Dp(leading)), ui.Line)
		}
		return dims
	})
}

func (l Line) content(ui *widget.UI) layout.Widget {
	if l.isCode {
		return func(gtx layout.Context) layout.Dimensions {
			return widget.Band{Fill: ui.Background, First: l.first, Last: l.last}.Layout(gtx, ui, ui.Label(l.code).Mono().Layout)
		}
	}
	ink := ui.Text
	if l.quoted {
		ink = ui.Dim
	}
	styled := false
	words := make([]layout.Widget, len(l.words))
	for i, w := range l.words {
		pieces := make([]layout.Widget, len(w))
		for k, p := range w {
			pieces[k], styled = p.widget(ui, ink), styled || p.bold || p.code
		}
		words[i] = widget.Flow(0, leading, pieces...)
	}
	if !styled {
		return ui.Label(l.String()).In(ink).Layout
	}
	return func(gtx layout.Context) layout.Dimensions {
		dims := widget.Flow(wordSpace, leading, words...)(gtx)
		defer clip.Rect{Max: dims.Size}.Push(gtx.Ops).Pop()
		semantic.LabelOp(l.String()).Add(gtx.Ops)
		return dims
	}
}

func (p piece) widget(ui *widget.UI, ink color.NRGBA) layout.Widget {
	label := ui.Label(p.text).In(ink)
	switch {
	case p.bold:
		return label.Bold().Layout
	case !p.code:
		return label.Layout
	}
	return func(gtx layout.Context) layout.Dimensions {
		m := op.Record(gtx.Ops)
		dims := widget.Pad(3, 0).Layout(gtx, label.Mono().Sized(theme.TextSmall).Layout)
		text := m.Stop()
		ui.DrawBox(gtx.Ops, image.Rectangle{Max: dims.Size}, theme.Box{Fill: theme.Mix(ui.Raised, ui.Line, 0.5), Radius: gtx.Dp(theme.Step)})
		text.Add(gtx.Ops)
		return dims
	}
}
