package filepanel

import (
	"slices"
	"strings"
	"time"

	"gioui.org/layout"
	"gioui.org/op"

	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// progressStep is long because each step repaints the window, and the transfer needs the CPU.
const progressStep = 250 * time.Millisecond

func (p *Panel) layoutJobs(gtx layout.Context) layout.Dimensions {
	for _, j := range slices.Clone(p.jobs) {
		p.updateJob(gtx, j)
	}
	if len(p.jobs) == 0 {
		return layout.Dimensions{}
	}
	if p.Transferring() {
		gtx.Execute(op.InvalidateCmd{At: gtx.Now.Add(progressStep)})
	}
	return p.jobScroll.Layout(gtx, p.ui, len(p.jobs), func(gtx layout.Context, i int) layout.Dimensions {
		return widget.Column(0, p.ui.Rule, func(gtx layout.Context) layout.Dimensions {
			return layout.Inset{Left: 16, Right: 12, Top: 8, Bottom: 8}.Layout(gtx, p.jobs[i].widget(gtx, p.ui))
		})(gtx)
	})
}

func (p *Panel) updateJob(gtx layout.Context, j *job) {
	closed, retried := j.close.Clicked(gtx), j.retry.Clicked(gtx)
	switch {
	case j.details.Clicked(gtx):
		p.showProblems(j)
	case closed && j.running():
		p.stop(j)
	case closed || retried:
		p.jobs = slices.DeleteFunc(p.jobs, func(other *job) bool { return other == j })
	}
	if closed || retried {
		p.browser.list.Focus(gtx)
	}
	if retried {
		// Use the current source, because the job's original pane may have closed.
		if now := p.browser.source; now.Name == j.source.Name {
			j.source = now
		}
		p.start(j.task)
	}
}

func (j *job) widget(gtx layout.Context, ui *widget.UI) layout.Widget {
	icon, fg := [...]theme.Icon{theme.IconUpload, theme.IconDownload, theme.IconMinus}[j.kind], ui.Dim
	note := func(s string) layout.Widget { return ui.Label(s).Sized(theme.TextCaption).In(ui.Dim).Lines(6).Layout }
	j.close.Small = true
	j.retry.Small = true
	j.details.Small = true
	j.close.Kind = widget.IconOnly
	j.close.Icon = theme.IconClose
	j.close.Label = "Dismiss"
	lines := []layout.Widget{nil, note(j.outcome)}
	switch {
	case j.running():
		j.close.Kind = widget.Plain
		j.close.Icon = 0
		j.close.Label = "Cancel"
		progress := j.meter.Progress()
		status := j.pace.Describe(progress, gtx.Now)
		if j.cancelling {
			status = "Cancelling…"
		} else if j.queued() {
			status = "Queued"
		}
		lines = []layout.Widget{nil, ui.Progress(j.name(), progress.Fraction()), note(status)}
	case j.failed:
		icon, fg = theme.IconWarning, ui.Error
		j.retry.Label, j.details.Label = "Retry", "Show all"
		var buttons []layout.FlexChild
		if j.kind != deleting { // a deletion must be confirmed again
			buttons = append(buttons, layout.Rigid(j.retry.Widget(ui)))
		}
		if len(j.problems) > 1 {
			buttons = append(buttons, layout.Rigid(j.details.Widget(ui)))
		}
		lines = append(lines, widget.Row(8, buttons...))
	}
	name := ui.Label(j.name()).Lines(1)
	lines[0] = widget.Row(6, layout.Rigid(ui.Icon(icon, fg)), layout.Flexed(1, name.Layout), layout.Rigid(j.close.Widget(ui)))
	return widget.Column(4, lines...)
}

func (p *Panel) showProblems(j *job) {
	const most = 100
	var lines []string
	for _, problem := range j.problems[:min(len(j.problems), most)] {
		lines = append(lines, widget.Sentence(problem.Error()))
	}
	if len(j.problems) > most {
		lines = append(lines, "…and more.")
	}
	d := &widget.Dialog{Title: "Left out of " + j.name(), Text: strings.Join(lines, "\n"), Width: 640,
		Default: "Close", Actions: []widget.Action{{Label: "Close"}}}
	d.Open(p.ui)
}
