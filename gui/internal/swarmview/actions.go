package swarmview

import (
	"cmp"
	"context"
	"io"
	"slices"

	"gioui.org/layout"

	"hearth/agentcore/export"
	"hearth/agentcore/swarm"
	"hearth/gui/internal/exporting"
	"hearth/gui/internal/locked"
	"hearth/gui/internal/page"
	"hearth/gui/internal/widget"
	"hearth/gui/internal/workform"
	"hearth/store/policy"
)

// steer returns a handler that calls do for a host, and then refreshes the view.
func (v *view) steer(do func(int), place int) func(layout.Context) {
	return func(layout.Context) {
		do(place)
		v.refresh()
	}
}

// restart returns a handler that restarts one host or all. Where it asks first, that is because whatever has run will run again.
func (v *view) restart(place int) func(layout.Context) {
	return func(gtx layout.Context) {
		where, do := swarm.Hosts(len(v.status.Rows)), v.steer(v.live.Restart, place)
		if place != swarm.All {
			where = v.status.Rows[place].Host
		}
		v.tab = hostsTab
		if v.status.Spec.ReadOnly() ||
			place != swarm.All && (v.status.Spec.Script == "" || v.status.Rows[place].State == swarm.NotStarted) {
			do(gtx)
			return
		}
		const warning = "What has run there may run again, and its result is replaced."
		workform.Confirm(v.s.env.UI, "Start again on "+where+"?", warning, "Restart", v.status.Spec, func() { do(layout.Context{}) })
	}
}

// actions returns the actions on the whole swarm. Those before the first separator get buttons.
func (v *view) actions() []widget.MenuItem {
	s, status := v.s, v.status
	var items, more []widget.MenuItem
	add := func(to *[]widget.MenuItem, label, disabled string, do func(layout.Context)) {
		*to = append(*to, widget.MenuItem{Label: label, Disabled: disabled, Do: do})
	}
	masked, unfinished, results := "", "", &items
	if status.Masked && v.live == nil {
		masked = "Its goal or script held a secret, which was not saved"
	}
	if status.State == swarm.Working {
		unfinished = "It is still under way"
	}
	if v.working() {
		results = &more
		if slices.Contains(status.Pausing, true) {
			add(&items, "Resume all", "", v.steer(v.live.Resume, swarm.All))
		} else {
			add(&items, "Pause all", "", v.steer(v.live.Pause, swarm.All))
		}
		add(&items, "Stop all", "", v.steer(v.live.Stop, swarm.All))
	} else if rest := status.UnstartedHosts(); rest != nil {
		whyNot := cmp.Or(locked.Why(policy.Swarm), masked, unfinished)
		add(&items, "Continue on "+swarm.Hosts(len(rest)), whyNot, func(layout.Context) { v.resume() })
	}
	add(results, "Export…", "", func(layout.Context) { v.export() })
	add(results, "Schedule…", masked, func(layout.Context) { s.host.Schedule(status.Spec.AsChosen()) })
	if slices.ContainsFunc(status.Rows, swarm.Row.OK) {
		add(results, "Workflow…", cmp.Or(locked.Why(policy.AI), unfinished), func(layout.Context) { s.host.Workflow(status.ID) })
	}
	if status.CanTabulate() {
		add(&more, "Make a table with…", locked.Why(policy.AI), func(layout.Context) { v.chooseProfile(v.table.make) })
	}
	if v.live != nil {
		add(&more, "Restart all…", "", v.restart(swarm.All))
	}
	add(&more, "Use for a new swarm", locked.Why(policy.Swarm), func(layout.Context) { s.Draft(status.Spec.AsChosen()) })
	if failed := v.unsuccessful(); failed.Hosts != nil && unfinished == "" {
		add(&more, "Use for the hosts that did not succeed", locked.Why(policy.Swarm), func(layout.Context) { s.Draft(failed) })
	}
	add(&more, "Delete…", unfinished, func(layout.Context) { v.remove() })
	return slices.Concat(items, []widget.MenuItem{{}}, more)
}

func (v *view) unsuccessful() swarm.Spec {
	spec := v.status.Spec.AsChosen()
	spec.Hosts = nil
	for place, name := range v.status.Spec.Hosts {
		if !v.status.Rows[place].OK() {
			spec.Hosts = append(spec.Hosts, name)
		}
	}
	return spec
}

// resume works on the hosts that never started.
func (v *view) resume() {
	s, id := v.s, v.status.ID
	if v.live != nil {
		for place, r := range v.status.Rows {
			if r.State == swarm.NotStarted {
				v.live.Restart(place)
			}
		}
		v.live.Proceed()
		v.tab = hostsTab
		v.refresh()
		return
	}
	rest, err := v.status.Left()
	s.env.Report(err)
	if err == nil {
		rest.Mode = s.mode(rest, rest.ReadOnly())
		s.launch(rest, s.env.Report, func(o swarm.Options) (*swarm.Swarm, error) {
			return s.store.Continue(s.env.Context, id, rest.Mode, o)
		})
	}
}

func (v *view) export() {
	store, status := v.s.store, v.status
	dialog := &exporting.Dialog{
		Title: "Export the comparison", Text: "Recognised secrets are masked.",
		Name: "swarm-" + status.ID, Formats: swarm.Formats(), Queue: v.s.env.Queue,
		Write: func(w io.Writer, format export.Format) error {
			saved, err := store.Load(status.ID)
			if err != nil {
				return err
			}
			return saved.Export(w, format)
		},
	}
	dialog.Open(v.s.env.UI)
}

func (v *view) remove() {
	s, id := v.s, v.status.ID
	remove := func(layout.Context) {
		s.live = slices.DeleteFunc(s.live, func(other *view) bool { return other == v })
		s.show(nil)
		v.table.discard()
		page.Go(s.env, func(context.Context) (struct{}, error) {
			if v.live != nil {
				v.live.Close()
			}
			return struct{}{}, s.store.Remove(id)
		}, func(_ struct{}, err error) {
			s.env.Report(err)
			s.Reload()
		})
	}
	dialog := &widget.Dialog{Title: "Delete this swarm?", Text: "Its runs go with it, unless they have edits to undo.", Default: "Cancel",
		Actions: []widget.Action{{Label: "Delete", Do: remove}, {Label: "Cancel"}}}
	dialog.Open(s.env.UI)
}
