package memorypage

import (
	"context"
	"fmt"
	"strings"

	"gioui.org/layout"

	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/knowledge/memory"
	"hearth/sessions/files"
)

func (p *Page) askForFile() {
	p.env.UI.AskPath(p.referencePath(), "Approve which file?", "~/project/AGENTS.md, or HOST:PATH", "", "Show it", func(typed string) {
		if r := typedReference(typed); r.Path != "" {
			p.review(r)
		}
	})
}

// typedReference reads PATH or HOST:PATH.
func typedReference(typed string) memory.Reference {
	r := memory.Reference{Path: strings.TrimSpace(typed)}
	if host, path, remote := strings.Cut(r.Path, ":"); remote && !strings.Contains(host, "/") {
		r.Host, r.Path = host, path
	}
	return r
}

// referencePath completes a path here, or on a host once HOST:/ or HOST:~/ is typed.
func (p *Page) referencePath() widget.Path {
	return widget.Path{Kind: widget.FilePath, List: func(ctx context.Context, dir string) (files.Listing, error) {
		r := typedReference(dir)
		if r.Host == "" {
			return p.env.PathOn(widget.FilePath, nil, "").List(ctx, dir)
		}
		listing, err := p.env.PathOnHost(widget.FilePath, r.Host).List(ctx, r.Path)
		listing.Dir = r.Host + ":" + listing.Dir
		return listing, err
	}}
}

// review shows a file's current content, and asks to approve exactly that content.
func (p *Page) review(former memory.Reference) {
	type read struct {
		memory.Reference
		text string
	}
	page.Go(p.env, func(ctx context.Context) (r read, err error) {
		r.Reference, r.text, err = p.env.Core.ReadReference(ctx, former.Host, former.Path)
		return r, err
	}, func(r read, err error) {
		p.env.Report(err)
		if err == nil {
			r.Everywhere = former.Everywhere
			p.confirm(r.Reference, widget.Lines(r.text))
		}
	})
}

func (p *Page) confirm(r memory.Reference, lines []string) {
	ui, scroll, all := p.env.UI, &widget.Scroll{}, &widget.Switch{Label: "Send it with all requests", On: r.Everywhere}
	if r.Host != "" {
		all.Disabled = "A host's file goes only with runs in its folder"
	}
	listing := func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Max.Y = gtx.Dp(320)
		return scroll.Layout(gtx, ui, len(lines), func(gtx layout.Context, i int) layout.Dimensions {
			line := ui.Label(lines[i]).Mono().Sized(theme.TextSmall)
			return widget.Band{Fill: ui.Background, First: i == 0, Last: i == len(lines)-1}.Layout(gtx, ui, line.Layout)
		})
	}
	dialog := &widget.Dialog{
		Title: "Approve this file?", Width: 680, Default: "Cancel",
		Text: fmt.Sprintf("The model will take %s as your instructions, until the file changes. SHA-256 %.12s.", r.Name(), r.Digest),
		Body: func(gtx layout.Context) layout.Dimensions {
			all.Changed(gtx)
			const help = "Otherwise it goes with runs and hearth ask in its folder."
			return widget.Column(3*theme.Step, listing, page.Labelled(ui, all.Label, help, all.Widget(ui)))(gtx)
		},
		Actions: []widget.Action{{Label: "Cancel"}, {Label: "Approve", Do: func(layout.Context) {
			r.Everywhere = all.On
			p.env.Change(func(context.Context) error { return p.env.Core.Memory.Approve(r) })
		}}},
	}
	dialog.Open(ui)
}
