package profilepage

import (
	"context"
	"slices"
	"strings"

	"gioui.org/layout"
	"github.com/dustin/go-humanize/english"

	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/inference/profile"
	"hearth/inference/service"
)

// picker is the searchable list of a service's models.
type picker struct {
	form                        *form
	into                        *widget.Field
	modal                       widget.Modal
	query                       widget.Field
	list                        widget.List
	refresh, add, forget, close widget.Button
	cancel                      context.CancelFunc // set while the list loads
	problem                     error
}

func openPicker(f *form, into *widget.Field) {
	k := &picker{form: f, into: into, query: widget.Field{Placeholder: "Search the models of " + f.service.Name, Icon: theme.IconSearch}}
	k.list = widget.List{Label: "Models", Driver: &k.query, Empty: "No model matches. Add its ID, or type it in the form."}
	k.refresh = widget.Button{Label: "Load the list again", Kind: widget.IconOnly, Icon: theme.IconRefresh}
	k.add.Label = "Add IDs…"
	k.forget.Label = "Remove ID"
	k.close.Label = "Close"
	k.modal = widget.Modal{Content: k.layout, Focus: k.query.Tag(), Width: 560, Palette: true, OnCancel: func(layout.Context) { k.end() }}
	k.modal.Open(f.env.UI)
	k.load()
}

func (k *picker) load() {
	if k.cancel == nil {
		k.cancel = k.form.loadModels(func(err error) { k.cancel, k.problem = nil, err })
	}
}

func (k *picker) end() {
	k.modal.Close()
	if k.cancel != nil {
		k.cancel()
	}
}

func (k *picker) matches() []service.Model {
	f, words := k.form, strings.Fields(strings.ToLower(k.query.Text()))
	return slices.DeleteFunc(f.service.Choices(f.memories[f.service.ID], f.live), func(m service.Model) bool {
		id := strings.ToLower(m.ID)
		return k.into == &f.prefer && m.ID == profile.AutoModel || f.stored.Name != "" && !m.Custom && m.Embeds != f.stored.Embeds ||
			slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(id, word) })
	})
}

func (k *picker) update(gtx layout.Context) []service.Model {
	f := k.form
	if k.query.Changed(gtx) {
		k.list.Select(0)
	}
	models := k.matches()
	if i, ok := k.list.Activated(gtx, len(models)); ok {
		k.end()
		if k.into == &f.model {
			f.take(models[i])
		} else {
			k.into.SetText(models[i].ID)
		}
	}
	k.forget.Disabled = "Select an ID that you added"
	if i := k.list.Selected(); i >= 0 && i < len(models) && models[i].Custom {
		k.forget.Disabled = ""
		if k.forget.Clicked(gtx) {
			id, gone := f.service.ID, models[i].ID
			f.env.Change(func(context.Context) error {
				_, err := f.env.Core.Profiles.RemoveIDs(id, gone)
				return err
			})
		}
	}
	switch {
	case k.refresh.Clicked(gtx):
		k.load()
	case k.add.Clicked(gtx):
		k.askForIDs()
	case k.close.Clicked(gtx):
		k.end()
	}
	return models
}

func (k *picker) askForIDs() {
	env, id := k.form.env, k.form.service.ID
	ids := &widget.Field{Label: "Model IDs", Multiline: true, Mono: true}
	d := &widget.Dialog{
		Title: "Add model IDs", Text: "Put commas or lines between them. They stay on the list of " + k.form.service.Name + ".",
		Body: ids.Widget(env.UI), Focus: ids.Tag(), Default: "Add",
	}
	d.Actions = []widget.Action{{Label: "Cancel"}, {Label: "Add", KeepOpen: true, Do: func(layout.Context) {
		batch := ids.Text()
		page.Go(env, func(context.Context) ([]string, error) { return env.Core.Profiles.AddIDs(id, batch) }, func(_ []string, err error) {
			if err != nil {
				ids.Error = widget.Sentence(err.Error())
				return
			}
			d.Close()
			k.query.SetText("")
			env.Post(k.query.Focus)
			env.Changed()
		})
	}}}
	d.Open(env.UI)
}

func (k *picker) status() layout.Widget {
	f, ui := k.form, k.form.env.UI
	say := func(text string) widget.Label { return ui.Label(text).Sized(theme.TextSmall).In(ui.Dim) }
	switch {
	case k.cancel != nil:
		return widget.Row(2*theme.Step, layout.Rigid(ui.Spinner("Loading")), layout.Rigid(say("Loading the list…").Layout))
	case k.problem != nil && !page.Cancelled(k.problem):
		return say("No live list: " + k.problem.Error()).In(ui.Error).Lines(4).Layout
	case len(f.live) > 0:
		return say(f.service.Name + " lists " + english.Plural(len(f.live), "model", "") + ".").Layout
	}
	return say(f.service.Name + " lists no models. Any shown are examples, or your own IDs.").Layout
}

func (k *picker) layout(gtx layout.Context) layout.Dimensions {
	ui, models := k.form.env.UI, k.update(gtx)
	return widget.Pad(3*theme.Step, 3*theme.Step).Layout(gtx, widget.Column(2*theme.Step,
		widget.Row(2*theme.Step, layout.Flexed(1, k.query.Widget(ui)), layout.Rigid(k.refresh.Widget(ui))),
		func(gtx layout.Context) layout.Dimensions {
			gtx.Constraints.Max.Y = max(0, min(gtx.Dp(320), gtx.Constraints.Max.Y-gtx.Dp(110)))
			return k.list.Layout(gtx, ui, len(models), func(gtx layout.Context, i int) layout.Dimensions {
				return widget.Row(2*theme.Step, layout.Flexed(1, ui.Label(models[i].ID).Lines(1).Layout),
					layout.Rigid(ui.Label(models[i].Notes()).Sized(theme.TextSmall).In(ui.Dim).Lines(1).Layout))(gtx)
			})
		},
		ui.Rule, k.status(),
		widget.Row(2*theme.Step, layout.Rigid(k.add.Widget(ui)),
			layout.Rigid(k.forget.Widget(ui)), widget.Spring(), layout.Rigid(k.close.Widget(ui))),
	))
}
