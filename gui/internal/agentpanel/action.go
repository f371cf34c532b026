package agentpanel

import (
	"image"
	"strings"
	"time"

	"gioui.org/layout"

	"hearth/agentcore/event"
	"hearth/gui/internal/clip"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// liveLines is how many lines of output a running command shows.
const liveLines = 6

// action is the entry for a command, a tool call, an edit, a plan or the model's reasoning. It is one row that expands to show details.
type action struct {
	verb, subject, chip, status string
	icon, category              theme.Icon // the outcome, and for a step its category
	tone                        tone
	running, open               bool
	prose, reasoning            bool // the subject is prose, not code; the row holds the model's reasoning
	oneLine                     bool // the subject is truncated, not wrapped, while the row is closed
	debug                       bool // it shows only with the setting debug_rows

	step    *event.Step // the command or tool call; it changes while it runs
	command event.Command
	isJob   bool
	problem string       // shown even while closed
	details func() []row // built only when opened
	cached  []row
	body    string // the text that follows the subject when the row is copied

	control, stepMarker widget.Control
	copy, keep          widget.Button
	keeps               bool // it can be saved as a snippet
	copied              time.Time
}

// text returns what copying the row puts on the clipboard.
func (a *action) text() string {
	if a.debug {
		return a.body
	}
	heading := a.subject
	if a.step != nil {
		heading = a.step.Command
	}
	return strings.TrimRight(heading+"\n"+a.body, "\n")
}

func remark(s string) row {
	return func(gtx layout.Context, ui *widget.UI) layout.Dimensions {
		return layout.Inset{Bottom: theme.Step}.Layout(gtx, ui.Label(s).In(ui.Dim).Layout)
	}
}

func (a *action) rows() []row {
	if a.cached != nil {
		return a.cached
	}
	var below []row
	if a.problem != "" {
		below = append(below, remark(a.problem))
	}
	if a.open {
		below = append(below, a.details()...)
	}
	live := a.running && !a.isJob && a.body != ""
	if live {
		lines := widget.Lines(strings.TrimSuffix(a.body, "\n"))
		below = append(below, listing(lines[max(len(lines)-liveLines, 0):], 1)...)
	}
	if a.open || live {
		below = append(below, space(theme.Step))
	}
	a.cached = append([]row{a.layout}, indented(below)...)
	return a.cached
}

// toggled opens or closes the action on a click, and reports whether it did.
func (a *action) toggled(gtx layout.Context, keep func(*action)) bool {
	a.control.NoFocus, a.control.Label = true, a.subject
	clicked := a.control.Clicked(gtx)
	if a.copy.Clicked(gtx) { // the enclosing row gets this click too, and must not toggle
		clip.Write(gtx, clip.Clipboard, a.text())
		a.copied = gtx.Now
		return false
	}
	if a.keep.Clicked(gtx) {
		keep(a)
		return false
	}
	if a.details == nil || !clicked {
		return false
	}
	a.open, a.cached = !a.open, nil
	return true
}

func (a *action) layout(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	icon := ui.Icon(a.icon, a.tone.color(ui))
	if a.running {
		icon = ui.Spinner("Running")
	}
	var chip []layout.FlexChild
	if a.chip != "" && wider(gtx, 400) {
		chip = append(chip, layout.Rigid(ui.Chip(a.chip, ui.Dim)))
	}
	parts := []layout.FlexChild{layout.Rigid(icon)}
	subject := ui.Label(a.subject).In(ui.Dim)
	if !a.prose {
		subject = ui.Label(a.subject).Mono().Lines(1)
	} else if a.oneLine && !a.open {
		subject = subject.Lines(1)
	}
	if a.category != 0 {
		parts = append(parts, layout.Rigid(ui.Icon(a.category, ui.Dim)))
	}
	if a.verb != "" {
		parts = append(parts, layout.Rigid(ui.Label(a.verb).Lines(1).Layout))
	}
	padded := func(gtx layout.Context) layout.Dimensions { return widget.Pad(0, 3).Layout(gtx, subject.Layout) }
	parts = append(parts, layout.Flexed(1, widget.Squeeze(gap, padded, chip...)))
	if a.keeps && a.control.Hovered() {
		a.keep.Label = "Save as snippet"
		a.keep.Icon = theme.IconPlus
		a.keep.Kind = widget.IconOnly
		a.keep.Small = true
		a.keep.NoFocus = true
		parts = append(parts, layout.Rigid(a.keep.Widget(ui)))
	}
	styleCopyButton(gtx, &a.copy, "Copy this row", a.copied)
	a.copy.Small = true
	if a.control.Hovered() {
		parts = append(parts, layout.Rigid(a.copy.Widget(ui)))
	} else if a.prose || wider(gtx, 400) {
		// Reserve the copy button's space, so that the text does not rewrap on hover.
		parts = append(parts, layout.Rigid(layout.Spacer{Width: 20}.Layout))
	}
	if a.status != "" && (!a.prose || wider(gtx, 480)) {
		parts = append(parts, layout.Rigid(ui.Label(a.status).In(ui.Dim).Lines(1).Layout))
	}
	gtx.Constraints.Min = image.Pt(gtx.Constraints.Max.X, gtx.Dp(26))
	if a.details == nil {
		return widget.Row(theme.Step, parts...)(gtx)
	}
	chevron := theme.IconRight
	if a.open {
		chevron = theme.IconDown
	}
	if a.control.Hovered() {
		behind := image.Rect(-gtx.Dp(theme.Step), gtx.Dp(1), gtx.Constraints.Min.X+gtx.Dp(theme.Step), gtx.Constraints.Min.Y-gtx.Dp(1))
		ui.DrawBox(gtx.Ops, behind, theme.Box{Fill: theme.Mix(ui.Panel, ui.Raised, 0.6), Radius: gtx.Dp(theme.Corner)})
	}
	return a.control.Layout(gtx, ui, widget.Row(theme.Step, append(parts, layout.Rigid(ui.Icon(chevron, ui.Dim)))...))
}
