package mcppage

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"gioui.org/layout"
	"mvdan.cc/sh/v3/shell"

	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/inference/mcp"
)

// editor is the dialog that adds or changes a server. Nothing is stored before Save.
type editor struct {
	page   *Page
	before mcp.Server // without a name for a new one
	dialog widget.Dialog

	name, address, timeout widget.Field
	trusted                widget.Switch
	variables              []*variableRow
	addVariable            widget.Button

	saving  bool
	problem string
}

type variableRow struct {
	name, value widget.Field
	secret      widget.Switch
	remove      widget.Button
}

func newVariableRow(v mcp.Variable) *variableRow {
	row := &variableRow{
		name:   widget.Field{Label: "Variable's name", Mono: true},
		value:  widget.Field{Label: "Variable's value", Placeholder: "Value", Mono: true},
		secret: widget.Switch{Label: "Keep in the vault", On: v.Secret},
		remove: widget.Button{Label: "Take out", Kind: widget.IconOnly, Icon: theme.IconClose},
	}
	row.name.SetText(v.Name)
	row.value.SetText(v.Value)
	if v.Secret && v.Name != "" {
		row.value.Placeholder = "Unchanged"
	}
	return row
}

func (p *Page) edit(s mcp.Server) {
	e := &editor{
		page: p, before: s,
		name: widget.Field{Label: "Server's name", Placeholder: "git"},
		address: widget.Field{Label: "Server's command or URL", Placeholder: "uvx mcp-server-git, or https://example.org/mcp", Mono: true,
			Path: widget.Path{Kind: widget.CommandPath}},
		timeout: widget.Field{Label: "Seconds for a call", Placeholder: fmt.Sprint(mcp.DefaultTimeout.Seconds())},
		trusted: widget.Switch{Label: "Trust this server", On: s.Trusted},
	}
	e.name.SetText(s.Name)
	e.address.SetText(s.Address())
	if s.TimeoutSeconds > 0 {
		e.timeout.SetText(strconv.Itoa(s.TimeoutSeconds))
	}
	for _, v := range s.Variables {
		e.variables = append(e.variables, newVariableRow(v))
	}
	e.dialog = widget.Dialog{
		Title: "Add an MCP server", Width: 600, Body: e.layout, Focus: e.name.Tag(), Default: "Save",
		Actions: []widget.Action{{Label: "Cancel"}, {Label: "Save", KeepOpen: true, Do: func(layout.Context) { e.save() }}},
	}
	if s.Name != "" {
		e.dialog.Title, e.dialog.Focus = "Edit "+s.Name, e.address.Tag()
	}
	e.dialog.Open(p.env.UI)
}

func (e *editor) isURL() bool {
	first, _, _ := strings.Cut(strings.TrimSpace(e.address.Text()), " ")
	return strings.Contains(first, "://")
}

// server returns the server that the form describes.
func (e *editor) server() (s mcp.Server, err error) {
	s = mcp.Server{Name: strings.TrimSpace(e.name.Text()), Trusted: e.trusted.On}
	switch address := strings.TrimSpace(e.address.Text()); {
	case e.isURL():
		s.URL = address
	case address == e.before.Address():
		s.Command, s.Dir = e.before.Command, e.before.Dir
	default:
		s.Dir = e.before.Dir
		if s.Command, err = shell.Fields(address, os.Getenv); err != nil {
			return s, fmt.Errorf("the command must be one program with its arguments, quoted as in a shell: %w", err)
		}
	}
	if seconds := strings.TrimSpace(e.timeout.Text()); seconds != "" {
		s.TimeoutSeconds, err = strconv.Atoi(seconds)
		if err != nil || s.TimeoutSeconds <= 0 {
			return s, errors.New("the time limit is a number of seconds")
		}
	}
	for _, row := range e.variables {
		v := mcp.Variable{Name: strings.TrimSpace(row.name.Text()), Value: strings.TrimSpace(row.value.Text()), Secret: row.secret.On}
		if v.Name != "" || v.Value != "" {
			s.SetVariable(v)
		}
	}
	return s, nil
}

func (e *editor) save() {
	if e.saving {
		return
	}
	s, err := e.server()
	if err != nil {
		e.problem = widget.Sentence(err.Error()) + "."
		return
	}
	env, save := e.page.env, e.page.env.Core.MCP.Update
	if e.before.Name == "" {
		save = env.Core.MCP.Add
	}
	e.saving = true
	page.Go(env, func(ctx context.Context) (struct{}, error) { return struct{}{}, save(ctx, s) }, func(_ struct{}, err error) {
		e.saving = false
		switch {
		case err == nil:
			e.dialog.Close()
			env.Changed()
			e.page.card(s.Name).test()
		case !page.Cancelled(err):
			e.problem = widget.Sentence(err.Error()) + "."
		}
	})
}

func (e *editor) update(gtx layout.Context) {
	fields := []*widget.Field{&e.name, &e.address, &e.timeout}
	e.variables = slices.DeleteFunc(e.variables, func(row *variableRow) bool { return row.remove.Clicked(gtx) })
	for _, row := range e.variables {
		row.secret.Changed(gtx)
		row.value.Secret = row.secret.On
		fields = append(fields, &row.name, &row.value)
	}
	for _, field := range fields {
		if field.Changed(gtx) {
			e.problem = ""
		}
		if field.Submitted(gtx) {
			e.save()
		}
	}
	e.trusted.Changed(gtx)
	if e.addVariable.Clicked(gtx) {
		row := newVariableRow(mcp.Variable{Secret: true})
		e.variables = append(e.variables, row)
		row.name.Focus(gtx)
	}
}

func (e *editor) layout(gtx layout.Context) layout.Dimensions {
	e.update(gtx)
	ui := e.page.env.UI
	kind, example := "Environment variables", "API_TOKEN"
	e.addVariable.Label = "Add a variable"
	if e.isURL() {
		kind = "Headers"
		example = "Authorization"
		e.addVariable.Label = "Add a header"
	}
	var parts []layout.Widget
	if e.problem != "" {
		parts = append(parts, ui.Label(e.problem).In(ui.Error).Layout)
	}
	if e.before.Name == "" {
		parts = append(parts, widget.Column(theme.Step, ui.Label("Name").Layout, e.name.Widget(ui)))
	}
	parts = append(parts,
		widget.Column(theme.Step, ui.Label("Command or URL").Layout, e.address.Widget(ui)),
		page.Labelled(ui, kind, "A secret one is kept in the vault.", e.addVariable.Widget(ui)))
	for _, row := range e.variables {
		row.name.Placeholder = example
		parts = append(parts, widget.Row(gap,
			layout.Flexed(2, row.name.Widget(ui)), layout.Flexed(3, row.value.Widget(ui)),
			layout.Rigid(ui.Label("Secret").Sized(theme.TextSmall).In(ui.Dim).Layout), layout.Rigid(row.secret.Widget(ui)),
			layout.Rigid(row.remove.Widget(ui))))
	}
	const trustHelp = "Only for a server that keeps everything on this computer. It gets secrets unmasked, and works offline."
	parts = append(parts,
		page.Labelled(ui, "Trusted", trustHelp, e.trusted.Widget(ui)),
		page.Labelled(ui, "Time limit of a call, in seconds", "", widget.Width(80, e.timeout.Widget(ui))))
	return widget.Column(3*theme.Step, parts...)(gtx)
}
