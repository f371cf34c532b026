package widget

import (
	"fmt"
	"image"

	"gioui.org/io/input"
	"gioui.org/io/semantic"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"

	"hearth/gui/internal/theme"
)

// An anchor is the rectangle that a popup is attached to.
// A Gio widget does not know its position in the window, so it adds a mark to its operations.
// Once they are complete, a temporary router finds the mark's position.
type anchor struct {
	rect image.Rectangle
	mark string // set until rect is in window coordinates
}

func (a *anchor) set(ops *op.Ops, local image.Rectangle) {
	a.rect, a.mark = local, fmt.Sprintf("anchor %p", a)
	defer clip.Rect(local).Push(ops).Pop()
	semantic.DescriptionOp(a.mark).Add(ops)
}

// resolve converts rect to window coordinates, by finding the mark in layers. A mark outside the layers is in window coordinates already.
func (a *anchor) resolve(layers []op.CallOp) {
	if a.mark == "" {
		return
	}
	for _, node := range semantics(layers) {
		if node.Desc.Description == a.mark {
			a.rect = node.Desc.Bounds
		}
	}
	a.mark = ""
}

// semantics returns the accessibility nodes of complete layers, in window coordinates.
func semantics(layers []op.CallOp) []input.SemanticNode {
	var ops op.Ops
	clip.Rect{}.Push(&ops).Pop() // the router panics on a frame without any area
	for _, call := range layers {
		call.Add(&ops)
	}
	var scratch input.Router
	scratch.Frame(&ops)
	return scratch.AppendSemantics(nil)
}

// beside puts a popup right of the anchor, or left of it, where a tooltip
// hides none of a menu's other items. With room on neither side it goes below.
func (a *anchor) beside(gtx layout.Context, size image.Point) image.Point {
	at, gap := a.position(gtx, size), 2*gtx.Dp(theme.Step)
	for _, x := range []int{a.rect.Max.X + gap, a.rect.Min.X - gap - size.X} {
		if x >= 0 && x+size.X <= gtx.Constraints.Max.X {
			return image.Pt(x, max(min(a.rect.Min.Y, gtx.Constraints.Max.Y-size.Y), 0))
		}
	}
	return at
}

// position puts a popup of the given size below the anchor, or above if only
// that fits, and always inside the window.
func (a *anchor) position(gtx layout.Context, size image.Point) image.Point {
	gap, window := gtx.Dp(theme.Step), gtx.Constraints.Max
	at := image.Pt(a.rect.Min.X, a.rect.Max.Y+gap)
	if above := a.rect.Min.Y - gap - size.Y; at.Y+size.Y > window.Y-gap && above >= 0 {
		at.Y = above
	}
	return image.Pt(max(min(at.X, window.X-gap-size.X), 0), max(min(at.Y, window.Y-gap-size.Y), 0))
}
