package swarmview

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"gioui.org/layout"

	"hearth/agentcore/agent"
	"hearth/agentcore/swarm"
	"hearth/gui/internal/locked"
	"hearth/gui/internal/page"
	"hearth/gui/internal/widget"
	"hearth/gui/internal/workform"
	"hearth/inference"
	"hearth/store/policy"
)

// refreshInterval is the least time between refreshes of a busy swarm.
const refreshInterval = 80 * time.Millisecond

// starter is the form of a new swarm.
type starter struct {
	s               *Screen
	form            *workform.Form
	frame           page.Frame
	readOnly        widget.Switch
	begin, schedule widget.Button
	starting        bool
	problem         string
}

func newStarter(s *Screen, spec swarm.Spec) *starter {
	if spec.Mode == "" {
		spec.Mode = spec.UsualMode(s.env.Config().Agent)
	}
	return &starter{
		s: s, form: workform.New(s.env, spec), readOnly: widget.Switch{Label: "Read-only", On: spec.ReadOnly()},
		begin:    widget.Button{Label: "Start", Kind: widget.Accent},
		schedule: widget.Button{Label: "Schedule…", Tooltip: "Make this a job that runs by itself"},
	}
}

func (t *starter) layout(gtx layout.Context) layout.Dimensions {
	ui := t.s.env.UI
	t.begin.Disabled = ""
	if t.starting {
		t.begin.Disabled = "It is starting"
	}
	t.readOnly.Disabled = locked.Why(policy.Changes)
	if t.readOnly.Disabled != "" {
		t.readOnly.On = true
	}
	t.readOnly.Changed(gtx)
	if t.begin.Clicked(gtx) || t.form.Submitted(gtx) {
		t.start()
	}
	if t.schedule.Clicked(gtx) {
		if spec, ok := t.spec(); ok {
			t.s.host.Schedule(spec)
		}
	}
	help := "Whatever would need approval is left out. Otherwise you are asked."
	if t.form.Scripted() {
		help = "Only a script that is known just to read may run."
	}
	var blocks []layout.Widget
	if why := locked.Why(policy.Swarm); why != "" {
		return t.frame.Layout(gtx, ui, "New swarm", nil, ui.Label(why+".").In(ui.Dim).Layout) // reachable from a job's results
	} else if t.problem != "" {
		blocks = append(blocks, ui.Label(t.problem).In(ui.Error).Layout)
	}
	return t.frame.Layout(gtx, ui, "New swarm", []*widget.Button{&t.schedule, &t.begin},
		append(blocks, func(gtx layout.Context) layout.Dimensions {
			return t.form.Layout(gtx, page.Labelled(ui, t.readOnly.Label, help, t.readOnly.Widget(ui)))
		})...)
}

func (t *starter) report(err error) {
	t.problem = ""
	if err != nil {
		t.problem = widget.Sentence(err.Error()) + "."
		t.frame.Scroll.StartAt(0)
	}
}

func (t *starter) spec() (swarm.Spec, bool) {
	spec, err := t.form.Spec()
	t.report(err)
	spec.Mode = t.s.mode(spec, t.readOnly.On)
	return spec, err == nil
}

func (s *Screen) mode(spec swarm.Spec, readOnly bool) string {
	spec.Mode = spec.UsualMode(s.env.Config().Agent)
	if readOnly {
		return agent.ReadOnly.String()
	} else if spec.ReadOnly() {
		return agent.ConfirmChanges.String()
	}
	return spec.Mode
}

func (t *starter) start() {
	spec, ok := t.spec()
	if !ok || t.starting {
		return
	}
	s, core := t.s, t.s.env.Core
	t.starting = true
	page.Go(s.env, func(ctx context.Context) (swarm.Spec, error) {
		request := inference.Request{For: inference.ForAgent}
		if _, err := core.Gateway.Choose(request); spec.Goal != "" && errors.Is(err, inference.ErrNoProfile) {
			return spec, err
		}
		return spec.Expanded(ctx, core.Hosts)
	}, func(spec swarm.Spec, err error) {
		t.starting = false
		if errors.Is(err, inference.ErrNoProfile) {
			t.report(errors.New("no model is set up yet; set one up, and start again"))
			s.env.Perform("model_setup")
		} else if t.report(err); err == nil {
			s.launch(spec, t.report, func(o swarm.Options) (*swarm.Swarm, error) { return s.store.Start(s.env.Context, spec, o) })
		}
	})
}

// launch calls start and shows the new swarm. A script must be confirmed first.
func (s *Screen) launch(spec swarm.Spec, report func(error), start func(swarm.Options) (*swarm.Swarm, error)) {
	if spec.Script == "" {
		s.follow(report, start)
		return
	}
	page.Go(s.env, func(context.Context) (string, error) {
		return swarm.WhyNotReadOnly(spec.Script), spec.Permitted(s.env.Core.Policy(), true)
	}, func(doubt string, err error) {
		report(err)
		if err != nil {
			return
		}
		text := spec.Where() + ". It only reads."
		if doubt != "" {
			text = fmt.Sprintf("%s. It may change something: %s.", spec.Where(), doubt)
		}
		title := fmt.Sprintf("Run this script on %s?", swarm.Hosts(len(spec.Hosts)))
		workform.Confirm(s.env.UI, title, text, "Run", spec, func() { s.follow(report, start) })
	})
}

func (s *Screen) follow(report func(error), start func(swarm.Options) (*swarm.Swarm, error)) {
	var v *view
	var due atomic.Bool
	options := swarm.Options{Settings: s.env.Config(), Attended: true, Confirmed: true, Changed: func() {
		if due.Swap(true) {
			return
		}
		time.AfterFunc(refreshInterval, func() {
			s.env.Post(func(layout.Context) {
				due.Store(false)
				if v != nil {
					v.refresh()
				}
			})
		})
	}}
	s.starter.starting = true
	page.Go(s.env, func(context.Context) (*swarm.Swarm, error) { return start(options) }, func(live *swarm.Swarm, err error) {
		s.starter.starting = false
		report(err)
		if err == nil {
			v = newView(s, live, live.Status())
			s.live = slices.Insert(s.live, 0, v)
			s.show(v)
			s.Reload()
		}
	})
}
