package agentpanel

import (
	"cmp"
	"fmt"
	"image"
	"strings"
	"time"

	"gioui.org/layout"
	"github.com/dustin/go-humanize/english"

	"hearth/agentcore/event"
	"hearth/agentcore/gate"
	"hearth/gui/internal/clip"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// liveLines is how much of its output a running command shows.
const liveLines = 6

// thoughtSubject names a reply that led to no step.
const thoughtSubject = "Thought"

var categoryIcons = map[event.Category]theme.Icon{
	event.CategoryRead: theme.IconFile, event.CategoryWrite: theme.IconPencil, event.CategoryDirectory: theme.IconFolder,
	event.CategoryPackages: theme.IconPackage, event.CategoryService: theme.IconService,
	event.CategoryNetwork: theme.IconGlobe, event.CategoryInspect: theme.IconSearch,
}

// action is the entry for a command, an edit, a plan or a reply: one row, which opens to show the rest.
type action struct {
	verb, subject, chip, status string
	icon, category              theme.Icon // how it went, and for a step what it is about
	tone                        tone
	running, open               bool
	prose, reasoning            bool // the subject is words, not code; it holds reasoning
	debug                       bool // it shows only with the setting debug_rows

	command event.Command
	live    string
	problem string       // shown even while closed
	details func() []row // built only when opened
	cached  []row
	body    string // what a copy has below the subject

	control, station widget.Control
	copy, keep       widget.Button
	keeps            bool // it can be saved as a snippet
	copied           time.Time
}

func commandAction(c event.Command) *action {
	a := &action{command: c, subject: title(c.Line), chip: "approved", running: true, category: cmp.Or(categoryIcons[c.Category], theme.IconTerminal)}
	if c.Verdict.Level == gate.ReadOnly {
		a.chip = "read-only"
	}
	a.details = a.commandRows
	return a
}

func skippedAction(e event.CommandSkipped) *action {
	a := commandAction(e.Command)
	a.running, a.icon, a.chip, a.problem = false, theme.IconMinus, "not run", widget.Sentence(e.Reason)
	return a
}

func editAction(e event.Edited) *action {
	a := &action{verb: "Edited", subject: e.Path, icon: theme.IconCheck, category: theme.IconPencil, tone: good,
		chip: when(e.Sudo, "with sudo"), details: func() []row { return diffRows(e.Diff) }}
	var added, removed int
	var body strings.Builder
	for _, d := range e.Diff {
		sign := " "
		switch d.Kind {
		case event.DiffAdded:
			added, sign = added+1, "+"
		case event.DiffRemoved:
			removed, sign = removed+1, "-"
		}
		body.WriteString(sign + d.Text + "\n")
	}
	a.body, a.status = body.String(), fmt.Sprintf("+%d −%d", added, removed)
	switch {
	case e.Error != "":
		a.verb, a.icon, a.tone, a.status, a.problem = "Did not edit", theme.IconClose, bad, "", widget.Sentence(e.Error)
	case e.Creates:
		a.verb = "Created"
	}
	if len(e.Diff) == 0 {
		a.details = nil
	}
	return a
}

func thoughtAction(e event.Replied) *action {
	a := &action{subject: thoughtSubject, icon: theme.IconThought, prose: true, reasoning: e.Reasoning != "", body: e.Reasoning, chip: when(e.Reasoning != "", "reasoning")}
	a.status = joined(when(e.Prompt+e.Completion > 0, tokens(e.Prompt+e.Completion)), fmt.Sprintf("%.1f s", e.Seconds))
	a.details = func() (rows []row) {
		if a.reasoning {
			lines := widget.Lines(strings.TrimSpace(e.Reasoning))
			rows = append(framed(lines, func(l widget.Label) widget.Label { return l }), space(theme.Step))
		}
		return append(rows, remark(joined(fmt.Sprintf("%s sent, %d from the cache", tokens(e.Prompt), e.Cached),
			fmt.Sprintf("%d written", e.Completion), when(e.Masked > 0, fmt.Sprintf("%d masked", e.Masked)), e.Profile)))
	}
	return a
}

// debugAction shows text that passed between Hearth and the model, as it was.
func debugAction(verb, text string) *action {
	return &action{verb: verb, subject: cmp.Or(title(text), "(empty)"), icon: theme.IconInfo, chip: "debug", debug: true, body: text,
		details: func() []row { return listing(widget.Lines(text), 0) }}
}

func (r *run) planAction(plan event.Plan) *action {
	return &action{verb: "Plan", subject: plan.Summary, icon: theme.IconSteps, tone: good, prose: true, body: plan.Markdown(),
		status: english.Plural(len(plan.Steps), "step", ""), details: func() []row { return r.planRows(plan) }}
}

// text is what a copy of the row holds.
func (a *action) text() string {
	if a.debug {
		return a.body
	}
	return strings.TrimRight(cmp.Or(a.command.Line, a.subject)+"\n"+cmp.Or(a.body, a.live), "\n")
}

func (a *action) print(e event.Output) { a.live, a.cached = appendOutput(a.live, e), nil }

func (a *action) finish(e event.CommandEnded) {
	a.running, a.live, a.cached, a.body = false, "", nil, e.Output
	a.icon, a.tone, a.status = theme.IconCheck, good, fmt.Sprintf("exit %d · %.1f s", e.Exit, e.Seconds)
	switch {
	case e.Error == "stopped":
		a.icon, a.tone, a.status = theme.IconMinus, quiet, fmt.Sprintf("stopped · %.1f s", e.Seconds)
	case e.Error != "":
		a.icon, a.tone, a.status, a.problem = theme.IconClose, bad, fmt.Sprintf("%.1f s", e.Seconds), widget.Sentence(e.Error)
	case e.Exit != 0:
		a.icon, a.tone = theme.IconClose, bad
	}
	a.details = func() []row {
		if e.Output == "" {
			return append(a.commandRows(), remark("It printed nothing."))
		}
		return append(a.commandRows(), listing(widget.Lines(strings.TrimSuffix(e.Output, "\n")), 0)...)
	}
}

// commandRows is the purpose, and the command in full where its row may have cut it.
func (a *action) commandRows() (rows []row) {
	if a.command.Purpose != "" {
		rows = append(rows, remark(a.command.Purpose))
	}
	if line := a.command.Line; len(line) > 30 || line != a.subject {
		rows = append(append(rows, scriptRows(line)...), space(theme.Step))
	}
	return rows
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
	if a.live != "" {
		lines := widget.Lines(strings.TrimSuffix(a.live, "\n"))
		below = append(below, listing(lines[max(len(lines)-liveLines, 0):], 1)...)
	}
	if a.open || a.live != "" {
		below = append(below, space(theme.Step))
	}
	a.cached = append([]row{a.layout}, indented(below)...)
	return a.cached
}

// toggled opens or closes the action on a click, and reports whether it did.
func (a *action) toggled(gtx layout.Context, keep func(*action)) bool {
	a.control.NoFocus, a.control.Label = true, a.subject
	clicked := a.control.Clicked(gtx)
	if a.copy.Clicked(gtx) { // the row around it gets that click too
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
	icon := ui.Icon(a.icon, a.tone.ink(ui))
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
	}
	if a.category != 0 {
		parts = append(parts, layout.Rigid(ui.Icon(a.category, ui.Dim)))
	}
	if a.verb != "" {
		parts = append(parts, layout.Rigid(ui.Label(a.verb).Lines(1).Layout))
	}
	parts = append(parts, layout.Flexed(1, widget.Squeeze(gap, func(gtx layout.Context) layout.Dimensions { return widget.Pad(0, 3).Layout(gtx, subject.Layout) }, chip...)))
	if a.keeps && a.control.Hovered() {
		a.keep.Label, a.keep.Icon, a.keep.Kind, a.keep.Small, a.keep.NoFocus = "Save as snippet", theme.IconPlus, widget.IconOnly, true, true
		parts = append(parts, layout.Rigid(a.keep.Widget(ui)))
	}
	dressCopy(gtx, &a.copy, "Copy this row", a.copied)
	if a.copy.Small = true; a.control.Hovered() {
		parts = append(parts, layout.Rigid(a.copy.Widget(ui)))
	} else if a.prose || wider(gtx, 400) { // words must not wrap anew under the pointer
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
