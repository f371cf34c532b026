package knowledgepage

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"gioui.org/layout"

	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/internal/sanitize"
	"hearth/internal/system"
	"hearth/knowledge"
)

// short is a path as it is shown.
func short(path string) string {
	if path == knowledge.ManPages {
		return "this computer's man pages"
	}
	return sanitize.Name(system.AbbreviateHome(path))
}

// askSource asks for a path to add to a store or, for an empty name, to a new one.
func (p *Page) askSource(store string) {
	path := &widget.Field{Label: "File or folder", Placeholder: "~/notes", Mono: true, Path: widget.Path{Kind: widget.AnyPath}}
	name := &widget.Field{Label: "Name", Placeholder: "The folder's name"}
	dialog := &widget.Dialog{
		Title: "Add to " + store, Width: 520, Focus: path.Tag(), Default: "Preview", Body: path.Widget(p.ui),
		Text: "Markdown, text, source, config, HTML, PDF, Word, OpenDocument, EPUB and notebook files are read. " +
			"You see what would be taken before anything is.",
	}
	if store == "" {
		dialog.Title = "New store"
		dialog.Body = widget.Column(gap, p.dim(path.Label), path.Widget(p.ui), p.dim(name.Label), name.Widget(p.ui))
	}
	dialog.Actions = []widget.Action{{Label: "Cancel"}, {Label: "Preview", KeepOpen: true, Do: func(layout.Context) {
		source := system.TypedPath(path.Text(), system.Home())
		fromSource := strings.Join(strings.Fields(strings.TrimLeft(filepath.Base(source), ".")), "-")
		into := cmp.Or(store, strings.TrimSpace(name.Text()), fromSource)
		path.Error, name.Error = "", ""
		switch err := knowledge.CheckName(into); {
		case strings.TrimSpace(path.Text()) == "":
			path.Error = "Type the path of a file or folder."
		case err != nil:
			name.Error = widget.Sentence(err.Error())
		case store == "" && slices.ContainsFunc(p.stores, func(s knowledge.Store) bool { return s.Name == into }):
			name.Error = "There is a store " + into + " already. Choose another name, or add to it on its card."
		default:
			dialog.Close()
			p.preview(into, source, func(err error) {
				path.Error = widget.Sentence(err.Error())
				dialog.Open(p.ui)
			})
		}
	}}}
	dialog.Open(p.ui)
}

func (p *Page) addManPages() { p.preview("man", knowledge.ManPages, p.env.Report) }

func (p *Page) preview(store, source string, failed func(error)) {
	var cancel context.CancelFunc
	stop := func(layout.Context) { cancel() }
	waiting := &widget.Dialog{
		Title: "Add " + short(source), Width: 640, OnCancel: stop, Actions: []widget.Action{{Label: "Cancel", Do: stop}},
		Body: widget.Row(gap, layout.Rigid(p.ui.Spinner("Looking")), layout.Flexed(1, p.dim("Looking through the files…"))),
	}
	waiting.Open(p.ui)
	cancel = page.Go(p.env, func(ctx context.Context) (knowledge.Preview, error) {
		return p.library.Preview(ctx, []string{source})
	}, func(found knowledge.Preview, err error) {
		if !waiting.IsOpen() {
			return
		}
		waiting.Close()
		if err != nil {
			failed(err)
			return
		}
		rows := slices.Clone(found.Skipped)
		for _, path := range found.Files {
			rows = append(rows, knowledge.Skip{Path: path})
		}
		body := []layout.Widget{p.fileList(rows, source)}
		if found.Leaves != "" {
			body = append(body, p.ui.Label(found.Leaves).In(p.ui.NeedsYou).Layout)
		}
		add := widget.Action{Label: "Add to " + store, Do: func(layout.Context) {
			p.sync(store, func(ctx context.Context) error { return p.library.Add(ctx, store, []string{source}) })
		}}
		(&widget.Dialog{
			Title: waiting.Title, Text: found.String(), Width: 640, Body: widget.Column(gap, body...),
			Default: add.Label, Actions: []widget.Action{{Label: "Cancel"}, add},
		}).Open(p.ui)
	})
}

func (p *Page) openSkipped(store string) {
	list := func(context.Context) ([]knowledge.Skip, error) { return p.library.Skipped(store) }
	page.Go(p.env, list, func(skips []knowledge.Skip, err error) {
		p.env.Report(err)
		if err == nil {
			(&widget.Dialog{
				Title:   "Skipped in " + store,
				Width:   640,
				Body:    p.fileList(skips, ""),
				Default: "Close",
				Actions: []widget.Action{{Label: "Close"}},
			}).Open(p.ui)
		}
	})
}

// fileList shows paths below root, each with the reason why it is skipped, if it has one.
func (p *Page) fileList(rows []knowledge.Skip, root string) layout.Widget {
	var scroll widget.Scroll
	return func(gtx layout.Context) layout.Dimensions {
		if len(rows) == 0 {
			return layout.Dimensions{}
		}
		gtx.Constraints.Min.Y, gtx.Constraints.Max.Y = 0, gtx.Dp(280)
		card := widget.Card{Fill: p.ui.Background, Inset: widget.Pad(0, theme.Step)}
		return card.Layout(gtx, p.ui, func(gtx layout.Context) layout.Dimensions {
			return scroll.Layout(gtx, p.ui, len(rows), func(gtx layout.Context, i int) layout.Dimensions {
				path, verdict := rows[i].Path, p.ui.Label("read").In(p.ui.Dim)
				if root != "" {
					path = strings.TrimPrefix(path, root+string(filepath.Separator))
				}
				if rows[i].Reason != "" {
					verdict = p.ui.Label(rows[i].Reason).In(p.ui.NeedsYou)
				}
				name := p.ui.Label(short(path)).Mono().Sized(theme.TextSmall).Lines(2)
				return widget.Pad(3*theme.Step, 2).Layout(gtx, beside(name.Layout, verdict.Sized(theme.TextSmall).Layout))
			})
		})
	}
}
