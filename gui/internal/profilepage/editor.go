package profilepage

import (
	"cmp"
	"slices"

	"gioui.org/io/event"
	"gioui.org/layout"

	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/inference/profile"
	"hearth/inference/service"
)

// editor is the view of every value of one profile.
type editor struct {
	form                              *form
	sheet                             sheet
	cancel, test, save, remove, reset widget.Button
}

// newEditor starts a new profile if stored is empty.
func newEditor(p *Page, stored profile.Profile) *editor {
	e := &editor{form: newForm(p, stored), save: widget.Button{Label: "Save", Kind: widget.Accent}}
	e.cancel.Label = "Cancel"
	e.remove.Label = "Delete"
	e.reset.Label = "Reset"
	e.sheet.focusOn(labelName)
	// The model list narrows the choice of reasoning levels. Load it only from a local server without a key: any other
	// request would leave this computer or unlock the vault without being asked for.
	if (stored.Provider == profile.LMStudio || stored.Provider == profile.Ollama) && stored.Loopback() && !stored.KeyInVault {
		e.form.loadModels(func(error) {})
	}
	return e
}

func (e *editor) update(gtx layout.Context) {
	f := e.form
	top := func() { e.sheet.frame.Scroll.StartAt(0) }
	valid := func() bool {
		ok, badRow := f.check()
		e.sheet.focusOn(badRow)
		if badRow == "" {
			top()
		}
		return ok
	}
	switch submitted := f.update(gtx); {
	case submitted || e.save.Clicked(gtx):
		if valid() {
			f.save(top)
		}
	case e.cancel.Clicked(gtx):
		f.leave(func() {})
	case e.remove.Clicked(gtx):
		f.remove(f.stored.Name)
	case e.reset.Clicked(gtx):
		f.resetSpent(f.stored.Name)
	case !e.test.Clicked(gtx):
	case f.connectionTest.running():
		f.connectionTest.clear()
	case valid():
		f.test()
	}
}

func (e *editor) layout(gtx layout.Context) layout.Dimensions {
	f, ui := e.form, e.form.env.UI
	p, _ := f.draft()
	e.test.Label = "Test"
	if f.connectionTest.running() {
		e.test.Label = "Stop"
	}
	model, limits := f.modelRows(p), f.valueRows("timeout", "tokenizer")
	var replies []row
	if !p.Embeds {
		replies = card(ui, "Replies", f.valueRows(
			"system-prompt", "max-tokens", "temperature", "top-p", "top-k", "min-p", "presence-penalty", "repeat-penalty")...)
		if p.Provider != profile.CLI {
			model = append(model, f.valueRows("protocol")...)
		}
		model = append(model, f.valueRows("preset", "context", "web")...)
		limits = slices.Concat(f.valueRows("input-limit"), limits, f.fallbackRows(p))
	}
	budget := f.valueRows("quota", "warn-at", "alarm-at", "quota-days", "quota-from", "input-price", "output-price")
	buttons := []*widget.Button{&e.cancel, &e.test, &e.save}
	if name := f.stored.Name; name != "" {
		buttons = slices.Insert(buttons, 0, &e.remove)
		used := widget.Column(theme.Step, ui.Label("Used in this cycle").Layout, usage(ui, f.spent[name]))
		usageRow := widget.Row(4*theme.Step, layout.Flexed(1, used), layout.Rigid(e.reset.Widget(ui)))
		budget = slices.Insert(budget, 0, row{tags: []event.Tag{e.reset.Tag()}, draw: usageRow})
	}
	return e.sheet.layout(gtx, ui, cmp.Or(f.stored.Name, "New profile"), buttons, slices.Concat(
		f.connectionTest.bar(ui),
		card(ui, "", f.nameRows(p)...),
		card(ui, "Connection", append([]row{selectRow(ui, &f.services, about(f.service.Kind))}, f.accessRows(p)...)...),
		card(ui, "Model", append(model, f.valueRows("threads", "gpu-layers")...)...),
		replies,
		card(ui, "Limits", limits...),
		card(ui, "Budget", budget...),
	))
}

// about says what a kind of service means for privacy.
func about(kind service.Kind) string {
	return [...]string{
		service.Cloud:   "Needs an API key. Secrets are masked.",
		service.Server:  "On this computer or your network.",
		service.Tool:    "Uses the tool's own sign-in. Secrets are masked.",
		service.BuiltIn: "Hearth runs it, and nothing leaves this computer.",
	}[kind]
}
