package widget

import (
	"image"
	"slices"
	"time"

	"gioui.org/io/semantic"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"

	"hearth/gui/internal/theme"
)

const (
	maxToasts = 4
	toastLife = 4 * time.Second
	errorLife = 12 * time.Second
)

type toast struct {
	failed  bool
	expires time.Time // zero until first drawn, and while hovered
	control Control
	action  string // what a click does, besides dismissing it
	do      func()
}

// Toast shows a passing notice in the lower right corner, above any buttons there. A click dismisses it.
func (ui *UI) Toast(text string) { ui.addToast(text, false) }

// ToastError shows a notice of a failure, which stays longer.
func (ui *UI) ToastError(text string) { ui.addToast(text, true) }

// ToastAction shows an error notice that offers a fix. A click on it calls do.
func (ui *UI) ToastAction(text, action string, do func()) {
	ui.addToast(text, true)
	added := ui.toasts[len(ui.toasts)-1]
	added.action, added.do = action, do
}

// LiftToasts keeps toasts off the lowest pixels of the content, for this frame.
func (ui *UI) LiftToasts(pixels int) { ui.lift = max(ui.lift, pixels) }

// clearMark describes an area that toasts leave uncovered.
const clearMark = "keep clear"

// KeepClear keeps toasts off an area of that size at the current position. Every button does so by itself.
func (ui *UI) KeepClear(gtx layout.Context, size image.Point) {
	if len(ui.toasts) > 0 {
		defer clip.Rect{Max: size}.Push(gtx.Ops).Pop()
		semantic.DescriptionOp(clearMark).Add(gtx.Ops)
	}
}

func keptClear(layers []op.CallOp) (areas []image.Rectangle) {
	for _, node := range semantics(layers) {
		if node.Desc.Description == clearMark {
			areas = append(areas, node.Desc.Bounds)
		}
	}
	return areas
}

// raisedAbove moves a box up until it covers none of the areas, and returns its corner. If there is no such place, the box is not moved.
func raisedAbove(areas []image.Rectangle, box image.Rectangle, gap int) image.Point {
	for raised := box; raised.Min.Y >= 0; {
		i := slices.IndexFunc(areas, raised.Overlaps)
		if i < 0 {
			return raised.Min
		}
		raised = raised.Sub(image.Pt(0, raised.Max.Y-areas[i].Min.Y+gap))
	}
	return box.Min
}

func (ui *UI) addToast(text string, failed bool) {
	ui.toasts = slices.DeleteFunc(ui.toasts, func(t *toast) bool { return t.control.Label == text })
	ui.toasts = append(ui.toasts, &toast{failed: failed, control: Control{Label: text, NoFocus: true}})
	ui.toasts = ui.toasts[max(len(ui.toasts)-maxToasts, 0):]
	ui.dirty = true
}

// over handles the toast's input and clock, and reports whether it should go.
func (t *toast) over(gtx layout.Context) bool {
	switch {
	case t.control.Clicked(gtx):
		if t.do != nil {
			t.do()
		}
		return true
	case t.control.Hovered():
		t.expires = time.Time{}
		return false
	case t.expires.IsZero() && t.failed:
		t.expires = gtx.Now.Add(errorLife)
	case t.expires.IsZero():
		t.expires = gtx.Now.Add(toastLife)
	case !gtx.Now.Before(t.expires):
		return true
	}
	gtx.Execute(op.InvalidateCmd{At: t.expires})
	return false
}

func (ui *UI) layoutToasts(gtx layout.Context, layers []op.CallOp) {
	ui.toasts = slices.DeleteFunc(ui.toasts, func(t *toast) bool { return t.over(gtx) })
	if len(ui.toasts) == 0 {
		return
	}
	taken, margin := keptClear(layers), gtx.Dp(12)
	corner := gtx.Constraints.Max.Sub(image.Pt(margin, gtx.Dp(36)+ui.lift)) // clear of the status bar
	gtx.Constraints.Max.X = max(min(gtx.Dp(440), corner.X-margin), 0)
	for _, t := range slices.Backward(ui.toasts) {
		icon, fg, border := theme.IconInfo, ui.Dim, theme.Mix(ui.Line, ui.Dim, 0.2)
		if t.failed {
			icon, fg, border = theme.IconWarning, ui.Error, ui.Error
		}
		words := ui.Label(t.control.Label).Lines(8).Layout
		if t.action != "" {
			words = Column(theme.Step, words, ui.Label(t.action).In(ui.Link).Layout)
		}
		call, size := measure(gtx, func(gtx layout.Context) layout.Dimensions {
			return t.control.Layout(gtx, ui, func(gtx layout.Context) layout.Dimensions {
				return ui.boxed(gtx, ui.outlined(gtx, ui.Raised, border, theme.CardCorner), Pad(12, 8),
					Row(8, layout.Rigid(ui.Icon(icon, fg)), layout.Rigid(words)))
			})
		})
		at := raisedAbove(taken, image.Rectangle{Min: corner.Sub(size), Max: corner}, gtx.Dp(8))
		if at.Y < 0 && t != ui.toasts[len(ui.toasts)-1] {
			return
		}
		at.Y = max(at.Y, 0)
		place(gtx.Ops, at, call)
		corner.Y = at.Y - gtx.Dp(8)
	}
}
