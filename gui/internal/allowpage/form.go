package allowpage

import (
	"context"
	"strings"

	"gioui.org/layout"

	"hearth/agentcore"
	"hearth/agentcore/allow"
	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/internal/system"
	"hearth/sessions/hosts"
)

const (
	thisComputer = "This computer"
	onHost       = "On "
)

// form is the dialog that adds an approval for a command.
type form struct {
	env     *page.Env
	dialog  widget.Dialog
	saving  bool
	problem string

	command, folder widget.Field
	machine         widget.Select
	exact           widget.Switch
}

func openForm(env *page.Env) {
	f := &form{
		env:     env,
		command: widget.Field{Label: "Command", Placeholder: "Its first words, such as: go test", Mono: true},
		folder:  widget.Field{Label: "Folder", Mono: true},
		machine: widget.Select{Label: "Machine", Value: thisComputer, Options: []string{thisComputer}},
		exact:   widget.Switch{Label: "Only with exactly these arguments"},
	}
	page.Go(env, func(context.Context) (hosts.Listing, error) { return env.Core.Hosts.List() }, func(listing hosts.Listing, _ error) {
		for _, h := range listing.Entries {
			f.machine.Options = append(f.machine.Options, onHost+h.Name)
		}
	})
	f.dialog = widget.Dialog{
		Title: "Allow a command", Text: "The agent then runs it without asking, in the folder and those below it.",
		Width: 520, Body: f.layout, Focus: f.command.Tag(), Default: "Allow",
		Actions: []widget.Action{{Label: "Cancel"}, {Label: "Allow", KeepOpen: true, Do: func(layout.Context) { f.save() }}},
	}
	f.dialog.Open(env.UI)
}

func (f *form) save() {
	if f.saving {
		return
	}
	words, err := allow.Words(f.command.Text())
	if err != nil {
		f.problem = widget.Sentence(err.Error()) + "."
		return
	}
	rule := allow.Rule{Words: words, Exact: f.exact.On, Dir: strings.TrimSpace(f.folder.Text())}
	if name, ok := strings.CutPrefix(f.machine.Value, onHost); ok {
		rule.Host = name
	}
	f.saving = true
	page.Go(f.env, func(ctx context.Context) (allow.Rule, error) { return add(ctx, f.env.Core, rule) }, func(_ allow.Rule, err error) {
		f.saving = false
		if err != nil {
			f.problem = widget.Sentence(err.Error()) + "."
			return
		}
		f.dialog.Close()
		f.env.Changed()
	})
}

// add stores a rule whose Host and Dir are as the user typed them.
func add(ctx context.Context, core *agentcore.Core, rule allow.Rule) (allow.Rule, error) {
	if rule.Host == "" {
		rule.Dir = system.ExpandHome(rule.Dir)
		return core.Allowed.Add(rule.At(nil, rule.Dir))
	}
	host, err := core.Hosts.Resolve(ctx, rule.Host)
	if err != nil {
		return rule, err
	}
	return core.Allowed.Add(rule.At(&host, rule.Dir))
}

func (f *form) layout(gtx layout.Context) layout.Dimensions {
	ui := f.env.UI
	f.exact.Changed(gtx)
	for _, changed := range []bool{f.command.Changed(gtx), f.folder.Changed(gtx), f.machine.Changed(gtx)} {
		if changed {
			f.problem = ""
		}
	}
	f.folder.Placeholder = "The folder, or empty for the whole host"
	f.folder.Path = f.env.PathOnHost(widget.FolderPath, strings.TrimPrefix(f.machine.Value, onHost))
	if f.machine.Value == thisComputer {
		f.folder.Placeholder, f.folder.Path = "The folder, such as ~/src/shop", widget.Path{Kind: widget.FolderPath}
	}
	parts := []layout.Widget{
		f.command.Widget(ui),
		widget.Row(2*theme.Step, layout.Rigid(widget.Width(150, f.machine.Widget(ui))), layout.Flexed(1, f.folder.Widget(ui))),
		page.Labelled(ui, f.exact.Label, "", f.exact.Widget(ui)),
	}
	if f.problem != "" {
		parts = append(parts, ui.Label(f.problem).In(ui.Error).Layout)
	}
	return widget.Column(2*theme.Step, parts...)(gtx)
}
