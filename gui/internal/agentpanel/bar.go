package agentpanel

import (
	"cmp"
	"image"
	"slices"

	"gioui.org/layout"
	"gioui.org/unit"

	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// layoutBar draws the collapsed panel: its header, and in the compact design the steps and the card.
func (p *Panel) layoutBar(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	parts := []layout.Widget{ui.Rule, func(gtx layout.Context) layout.Dimensions {
		inset := layout.Inset{Left: margin, Right: gap, Top: theme.Step, Bottom: theme.Step}
		return inset.Layout(gtx, func(gtx layout.Context) layout.Dimensions {
			return p.layoutHeader(gtx, ui)
		})
	}}
	if p.compact() {
		parts = append(parts, func(gtx layout.Context) layout.Dimensions {
			if gtx.Constraints.Max.Y < gtx.Dp(160) && p.shown.card() != nil {
				return layout.Dimensions{}
			}
			return layout.Inset{Left: margin, Right: margin, Bottom: gap}.Layout(gtx, func(gtx layout.Context) layout.Dimensions {
				return p.shown.layoutSteps(gtx, ui)
			})
		}, func(gtx layout.Context) layout.Dimensions { return p.layoutCard(gtx, ui, cardInset(gtx)) })
	}
	gtx.Constraints.Max.Y = fitHeight(gtx, int(cardShare*float32(gtx.Constraints.Max.Y)))
	call, size := record(gtx, widget.Column(0, parts...))
	size.X = gtx.Constraints.Max.X
	theme.Fill(gtx.Ops, rectangle(size), ui.Panel)
	call.Add(gtx.Ops)
	return layout.Dimensions{Size: size}
}

// layoutSteps draws one line with a marker for each command and edit, followed by the run's status.
func (r *run) layoutSteps(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	const stepMarker, track unit.Dp = 24, 14
	var parts []layout.FlexChild
	stop := func(icon layout.Widget, t tone) layout.Widget {
		return func(gtx layout.Context) layout.Dimensions {
			size := image.Pt(gtx.Dp(stepMarker), gtx.Dp(stepMarker))
			border := theme.Mix(ui.Line, t.color(ui), 0.5)
			ui.DrawBox(gtx.Ops, rectangle(size), theme.Box{Fill: ui.Background, Border: border, Width: gtx.Dp(1), Radius: size.X / 2})
			gtx.Constraints = layout.Exact(size)
			return layout.Center.Layout(gtx, icon)
		}
	}
	line := func(gtx layout.Context) layout.Dimensions {
		size := image.Pt(gtx.Dp(track), gtx.Dp(2))
		theme.Fill(gtx.Ops, rectangle(size), theme.Mix(ui.Line, ui.Dim, 0.4))
		return layout.Dimensions{Size: size}
	}
	steps := slices.DeleteFunc(slices.Collect(r.actions), func(a *action) bool { return a.category == 0 || a.running })
	for _, a := range steps[max(len(steps)-gtx.Constraints.Max.X/2/gtx.Dp(stepMarker+track), 0):] {
		a.stepMarker.NoFocus, a.stepMarker.Label, a.stepMarker.Tooltip = true, a.subject, joined(a.subject, a.status)
		parts = append(parts, layout.Rigid(func(gtx layout.Context) layout.Dimensions {
			return a.stepMarker.Layout(gtx, ui, stop(ui.Icon(a.category, a.tone.color(ui)), a.tone))
		}), layout.Rigid(line))
	}
	state := r.state()
	icon, words := ui.Icon(state.Mark(ui)), ui.Label(cmp.Or(r.doing(), "Working")+"…").In(ui.Dim)
	switch {
	case state == NeedsYou:
		words = ui.Label("Waiting for you").In(ui.Dim)
		if r.asksAboutJobs() && r.answer != "" {
			words = ui.Label(title(r.answer))
		} else if r.intent != "" && !r.undoing {
			words = ui.Label(r.intent).In(ui.Dim)
		}
	case state == Paused:
		words = ui.Label("Paused").In(ui.Dim)
	case state != Working:
		words = ui.Label(title(cmp.Or(r.end.Answer, widget.Sentence(r.end.Reason))))
	case r.working() != nil:
		icon, words = ui.Spinner("Running"), ui.Label(r.working().subject).Mono()
	default:
		icon = ui.Spinner("Working")
	}
	spacer := layout.Spacer{Width: gap}
	parts = append(parts, layout.Rigid(stop(icon, quiet)), layout.Rigid(spacer.Layout), layout.Flexed(1, words.Lines(1).Layout))
	return widget.Row(0, parts...)(gtx)
}
