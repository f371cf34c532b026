// Package workflowview is the tab that turns a run or a swarm into scripts. Everything here belongs to the goroutine that draws.
package workflowview

import (
	"context"
	"fmt"
	"image"
	"slices"

	"gioui.org/io/event"
	"gioui.org/layout"
	"github.com/dustin/go-humanize/english"

	"hearth/agentcore/snippet"
	"hearth/agentcore/workflow"
	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// Screen is the options at the left, and a tab for each script.
type Screen struct {
	env    *page.Env
	source workflow.Source
	// keep offers a script to the snippet library, and calls kept once it is there.
	keep func(draft snippet.Snippet, kept func())

	form     *form
	variants []*variant
	current  *variant
	made     map[workflow.Language]int
}

// Open loads the work in the background, and hands its screen to show. A failure is a toast.
func Open(env *page.Env, load func() (workflow.Source, error), keep func(draft snippet.Snippet, kept func()), show func(*Screen)) {
	s := &Screen{env: env, keep: keep, made: map[workflow.Language]int{}}
	page.Go(env, func(context.Context) (_ formData, err error) {
		if s.source, err = load(); err != nil {
			return formData{}, err
		}
		return loadFormData(env)
	}, func(formData formData, err error) {
		env.Report(err)
		if err == nil {
			s.form = newForm(env, formData, len(s.source.Hosts) > 0)
			show(s)
		}
	})
}

// Reload reads the header templates and the profiles again.
func (s *Screen) Reload() {
	page.Go(s.env, func(context.Context) (formData, error) { return loadFormData(s.env) }, func(formData formData, err error) {
		s.env.Report(err)
		if err == nil {
			s.form.offer(formData)
		}
	})
}

// Tag returns the control to focus when the screen is shown.
func (s *Screen) Tag() event.Tag { return s.form.instruction.Tag() }

// Unsaved names the scripts that closing would lose.
func (s *Screen) Unsaved() (names []string) {
	for _, v := range s.variants {
		if v.unsaved() {
			names = append(names, v.tab.Label)
		}
	}
	return names
}

// Close stops all work.
func (s *Screen) Close() {
	for _, v := range s.variants {
		v.cancel()
	}
	s.variants, s.current = nil, nil
}

// Actions are the screen's, for the palette.
func (s *Screen) Actions() []widget.MenuItem {
	items := []widget.MenuItem{{Label: "Generate", Disabled: s.form.refusal(), Do: func(layout.Context) { s.generate() }}}
	if s.current != nil {
		items = append(items, s.current.actions()...)
	}
	for i := range items {
		items[i].Label = "Workflow: " + items[i].Label
	}
	return items
}

func (s *Screen) generate() {
	o := s.form.options()
	s.form.remember(o)
	for i, which := range o.Variants() {
		s.made[which.Language]++
		n := s.made[which.Language]
		v := newVariant(s, o, which, which.Language.Title()+when(n > 1, fmt.Sprint(" ", n)))
		s.variants = append(s.variants, v)
		if i == 0 {
			s.current = v
		}
	}
	s.advance()
}

// advance starts the next waiting script. Scripts are generated one at a time, as a local model would do anyway.
func (s *Screen) advance() {
	if i := slices.IndexFunc(s.variants, func(v *variant) bool { return v.state == waiting }); i >= 0 &&
		!slices.ContainsFunc(s.variants, func(v *variant) bool { return v.state == writing }) {
		s.variants[i].start()
	}
}

func (s *Screen) remove(v *variant) {
	i := slices.Index(s.variants, v)
	if i < 0 {
		return
	}
	v.cancel()
	s.variants, s.current = slices.Delete(s.variants, i, i+1), nil
	if len(s.variants) > 0 {
		s.current = s.variants[min(i, len(s.variants)-1)]
	}
	s.advance()
}

// Layout takes input and fills the constraints.
func (s *Screen) Layout(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	if s.form.submitted(gtx) {
		s.generate()
	}
	for _, v := range s.variants {
		if v.tab.Clicked(gtx) {
			s.current = v
		}
	}
	gtx.Constraints.Min = gtx.Constraints.Max
	width := min(gtx.Dp(300), gtx.Constraints.Max.X*2/5)
	return layout.Flex{}.Layout(gtx, layout.Rigid(func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints = layout.Exact(image.Pt(width, gtx.Constraints.Max.Y))
		theme.Fill(gtx.Ops, image.Rectangle{Max: gtx.Constraints.Max}, ui.Line)
		theme.Fill(gtx.Ops, image.Rect(0, 0, width-gtx.Dp(1), gtx.Constraints.Max.Y), ui.Panel)
		return s.form.layout(gtx)
	}), layout.Flexed(1, func(gtx layout.Context) layout.Dimensions {
		return layout.Flex{Axis: layout.Vertical}.Layout(gtx,
			layout.Rigid(s.layoutHead), layout.Rigid(ui.Rule), layout.Flexed(1, s.layoutCurrent))
	}))
}

func (s *Screen) layoutCurrent(gtx layout.Context) layout.Dimensions {
	if ui := s.env.UI; s.current == nil {
		return centred(gtx, ui.Label("Choose languages, and press Generate. A script is checked, and never run.").In(ui.Dim).Layout)
	}
	return s.current.layout(gtx)
}

func centred(gtx layout.Context, w layout.Widget) layout.Dimensions {
	return layout.Center.Layout(gtx, func(gtx layout.Context) layout.Dimensions { return widget.Pad(2*gap, gap).Layout(gtx, w) })
}

func (s *Screen) layoutHead(gtx layout.Context) layout.Dimensions {
	ui, origin := s.env.UI, s.source.Origin
	if n := len(s.source.Hosts); n > 0 {
		origin += " · a list of " + english.Plural(n, "host", "")
	}
	caption := ui.Label(origin).Sized(theme.TextSmall).In(ui.Dim).Lines(1)
	rows := []layout.Widget{widget.Column(0, ui.Label(s.source.Title()).Bold().Lines(1).Layout, caption.Layout)}
	var tabs []layout.Widget
	for _, v := range s.variants {
		v.tab.Selected, v.tab.Icon = v == s.current, v.icon()
		tabs = append(tabs, v.tab.Widget(ui))
	}
	if len(tabs) > 0 {
		rows = append(rows, widget.Flow(theme.Step, theme.Step, tabs...))
	}
	return widget.Pad(3*theme.Step, gap).Layout(gtx, widget.Column(gap, rows...))
}
