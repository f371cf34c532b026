// Package jobview is the tab of scheduled jobs. Everything here belongs to the goroutine that draws.
package jobview

import (
	"context"
	"image"
	"time"

	"gioui.org/io/event"
	"gioui.org/layout"
	"gioui.org/op"

	"hearth/agentcore/schedule"
	"hearth/agentcore/swarm"
	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// pollInterval is how often the jobs are read while they are in view, since other processes run them too.
const pollInterval = 2 * time.Second

// Host is the window.
type Host interface {
	// RunJob runs a job now, and calls done in a frame when it has ended.
	RunJob(j schedule.Job, done func(schedule.Run, error))
	// ShowSwarm shows a run's results.
	ShowSwarm(id string)
}

// Screen lists the jobs, or edits one.
type Screen struct {
	env   *page.Env
	host  Host
	store schedule.Store

	frame   page.Frame
	add     widget.Button
	buttons page.RowButtons
	cards   map[string]*card
	editor  *editor

	entries  []entry
	err      error
	loads    int
	polledAt time.Time
}

// entry is a job, and what is known about it.
type entry struct {
	schedule.Job
	history  []schedule.Run
	next     []string
	obstacle error
	saved    map[string]bool // the swarms of its runs that are still kept
}

// New returns the screen.
func New(env *page.Env, host Host) *Screen {
	return &Screen{
		env:   env,
		host:  host,
		store: schedule.Store{Core: env.Core},
		cards: map[string]*card{},
		add:   widget.Button{Label: "Add a job…", Kind: widget.Accent},
	}
}

// Tag returns the control to focus when the screen is shown.
func (s *Screen) Tag() event.Tag {
	if s.editor != nil {
		return s.editor.name.Tag()
	}
	return s.add.Tag()
}

// Add opens the editor of a new job that does work.
func (s *Screen) Add(work swarm.Spec) {
	s.editor = newEditor(s, schedule.Job{Name: work.ScriptName, When: "daily at 03:00", Work: work})
}

// Reload reads the jobs again.
func (s *Screen) Reload() {
	s.loads, s.polledAt = s.loads+1, time.Now()
	load := s.loads
	page.Go(s.env, func(context.Context) (entries []entry, _ error) {
		saved, _ := swarm.Store{Core: s.env.Core}.IDs() // without them, only the Results buttons are missing
		all, err := s.store.List()
		for i := 0; i < len(all) && err == nil; i++ {
			e := entry{Job: all[i], next: all[i].Upcoming(3), obstacle: s.store.CheckPermitted(all[i]), saved: saved}
			e.history, err = s.store.History(e.Job)
			entries = append(entries, e)
		}
		return entries, err
	}, func(entries []entry, err error) {
		if load == s.loads {
			s.entries, s.err = entries, err
		}
	})
}

// change runs work in the background, and shows its error and its effect.
func (s *Screen) change(work func() error) {
	s.loads++ // drop the result of a read that is in progress
	page.Go(s.env, func(context.Context) (struct{}, error) { return struct{}{}, work() }, func(_ struct{}, err error) {
		s.env.Report(err)
		s.Reload()
	})
}

// Actions are those of what is shown, for the palette.
func (s *Screen) Actions() (items []widget.MenuItem) {
	if s.editor != nil {
		return []widget.MenuItem{{Label: "Job: save", Do: func(layout.Context) { s.editor.save() }}}
	}
	items = []widget.MenuItem{{Label: s.add.Label, Do: func(layout.Context) { s.Add(swarm.Spec{}) }}}
	for _, e := range s.entries {
		for _, item := range s.actions(e) {
			item.Label = "Job " + e.Name + ": " + item.Label
			items = append(items, item)
		}
	}
	return items
}

// Layout draws the screen to fill the constraints.
func (s *Screen) Layout(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	theme.Fill(gtx.Ops, image.Rectangle{Max: gtx.Constraints.Max}, ui.Background)
	if s.editor == nil && s.add.Clicked(gtx) {
		s.Add(swarm.Spec{})
	}
	if s.editor != nil {
		return s.editor.layout(gtx)
	}
	if time.Since(s.polledAt) >= pollInterval {
		s.Reload()
	}
	var blocks []layout.Widget
	if s.err != nil {
		blocks = append(blocks, ui.Label(widget.Sentence(s.err.Error())).In(ui.Error).Layout)
	} else if len(s.entries) == 0 {
		const hint = "No jobs yet. Add one to have an agent, a swarm or a script run at set times."
		blocks = append(blocks, page.Rows(ui, ui.Label(hint).In(ui.Dim).Layout))
	}
	for _, e := range s.entries {
		blocks = append(blocks, func(gtx layout.Context) layout.Dimensions { return s.layoutJob(gtx, e) })
		if e.Enabled || e.running() {
			gtx.Execute(op.InvalidateCmd{At: gtx.Now.Add(pollInterval)})
		}
	}
	blocks = append(blocks, ui.Label("Jobs run while this window is open, or under “hearth schedule serve”. Nobody is asked anything: "+
		"a job that needs an approval or a locked vault stops and says so.").In(ui.Dim).Sized(theme.TextSmall).Layout)
	return s.frame.Layout(gtx, ui, "Scheduled jobs", []*widget.Button{&s.add}, blocks...)
}
