package modelpage

import (
	"cmp"
	"fmt"

	"gioui.org/layout"
	"github.com/dustin/go-humanize"

	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/inference/setup"
)

// layoutPlan shows what will be installed, and then the progress of each part.
func (a *assistant) layoutPlan(gtx layout.Context) layout.Dimensions {
	switch {
	case a.stage == reviewing && a.cancel != nil:
		return a.waiting("Reading licences and exact sizes…")(gtx)
	case a.stage == reviewing && a.failure != nil:
		offline := a.button(&a.withoutNetwork, "Set up without a network", func() { a.back(true) })
		return widget.Column(12, a.problem(a.failure), offline)(gtx)
	}
	var rows []layout.Widget
	if r := a.plan.Runtime; r != nil {
		details := facts("Runs the models", "Licence: MIT", exact(r.Size))
		rows = append(rows, a.planRow(-1, entry{name: "llama-server " + r.Version, details: details}))
	}
	for i, item := range a.plan.Items {
		rows = append(rows, a.planRow(i, a.describeItem(i, item)))
	}
	parts := []layout.Widget{page.Rows(a.ui, rows...)}
	switch {
	case a.failure != nil && !page.Cancelled(a.failure):
		parts = append(parts, a.explain(a.failure.Error()))
	case a.stage != reviewing:
	case a.plan.Download == 0:
		parts = append(parts, a.dim("Nothing needs to be downloaded."))
	default:
		sizes := fmt.Sprintf("%s to download, with %s free on disk.", setup.Bytes(a.plan.Download), setup.Bytes(a.survey.Computer.Disk))
		parts = append(parts, a.dim(sizes))
	}
	if a.plan.Slow.Lacks != "" && a.stage == reviewing {
		next := "Local models offers a faster build."
		if a.plan.Runtime != nil {
			next = "Hearth installs a faster build, and uses that instead."
		}
		parts = append(parts, a.ui.Label(fmt.Sprintf("Your %s. %s", a.plan.Slow, next)).In(a.ui.NeedsYou).Layout)
	}
	if a.plan.Skipped != nil && a.stage == reviewing {
		parts = append(parts, a.ui.Label("The embedding model is left out: "+a.plan.Skipped.Error()).In(a.ui.NeedsYou).Layout)
	}
	return widget.Column(12, parts...)(gtx)
}

func exact(size int64) string {
	return fmt.Sprintf("%s (%s bytes)", setup.Bytes(size), humanize.Comma(size))
}

func (a *assistant) describeItem(i int, item setup.Item) entry {
	details := facts(item.Quantisation, "Licence: "+cmp.Or(licence(item.Licence), "not stated"), exact(item.Size))
	e := entry{name: item.Label(), details: details}
	for _, use := range item.Uses {
		e.marks = append(e.marks, a.ui.Chip(roleName(use), a.ui.Dim))
	}
	if a.stage == reviewing {
		e.details += "\n" + widget.Sentence(item.Requirements())
		e.marks = append(e.marks, a.fitChip(item.Fit))
	} else if i < len(a.results) {
		e.details = widget.Sentence(a.results[i].Trial.String())
	}
	return e
}

// planRow takes -1 for the runtime, as setup.Step does.
func (a *assistant) planRow(i int, e entry) layout.Widget {
	switch {
	case a.stage == reviewing:
	case i >= 0 && i < len(a.results) || i < 0 && (a.step.Item >= 0 || len(a.results) > 0):
		e.lead = a.ui.Icon(theme.IconCheck, a.ui.OK)
	case i == a.step.Item && a.stage == installing:
		e.lead, e.details = a.ui.Icon(theme.IconDownload, a.ui.Accent), a.doing
		return widget.Column(gap, a.show(e), a.bar(a.step.Progress))
	case i == a.step.Item && !page.Cancelled(a.failure):
		e.lead = a.ui.Icon(theme.IconWarning, a.ui.Error)
	default:
		e.lead = a.ui.Icon(theme.IconMore, a.ui.Faint())
	}
	return a.show(e)
}
