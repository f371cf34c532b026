package modelpage

import (
	"cmp"
	"image/color"
	"slices"
	"strings"

	"gioui.org/layout"

	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/inference"
	"hearth/inference/profile"
	"hearth/inference/setup"
)

func title(m profile.Model) string { return cmp.Or(m.Title, m.Name) }

// facts joins the strings that are not empty.
func facts(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(s string) bool { return s == "" }), " · ")
}

func licence(name string) string {
	return cmp.Or(map[string]string{"apache-2.0": "Apache-2.0", "mit": "MIT", "other": "own licence"}[name], name)
}

func roleName(use inference.Use) string { return widget.Sentence(string(use)) }

func (p *Page) dim(text string) layout.Widget { return p.ui.Label(text).In(p.ui.Dim).Layout }

func (p *Page) problem(err error) layout.Widget {
	return p.ui.Label(widget.Sentence(err.Error())).In(p.ui.Error).Layout
}

func (p *Page) waiting(text string) layout.Widget {
	return widget.Row(gap, layout.Rigid(p.ui.Spinner(text)), layout.Flexed(1, p.dim(text)))
}

func (p *Page) fitChip(fit setup.Fit) layout.Widget {
	return p.ui.Chip(string(fit), map[setup.Fit]color.NRGBA{setup.Fits: p.ui.OK, setup.Tight: p.ui.NeedsYou, setup.TooBig: p.ui.Error}[fit])
}

func (p *Page) section(name string, rows ...layout.Widget) layout.Widget {
	return widget.Column(gap, p.ui.Section(name).Layout, page.Rows(p.ui, rows...))
}

// entry is a name with details below it, and marks and controls beside it.
type entry struct {
	lead           layout.Widget
	name, details  string
	marks, buttons []layout.Widget
}

func narrow(gtx layout.Context) bool { return gtx.Metric.PxToDp(gtx.Constraints.Max.X) < 680 }

// show returns the widget of an entry. In a narrow row the marks move next to the name.
func (p *Page) show(e entry) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		heading, beside := []layout.Widget{p.ui.Label(e.name).Bold().Lines(1).Layout}, slices.Concat(e.marks, e.buttons)
		if narrow(gtx) && len(e.buttons) > 0 {
			heading, beside = append(heading, e.marks...), e.buttons
		}
		var row []layout.FlexChild
		if e.lead != nil {
			row = append(row, layout.Rigid(e.lead))
		}
		row = append(row, layout.Flexed(1, widget.Column(2, widget.Flow(gap, 2, heading...), p.dim(e.details))))
		for _, w := range beside {
			row = append(row, layout.Rigid(w))
		}
		return widget.Row(gap, row...)(gtx)
	}
}

// button draws b under a label, and runs do on a click.
func (p *Page) button(b *widget.Button, label string, do func()) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		b.Label = label
		if b.Clicked(gtx) {
			p.env.Post(func(layout.Context) { do() }) // not while the rows are being drawn
		}
		return b.Layout(gtx, p.ui)
	}
}

func (p *Page) closer(b *widget.Button, label string, do func()) layout.Widget {
	b.Kind, b.Icon = widget.IconOnly, theme.IconClose
	return p.button(b, label, do)
}
