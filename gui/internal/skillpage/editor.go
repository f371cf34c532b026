package skillpage

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"gioui.org/layout"

	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/knowledge/skills"
)

var (
	targets      = []skills.Target{skills.Both, skills.Chat, skills.Agent}
	targetLabels = []string{"Chat and agent", "Chat", "Agent"}
)

// editor is the dialog of one skill, which has no name if it is new.
type editor struct {
	env     *page.Env
	skill   skills.Skill
	saving  bool
	problem string

	dialog                               widget.Dialog
	name, description, tags, hosts, body widget.Field
	target                               widget.Select
}

func (p *Page) edit(s skills.Skill) {
	e := &editor{
		env: p.env, skill: s,
		name:        widget.Field{Label: "Name"},
		description: widget.Field{Label: "Description", Placeholder: "What it is for"},
		tags:        widget.Field{Label: "Tags", Placeholder: "Words or phrases that make it match, with commas between"},
		hosts: widget.Field{
			Label:       "Always on",
			Placeholder: "Hosts that get it with every request, such as: web-1, " + skills.ThisComputer,
		},
		body:   widget.Field{Label: "Instructions", Placeholder: "Markdown. Shift+Enter starts a line.", Multiline: true, Mono: true},
		target: widget.Select{Label: "Sent to", Options: targetLabels, Value: targetLabels[slices.Index(targets, s.Target)]},
	}
	e.name.SetText(s.Name)
	e.description.SetText(s.Description)
	e.tags.SetText(strings.Join(s.Tags, ", "))
	e.hosts.SetText(strings.Join(s.Hosts, ", "))
	e.body.SetText(s.Body)
	e.dialog = widget.Dialog{
		Title: cmp.Or(s.Name, "A new skill"), Width: 720, Body: e.layout, Focus: e.name.Tag(), Default: "Save",
		Actions: []widget.Action{{Label: "Cancel"}, {Label: "Save", KeepOpen: true, Do: func(layout.Context) { e.save() }}},
	}
	e.dialog.Open(p.env.UI)
}

func (e *editor) save() {
	if e.saving {
		return
	}
	s := skills.Skill{
		Name: e.name.Text(), Description: e.description.Text(), Tags: []string{e.tags.Text()}, Hosts: []string{e.hosts.Text()},
		Body: e.body.Text(), Target: targets[slices.Index(targetLabels, e.target.Value)], Enabled: e.skill.Enabled,
	}
	e.saving = true
	store := func(context.Context) (struct{}, error) { return struct{}{}, e.env.Core.Skills.Save(s, e.skill.Name) }
	page.Go(e.env, store, func(_ struct{}, err error) {
		e.saving = false
		if err != nil {
			e.problem = widget.Sentence(err.Error()) + "."
			return
		}
		e.dialog.Close()
		e.env.Changed()
	})
}

func (e *editor) layout(gtx layout.Context) layout.Dimensions {
	ui := e.env.UI
	e.target.Changed(gtx)
	for _, f := range []*widget.Field{&e.name, &e.description, &e.tags, &e.hosts, &e.body} {
		if f.Changed(gtx) {
			e.problem = ""
		}
		if f.Submitted(gtx) {
			e.save()
		}
	}
	named := func(label string, w layout.Widget) layout.Widget {
		return widget.Row(2*theme.Step, layout.Rigid(widget.Width(96, ui.Label(label).In(ui.Dim).Layout)), layout.Flexed(1, w))
	}
	var rows []layout.Widget
	for _, f := range []*widget.Field{&e.name, &e.description, &e.tags, &e.hosts} {
		rows = append(rows, named(f.Label, f.Widget(ui)))
	}
	rows = append(rows, named(e.target.Label, e.target.Widget(ui)), named(e.body.Label, func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Max.Y = gtx.Dp(260)
		return e.body.Layout(gtx, ui)
	}))
	if e.problem != "" {
		rows = append(rows, ui.Label(e.problem).In(ui.Error).Layout)
	}
	return widget.Column(2*theme.Step, rows...)(gtx)
}
