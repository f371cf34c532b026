package widget

import (
	"image"
	"time"

	"gioui.org/io/event"
	"gioui.org/layout"
	"gioui.org/op"

	"hearth/gui/internal/theme"
)

const (
	tooltipDelay = 500 * time.Millisecond
	tooltipWidth = 320
)

// tooltip is the window's one tooltip. It lasts while its owner asks for it in
// every frame.
type tooltip struct {
	owner  event.Tag
	text   string
	due    time.Time
	anchor anchor
	wanted bool
}

// ask claims the tooltip for a control of the given size. The first to ask in a frame wins.
func (t *tooltip) ask(gtx layout.Context, owner event.Tag, size image.Point, text string) {
	if text == "" || t.wanted {
		return
	}
	if t.owner != owner {
		t.owner, t.due = owner, gtx.Now.Add(tooltipDelay)
		t.anchor.set(gtx.Ops, image.Rectangle{Max: size})
	}
	t.text, t.wanted = text, true
}

func (t *tooltip) layout(gtx layout.Context, ui *UI, layers []op.CallOp) {
	if !t.wanted {
		t.owner = nil
		return
	}
	t.anchor.resolve(layers)
	if gtx.Now.Before(t.due) {
		gtx.Execute(op.InvalidateCmd{At: t.due})
		return
	}
	inner := gtx
	inner.Constraints.Max.X = min(gtx.Constraints.Max.X, gtx.Dp(tooltipWidth))
	call, size := measure(inner, func(gtx layout.Context) layout.Dimensions {
		return ui.boxed(gtx, ui.outlined(gtx, ui.Raised, ui.Line, theme.Corner), Pad(8, 4),
			ui.Label(t.text).Sized(theme.TextSmall).Layout)
	})
	at := t.anchor.position(gtx, size)
	if ui.menu != nil {
		at = t.anchor.beside(gtx, size)
	}
	place(gtx.Ops, at, call)
}
