package agentpanel

import (
	"image/color"
	"strconv"
	"strings"

	"gioui.org/layout"
	"gioui.org/text"
	"gioui.org/unit"

	"hearth/agentcore/event"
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

func rule(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	return layout.Inset{Top: theme.Step, Bottom: 3 * theme.Step}.Layout(gtx, ui.Rule)
}

// tone is a colour that follows the theme.
type tone uint8

const (
	quiet tone = iota
	good
	caution
	bad
)

func (t tone) ink(ui *widget.UI) color.NRGBA {
	return [...]color.NRGBA{quiet: ui.Dim, good: ui.OK, caution: ui.NeedsYou, bad: ui.Error}[t]
}

// marked sets w beside an icon, which stays on the first line.
func marked(gtx layout.Context, icon, w layout.Widget) layout.Dimensions {
	return widget.Pad(0, 5).Layout(gtx, func(gtx layout.Context) layout.Dimensions {
		return layout.Flex{Gap: gtx.Dp(theme.Step)}.Layout(gtx, layout.Rigid(icon), layout.Flexed(1, w))
	})
}

// note is an icon, some words, and dim ones after them.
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
	return marked(gtx, ui.Icon(n.icon, n.tone.ink(ui)), widget.Flow(gap, 2, parts...))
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

// numbered is a row of a diff or of a command with several lines.
type numbered struct {
	number, sign, text string
	kind               event.DiffKind // empty for a command
}

// appendNumbered adds a line, whose number and sign go on its first row only.
func appendNumbered(lines []numbered, n numbered) []numbered {
	for _, piece := range widget.Lines(n.text) {
		n.text = piece
		lines = append(lines, n)
		n.number, n.sign = "", ""
	}
	return lines
}

func diffRows(diff []event.DiffLine) []row {
	var lines []numbered
	for _, d := range diff {
		n := numbered{text: d.Text, kind: d.Kind}
		if d.Number > 0 {
			n.number = strconv.Itoa(d.Number)
		}
		switch d.Kind {
		case event.DiffAdded:
			n.sign = "+"
		case event.DiffRemoved:
			n.sign = "-"
		}
		lines = appendNumbered(lines, n)
	}
	return numberedRows(lines)
}

// scriptRows numbers a command's lines, which tells a new line from a wrapped one.
func scriptRows(command string) []row {
	var lines []numbered
	for i, line := range strings.Split(command, "\n") {
		lines = appendNumbered(lines, numbered{number: strconv.Itoa(i + 1), text: line})
	}
	return numberedRows(lines)
}

func numberedRows(lines []numbered) []row {
	digits := 2
	for _, n := range lines {
		digits = max(digits, len(n.number))
	}
	rows := make([]row, len(lines))
	for i, n := range lines {
		rows[i] = func(gtx layout.Context, ui *widget.UI) layout.Dimensions {
			band, ink, side := widget.Band{Fill: ui.Background, First: i == 0, Last: i == len(lines)-1}, ui.Text, ui.Dim
			switch n.kind {
			case event.DiffAdded:
				band.Fill, side = theme.Mix(ui.Background, ui.OK, 0.16), ui.Text
			case event.DiffRemoved:
				band.Fill, side = theme.Mix(ui.Background, ui.Error, 0.16), ui.Text
			case event.DiffSame, event.DiffNote:
				ink = ui.Dim
			}
			return band.Layout(gtx, ui, func(gtx layout.Context) layout.Dimensions {
				return layout.Flex{}.Layout(gtx,
					layout.Rigid(widget.Width(unit.Dp(8*digits+1), ui.Label(n.number).Mono().In(side).Aligned(text.End).Layout)),
					layout.Rigid(widget.Width(24, ui.Label(n.sign).Mono().In(side).Aligned(text.Middle).Layout)),
					layout.Flexed(1, ui.Label(n.text).Mono().In(ink).Layout),
				)
			})
		}
	}
	return rows
}
