package widget

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"strconv"
	"strings"

	"gioui.org/font"
	"gioui.org/io/key"
	"gioui.org/io/semantic"
	"gioui.org/layout"
	"gioui.org/op"
	gioclip "gioui.org/op/clip"
	"gioui.org/op/paint"
	"gioui.org/text"
	"gioui.org/unit"
	"gioui.org/widget"
	"golang.org/x/image/math/fixed"

	"hearth/gui/internal/clip"
	"hearth/gui/internal/theme"
)

const (
	lineHeight    = 1.45 // the distance between baselines, in text sizes
	runLength     = 64   // the most glyphs in one image
	maxCachedRuns = 256  // of one label, most of which is then out of view anyway
)

// Label is text with a style. Its methods return a changed copy:
//
//	ui.Label(path).Mono().In(ui.Dim).Lines(1).Layout(gtx)
type Label struct {
	ui        *UI
	text      string
	face      font.Typeface
	bold      bool
	size      unit.Sp
	color     color.NRGBA
	lines     int
	align     text.Alignment
	selection *Selection
	spans     []Span
}

// Span styles a label's text from the end of the span before it up to End, which counts runes.
type Span struct {
	End int
	// Color is the text's colour. Fill lies behind the text, unless it is the zero colour.
	Color, Fill color.NRGBA
}

// Selection is the state of a selectable label.
type Selection struct{ state widget.Selectable }

// Text returns what is selected.
func (s *Selection) Text() string { return s.state.SelectedText() }

// Label returns body text that wraps.
func (ui *UI) Label(s string) Label {
	return Label{ui: ui, text: s, face: theme.Sans, size: theme.TextBody, color: ui.Text}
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
func (l Label) Bold() Label { l.bold = true; return l }

// Mono sets the fixed-width typeface.
func (l Label) Mono() Label { l.face = theme.Mono; return l }

// Family returns the label in an installed font.
func (l Label) Family(name string) Label { l.face = font.Typeface(strconv.Quote(name)); return l }

// Lines cuts the text with an ellipsis after n lines.
func (l Label) Lines(n int) Label { l.lines = n; return l }

// Aligned sets where lines sit within the minimum width.
func (l Label) Aligned(a text.Alignment) Label { l.align = a; return l }

// Styled colours parts of a label that is not selectable. The text after the last span has the label's own colour.
func (l Label) Styled(spans []Span) Label { l.spans = spans; return l }

// Selectable lets the user select the text and copy it with Ctrl+C or
// Ctrl+Shift+C. A click on it takes the focus.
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
	face := theme.Font(l.face, l.bold)
	if l.selection == nil {
		l.ui.Shaper().LayoutString(text.Parameters{
			Font: face, PxPerEm: fixed.I(gtx.Sp(l.size)), LineHeightScale: lineHeight, Locale: gtx.Locale,
			MinWidth: gtx.Constraints.Min.X, MaxWidth: gtx.Constraints.Max.X,
			MaxLines: l.lines, Alignment: l.align, WrapPolicy: wrap, DisableSpaceTrim: l.spans != nil,
		}, l.text)
		dims := l.paint(gtx)
		defer gioclip.Rect{Max: dims.Size}.Push(gtx.Ops).Pop()
		semantic.LabelOp(l.text).Add(gtx.Ops)
		return dims
	}
	s := &l.selection.state
	s.MaxLines = l.lines
	s.Alignment = l.align
	s.WrapPolicy = wrap
	s.LineHeightScale = lineHeight
	s.SetText(l.text)
	if _, ok := nextKey(gtx, key.Filter{Focus: s, Name: "C", Required: key.ModShortcut | key.ModShift}); ok {
		clip.Write(gtx, clip.Clipboard, s.SelectedText())
	}
	dims := s.Layout(gtx, l.ui.Shaper(), face, l.size, l.ui.strokes(gtx, l.color), material(gtx, l.ui.Selection()))
	l.ui.track(s)
	return dims
}

// paint draws the text that the shaper holds, as far as the constraints allow.
func (l Label) paint(gtx layout.Context) layout.Dimensions {
	// Accents and italics reach a little past the text's box.
	defer gioclip.Rect(image.Rectangle{Max: gtx.Constraints.Max}.Inset(-gtx.Sp(l.size) / 4)).Push(gtx.Ops).Pop()
	var (
		size                  image.Point
		baseline, lines, runs int
		runes                 int
	)
	spans := l.spans
	run := make([]text.Glyph, 0, runLength)
	shaper := l.ui.Shaper()
	for g, ok := shaper.NextGlyph(); ok; g, ok = shaper.NextGlyph() {
		if int(g.Y)-g.Ascent.Ceil() > gtx.Constraints.Max.Y || l.lines > 0 && lines == l.lines {
			break
		}
		baseline = cmp.Or(baseline, int(g.Y))
		size = image.Pt(max(size.X, (g.X+g.Advance).Ceil()), max(size.Y, int(g.Y)+g.Descent.Ceil()))
		if g.Flags&text.FlagLineBreak != 0 {
			lines++
		}
		for len(spans) > 0 && spans[0].End <= runes {
			spans = spans[1:]
		}
		style := Span{End: math.MaxInt, Color: l.color}
		if len(spans) > 0 {
			style = spans[0]
		}
		run, runes = append(run, g), runes+int(g.Runes)
		if g.Flags&text.FlagLineBreak == 0 && len(run) < runLength && runes < style.End {
			continue
		}
		if style.Fill.A > 0 {
			behind := image.Rect(run[0].X.Round(), int(g.Y)-g.Ascent.Ceil(), (g.X + g.Advance).Round(), int(g.Y)+g.Descent.Ceil())
			theme.Fill(gtx.Ops, behind, style.Fill)
		}
		runs++
		switch {
		case l.text == "":
		case runs <= maxCachedRuns:
			l.ui.DrawGlyphs(gtx.Ops, run, style.Color)
		default:
			l.ui.TraceGlyphs(gtx.Ops, run, style.Color)
		}
		run = run[:0]
	}
	size = gtx.Constraints.Constrain(size)
	return layout.Dimensions{Size: size, Baseline: size.Y - baseline}
}

// strokes is the material for text that Gio paints as paths.
// Blending in linear light makes dark text look thin, so dark text is painted twice, to match the weight of a label.
func (ui *UI) strokes(gtx layout.Context, fg color.NRGBA) op.CallOp {
	m := op.Record(gtx.Ops)
	paint.ColorOp{Color: fg}.Add(gtx.Ops)
	if fg.G <= ui.Panel.G {
		paint.PaintOp{}.Add(gtx.Ops)
	}
	return m.Stop()
}

func material(gtx layout.Context, c color.NRGBA) op.CallOp {
	m := op.Record(gtx.Ops)
	paint.ColorOp{Color: c}.Add(gtx.Ops)
	return m.Stop()
}
