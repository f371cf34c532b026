package snippetview

import (
	"cmp"
	"slices"
	"strings"

	"gioui.org/layout"

	"hearth/agentcore/snippet"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/internal/text"
)

// Choice is the action to take on a picked snippet.
type Choice struct {
	// Disabled says why it cannot be picked.
	Disabled string
	Do       func(layout.Context)
}

// picker lists snippets with their commands, and shows all of the selected one.
type picker struct {
	widget.Picker
	ui      *widget.UI
	choices map[string]Choice // by the snippet's name
	shown   []snippet.Snippet
	// previewed is the name of the snippet in preview.
	previewed string
	preview   codeBox
}

// Pick lets the user choose among the snippets whose names are in choices.
func Pick(ui *widget.UI, prompt string, all []snippet.Snippet, choices map[string]Choice) {
	all = slices.DeleteFunc(slices.Clone(all), func(s snippet.Snippet) bool { return choices[s.Name].Do == nil })
	p := &picker{ui: ui, choices: choices, shown: all}
	p.Picker = widget.Picker{
		Field: widget.Field{Placeholder: prompt, Icon: theme.IconSearch},
		List:  widget.List{Label: "Snippets", Empty: "No snippet matches. Try fewer words."},
		Width: 720, Rows: 10, Len: func() int { return len(p.shown) }, Row: p.layoutRow, Below: p.layoutPreview,
		OnQuery: func(words string) { p.shown = snippet.Query{Words: words}.Filter(all) },
		OnPick: func(gtx layout.Context, row int) {
			if choice := choices[p.shown[row].Name]; choice.Disabled == "" {
				p.Close()
				choice.Do(gtx)
			}
		},
	}
	p.Open(ui)
}

func (p *picker) layoutRow(gtx layout.Context, i int) layout.Dimensions {
	ui, s := p.ui, p.shown[i]
	about := slices.DeleteFunc(slices.Concat([]string{s.Category, s.System}, s.Tags), func(word string) bool { return word == "" })
	name, disabled := ui.Label(s.Name).Lines(1), p.choices[s.Name].Disabled
	if disabled != "" {
		name = name.In(ui.Faint())
	}
	note := ui.Label(cmp.Or(disabled, strings.Join(about, " · "))).Sized(theme.TextSmall).In(ui.Dim).Lines(1)
	return widget.Column(0,
		widget.Row(2*theme.Step, layout.Rigid(name.Layout), widget.Spring(), layout.Rigid(note.Layout)),
		ui.Label(firstCommand(s.Text)).Mono().Sized(theme.TextSmall).In(ui.Dim).Lines(1).Layout)(gtx)
}

// firstCommand returns the first line that is not a comment, and marks that more follow.
func firstCommand(code string) (first string) {
	const longest = 200
	for line := range strings.Lines(code) {
		line = strings.TrimSpace(line)
		switch {
		case line == "" || line[0] == '#':
		case first != "":
			return first + " …"
		default:
			first = text.Visible(strings.ToValidUTF8(line[:min(len(line), longest)], ""))
		}
	}
	return first
}

func (p *picker) layoutPreview(gtx layout.Context) layout.Dimensions {
	row := p.List.Selected()
	if row < 0 || row >= len(p.shown) {
		return layout.Dimensions{}
	}
	s := p.shown[row]
	if s.Name != p.previewed {
		p.previewed, p.preview = s.Name, codeBox{}
		p.preview.setText(s.Text)
	}
	parts := []layout.Widget{p.preview.widget(p.ui, 160)}
	if s.Description != "" {
		parts = slices.Insert(parts, 0, p.ui.Label(s.Description).Sized(theme.TextSmall).In(p.ui.Dim).Lines(2).Layout)
	}
	return widget.Column(theme.Step, parts...)(gtx)
}
