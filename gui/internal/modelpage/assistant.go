package modelpage

import (
	"context"
	"fmt"
	"time"

	"gioui.org/layout"

	"hearth/gui/internal/locked"
	"hearth/gui/internal/page"
	"hearth/gui/internal/widget"
	"hearth/inference/setup"
	"hearth/store/policy"
)

type stage uint8

const (
	choosing stage = iota
	reviewing
	installing
	finished
)

// assistant is the setup dialog. It chooses, installs and tests models, and assigns their roles.
type assistant struct {
	*Page
	dialog widget.Dialog
	stage  stage
	// cancel ends the work in the background, and is nil if there is none.
	cancel  context.CancelFunc
	failure error

	chooser
	plan    setup.Plan
	step    setup.Step
	doing   string
	results []setup.Result
}

// OpenSetup shows the setup assistant, or one that is still installing.
func (p *Page) OpenSetup() {
	if a := p.assistant; a != nil && (a.stage == installing || a.dialog.IsOpen()) {
		a.dialog.Open(p.ui)
		return
	}
	a := &assistant{Page: p}
	p.assistant, p.searching = a, false
	a.onlyDisk.Disabled = locked.Why(policy.Downloads)
	a.onlyDisk.On = p.env.Config().Privacy.Offline || a.onlyDisk.Disabled != ""
	a.dialog = widget.Dialog{Width: 640, Body: a.body, OnCancel: func(layout.Context) { a.leave() }}
	a.look()
	a.dialog.Open(p.ui)
}

// work runs the background job of a stage. The result of a cancelled job is dropped, except that of an installation.
func work[T any](a *assistant, s stage, job func(context.Context) (T, error), done func(T, error)) {
	a.leave()
	abandoned := false
	cancel := page.Go(a.env, job, func(result T, err error) {
		if !abandoned {
			a.cancel, a.failure = nil, err
			done(result, err)
			a.arrange()
		}
	})
	a.stage, a.failure, a.cancel = s, nil, func() {
		abandoned = s != installing
		cancel()
	}
	a.arrange()
}

// leave cancels the background job, unless it is an installation.
func (a *assistant) leave() {
	if a.cancel != nil && a.stage != installing {
		a.cancel()
		a.cancel = nil
	}
}

func (a *assistant) look() {
	work(a, choosing, a.in.Survey, func(survey setup.Survey, _ error) {
		a.survey = survey
		a.recommend()
	})
}

func (a *assistant) review() {
	picks := a.picks
	work(a, reviewing, func(ctx context.Context) (setup.Plan, error) {
		plan, err := a.in.Review(ctx, picks)
		if err != nil {
			return plan, err
		}
		return a.in.WithFasterRuntime(ctx, plan), nil
	}, func(plan setup.Plan, _ error) { a.plan = plan })
}

func (a *assistant) install() {
	var pace setup.Pace
	plan := a.plan
	a.step = setup.Step{Item: -1, Title: plan.Items[0].Label()}
	a.doing = "Starting…"
	a.results = nil
	if plan.Runtime == nil {
		a.step.Item = 0
	}
	progress := latest(a.env, func(step setup.Step) {
		a.step, a.doing = step, "Downloading "+pace.Describe(step.Progress, time.Now())
		if step.Testing {
			a.doing, a.step.Progress = "Testing it with a real request…", setup.Progress{Done: 1, Total: 1}
		}
	})
	work(a, installing, func(ctx context.Context) ([]setup.Result, error) {
		return a.in.Install(ctx, plan, func(step setup.Step) {
			if step.Passed == nil {
				progress(step)
				return
			}
			a.env.Post(func(layout.Context) {
				a.results = append(a.results, *step.Passed)
				a.env.Changed()
			})
		})
	}, func(results []setup.Result, err error) {
		a.stage, a.results = finished, results
		a.env.Changed()
		switch {
		case page.Cancelled(err) || a.dialog.IsOpen():
		case err != nil:
			a.env.Report(fmt.Errorf("the set-up stopped: %w", err))
		default:
			a.ui.Toast("Your models are ready.")
		}
	})
}

func (a *assistant) back(onlyDisk bool) {
	a.leave()
	a.stage, a.failure = choosing, nil
	if onlyDisk {
		a.onlyDisk.On = true
		a.recommend()
	}
	a.arrange()
}

// arrange sets the dialog's title and its two buttons for the stage.
func (a *assistant) arrange() {
	stay := func(label string, do func()) widget.Action {
		return widget.Action{Label: label, KeepOpen: true, Do: func(layout.Context) { do() }}
	}
	var other, next widget.Action
	d, back := &a.dialog, stay("Back", func() { a.back(false) })
	switch {
	case a.stage == choosing:
		d.Title, d.Text = "Set up local models", "They run on this computer. No prompt leaves it, and you need no account."
		other, next = widget.Action{Label: "Cancel", Do: func(layout.Context) { a.leave() }}, stay("Continue", a.proceed)
	case a.stage == reviewing && a.failure != nil:
		other, next = back, stay("Try again", a.review)
	case a.stage == reviewing:
		d.Title = "Licences and sizes"
		d.Text = "Each download is checked against its SHA-256. A model gets its roles only after it has answered a real request."
		other, next = back, stay("Install", a.install)
	case a.stage == installing:
		d.Title, d.Text = "Installing", "You can go on working. A paused download resumes where it stopped."
		other, next = stay("Pause", a.cancel), widget.Action{Label: "Hide"}
	case page.Cancelled(a.failure):
		d.Title, d.Text = "Paused", "What has arrived is kept."
		other, next = widget.Action{Label: "Close"}, stay("Resume", a.install)
	case a.failure != nil:
		d.Title, d.Text = "The set-up stopped", "What has arrived is kept."
		other, next = back, stay("Try again", a.install)
	default:
		d.Title, d.Text = "Your models are ready", "Type agent and a goal at any prompt, such as: agent what fills my disk?"
		other, next = stay("Set up another", a.look), widget.Action{Label: "Done"}
	}
	if a.cancel != nil && a.stage != installing {
		next.Disabled = "One moment…"
	}
	d.Actions, d.Default = []widget.Action{other, next}, next.Label
}

func (a *assistant) body(gtx layout.Context) layout.Dimensions {
	if a.stage == choosing {
		return a.layoutChoice(gtx)
	}
	return a.layoutPlan(gtx)
}
