package profilepage

import (
	"image"
	"image/color"
	"slices"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/op"

	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// row is one block of a sheet. Its name and tags let the keyboard find it.
type row struct {
	name string
	tags []event.Tag
	draw layout.Widget
}

// sheet is a page.Frame that scrolls to the control that has the focus.
type sheet struct {
	frame   page.Frame
	focused event.Tag
	wanted  string
}

// focusOn sends the focus to the named row in the next frame.
func (s *sheet) focusOn(name string) { s.wanted = name }

func (s *sheet) layout(gtx layout.Context, ui *widget.UI, title string, buttons []*widget.Button, rows []row) layout.Dimensions {
	var focus event.Tag
	blocks := make([]layout.Widget, len(rows))
	for i, r := range rows {
		blocks[i] = r.draw
		if at := slices.IndexFunc(r.tags, gtx.Focused); at >= 0 && r.tags[at] != s.focused {
			// Do not scroll if the focus came from a mouse press: a control that moved from under the pointer would lose the click.
			s.focused = r.tags[at]
			if c, ok := s.focused.(*widget.Control); !ok || !c.Hovered() {
				s.frame.Scroll.RevealAround(i, len(rows))
			}
		}
		if s.wanted != "" && r.name == s.wanted && len(r.tags) > 0 && focus == nil {
			focus = r.tags[0]
			s.frame.Scroll.RevealAround(i, len(rows))
		}
	}
	dims := s.frame.Layout(gtx, ui, title, buttons, blocks...)
	if gtx.Enabled() {
		s.wanted = ""
		if focus != nil {
			gtx.Execute(key.FocusCmd{Tag: focus})
			gtx.Execute(op.InvalidateCmd{})
		}
	}
	return dims
}

// blockGap is what a page.Frame leaves below each block.
const blockGap = 4 * theme.Step

// card frames rows under a heading. Each stays a block of its own, so that any can be scrolled to.
func card(ui *widget.UI, heading string, rows ...row) []row {
	for i, r := range rows {
		first, last := i == 0, i == len(rows)-1
		rows[i].draw = func(gtx layout.Context) layout.Dimensions {
			var parts []layout.Widget
			if first && heading != "" {
				parts = append(parts, ui.Section(heading).Layout)
			}
			dims := widget.Column(2*theme.Step, append(parts, func(gtx layout.Context) layout.Dimensions {
				dims := widget.Band{Fill: ui.Panel, First: first, Last: last}.Layout(gtx, ui, func(gtx layout.Context) layout.Dimensions {
					return widget.Pad(2*theme.Step, 10).Layout(gtx, r.draw)
				})
				if !first {
					theme.Fill(gtx.Ops, image.Rect(0, 0, dims.Size.X, max(1, gtx.Dp(1))), ui.Line)
				}
				return dims
			})...)(gtx)
			if !last {
				dims.Size.Y -= gtx.Dp(blockGap)
			}
			return dims
		}
	}
	return rows
}

// column gives a control the width that the wide ones share, so that their edges line up.
func column(control layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		return widget.Width(min(360, gtx.Metric.PxToDp(gtx.Constraints.Max.X)*11/20), control)(gtx)
	}
}

func textRow(ui *widget.UI, f *widget.Field, help string) row {
	return row{f.Label, []event.Tag{f.Tag()}, page.Labelled(ui, f.Label, help, column(f.Widget(ui)))}
}

func selectRow(ui *widget.UI, s *widget.Select, help string) row {
	return row{s.Label, []event.Tag{s.Tag()}, page.Labelled(ui, s.Label, help, column(s.Widget(ui)))}
}

func switchRow(ui *widget.UI, s *widget.Switch, help string) row {
	return row{s.Label, []event.Tag{s.Tag()}, page.Labelled(ui, s.Label, help, s.Widget(ui))}
}

// entry is a bold title over a dim line, with buttons to the right.
func entry(ui *widget.UI, dot color.NRGBA, title, detail string, buttons ...*widget.Button) row {
	text := widget.Column(2, ui.Label(title).Bold().Lines(1).Layout, ui.Label(detail).In(ui.Dim).Layout)
	r, parts := row{name: title}, []layout.FlexChild{layout.Flexed(1, text)}
	if dot.A > 0 {
		parts = slices.Insert(parts, 0, layout.Rigid(ui.Dot(dot)))
	}
	for _, b := range buttons {
		r.tags, parts = append(r.tags, b.Tag()), append(parts, layout.Rigid(b.Widget(ui)))
	}
	r.draw = widget.Row(2*theme.Step, parts...)
	return r
}
