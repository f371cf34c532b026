package widget

import (
	"cmp"
	"image"
	"image/color"
	"slices"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/unit"

	"hearth/gui/internal/theme"
)

// Modal is a bare panel over the dimmed window that keeps the focus until it
// is closed: the frame of a dialog or a palette. Esc cancels it, after a question
// if that would lose what was typed into a dialog.
type Modal struct {
	Content layout.Widget
	Focus   event.Tag // the control to focus first, such as a field's Tag
	Width   unit.Dp   // 440 if zero
	// Palette places the panel near the top, so that it does not move when its height changes, and lets a click outside cancel it.
	Palette bool
	// Undimmed leaves the window as it is, for a choice that is previewed there.
	Undimmed bool
	OnCancel func(layout.Context)

	ui       *UI // set while open
	opener   event.Tag
	fresh    bool
	backdrop backdrop
	fields   []*Field // those that have been drawn in it
}

// Open shows the modal above any others.
func (m *Modal) Open(ui *UI) {
	if m.IsOpen() {
		return
	}
	m.ui, m.opener, m.fresh, m.fields = ui, ui.keyboardOwner(), true, nil
	if ui.menu != nil {
		m.opener, ui.menu = ui.menu.opener, nil
	}
	ui.modals = append(ui.modals, m)
	ui.dirty = true
}

// IsOpen reports whether the modal is shown.
func (m *Modal) IsOpen() bool { return m.ui != nil }

// Close removes the modal and returns the focus to where it was. Call it
// before sending the focus elsewhere.
func (m *Modal) Close() {
	ui := m.ui
	if ui == nil {
		return
	}
	i := slices.Index(ui.modals, m)
	m.ui, ui.modals, ui.dirty = nil, slices.Delete(ui.modals, i, i+1), true
	if i == len(ui.modals) {
		ui.menu = nil
		ui.returnFocus(m.opener)
	}
}

func (m *Modal) cancel(gtx layout.Context) {
	m.Close()
	if m.OnCancel != nil {
		m.OnCancel(gtx)
	}
}

func (m *Modal) firstFocus() event.Tag {
	if m.Focus != nil {
		return m.Focus
	}
	return m
}

func (m *Modal) layout(gtx layout.Context, ui *UI) layout.Dimensions {
	filters := keys(nil, key.NameEscape)
	if m.Focus == nil {
		filters = append(filters, key.FocusFilter{Target: m})
	}
	_, escaped := nextKey(gtx, filters...)
	outside := m.backdrop.pressed(gtx)
	if escaped && !m.Palette && m.holdsDraft() {
		ui.confirmDiscard(m.cancel)
	} else if escaped || outside && m.Palette {
		m.cancel(gtx)
		return layout.Dimensions{}
	}
	ui.drawing = m
	defer func() { ui.drawing = nil }()
	window, margin := gtx.Constraints.Max, gtx.Dp(8)
	m.backdrop.layout(gtx)
	if !m.Undimmed {
		theme.Fill(gtx.Ops, image.Rectangle{Max: window}, color.NRGBA{A: 0x80})
	}

	top := margin
	if m.Palette {
		top = max(min(gtx.Dp(64), window.Y/8), margin)
	}
	gtx.Constraints.Max = image.Pt(max(min(gtx.Dp(cmp.Or(m.Width, 440)), window.X-2*margin), 0), max(window.Y-top-margin, 0))
	call, size := measure(gtx, func(gtx layout.Context) layout.Dimensions {
		return Card{Flush: true, Border: theme.Mix(ui.Line, ui.Dim, 0.2)}.Layout(gtx, ui, m.Content)
	})
	// Only now are the content's filters known, so that keys typed ahead reach it.
	if m.fresh && m.IsOpen() && gtx.Enabled() {
		m.fresh = false
		gtx.Execute(key.FocusCmd{Tag: m.firstFocus()})
	}
	if !m.Palette {
		top = max((window.Y-size.Y)*2/5, top)
	}
	defer op.Offset(image.Pt((window.X-size.X)/2, top)).Push(gtx.Ops).Pop()
	defer clip.Rect{Max: size}.Push(gtx.Ops).Pop()
	event.Op(gtx.Ops, m)
	call.Add(gtx.Ops)
	return layout.Dimensions{Size: window}
}

// A backdrop covers the window beneath a popup and takes its clicks.
type backdrop struct{ _ byte } // not empty, so that each has an address of its own

func (b *backdrop) pressed(gtx layout.Context) (pressed bool) {
	for {
		if _, ok := gtx.Event(pointer.Filter{Target: b, Kinds: pointer.Press}); !ok {
			return pressed
		}
		pressed = true
	}
}

func (b *backdrop) layout(gtx layout.Context) {
	defer clip.Rect{Max: gtx.Constraints.Max}.Push(gtx.Ops).Pop()
	event.Op(gtx.Ops, b)
}
