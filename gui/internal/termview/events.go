package termview

import (
	"math"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"

	"hearth/gui/internal/clip"
	"hearth/vt"
)

const anyModifier = key.ModCtrl | key.ModShift | key.ModAlt | key.ModSuper | key.ModCommand

// readEvents takes all kinds of event in one loop, which keeps their order.
func (v *View) readEvents(gtx layout.Context) {
	anyDistance := pointer.ScrollRange{Min: math.MinInt32, Max: math.MaxInt32}
	kinds := pointer.Press | pointer.Release | pointer.Drag | pointer.Move | pointer.Scroll | pointer.Enter | pointer.Leave | pointer.Cancel
	filters := []event.Filter{
		key.FocusFilter{Target: v},
		key.Filter{Focus: v, Optional: anyModifier},
		key.Filter{Focus: v, Optional: anyModifier, Name: key.NameTab}, // without this filter, Gio moves the focus on Tab
		pointer.Filter{
			Target: v, ScrollX: anyDistance, ScrollY: anyDistance,
			Kinds: kinds,
		},
		clip.Filter(v),
	}
	for {
		e, ok := gtx.Event(filters...)
		if !ok {
			break
		}
		switch e := e.(type) {
		case key.FocusEvent:
			v.setFocused(e.Focus)
			if e.Focus {
				gtx.Execute(key.SoftKeyboardCmd{Show: true}) // starts Wayland's input method
			}
		case key.Event:
			v.key(gtx, e)
		case key.EditEvent:
			v.edit(gtx, e.Text)
		case key.CompositionEvent:
			v.compose(gtx, e.Start >= 0)
		case pointer.Event:
			v.pointer(gtx, e)
		default:
			if text, ok := clip.Text(e); ok {
				v.endModes()
				v.host.Paste(text)
			}
		}
	}
	v.flushText(gtx)
}

func (v *View) setFocused(focused bool) {
	if v.focused != focused {
		v.focused, v.keyboard = focused, keyboard{}
		if !focused {
			v.endHints()
		}
		v.pane.Report(func(term *vt.Terminal) []byte { return term.EncodeFocus(focused) })
	}
}

// RequestPaste asks for a selection's text, which reaches Host.Paste later.
func (v *View) RequestPaste(gtx layout.Context, from clip.Selection) { clip.Request(gtx, from, v) }

// Copy puts the selected text, if any, in a selection.
func (v *View) Copy(gtx layout.Context, to clip.Selection) {
	var text string
	v.pane.With(func(term *vt.Terminal) { text = term.SelectedText() })
	if text != "" {
		clip.Write(gtx, to, text)
	}
}

func modsOf(m key.Modifiers) vt.Mods {
	var mods vt.Mods
	for from, to := range map[key.Modifiers]vt.Mods{
		key.ModShift:                  vt.Shift,
		key.ModAlt:                    vt.Alt,
		key.ModCtrl:                   vt.Ctrl,
		key.ModSuper | key.ModCommand: vt.Super,
	} {
		if m&from != 0 {
			mods |= to
		}
	}
	return mods
}
