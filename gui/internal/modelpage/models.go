package modelpage

import (
	"context"
	"fmt"
	"image/color"
	"slices"
	"strconv"
	"strings"

	"gioui.org/layout"

	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/inference"
	"hearth/inference/gateway"
	"hearth/inference/profile"
	"hearth/inference/setup"
)

// modelRow is the page's state for an installed model.
type modelRow struct {
	test, power, remove widget.Button
	// cancel ends the test or the start that is under way.
	cancel   context.CancelFunc
	stopping bool
	problem  string
}

func (p *Page) listRows() (rows []layout.Widget) {
	for _, embeds := range []bool{false, true} {
		for _, m := range p.models {
			if p.rows[m.Name] == nil {
				p.rows[m.Name] = &modelRow{}
			}
			if m.Embeds == embeds {
				rows = append(rows, p.modelRow(m, p.rows[m.Name]))
			}
		}
	}
	for _, d := range p.downloads {
		rows = append(rows, d.widget(p))
	}
	switch a := p.assistant; {
	case a != nil && a.stage == installing:
		rows = append(rows, widget.Column(gap,
			p.show(entry{
				lead:    p.ui.Dot(p.ui.Accent),
				name:    a.step.Title,
				details: a.doing,
				buttons: []layout.Widget{p.showSetup.Widget(p.ui)},
			}),
			p.bar(a.step.Progress)))
	case !p.loaded:
		rows = append(rows, p.dim("Reading…"))
	case len(rows) == 0:
		const hint = "The setup assistant picks one that suits this computer. It runs here, and needs no account."
		rows = append(rows, p.show(entry{name: "No model yet", details: hint}))
	}
	return rows
}

func (p *Page) stateColour(state gateway.ModelState) color.NRGBA {
	switch state {
	case gateway.ModelReady, gateway.ModelBusy:
		return p.ui.OK
	case gateway.ModelStarting, gateway.ModelLoading:
		return p.ui.Accent
	case gateway.ModelSleeping:
		return p.ui.Link
	case gateway.ModelFailed:
		return p.ui.Error
	}
	return p.ui.Faint()
}

func (p *Page) modelRow(m gateway.ModelStatus, r *modelRow) layout.Widget {
	e := entry{lead: p.ui.Dot(p.stateColour(m.State)), name: title(m.Model), details: describe(m)}
	for _, use := range inference.Uses() {
		serves := func(q profile.Profile) bool {
			return q.Provider == profile.Local && q.Model == m.Name && q.Name == p.roles.Serving(use)
		}
		optional := use == inference.ForAgent || use.Kind() != use
		if slices.ContainsFunc(p.profiles, serves) && (!optional || p.roles.Of(use) != "") {
			e.marks = append(e.marks, p.ui.Chip(roleName(use), p.ui.Dim))
		}
	}
	state, problem := string(m.State), m.Error
	if r.stopping {
		state = "stopping"
	}
	if problem == "" {
		problem = r.problem
	}
	if slices.Contains(p.missing, m.Name) {
		state, problem = "missing", "The file "+m.Path+" is gone. Put it back, or remove the model."
	}
	e.marks = append(e.marks, p.dim(state))

	r.test.Disabled = ""
	if r.cancel != nil {
		r.test.Disabled = "It is being started or tested."
	}
	power := p.button(&r.power, "Start", func() { p.run(m, r, false) })
	if r.cancel != nil || m.State != gateway.ModelStopped && m.State != gateway.ModelFailed {
		power = p.button(&r.power, "Stop", func() { p.stop(m, r) })
	}
	e.buttons = []layout.Widget{
		p.button(&r.test, "Test", func() { p.run(m, r, true) }), power,
		p.closer(&r.remove, "Remove "+e.name, func() { p.confirmRemoval(m.Model) }),
	}
	if problem == "" {
		return p.show(e)
	}
	return widget.Column(gap, p.show(e), p.explain(problem))
}

// explain shows an error's first line, and below it what its log says of the cause.
func (p *Page) explain(problem string) layout.Widget {
	lines := strings.Split(problem, "\n")
	parts := []layout.Widget{p.ui.Label(widget.Sentence(lines[0])).In(p.ui.Error).Layout}
	isError := func(line string) bool { return strings.Contains(strings.ToLower(line), "error") }
	cause := 2 + slices.IndexFunc(lines[min(2, len(lines)):], isError)
	for i, line := range lines {
		if i == 1 || i == cause || i > 1 && i >= len(lines)-2 {
			parts = append(parts, p.ui.Label(strings.TrimSpace(line)).Mono().Sized(theme.TextCaption).In(p.ui.Dim).Lines(2).Layout)
		}
	}
	return widget.Column(2, parts...)
}

func describe(m gateway.ModelStatus) string {
	origin, speed, size := "your file", "", ""
	if m.Source != "" {
		origin = "checksum verified"
	}
	if m.TokensPerSecond > 0 {
		speed = fmt.Sprintf("%.0f tokens a second", m.TokensPerSecond)
	}
	if m.State.Loaded() && !m.Embeds {
		where := map[string]string{"all": ", on the GPU", "auto": ", partly on the GPU"}[m.GPULayers]
		size = fmt.Sprintf("a context of %d", m.Context) + where
		if layers, err := strconv.Atoi(m.GPULayers); err == nil {
			size += fmt.Sprintf(", with %d layers on the GPU", layers)
		}
	}
	return strings.TrimSpace(facts(m.Quantisation, setup.Bytes(m.Size), licence(m.Licence), origin) + "\n" + facts(speed, size))
}

func (p *Page) run(m gateway.ModelStatus, r *modelRow, test bool) {
	r.problem = ""
	r.cancel = page.Go(p.env, func(ctx context.Context) (setup.Result, error) {
		if test {
			return p.in.Test(ctx, m.Name)
		}
		return setup.Result{}, p.in.Gateway.StartModel(ctx, m.Name)
	}, func(result setup.Result, err error) {
		r.cancel = nil
		if err != nil && !page.Cancelled(err) {
			r.problem = err.Error()
		} else if err == nil && test {
			p.ui.Toast(fmt.Sprintf("%s %s.", title(m.Model), result.Trial))
		}
		p.env.Changed()
	})
}

func (p *Page) stop(m gateway.ModelStatus, r *modelRow) {
	if r.cancel != nil {
		r.cancel()
	}
	r.stopping = true
	page.Go(p.env, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, p.in.Gateway.StopModel(ctx, m.Name)
	}, func(_ struct{}, err error) {
		r.stopping = false
		p.env.Report(err)
		p.env.Changed()
	})
}

func (p *Page) confirmRemoval(m profile.Model) {
	text := "Its profiles go with it. The file stays where it is: " + m.Path
	if m.Source != "" {
		text = fmt.Sprintf("Its profiles go with it, and the %s that Hearth downloaded are deleted.", setup.Bytes(m.Size))
	}
	dialog := &widget.Dialog{Title: "Remove " + title(m) + "?", Text: text, Default: "Cancel", Actions: []widget.Action{
		{Label: "Remove", Do: func(layout.Context) {
			delete(p.rows, m.Name)
			p.env.Change(func(context.Context) error {
				_, err := p.in.Remove(m.Name)
				return err
			})
		}},
		{Label: "Cancel"},
	}}
	dialog.Open(p.ui)
}

func (p *Page) listFound() (rows []layout.Widget) {
	for _, c := range p.found {
		if p.foundRows[c.Path] == nil {
			p.foundRows[c.Path] = &widget.Button{Tooltip: c.Path}
		}
		rows = append(rows, p.show(entry{
			name: c.Label(), details: facts(c.Quantisation, setup.Bytes(c.Size), "from "+c.Where, "used where it lies"),
			marks: []layout.Widget{p.fitChip(c.Fit)},
			buttons: []layout.Widget{p.button(p.foundRows[c.Path], "Use", func() {
				page.Go(p.env, func(ctx context.Context) (profile.Profile, error) { return p.in.Pull(ctx, c, nil) }, p.added)
			})},
		}))
	}
	return rows
}

// added announces a new model.
func (p *Page) added(added profile.Profile, err error) {
	p.env.Report(err)
	if err == nil {
		p.ui.Toast(fmt.Sprintf("Added %s, with the profile %s.", added.Model, added.Name))
	}
	p.env.Changed()
}

func isArchive(path string) bool {
	return slices.ContainsFunc([]string{".tar.gz", ".tgz", ".zip"}, func(ext string) bool {
		return strings.HasSuffix(strings.ToLower(path), ext)
	})
}
