package jobview

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/color"
	"slices"
	"strings"
	"time"

	"gioui.org/layout"
	"gioui.org/op"

	"hearth/agentcore/schedule"
	"hearth/agentcore/swarm"
	"hearth/gui/internal/locked"
	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/gui/internal/workform"
	"hearth/store/policy"
)

// historyPage is how many more runs each click lists.
const historyPage = 10

// card is the state of a job's controls.
type card struct {
	enabled widget.Switch
	buttons [3]widget.Button
	more    widget.Button
	listed  int // how many runs of its history are shown
}

func (s *Screen) card(id string) *card {
	if s.cards[id] == nil {
		s.cards[id] = &card{more: widget.Button{Label: "More", Icon: theme.IconMore, Kind: widget.IconOnly}}
	}
	return s.cards[id]
}

func (e entry) running() bool {
	return slices.ContainsFunc(e.history, func(r schedule.Run) bool { return r.Outcome == schedule.Running })
}

func (s *Screen) enable(e entry, on bool) {
	s.change(func() error {
		_, err := s.store.Enable(e.ID, on)
		return err
	})
}

func (s *Screen) allow(e entry, mayChange bool) {
	s.change(func() error {
		_, err := s.store.Allow(e.Job, mayChange)
		return err
	})
}

func (s *Screen) run(e entry) {
	s.host.RunJob(e.Job, func(r schedule.Run, err error) {
		s.env.Report(err)
		if err == nil {
			s.env.UI.Toast(fmt.Sprintf("%s: %s", e.Name, r.Outcome))
		}
		s.Reload()
	})
	time.AfterFunc(100*time.Millisecond, func() { s.env.Post(func(layout.Context) { s.Reload() }) }) // by then it shows as running
}

// actions returns a job's actions. The first three get buttons.
func (s *Screen) actions(e entry) []widget.MenuItem {
	c, ui := s.card(e.ID), s.env.UI
	item := func(label, disabled string, do func()) widget.MenuItem {
		return widget.MenuItem{Label: label, Disabled: disabled, Do: func(layout.Context) { do() }}
	}
	var whyNoHistory, whyNoRemoval string
	if len(e.history) == 0 {
		whyNoHistory = "It has not run yet"
	}
	if e.running() {
		whyNoRemoval = "Stop it first"
	}
	enableLabel := "Enable"
	if e.Enabled {
		enableLabel = "Disable"
	}
	toggleHistory := func() {
		if c.listed == 0 {
			c.listed = historyPage
		} else {
			c.listed = 0
		}
	}
	items := []widget.MenuItem{
		item("Run now", "", func() { s.run(e) }),
		item("History", whyNoHistory, toggleHistory),
		item("Edit", "", func() { s.editor = newEditor(s, e.Job) }),
		item(enableLabel, "", func() { s.enable(e, !e.Enabled) }),
		item("Allow changes…", locked.Why(policy.Unasked), func() {
			title := "Let " + e.Name + " change things without asking?"
			workform.Confirm(ui, title, "On "+e.Work.Where()+", at each of its times, with nobody watching.",
				"Allow changes", e.Work, func() { s.allow(e, true) })
		}),
		item("Remove…", whyNoRemoval, func() {
			remove := func(layout.Context) { s.change(func() error { return s.store.Remove(e.ID) }) }
			dialog := &widget.Dialog{
				Title:   "Remove " + e.Name + "?",
				Text:    "Its history goes with it.",
				Default: "Cancel",
				Actions: []widget.Action{{Label: "Remove", Do: remove}, {Label: "Cancel"}},
			}
			dialog.Open(ui)
		}),
	}
	if e.running() {
		items[0] = item("Stop", "", func() { s.change(func() error { return s.store.Stop(e.Job) }) })
	}
	if e.MayChange {
		items[4] = item("Make read-only", "", func() { s.allow(e, false) })
	}
	return items
}

func outcomeColor(ui *widget.UI, o schedule.Outcome) color.NRGBA {
	switch {
	case o == schedule.Done:
		return ui.OK
	case o == schedule.Running:
		return ui.Link
	case o == schedule.NeedsApproval || o == schedule.Blocked:
		return ui.NeedsYou
	case o.Failure():
		return ui.Error
	}
	return ui.Dim
}

func (s *Screen) layoutJob(gtx layout.Context, e entry) layout.Dimensions {
	ui, c, actions := s.env.UI, s.card(e.ID), s.actions(e)
	c.enabled.Label, c.enabled.On = "Enable "+e.Name, e.Enabled
	if c.enabled.Changed(gtx) {
		s.enable(e, c.enabled.On)
	}
	var controls []layout.FlexChild
	for i := range c.buttons {
		b := &c.buttons[i]
		b.Label, b.Disabled, b.Selected = actions[i].Label, actions[i].Disabled, i == 1 && c.listed > 0
		if b.Clicked(gtx) {
			actions[i].Do(gtx)
			gtx.Execute(op.InvalidateCmd{})
		}
		controls = append(controls, layout.Rigid(b.Widget(ui)))
	}
	controls = append(controls, layout.Rigid(func(gtx layout.Context) layout.Dimensions {
		if side := gtx.Dp(theme.ControlHeight); c.more.Clicked(gtx) {
			ui.OpenMenu(gtx, image.Rect(0, 0, side, side), actions[len(c.buttons):]...)
		}
		return c.more.Layout(gtx, ui)
	}))
	accessColor := ui.Dim
	if e.MayChange {
		accessColor = ui.NeedsYou
	}
	title := widget.Flow(2*theme.Step, theme.Step, ui.Label(e.Name).Bold().Layout, ui.Chip(e.Kind(), ui.Dim),
		ui.Chip(e.Access(), accessColor))
	next := "Disabled. It would next run on " + strings.Join(e.next[:min(1, len(e.next))], "")
	if e.Enabled {
		next = "Next: " + strings.Join(e.next, " · ")
	}
	facts := []layout.Widget{
		widget.Row(2*theme.Step, append([]layout.FlexChild{layout.Rigid(c.enabled.Widget(ui)),
			layout.Flexed(1, func(gtx layout.Context) layout.Dimensions {
				return layout.W.Layout(gtx, title)
			})}, controls...)...),
		ui.Label(fmt.Sprintf("%s · %s · %s", widget.Sentence(e.When), e.Work.Where(), e.Work.Title())).Lines(2).Layout,
		ui.Label(next).In(ui.Dim).Sized(theme.TextSmall).Layout,
	}
	if errors.Is(e.obstacle, swarm.ErrUnconfirmed) {
		advice := widget.Sentence(e.obstacle.Error()) + ". Choose “Allow changes…” in its menu."
		facts = append(facts, ui.Label(advice).In(ui.NeedsYou).Sized(theme.TextSmall).Layout)
	} else if e.obstacle != nil {
		facts = append(facts, ui.Label("It would stop: "+e.obstacle.Error()+".").In(ui.NeedsYou).Sized(theme.TextSmall).Layout)
	}
	rows, shown := []layout.Widget{widget.Column(2*theme.Step, facts...)}, e.history[:min(c.listed, len(e.history))]
	if last, ok := schedule.Latest(e.history); ok && c.listed == 0 {
		shown = []schedule.Run{last}
	}
	for _, r := range shown {
		rows = append(rows, s.runRow(gtx, e, r))
	}
	if c.listed > 0 && c.listed < len(e.history) {
		rows = append(rows, widget.Row(0, widget.Spring(), s.buttons.Of(gtx, ui, e.ID, "Show more", func() { c.listed += historyPage })))
	}
	return page.Rows(ui, rows...)(gtx)
}

func (s *Screen) runRow(gtx layout.Context, e entry, r schedule.Run) layout.Widget {
	ui := s.env.UI
	about := []string{r.Started.Local().Format("2 Jan 15:04")}
	if r.Due.IsZero() {
		about = append(about, "by hand")
	}
	if r.Seconds > 0 {
		about = append(about, fmt.Sprintf("%.1f s", r.Seconds))
	}
	title := widget.Flow(2*theme.Step, 0, ui.Label(widget.Sentence(r.Verdict())).In(outcomeColor(ui, r.Outcome)).Layout,
		ui.Label(strings.Join(about, " · ")).In(ui.Dim).Sized(theme.TextSmall).Layout)
	var results []layout.FlexChild
	if e.saved[r.Swarm] {
		results = append(results, s.buttons.Of(gtx, ui, r.Swarm, "Results", func() { s.host.ShowSwarm(r.Swarm) }))
	}
	placeholder := "No output."
	if r.Outcome == schedule.Running {
		placeholder = "It is under way."
	}
	return page.Record(ui, title, cmp.Or(r.Summary, placeholder), results...)
}
