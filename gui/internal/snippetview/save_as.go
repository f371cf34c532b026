package snippetview

import (
	"context"
	"strings"

	"gioui.org/layout"

	"hearth/agentcore/snippet"
	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// SaveAs asks for a draft's name, category and tags, and adds it to the library.
// If the user wants to change it first, for example to remove a secret, it calls edit instead.
func SaveAs(env *page.Env, draft snippet.Snippet, edit func(snippet.Snippet), saved func()) {
	ui, saving, problem := env.UI, false, ""
	name := &widget.Field{Label: "Name"}
	category := &widget.Field{Placeholder: "Category"}
	tags := &widget.Field{Label: "Tags", Placeholder: "Tags, with commas between"}
	name.SetText(draft.Name)
	name.SelectAll()
	category.SetText(draft.Category)
	tags.SetText(strings.Join(draft.Tags, ", "))
	filled := func() snippet.Snippet {
		draft.Name, draft.Category, draft.Tags = name.Text(), category.Text(), []string{tags.Text()}
		return draft
	}
	body := func(gtx layout.Context) layout.Dimensions {
		labels := widget.Row(2*theme.Step, layout.Flexed(2, category.Widget(ui)), layout.Flexed(3, tags.Widget(ui)))
		rows := []layout.Widget{name.Widget(ui), labels}
		if problem != "" {
			rows = append(rows, ui.Label(problem).In(ui.Error).Layout)
		}
		return widget.Column(2*theme.Step, rows...)(gtx)
	}
	dialog := &widget.Dialog{Title: "Save as snippet", Width: 520, Focus: name.Tag(), Default: "Save", Body: body}
	save := func() {
		if saving {
			return
		}
		saving = true
		s := filled()
		add := func(context.Context) (snippet.Snippet, error) { return env.Core.Snippets.Add(s) }
		page.Go(env, add, func(s snippet.Snippet, err error) {
			saving = false
			if err != nil {
				problem = widget.Sentence(err.Error()) + "."
				return
			}
			dialog.Close()
			saved()
			ui.Toast("Saved " + s.Name + " in Snippets.")
		})
	}
	dialog.Actions = []widget.Action{
		{Label: "Cancel"},
		{Label: "Edit first", Do: plain(func() { edit(filled()) })},
		{Label: "Save", KeepOpen: true, Do: plain(save)},
	}
	dialog.Open(ui)
}
