package widget

import (
	"cmp"
	"image"
	"image/color"

	"gioui.org/layout"
	"gioui.org/unit"

	"hearth/gui/internal/theme"
)

// Card is a rounded surface as wide as the space it is given. The zero value
// is a panel-coloured card with a thin line and the usual inset.
type Card struct {
	Fill, Border color.NRGBA
	Inset        layout.Inset
	Flush        bool // no inset at all, for rows that bring their own
}

// Layout draws w on the card.
func (c Card) Layout(gtx layout.Context, ui *UI, w layout.Widget) layout.Dimensions {
	inset := cmp.Or(c.Inset, Pad(16, 12))
	if c.Flush {
		inset = Pad(1, 1)
	}
	gtx.Constraints.Min = image.Pt(gtx.Constraints.Max.X, 0)
	box := ui.outlined(gtx, cmp.Or(c.Fill, ui.Panel), cmp.Or(c.Border, ui.Line), theme.CardCorner)
	return ui.boxed(gtx, box, inset, w)
}

// Chip returns a small rounded tag, such as "read-only". Its colour is usually ui.Dim.
func (ui *UI) Chip(text string, fg color.NRGBA) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		gtx = controlSized(gtx, 18)
		return ui.boxed(gtx, theme.Box{Fill: ui.Raised, Radius: gtx.Dp(9)}, Pad(8, 0),
			Row(0, layout.Rigid(ui.Label(text).Sized(theme.TextCaption).In(fg).Lines(1).Layout)))
	}
}

// Dot returns a status dot.
func (ui *UI) Dot(c color.NRGBA) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		d := gtx.Dp(8)
		ui.DrawBox(gtx.Ops, image.Rect(0, 0, d, d), theme.Box{Fill: c, Radius: d})
		return layout.Dimensions{Size: image.Pt(d, d)}
	}
}

// Icon returns an icon at the common size. The zero icon is a blank of that size.
func (ui *UI) Icon(icon theme.Icon, fg color.NRGBA) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		d := gtx.Dp(theme.IconSize)
		ui.DrawIcon(gtx.Ops, icon, image.Point{}, d, fg)
		return layout.Dimensions{Size: image.Pt(d, d)}
	}
}

// Rule draws a thin line across the available width.
func (ui *UI) Rule(gtx layout.Context) layout.Dimensions {
	size := image.Pt(gtx.Constraints.Max.X, hairline(gtx))
	theme.Fill(gtx.Ops, image.Rectangle{Max: size}, ui.Line)
	return layout.Dimensions{Size: size}
}

func hairline(gtx layout.Context) int { return max(gtx.Dp(1), 1) }

func (ui *UI) outlined(gtx layout.Context, fill, border color.NRGBA, corner unit.Dp) theme.Box {
	return theme.Box{Fill: fill, Border: border, Width: hairline(gtx), Radius: gtx.Dp(corner)}
}

// boxed draws w, inset, on a box that fits it.
func (ui *UI) boxed(gtx layout.Context, box theme.Box, inset layout.Inset, w layout.Widget) layout.Dimensions {
	call, dims := record(gtx, func(gtx layout.Context) layout.Dimensions {
		edges := image.Pt(gtx.Dp(inset.Left)+gtx.Dp(inset.Right), gtx.Dp(inset.Top)+gtx.Dp(inset.Bottom))
		inner := gtx.Constraints.Min.Sub(edges)
		gtx.Constraints.Min = image.Pt(max(inner.X, 0), max(inner.Y, 0))
		return inset.Layout(gtx, w)
	})
	dims.Size = gtx.Constraints.Constrain(dims.Size)
	ui.DrawBox(gtx.Ops, image.Rectangle{Max: dims.Size}, box)
	call.Add(gtx.Ops)
	return dims
}

// MachineBadge draws the name of a machine, which is a filled badge if it has a colour.
func (ui *UI) MachineBadge(name, tint string) layout.Widget {
	label := ui.Label(name).Sized(theme.TextSmall).Bold().Lines(1)
	fill, tinted := ui.Tint(tint)
	if !tinted {
		return label.Layout
	}
	return func(gtx layout.Context) layout.Dimensions {
		box := theme.Box{Fill: fill, Radius: gtx.Dp(theme.Step)}
		return ui.boxed(controlSized(gtx, 18), box, Pad(6, 0), Row(0, layout.Rigid(label.In(ui.Background).Layout)))
	}
}
