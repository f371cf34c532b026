// Package widget is the set of controls that every screen is built from.
//
// A window has one UI, and draws its content inside UI.Layout. A control with
// state is a struct that the screen keeps between frames: ask it what happened
// (Clicked, Changed) and then lay it out. A control is disabled by setting its
// Disabled field to the reason, which it shows as a tooltip.
//
// Everything here belongs to the goroutine that draws the window.
package widget

import (
	"image"
	"slices"

	"gioui.org/io/event"
	"gioui.org/io/input"
	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/op"

	"hearth/gui/internal/theme"
)

// UI is a window's theme and the layers above its content: dialogs, the menu,
// toasts and the tooltip.
type UI struct {
	*theme.Theme
	// Home gets the focus when a popup closes or the focused control disappears, unless another control should get it.
	// Keep it set to the active pane.
	Home event.Tag
	// Notch is the distance that Gio reports for one step of a mouse wheel; zero stands for 100.
	Notch float32

	source     input.Source // never disabled, unlike the content's
	modals     []*Modal
	drawing    *Modal // whose content is being laid out
	menu       *menu
	completing *Field // the path field whose list shows, if any
	toasts     []*toast
	lift       int // how far the toasts are raised in this frame
	tip        tooltip
	dirty      bool // the layers changed too late for this frame

	focused, wasFocused event.Tag // our control with the focus, in this frame and the last
	focusedLaidOut      bool      // wasFocused was laid out in this frame
	focusCandidates     []event.Tag
}

// NewUI returns the UI for one window.
func NewUI(th *theme.Theme) *UI { return &UI{Theme: th} }

// HasPopup reports whether a menu or a modal holds the focus.
func (ui *UI) HasPopup() bool { return ui.menu != nil || len(ui.modals) > 0 }

// Layout draws the window's content and the layers above it. Under a popup the
// content gets a disabled context, so it receives no events.
func (ui *UI) Layout(gtx layout.Context, content layout.Widget) layout.Dimensions {
	ui.source = gtx.Source
	ui.dirty = false
	ui.tip.wanted = false
	ui.lift = 0
	ui.wasFocused = ui.focused
	ui.focused = nil
	ui.focusedLaidOut = false
	ui.tryNextFocus()
	ui.Sweep(gtx.Now)

	// Layers run from the top down, so that when one closes, the one below is
	// live in the same frame and no key is lost.
	if ui.menu != nil {
		ui.menu.update(gtx, ui)
	}
	if ui.completing != nil {
		ui.completing.steerPath(gtx) // before a dialog can take Esc or Enter
		ui.completing = nil
	}
	var layers []op.CallOp
	for _, m := range slices.Backward(slices.Clone(ui.modals)) {
		if !m.IsOpen() {
			continue
		}
		below := gtx
		if ui.menu != nil || m != ui.modals[len(ui.modals)-1] {
			below = gtx.Disabled()
		}
		call, _ := record(below, func(gtx layout.Context) layout.Dimensions { return m.layout(gtx, ui) })
		if m.IsOpen() {
			layers = append(layers, call)
		}
	}
	below := gtx
	if ui.HasPopup() {
		below = gtx.Disabled()
	}
	call, _ := record(below, content)
	layers = append(layers, call)
	slices.Reverse(layers)
	if n := len(ui.modals); n > 0 && ui.modals[n-1].fresh && ui.menu == nil {
		// Opened during this frame; it must own the focus before the next key.
		call, _ := record(gtx, func(gtx layout.Context) layout.Dimensions { return ui.modals[n-1].layout(gtx, ui) })
		layers = append(layers, call)
	}
	for _, call := range layers {
		call.Add(gtx.Ops)
	}

	ui.layoutToasts(gtx, layers)
	if ui.completing != nil {
		ui.completing.completion.layout(gtx, ui, layers)
	}
	if ui.menu != nil {
		ui.menu.layout(gtx, ui, layers)
	}
	ui.tip.layout(gtx, ui, layers)

	if ui.wasFocused != nil && !ui.focusedLaidOut && ui.focused == nil {
		ui.focusCandidates = append(ui.focusCandidates, ui.home())
	}
	if ui.dirty || len(ui.focusCandidates) > 0 {
		gtx.Execute(op.InvalidateCmd{})
	}
	return layout.Dimensions{Size: gtx.Constraints.Max}
}

// track records a focusable control, because Gio cannot be asked which tag has the focus.
func (ui *UI) track(tag event.Tag) {
	if ui.source.Focused(tag) {
		ui.focused = tag
	}
	ui.focusedLaidOut = ui.focusedLaidOut || tag == ui.wasFocused
}

// Keyboard is the control with the focus, among those laid out so far in this frame, or nil.
func (ui *UI) Keyboard() event.Tag { return ui.focused }

// keyboardOwner returns the tag that should get the focus back if a popup opens now.
func (ui *UI) keyboardOwner() event.Tag {
	for _, tag := range []event.Tag{ui.focused, ui.wasFocused} {
		if tag != nil && ui.source.Focused(tag) {
			return tag
		}
	}
	if len(ui.focusCandidates) > 0 { // one popup opens right after another has closed
		return ui.focusCandidates[0]
	}
	return nil
}

func (ui *UI) home() event.Tag {
	if n := len(ui.modals); n > 0 {
		return ui.modals[n-1].firstFocus()
	}
	return ui.Home
}

// returnFocus gives the focus to tag at once, so that the caller can still
// send it elsewhere.
func (ui *UI) returnFocus(tag event.Tag) {
	if tag == nil {
		tag = ui.home()
	}
	ui.source.Execute(key.FocusCmd{Tag: tag})
	ui.focusCandidates = []event.Tag{tag, nil}
}

// tryNextFocus tries one focus candidate in each frame, while nothing has the focus.
// Gio drops the focus of a tag that is missing from a frame, so a candidate may fail. A nil candidate means Home.
func (ui *UI) tryNextFocus() {
	if len(ui.focusCandidates) == 0 || !ui.source.Focused(nil) {
		ui.focusCandidates = nil
		return
	}
	candidate := ui.focusCandidates[0]
	if candidate == nil {
		candidate = ui.home()
	}
	ui.focusCandidates = ui.focusCandidates[1:]
	ui.source.Execute(key.FocusCmd{Tag: candidate})
}

func record(gtx layout.Context, w layout.Widget) (op.CallOp, layout.Dimensions) {
	m := op.Record(gtx.Ops)
	dims := w(gtx)
	return m.Stop(), dims
}

// measure records w at its natural size.
func measure(gtx layout.Context, w layout.Widget) (op.CallOp, image.Point) {
	gtx.Constraints.Min = image.Point{}
	call, dims := record(gtx, w)
	return call, dims.Size
}

func place(ops *op.Ops, at image.Point, call op.CallOp) {
	defer op.Offset(at).Push(ops).Pop()
	call.Add(ops)
}
