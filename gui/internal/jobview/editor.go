package jobview

import (
	"context"
	"image"
	"strings"
	"time"

	"gioui.org/layout"
	"gioui.org/op"

	"hearth/agentcore/schedule"
	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/gui/internal/workform"
)

const (
	skipMissed = "Skip them"
	runOnce    = "Run once, as soon as can be"
)

// editor is the form of a job. Nothing is stored before Save.
type editor struct {
	s     *Screen
	job   schedule.Job
	frame page.Frame
	form  *workform.Form

	name, when, zone, limit widget.Field
	missed                  widget.Select
	presets, cancel, keep   widget.Button
	preview, problem        string
	focused, saving         bool
}

func newEditor(s *Screen, j schedule.Job) *editor {
	e := &editor{
		s: s, job: j, form: workform.New(s.env, j.Work), name: widget.Field{Label: "Name"},
		when:    widget.Field{Label: "When", Placeholder: "A preset, or a cron expression such as 30 2 * * 1-5", Mono: true},
		zone:    widget.Field{Label: "Time zone", Placeholder: "This computer's"},
		limit:   widget.Field{Label: "Time limit", Placeholder: workform.ShowSpan(int(schedule.DefaultLimit.Seconds()))},
		missed:  widget.Select{Label: "Missed runs", Value: skipMissed, Options: []string{skipMissed, runOnce}},
		presets: widget.Button{Label: "Presets", Icon: theme.IconDown},
		cancel:  widget.Button{Label: "Cancel"},
		keep:    widget.Button{Label: "Save", Kind: widget.Accent},
	}
	e.form.ForJob = true
	e.name.SetText(j.Name)
	e.when.SetText(j.When)
	e.zone.SetText(j.Zone)
	if j.LimitSeconds != 0 {
		e.limit.SetText(workform.ShowSpan(j.LimitSeconds))
	}
	if j.Missed == schedule.RunOnce {
		e.missed.Value = runOnce
	}
	e.previewTimes()
	return e
}

// previewTimes shows the next run times, or why there are none.
func (e *editor) previewTimes() {
	when, zone := e.when.Text(), e.zone.Text()
	parse := func(context.Context) (schedule.Timing, error) { return schedule.ParseTiming(when, zone) }
	page.Go(e.s.env, parse, func(timing schedule.Timing, err error) {
		if when != e.when.Text() || zone != e.zone.Text() {
			return
		}
		if err != nil {
			e.preview = widget.Sentence(err.Error()) + "."
			return
		}
		var times []string
		for _, t := range timing.Upcoming(time.Now(), 3) {
			times = append(times, schedule.Show(t))
		}
		e.preview = "Next: " + strings.Join(times, " · ")
	})
}

func (e *editor) report(err error) {
	e.problem = widget.Sentence(err.Error()) + "."
	e.frame.Scroll.StartAt(0)
}

func (e *editor) save() {
	s, j := e.s, e.job
	work, err := e.form.Spec()
	j.Name, j.When, j.Zone, j.LimitSeconds, j.Work = e.name.Text(), e.when.Text(), e.zone.Text(), workform.ParseSpan(&e.limit), work
	j.Missed = map[string]schedule.MissedPolicy{skipMissed: schedule.SkipMissed, runOnce: schedule.RunOnce}[e.missed.Value]
	if len(work.Hosts) > 0 && work.SSHConfig == "" {
		j.Work.SSHConfig = s.env.Core.Hosts.ConfigFile
	}
	if err != nil {
		e.report(err)
	}
	if err != nil || e.limit.Error != "" || e.saving {
		return
	}
	e.saving = true
	page.Go(s.env, func(context.Context) (schedule.Job, error) { return s.store.Save(j) }, func(saved schedule.Job, err error) {
		e.saving = false
		if err != nil {
			e.report(err)
			return
		}
		if e.job.ID == "" {
			s.env.UI.Toast(saved.Name + " is saved, disabled and read-only. Its switch enables it.")
		} else if e.job.MayChange && !saved.MayChange {
			s.env.UI.Toast(saved.Name + " does other work now, and so is read-only again.")
		}
		s.editor = nil
		s.Reload()
	})
}

func (e *editor) layout(gtx layout.Context) layout.Dimensions {
	ui := e.s.env.UI
	if !e.focused && gtx.Enabled() {
		e.focused = true
		e.name.Focus(gtx)
	}
	if when, zone := e.when.Changed(gtx), e.zone.Changed(gtx); when || zone {
		e.previewTimes()
	}
	e.missed.Changed(gtx)
	if e.limit.Changed(gtx) {
		e.limit.Error = ""
	}
	if e.keep.Clicked(gtx) || e.name.Submitted(gtx) || e.form.Submitted(gtx) {
		e.save()
	}
	if e.cancel.Clicked(gtx) {
		e.s.editor = nil
		gtx.Execute(op.InvalidateCmd{})
	}
	previewColor := ui.Error
	if strings.HasPrefix(e.preview, "Next: ") {
		previewColor = ui.Dim
	}
	whenRow := widget.Row(2*theme.Step, layout.Flexed(1, e.when.Widget(ui)), layout.Rigid(e.layoutPresets))
	parts := []layout.Widget{
		widget.Column(2*theme.Step, ui.Section("Name").Layout, e.name.Widget(ui)),
		widget.Column(2*theme.Step, ui.Section("When").Layout, whenRow,
			ui.Label(e.preview).In(previewColor).Sized(theme.TextSmall).Layout),
		func(gtx layout.Context) layout.Dimensions {
			const missedHelp = "Times at which Hearth was not running, or the computer slept."
			return e.form.Layout(gtx,
				workform.Field(ui, &e.zone, "Such as Europe/Berlin or UTC."),
				workform.Field(ui, &e.limit, "A run that takes longer is stopped."),
				page.Labelled(ui, e.missed.Label, missedHelp, widget.Width(260, e.missed.Widget(ui))))
		},
	}
	blocks := []layout.Widget{widget.Column(4*theme.Step, parts...)}
	if e.problem != "" {
		blocks = append([]layout.Widget{ui.Label(e.problem).In(ui.Error).Layout}, blocks...)
	}
	title := "Edit the job"
	if e.job.ID == "" {
		title = "New job"
	}
	return e.frame.Layout(gtx, ui, title, []*widget.Button{&e.cancel, &e.keep}, blocks...)
}

func (e *editor) layoutPresets(gtx layout.Context) layout.Dimensions {
	ui := e.s.env.UI
	if e.presets.Clicked(gtx) {
		var items []widget.MenuItem
		for _, preset := range schedule.Presets() {
			items = append(items, widget.MenuItem{Label: preset, Do: func(layout.Context) {
				e.when.SetText(preset)
				e.previewTimes()
			}})
		}
		ui.OpenMenu(gtx, image.Rect(0, 0, 0, gtx.Dp(theme.ControlHeight)), items...)
	}
	return e.presets.Layout(gtx, ui)
}
