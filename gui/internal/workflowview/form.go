package workflowview

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"

	"gioui.org/layout"

	"hearth/agentcore/snippet"
	"hearth/agentcore/workflow"
	"hearth/gui/internal/locked"
	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/store/policy"
)

const (
	noHeader = "None"
	byRole   = "By role"
	gap      = 2 * theme.Step
)

// choice is an option with its switch.
type choice struct {
	workflow.Option
	widget.Switch
}

// form is the options, beside the scripts.
type form struct {
	env *page.Env

	languages                    []widget.Button
	hardening, guards            []choice
	guarded, flowchart           widget.Switch
	suggestions, header, profile widget.Select
	size, instruction            widget.Field
	unfold, earlier, generate    widget.Button
	unfolded                     bool
	instructions                 []string
	scroll                       widget.Scroll
}

// formData is the stored data that the form offers.
type formData struct {
	workflow.Preferences
	headers, profiles []string
}

func loadFormData(env *page.Env) (s formData, err error) {
	if s.Preferences, err = workflow.Recall(env.Core); err != nil {
		return s, err
	}
	headers, err := env.Core.Snippets.List(snippet.Query{Category: snippet.Headers})
	if err != nil {
		return s, err
	}
	for _, h := range headers {
		s.headers = append(s.headers, h.Name)
	}
	profiles, err := env.Core.Profiles.List()
	for _, p := range profiles {
		if !p.Embeds {
			s.profiles = append(s.profiles, p.Name)
		}
	}
	return s, err
}

func newForm(env *page.Env, s formData, hosts bool) *form {
	o := s.Options
	f := &form{
		env: env, instructions: s.Instructions,
		guarded:     widget.Switch{Label: "Input hardening", On: len(o.Guards) > 0},
		flowchart:   widget.Switch{Label: "Flowchart", On: o.Flowchart},
		suggestions: widget.Select{Label: "Suggestions", Value: strconv.Itoa(o.Suggestions)},
		header:      widget.Select{Label: "Header template", Value: o.Header}, profile: widget.Select{Label: "Profile"},
		size: widget.Field{Label: "Largest input file"}, instruction: widget.Field{Placeholder: "Further instructions", Multiline: true},
		earlier:  widget.Button{Label: "Earlier instructions", Kind: widget.IconOnly, Icon: theme.IconUndo},
		generate: widget.Button{Label: "Generate", Kind: widget.Accent},
	}
	f.size.SetText(strconv.Itoa(o.MaxFileMB))
	for n := range workflow.MaxSuggestions {
		f.suggestions.Options = append(f.suggestions.Options, strconv.Itoa(n+1))
	}
	for _, l := range workflow.Languages() {
		f.languages = append(f.languages, widget.Button{Label: l.Title(), Selected: slices.Contains(o.Languages, l)})
	}
	for _, h := range workflow.Hardening() {
		if hosts || !h.Hosts {
			f.hardening = append(f.hardening, choice{h, widget.Switch{Label: h.Label, On: !slices.Contains(o.Without, h.Name)}})
		}
	}
	for _, g := range workflow.Guards() {
		f.guards = append(f.guards, choice{g, widget.Switch{Label: g.Label, On: len(o.Guards) == 0 || slices.Contains(o.Guards, g.Name)}})
	}
	f.offer(s)
	return f
}

func (f *form) offer(s formData) {
	f.header.Options, f.profile.Options = append([]string{noHeader}, s.headers...), append([]string{byRole}, s.profiles...)
	for _, choice := range []*widget.Select{&f.header, &f.profile} {
		if !slices.Contains(choice.Options, choice.Value) {
			choice.Value = choice.Options[0]
		}
	}
	f.header.Disabled = when(len(s.headers) == 0, "Save a snippet in the category "+snippet.Headers+" first")
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func switched(choices []choice, on bool) (names []string) {
	for i := range choices {
		if choices[i].On == on {
			names = append(names, choices[i].Name)
		}
	}
	return names
}

func (f *form) options() workflow.Options {
	o := workflow.Defaults()
	o.Languages, o.Without, o.Flowchart, o.Instruction = nil, switched(f.hardening, false), f.flowchart.On, f.instruction.Text()
	o.Header, o.Profile = when(f.header.Value != noHeader, f.header.Value), when(f.profile.Value != byRole, f.profile.Value)
	o.Suggestions = slices.Index(f.suggestions.Options, f.suggestions.Value) + 1
	for i, l := range workflow.Languages() {
		if f.languages[i].Selected {
			o.Languages = append(o.Languages, l)
		}
	}
	if f.guarded.On {
		o.Guards = switched(f.guards, true)
	}
	if slices.Contains(o.Guards, "size") {
		var err error
		if o.MaxFileMB, err = strconv.Atoi(strings.TrimSpace(f.size.Text())); err != nil {
			o.MaxFileMB = -1 // Check turns this into an error message
		}
	}
	return o
}

// refusal says why nothing can be generated, or "".
func (f *form) refusal() string {
	if err := f.options().Check(); err != nil {
		return cmp.Or(locked.Why(policy.AI), widget.Sentence(err.Error()))
	}
	return locked.Why(policy.AI)
}

// submitted takes input, and reports whether the user wants the scripts.
func (f *form) submitted(gtx layout.Context) bool {
	for i := range f.languages {
		if b := &f.languages[i]; b.Clicked(gtx) {
			b.Selected = !b.Selected
		}
	}
	f.unfolded = f.unfolded != f.unfold.Clicked(gtx)
	f.guarded.Changed(gtx)
	f.generate.Disabled = f.refusal()
	return f.generate.Clicked(gtx) || f.instruction.Submitted(gtx) && f.generate.Disabled == ""
}

func (f *form) remember(o workflow.Options) {
	save := func(context.Context) (workflow.Preferences, error) { return workflow.Remember(f.env.Core, o) }
	page.Go(f.env, save, func(h workflow.Preferences, err error) {
		f.env.Report(err)
		if err == nil {
			f.instructions = h.Instructions
		}
	})
}

func (f *form) rows(ui *widget.UI) []layout.Widget {
	line := func(label string, control layout.Widget) layout.Widget {
		return widget.Row(gap, layout.Flexed(1, ui.Label(label).Lines(1).Layout), layout.Rigid(control))
	}
	var languages []layout.Widget
	for i := range f.languages {
		b := &f.languages[i]
		b.Icon = theme.IconPlus
		if b.Selected { // there is always an icon, so that no button moves
			b.Icon = theme.IconCheck
		}
		languages = append(languages, b.Widget(ui))
	}
	const wide = 140 // leaves the labels room in the narrowest panel
	rows := []layout.Widget{
		ui.Section("Languages").Layout, widget.Flow(theme.Step, theme.Step, languages...),
		line("Suggestions in each", f.suggestions.Widget(ui)), line("Header", widget.Width(wide, f.header.Widget(ui))),
		line("Profile", widget.Width(wide, f.profile.Widget(ui))), line("Flowchart", f.flowchart.Widget(ui)), ui.Rule,
	}
	add := func(choices []choice) {
		for i := range choices {
			c := &choices[i]
			words := widget.Column(0, ui.Label(c.Option.Label).Layout, ui.Label(c.Instruction).Sized(theme.TextSmall).In(ui.Dim).Layout)
			rows = append(rows, widget.Row(gap, layout.Flexed(1, words), layout.Rigid(c.Widget(ui))))
		}
	}
	f.unfold.Kind = widget.Ghost
	f.unfold.Icon = theme.IconRight
	f.unfold.Label = fmt.Sprintf("%d of %d on", len(switched(f.hardening, true)), len(f.hardening))
	rows = append(rows, line("Hardening", f.unfold.Widget(ui)))
	if f.unfolded {
		f.unfold.Icon = theme.IconDown
		add(f.hardening)
	}
	rows = append(rows, ui.Rule, line("Input hardening", f.guarded.Widget(ui)))
	if f.guarded.On {
		add(f.guards)
		sizeNote := ui.Label("Ansible playbooks get none of these.").Sized(theme.TextSmall).In(ui.Dim)
		rows = append(rows, line("Largest input file, in MB", widget.Width(80, f.size.Widget(ui))), sizeNote.Layout)
	}
	return rows
}

func (f *form) layoutEarlier(gtx layout.Context) layout.Dimensions {
	ui := f.env.UI
	f.earlier.Disabled = when(len(f.instructions) == 0, "There are no earlier instructions yet")
	clicked := f.earlier.Clicked(gtx)
	dims := f.earlier.Layout(gtx, ui)
	if clicked {
		var items []widget.MenuItem
		for _, said := range f.instructions {
			label := fmt.Sprintf("%.70s", strings.Join(strings.Fields(said), " "))
			items = append(items, widget.MenuItem{Label: label, Do: func(layout.Context) { f.instruction.SetText(said) }})
		}
		ui.OpenMenu(gtx, image.Rectangle{Max: dims.Size}, items...)
	}
	return dims
}

func (f *form) layout(gtx layout.Context) layout.Dimensions {
	ui := f.env.UI
	rows, pad := f.rows(ui), widget.Pad(3*theme.Step, theme.Step)
	return layout.Flex{Axis: layout.Vertical}.Layout(gtx,
		layout.Rigid(layout.Spacer{Height: gap}.Layout),
		layout.Flexed(1, func(gtx layout.Context) layout.Dimensions {
			return f.scroll.Layout(gtx, ui, len(rows), func(gtx layout.Context, i int) layout.Dimensions {
				return pad.Layout(gtx, rows[i])
			})
		}),
		layout.Rigid(ui.Rule),
		layout.Rigid(func(gtx layout.Context) layout.Dimensions {
			return widget.Pad(3*theme.Step, gap).Layout(gtx, widget.Column(gap, f.instruction.Widget(ui),
				widget.Row(gap, layout.Rigid(f.layoutEarlier), widget.Spring(), layout.Rigid(f.generate.Widget(ui)))))
		}))
}
