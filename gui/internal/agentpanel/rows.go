package agentpanel

import (
	"fmt"
	"image/color"
	"strings"

	"gioui.org/layout"
	"gioui.org/unit"

	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

const (
	gap    = 2 * theme.Step
	margin = 4 * theme.Step
	gutter = theme.IconSize + theme.Step // left of a row's text
)

// A row is about one line. Long things are cut into rows so that a frame lays
// out only those in view.
type row func(gtx layout.Context, ui *widget.UI) layout.Dimensions

// An entry is one thing that happened in a run.
type entry interface{ rows() []row }

type rowList []row

func (l rowList) rows() []row { return l }

func (r row) inset(in layout.Inset) row {
	return func(gtx layout.Context, ui *widget.UI) layout.Dimensions {
		return in.Layout(gtx, func(gtx layout.Context) layout.Dimensions { return r(gtx, ui) })
	}
}

func indented(rows []row) []row {
	for i, r := range rows {
		rows[i] = r.inset(layout.Inset{Left: gutter})
	}
	return rows
}

func space(height unit.Dp) row {
	return func(gtx layout.Context, _ *widget.UI) layout.Dimensions {
		return layout.Spacer{Height: height}.Layout(gtx)
	}
}

// tone is a colour role, which the theme turns into a colour.
type tone uint8

const (
	quiet tone = iota
	good
	caution
	bad
)

func (t tone) color(ui *widget.UI) color.NRGBA {
	return [...]color.NRGBA{quiet: ui.Dim, good: ui.OK, caution: ui.NeedsYou, bad: ui.Error}[t]
}

// marked draws w beside an icon that is aligned with its first line.
func marked(gtx layout.Context, icon, w layout.Widget) layout.Dimensions {
	return widget.Pad(0, 5).Layout(gtx, func(gtx layout.Context) layout.Dimensions {
		return layout.Flex{Gap: gtx.Dp(theme.Step)}.Layout(gtx, layout.Rigid(icon), layout.Flexed(1, w))
	})
}

// note is a row with an icon, a text and a dim detail.
type note struct {
	icon         theme.Icon
	tone         tone
	text, detail string
}

func (n note) rows() []row { return []row{n.layout} }

func (n note) layout(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	var parts []layout.Widget
	if n.text != "" {
		parts = append(parts, ui.Label(n.text).Layout)
	}
	if n.detail != "" {
		parts = append(parts, ui.Label(n.detail).In(ui.Dim).Layout)
	}
	return marked(gtx, ui.Icon(n.icon, n.tone.color(ui)), widget.Flow(gap, 2, parts...))
}

func activityRow(what string) row {
	return func(gtx layout.Context, ui *widget.UI) layout.Dimensions {
		return marked(gtx, ui.Spinner(what), ui.Label(what+"…").In(ui.Dim).Layout)
	}
}

// causeRows shows a message: its first line as prose, and the rest, such as a log, as a listing.
func causeRows(message string) rowList {
	first, rest, _ := strings.Cut(strings.TrimSpace(message), "\n")
	var rows []row
	for _, line := range widget.Lines(widget.Sentence(first)) {
		rows = append(rows, func(gtx layout.Context, ui *widget.UI) layout.Dimensions { return ui.Label(line).Layout(gtx) })
	}
	if rest != "" {
		rows = append(append(rows, space(gap)), listing(widget.Lines(rest), 0)...)
	}
	return indented(rows)
}

// listing frames lines of output. Each wraps, to at most maxLines unless that is 0.
func listing(lines []string, maxLines int) []row {
	return framed(lines, func(l widget.Label) widget.Label { return l.Mono().Lines(maxLines) })
}

func framed(lines []string, style func(widget.Label) widget.Label) []row {
	rows := make([]row, len(lines))
	for i, line := range lines {
		rows[i] = func(gtx layout.Context, ui *widget.UI) layout.Dimensions {
			band := widget.Band{Fill: ui.Background, First: i == 0, Last: i == len(lines)-1}
			return band.Layout(gtx, ui, style(ui.Label(line).Sized(theme.TextSmall)).Layout)
		}
	}
	return rows
}

// goalRow is the first row of a run in a conversation that has several.
func goalRow(goal string, first bool) row {
	words := func(gtx layout.Context, ui *widget.UI) layout.Dimensions {
		return marked(gtx, ui.Icon(theme.IconPerson, ui.Accent), ui.Label(fmt.Sprintf("%.1000s", goal)).Bold().Lines(6).Layout)
	}
	if first {
		return words
	}
	return func(gtx layout.Context, ui *widget.UI) layout.Dimensions {
		rule := func(gtx layout.Context) layout.Dimensions { return widget.Pad(0, theme.Step).Layout(gtx, ui.Rule) }
		return widget.Column(0, rule, func(gtx layout.Context) layout.Dimensions { return words(gtx, ui) })(gtx)
	}
}
