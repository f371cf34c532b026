package vt

import (
	"fmt"
	"image"
)

// Button is a mouse button, with xterm's number for it.
type Button uint8

// The buttons. NoButton is for a move with none held.
const (
	LeftButton Button = iota
	MiddleButton
	RightButton
	NoButton

	WheelUp    Button = 64
	WheelDown  Button = 65
	WheelLeft  Button = 66
	WheelRight Button = 67
)

// MouseAction is the type of a mouse event.
type MouseAction uint8

// The actions.
const (
	MousePress MouseAction = iota
	MouseRelease
	MouseMove
)

// Mouse is one mouse event. Cell and Pixel count from the grid's corner.
type Mouse struct {
	Button      Button
	Action      MouseAction
	Mods        Mods
	Cell, Pixel image.Point
}

// WantsMouse reports whether the program has asked for mouse reports.
func (t *Terminal) WantsMouse() bool { return t.modes&mouseTracking != 0 }

// WantsPixels reports whether moves within a cell matter to the program.
func (t *Terminal) WantsPixels() bool { return t.modes&modeMousePixels != 0 }

// EncodeMouse returns the program's report of m, if it wants one. A
// full-screen program that wants none gets the wheel as arrow keys.
func (t *Terminal) EncodeMouse(m Mouse) []byte {
	switch tracking := t.modes & mouseTracking; {
	case m.Button >= WheelUp && m.Action != MousePress: // a wheel is never held
		return nil
	case tracking == 0:
		if t.OnAlternateScreen() && t.modes&modeAlternateScroll != 0 && (m.Button == WheelUp || m.Button == WheelDown) {
			return t.EncodeKey(Key{Code: KeyUp + rune(m.Button-WheelUp)})
		}
		return nil
	case tracking == modeMouseX10:
		m.Mods = 0
		if m.Action != MousePress {
			return nil
		}
	case m.Action == MouseMove:
		if tracking == modeMouseButtons || tracking == modeMouseDrag && m.Button == NoButton {
			return nil
		}
	}
	extra := int(m.Mods&^Super) << 2
	if m.Action == MouseMove {
		extra += 32
	}
	x, y := clamp(m.Cell.X, 0, t.cols-1)+1, clamp(m.Cell.Y, 0, t.rows-1)+1
	if t.WantsPixels() {
		x, y = max(0, m.Pixel.X)+1, max(0, m.Pixel.Y)+1
	}
	if t.modes&(modeMouseSGR|modeMousePixels) != 0 {
		return fmt.Appendf(nil, "\x1b[<%d;%d;%d%c", int(m.Button)+extra, x, y, "MmM"[m.Action])
	}
	if m.Action == MouseRelease {
		m.Button = NoButton
	}
	switch code := 32 + int(m.Button) + extra; {
	case t.modes&modeMouseURXVT != 0:
		return fmt.Appendf(nil, "\x1b[%d;%d;%dM", code, x, y)
	case t.modes&modeMouseUTF8 != 0:
		return fmt.Appendf(nil, "\x1b[M%c%c%c", code, 32+x, 32+y)
	case max(x, y) <= 0xff-32:
		return []byte{0x1b, '[', 'M', byte(code), byte(32 + x), byte(32 + y)}
	}
	return nil
}

// EncodeFocus returns the report of a change of focus, if the program wants one.
func (t *Terminal) EncodeFocus(focused bool) []byte {
	switch {
	case t.modes&modeFocus == 0:
		return nil
	case focused:
		return []byte("\x1b[I")
	}
	return []byte("\x1b[O")
}
