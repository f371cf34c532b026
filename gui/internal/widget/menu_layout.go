package widget

import (
	"image"
	"slices"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"

	"hearth/gui/internal/theme"
)

func (m *menu) layout(gtx layout.Context, ui *UI, layers []op.CallOp) {
	m.anchor.resolve(layers)
	if m.metrics.width == 0 {
		m.metrics = m.measure(gtx, ui)
		// This registers the filters, so that the very next key finds them.
		m.update(gtx, ui)
		if ui.menu != m {
			ui.dirty = true
			return
		}
		gtx.Execute(key.FocusCmd{Tag: m})
	}
	m.backdrop.layout(gtx)
	inner := gtx
	margin := 2 * gtx.Dp(theme.Step)
	inner.Constraints.Max = image.Pt(max(min(m.metrics.width, gtx.Constraints.Max.X-margin), 0),
		max(min(gtx.Dp(720), gtx.Constraints.Max.Y-margin), 0))
	call, size := measure(inner, func(gtx layout.Context) layout.Dimensions {
		return ui.boxed(gtx, ui.outlined(gtx, ui.Panel, theme.Mix(ui.Line, ui.Dim, 0.2), theme.CardCorner), Pad(4, 4),
			func(gtx layout.Context) layout.Dimensions {
				return m.scroll.Layout(gtx, ui, len(m.items), func(gtx layout.Context, i int) layout.Dimensions {
					return m.layoutItem(gtx, ui, i)
				})
			})
	})
	placed, _ := record(gtx, func(gtx layout.Context) layout.Dimensions {
		defer op.Offset(m.anchor.position(gtx, size)).Push(gtx.Ops).Pop()
		defer clip.Rect{Max: size}.Push(gtx.Ops).Pop()
		event.Op(gtx.Ops, m)
		call.Add(gtx.Ops)
		return layout.Dimensions{}
	})
	placed.Add(gtx.Ops)
	if ui.tip.wanted { // a menu row's mark is not in layers yet
		ui.tip.anchor.resolve(append(layers, placed))
	}
}

func (m *menu) measure(gtx layout.Context, ui *UI) menuMetrics {
	ui.Shaper() // waits for the fonts, without which every label is empty
	metrics := menuMetrics{checks: slices.ContainsFunc(m.items, func(it MenuItem) bool { return it.Checked })}
	for _, it := range m.items {
		_, label := measure(gtx, ui.Label(it.Label).Lines(1).Layout)
		_, hint := measure(gtx, ui.Label(it.Hint).Sized(theme.TextCaption).Lines(1).Layout)
		metrics.width = max(metrics.width, label.X+hint.X)
	}
	metrics.width = max(metrics.width+gtx.Dp(64), gtx.Dp(140), m.anchor.rect.Dx())
	return metrics
}

func (m *menu) layoutItem(gtx layout.Context, ui *UI, i int) layout.Dimensions {
	it, row := m.items[i], &m.rows[i]
	if it.Label == "" {
		return Pad(4, 4).Layout(gtx, ui.Rule)
	}
	row.Label, row.Selected = it.Label, it.Checked
	box, fg, hint := theme.Box{Radius: gtx.Dp(theme.Step)}, ui.Text, ui.Dim
	if it.Disabled != "" {
		fg, hint = ui.Faint(), ui.Faint()
	}
	gtx.Constraints.Min.Y = gtx.Dp(theme.ControlHeight)
	if i == m.current {
		box.Fill = ui.Line
		if it.Disabled != "" {
			box.Fill = ui.Raised
		}
		ui.tip.ask(gtx, row, gtx.Constraints.Min, it.Disabled)
	}
	var parts []layout.FlexChild
	if m.metrics.checks {
		var check theme.Icon
		if it.Checked {
			check = theme.IconCheck
		}
		parts = append(parts, layout.Rigid(ui.Icon(check, ui.Accent)))
	}
	parts = append(parts, layout.Flexed(1, ui.Label(it.Label).In(fg).Lines(1).Layout),
		layout.Rigid(ui.Label(it.Hint).Sized(theme.TextCaption).In(hint).Lines(1).Layout))
	return row.Layout(gtx, ui, func(gtx layout.Context) layout.Dimensions {
		return ui.boxed(gtx, box, Pad(8, 0), Row(theme.Step, parts...))
	})
}
