package snippetview

import (
	"errors"
	"strings"

	"gioui.org/layout"
	"gioui.org/unit"

	"hearth/agentcore/snippet"
	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/internal/text"
)

// parameterForm has a field for each parameter, above the text that results.
type parameterForm struct {
	ui       *widget.UI
	template snippet.Template
	fields   []widget.Field
	filled   snippet.Snippet
	preview  codeBox
}

// Fill asks for a snippet's parameters, and calls use with the values filled in. Without parameters it calls use at once.
// verb labels the button that does so.
func Fill(gtx layout.Context, env *page.Env, s snippet.Snippet, verb string, use func(layout.Context, snippet.Snippet)) {
	template, err := s.Template()
	if err != nil {
		env.Report(err)
		return
	}
	if len(template.Parameters) == 0 {
		use(gtx, s)
		return
	}
	f := &parameterForm{ui: env.UI, template: template, fields: make([]widget.Field, len(template.Parameters))}
	for i, p := range template.Parameters {
		f.fields[i] = widget.Field{Label: p.Name, Mono: true}
		f.fields[i].SetText(p.Default)
		f.fields[i].SelectAll()
	}
	f.preview.setText(s.Text)
	f.refresh()
	dialog := &widget.Dialog{
		Title: "Fill in " + s.Name, Text: "Each value is quoted, so the shell takes it as text.",
		Width: 640, Body: f.layout, Focus: f.fields[max(0, f.firstMissing())].Tag(), Default: verb,
	}
	dialog.Actions = []widget.Action{{Label: "Cancel"}, {Label: verb, KeepOpen: true, Do: func(gtx layout.Context) {
		if i := f.firstMissing(); i >= 0 {
			f.fields[i].Error = "It needs a value"
			f.fields[i].Focus(gtx)
		} else if f.refresh() {
			dialog.Close()
			use(gtx, f.filled)
		}
	}}}
	dialog.Open(env.UI)
}

// firstMissing returns the first empty field of a parameter without a default, or -1.
// An empty value could turn rm -r /srv/{{site}} into the removal of every site.
func (f *parameterForm) firstMissing() int {
	for i, p := range f.template.Parameters {
		if !p.HasDefault && f.fields[i].Text() == "" {
			return i
		}
	}
	return -1
}

// refresh fills in the fields' values, and reports whether they all fit.
func (f *parameterForm) refresh() bool {
	values := map[string]string{}
	for i, p := range f.template.Parameters {
		f.fields[i].Error = ""
		if value := f.fields[i].Text(); value != "" || p.HasDefault {
			values[p.Name] = value
		}
	}
	f.preview.setText(f.template.Preview(values))
	var err error
	f.filled, err = f.template.Fill(values)
	if bad, ok := errors.AsType[*snippet.ValueError](err); ok {
		for i, p := range f.template.Parameters {
			if _, given := values[p.Name]; given && p.Name == bad.Name {
				f.fields[i].Error = widget.Sentence(bad.Why)
			}
		}
	}
	return err == nil
}

func (f *parameterForm) layout(gtx layout.Context) layout.Dimensions {
	var rows []layout.Widget
	for i := range f.fields {
		field := &f.fields[i]
		if field.Changed(gtx) {
			f.refresh()
		}
		name := widget.Width(140, f.ui.Label(field.Label).Lines(1).Layout)
		rows = append(rows, widget.Row(2*theme.Step, layout.Rigid(name), layout.Flexed(1, field.Widget(f.ui))))
	}
	return widget.Column(2*theme.Step, append(rows, f.preview.widget(f.ui, 200))...)(gtx)
}

// codeBox shows a snippet's text, with no character left invisible.
type codeBox struct {
	lines  []string
	scroll widget.Scroll
}

func (b *codeBox) setText(code string) {
	b.lines = widget.Lines(text.Visible(strings.Trim(code, "\n")))
}

func (b *codeBox) widget(ui *widget.UI, height unit.Dp) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Min.Y, gtx.Constraints.Max.Y = 0, min(gtx.Constraints.Max.Y, gtx.Dp(height))
		return b.scroll.Layout(gtx, ui, len(b.lines), func(gtx layout.Context, i int) layout.Dimensions {
			band := widget.Band{Fill: ui.Background, First: i == 0, Last: i == len(b.lines)-1}
			return band.Layout(gtx, ui, ui.Label(b.lines[i]).Mono().Layout)
		})
	}
}
