package swarmview

import (
	"cmp"
	"fmt"
	"strings"

	"gioui.org/layout"

	"hearth/agentcore/swarm"
	"hearth/gui/internal/clip"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// A folded answer shows this much, so that several fit in view.
const (
	foldedLines = 8
	foldedHosts = 2 // lines
)

// answer is a group's text, cut into rows once.
type answer struct {
	output, reason string
	rows           []layout.Widget
}

func (v *view) answerRows(g swarm.Row) (rows []layout.Widget) {
	if g.IsMarkdown() {
		return v.formattedRows(v.formatted(g.Text()))
	}
	for _, line := range widget.Lines(cmp.Or(strings.TrimRight(g.Text(), "\n"), "No output.")) {
		rows = append(rows, func(gtx layout.Context) layout.Dimensions {
			ui := v.s.env.UI
			if g.Output == "" {
				return ui.Label(line).In(ui.Dim).Layout(gtx)
			}
			return ui.Label(line).Mono().Layout(gtx)
		})
	}
	return rows
}

// comparison is one block for each answer, under the hosts that gave it.
func (v *view) comparison() (rows []layout.Widget) {
	ui := v.s.env.UI
	if len(v.groups) == 0 {
		return []layout.Widget{ui.Label("Answers are compared here as the hosts end.").In(ui.Dim).Layout}
	}
	for _, g := range v.groups {
		first := g.Members[0]
		if known := v.answers[first]; known.rows == nil || known.output != g.Output || known.reason != g.Reason {
			v.answers[first] = answer{g.Output, g.Reason, v.answerRows(g.Row)}
		}
		lines := v.answers[first].rows
		hidden := len(lines) - foldedLines
		if hidden > 0 && !v.unfolded[first] {
			lines = lines[:foldedLines]
		}
		rows = append(rows, func(gtx layout.Context) layout.Dimensions {
			return band(gtx, ui, true, false, func(gtx layout.Context) layout.Dimensions { return v.groupHeading(gtx, g, hidden) })
		})
		for i, line := range lines {
			rows = append(rows, func(gtx layout.Context) layout.Dimensions {
				return band(gtx, ui, false, i == len(lines)-1, func(gtx layout.Context) layout.Dimensions {
					return layout.Inset{Left: 4 * theme.Step}.Layout(gtx, line)
				})
			})
		}
		rows = append(rows, layout.Spacer{Height: 2 * theme.Step}.Layout)
	}
	if slow := v.status.Slow(); slow != nil {
		rows = append(rows, ui.Label("Slow: "+strings.Join(slow, ", ")).In(ui.Dim).Layout)
	}
	return rows
}

func (v *view) groupHeading(gtx layout.Context, g swarm.Group, hidden int) layout.Dimensions {
	const manyHosts = 12
	ui, first := v.s.env.UI, g.Members[0]
	small := func(key, label string, do func(layout.Context)) layout.FlexChild {
		b := v.button(gtx, fmt.Sprint(key, first), widget.MenuItem{Label: label, Do: do})
		b.Kind, b.Small = widget.Ghost, true
		return layout.Rigid(b.Widget(ui))
	}
	names := ui.Label(strings.Join(g.Hosts, ", ")).Bold()
	if !v.unfolded[first] && len(g.Hosts) > manyHosts {
		names = names.Lines(foldedHosts)
	}
	parts := []layout.FlexChild{layout.Rigid(ui.Dot(stateColor(ui, g.State))), layout.Flexed(1, names.Layout)}
	if g.Outlier {
		parts = append(parts, layout.Rigid(ui.Chip("outlier", ui.NeedsYou)))
	}
	parts = append(parts, layout.Rigid(ui.Label(swarm.Hosts(len(g.Hosts))+" · "+g.Verdict()).In(ui.Dim).Sized(theme.TextSmall).Layout))
	if hidden > 0 || len(g.Hosts) > manyHosts {
		label := "Show all"
		if v.unfolded[first] {
			label = "Show less"
		} else if hidden > 0 {
			label = fmt.Sprintf("Show all %d lines", foldedLines+hidden)
		}
		parts = append(parts, small("fold", label, func(layout.Context) { v.unfolded[first] = !v.unfolded[first] }))
	}
	parts = append(parts, small("copy", "Copy", func(gtx layout.Context) { clip.Write(gtx, clip.Clipboard, g.Text()) }))
	return layout.Inset{Bottom: theme.Step}.Layout(gtx, widget.Row(2*theme.Step, parts...))
}
