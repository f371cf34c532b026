package modelpage

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"gioui.org/layout"

	"hearth/gui/internal/locked"
	"hearth/gui/internal/page"
	"hearth/gui/internal/widget"
	"hearth/inference/setup"
	"hearth/internal/ask"
	"hearth/store/policy"
)

// runtimeCard is llama-server, and the settings of the models that it runs.
type runtimeCard struct {
	install, rollBack, setToken, forgetToken widget.Button
	updates, backend, idle, contextSize      widget.Select
	revealRuntime, refreshed                 bool

	stopUpdate     context.CancelFunc // nil unless one runs
	updateProgress setup.Progress
	updateStatus   string
	updateProblem  error
}

// refreshRuntime checks for a newer llama-server, if the settings allow it, once for each window.
func (p *Page) refreshRuntime() {
	if !p.refreshed && p.env.Config().Models.RuntimeUpdates != "off" {
		p.refreshed = true
		p.env.Change(func(ctx context.Context) error {
			_ = p.in.RefreshRuntime(ctx) // a background check shows no error; the Update button does
			return nil
		})
	}
}

func (p *Page) updateRuntime() {
	var pace setup.Pace
	p.updateProgress = setup.Progress{}
	p.updateStatus = "Looking for the newest release…"
	p.updateProblem = nil
	p.stopUpdate = page.Go(p.env, func(ctx context.Context) (string, error) {
		return p.in.UpdateRuntime(ctx, latest(p.env, func(now setup.Progress) {
			p.updateProgress, p.updateStatus = now, "Downloading "+pace.Describe(now, time.Now())
		}))
	}, func(version string, err error) {
		if p.runtime.Slow.Configured && (err == nil || errors.Is(err, setup.ErrUpToDate)) {
			p.env.Save("models.llama_server", "") // or the configured program would be used in place of the faster build
		}
		p.stopUpdate = nil
		switch {
		case err == nil:
			p.ui.Toast("Installed llama-server " + version + ". A model uses it from its next start.")
		case errors.Is(err, setup.ErrUpToDate):
			p.ui.Toast("llama-server " + version + " is the newest release.")
		case !page.Cancelled(err):
			p.updateProblem = err
		}
		p.env.Changed()
	})
}

func (p *Page) serverRow() layout.Widget {
	r := p.runtime
	e := entry{lead: p.ui.Dot(p.ui.OK), name: "llama-server " + r.Version, details: facts(r.Origin, r.Path)}
	label, problem := "Check for an update", p.updateProblem
	switch {
	case p.stopUpdate != nil:
		e.lead, e.details, e.buttons = p.ui.Dot(p.ui.Accent), p.updateStatus, []layout.Widget{p.button(&p.install, "Pause", p.stopUpdate)}
		return widget.Column(gap, p.show(e), p.bar(p.updateProgress))
	case errors.Is(r.Problem, setup.ErrNoRuntime):
		e.lead = p.ui.Dot(p.ui.NeedsYou)
		e.details = "It runs the models, and is not installed yet. Without a network, import a release's archive."
		label = "Install"
	case r.Problem != nil:
		e.lead, problem = p.ui.Dot(p.ui.Error), r.Problem
	case r.Path == "":
		return p.dim("Reading…")
	case r.Slow.Lacks != "":
		e.lead, label = p.ui.Dot(p.ui.NeedsYou), "Install a faster build"
		problem = cmp.Or(problem, errors.New(r.Slow.String()))
	case r.Available != "" && !r.Own:
		e.marks, label = []layout.Widget{p.ui.Chip(r.Available+" is available", p.ui.Accent)}, "Update"
	case !r.Own:
		e.details = widget.Sentence(r.Origin)
	}
	if !r.Own && r.Previous != "" {
		e.buttons = append(e.buttons, p.button(&p.rollBack, "Back to "+r.Previous, func() {
			p.env.Change(func(context.Context) error { return p.in.RollBackRuntime() })
		}))
	}
	p.install.Disabled = locked.Why(policy.Downloads)
	if !r.Own || r.Slow.Lacks != "" {
		e.buttons = append(e.buttons, p.button(&p.install, label, p.updateRuntime))
	}
	if problem == nil {
		return p.show(e)
	}
	return widget.Column(gap, p.show(e), p.problem(problem))
}

func (p *Page) runtimeRows() []layout.Widget {
	models := p.env.Config().Models
	choice := func(s *widget.Select, key, label, help, value string, options ...string) layout.Widget {
		if !slices.Contains(options, value) {
			options = append(options, value)
		}
		return page.Labelled(p.ui, label, help, widget.Width(120, func(gtx layout.Context) layout.Dimensions {
			if s.Changed(gtx) {
				p.env.Save(key, s.Value)
				value = s.Value
				p.Reload()
			}
			s.Label = label
			s.Options = options
			s.Value = value
			return s.Layout(gtx, p.ui)
		}))
	}
	token := []layout.FlexChild{layout.Rigid(p.button(&p.setToken, "Enter a token", func() { p.askToken(nil) }))}
	if p.hasToken {
		token = []layout.FlexChild{layout.Rigid(p.button(&p.setToken, "Replace", func() { p.askToken(nil) })),
			layout.Rigid(p.button(&p.forgetToken, "Forget", func() {
				p.env.Change(func(context.Context) error { return p.in.Vault.Delete(setup.TokenName) })
			}))}
	}
	return []layout.Widget{
		p.serverRow(),
		choice(&p.updates, "models.runtime_updates", "Updates",
			"Whether Hearth looks for a newer release once a day. One that cannot load a model is rolled back.",
			models.RuntimeUpdates, "off", "notify", "automatic"),
		choice(&p.backend, "models.backend", "Backend",
			"The build to install. With cpu, no model uses the GPU.", models.Backend, "auto", "cpu", "vulkan"),
		choice(&p.contextSize, "models.context_size", "Context size",
			"The most tokens that a model keeps in mind. It gets less where memory is short.",
			strconv.Itoa(models.ContextSize), "4096", "8192", "16384", "32768", "65536", "131072"),
		choice(&p.idle, "models.idle_minutes", "Idle sleep", "Minutes without a request after which a model frees its memory; 0 is never.",
			strconv.Itoa(models.IdleMinutes), "0", "2", "5", "10", "30", "60"),
		page.Labelled(p.ui, "Hugging Face token", "Only gated models need one. It is kept in the vault.", widget.Row(gap, token...)),
	}
}

// Shows reports whether the page has a control for a setting.
func Shows(key string) bool {
	return slices.Contains([]string{"models.runtime_updates", "models.backend", "models.context_size", "models.idle_minutes"}, key)
}

// askToken runs then, if it is set, once a token is in the vault.
func (p *Page) askToken(then func()) {
	page.Go(p.env, func(ctx context.Context) (struct{}, error) {
		answer, err := ask.From(ctx).Ask(ctx, ask.Question{Kind: ask.Secret, Title: "Hugging Face token", Accept: "Keep",
			Text: "Make one with read access at huggingface.co/settings/tokens. It goes to no other host."})
		if err == nil {
			err = p.in.SetToken(ctx, answer.Text)
		}
		return struct{}{}, err
	}, func(_ struct{}, err error) {
		p.env.Report(err)
		if err == nil && then != nil {
			then()
		}
		p.Reload()
	})
}
