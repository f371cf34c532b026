package workform

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"gioui.org/layout"

	"hearth/agentcore/snippet"
	"hearth/agentcore/swarm"
	"hearth/gui/internal/page"
	"hearth/gui/internal/palette"
	"hearth/gui/internal/snippetview"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/internal/sanitize"
	"hearth/internal/system"
)

func (f *Form) setScript(name, text string) {
	if f.script.Empty() {
		f.script.SetText(text)
	} else {
		f.script.Rewrite(text) // so that undo brings back what was typed
	}
	f.kept.ScriptName, f.named = name, f.script.Mark()
}

func (f *Form) pickSnippet() {
	env := f.env
	list := func(context.Context) ([]snippet.Snippet, error) { return env.Core.Snippets.List(snippet.Query{}) }
	page.Go(env, list, func(all []snippet.Snippet, err error) {
		var items []widget.MenuItem
		for _, s := range all {
			if s.Category != snippet.Headers {
				items = append(items, widget.MenuItem{Label: s.Name, Hint: s.Category, Do: func(gtx layout.Context) {
					snippetview.Fill(gtx, env, s, "Use", func(_ layout.Context, s snippet.Snippet) {
						f.setScript(s.Name, swarm.ScriptOf(s))
					})
				}})
			}
		}
		switch {
		case err != nil:
			env.Report(err)
		case len(items) == 0:
			env.UI.Toast("There are no snippets yet. Snippets in the menu adds one.")
		default:
			new(palette.Palette).Open(env.UI, items)
		}
	})
}

func (f *Form) pickFile() {
	f.env.UI.AskPath(widget.Path{Kind: widget.FilePath}, "Which script?", "Its path on this computer", "", "Open", func(typed string) {
		path := system.TypedPath(typed, system.Home())
		page.Go(f.env, func(context.Context) (string, error) {
			file, err := os.Open(path)
			if err != nil {
				return "", err
			}
			defer file.Close()
			return swarm.ReadScript(file)
		}, func(text string, err error) {
			f.env.Report(err)
			if err == nil {
				f.setScript(filepath.Base(path), text)
			}
		})
	})
}

// Confirm shows the exact goal or script, and calls do if the user agrees. Enter does not agree.
func Confirm(ui *widget.UI, title, text, verb string, spec swarm.Spec, do func()) {
	lines, scroll := widget.Lines(sanitize.Exact(strings.TrimSuffix(spec.Goal+spec.Script, "\n"))), &widget.Scroll{}
	dialog := &widget.Dialog{
		Title: title, Text: text, Width: 640, Default: "Cancel",
		Actions: []widget.Action{{Label: verb, Do: func(layout.Context) { do() }}, {Label: "Cancel"}},
		Body: func(gtx layout.Context) layout.Dimensions {
			gtx.Constraints.Max.Y = gtx.Dp(280)
			card := widget.Card{Fill: ui.Background, Inset: layout.UniformInset(2 * theme.Step)}
			return card.Layout(gtx, ui, func(gtx layout.Context) layout.Dimensions {
				return scroll.Layout(gtx, ui, len(lines), func(gtx layout.Context, i int) layout.Dimensions {
					return ui.Label(lines[i]).Mono().Layout(gtx)
				})
			})
		},
	}
	dialog.Open(ui)
}
