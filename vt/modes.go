package vt

import "hearth/vt/internal/parser"

// mode is a set of modes.
type mode uint64

const (
	modeInsert mode = 1 << iota
	modeNewline
	modeLockKeyboard
	modeCursorKeys
	modeColumns
	modeReverseVideo
	modeOrigin
	modeWrap
	modeBlinkCursor
	modeShowCursor
	modeAllowColumns
	modeMoreFix
	modeReverseWrap
	modeKeypad
	modeBackspace
	modeSideMargins
	modeMouseX10
	modeMouseButtons
	modeMouseDrag
	modeMouseMotion
	modeFocus
	modeMouseUTF8
	modeMouseSGR
	modeMouseURXVT
	modeMousePixels
	modeAlternateScroll
	modeAlternate
	modeBracketedPaste
	modeSynchronized
	modeNational
	modeSixelDisplay // a sixel picture goes to the top left corner, and the cursor stays
	modeSixelRight   // the cursor ends at the right of a sixel picture
	modeEightBit     // replies start with C1 controls
	// modeGuards is set from the first SPA until a reset; without it no erase looks at cells.
	modeGuards

	defaultModes   = modeWrap | modeShowCursor | modeAlternateScroll
	mouseTracking  = modeMouseX10 | modeMouseButtons | modeMouseDrag | modeMouseMotion
	mouseEncodings = modeMouseUTF8 | modeMouseSGR | modeMouseURXVT | modeMousePixels
)

func (m *mode) set(bits mode, on bool) {
	if on {
		*m |= bits
	} else {
		*m &^= bits
	}
}

func ansiMode(number int) mode {
	switch number {
	case 2:
		return modeLockKeyboard
	case 4:
		return modeInsert
	case 20:
		return modeNewline
	}
	return 0
}

var privateModes = map[int]mode{
	1: modeCursorKeys, 3: modeColumns, 5: modeReverseVideo, 6: modeOrigin, 7: modeWrap,
	9: modeMouseX10, 12: modeBlinkCursor, 25: modeShowCursor, 40: modeAllowColumns,
	41: modeMoreFix, 42: modeNational, 45: modeReverseWrap, 47: modeAlternate, 66: modeKeypad,
	67: modeBackspace, 69: modeSideMargins, 80: modeSixelDisplay,
	1000: modeMouseButtons, 1002: modeMouseDrag, 1003: modeMouseMotion, 1004: modeFocus,
	1005: modeMouseUTF8, 1006: modeMouseSGR, 1007: modeAlternateScroll,
	1015: modeMouseURXVT, 1016: modeMousePixels, 1047: modeAlternate, 1049: modeAlternate,
	2004: modeBracketedPaste, 2026: modeSynchronized, 8452: modeSixelRight,
}

func privateMode(number int) mode { return privateModes[number] }

func (t *Terminal) setPrivateMode(number int, on bool) {
	m := privateMode(number)
	switch {
	case number == 1048 && on:
		t.saveCursor()
	case number == 1048:
		t.restoreCursor()
	case m == modeAlternate:
		t.switchScreen(number, on)
	case m == modeColumns:
		t.setColumnMode(on)
		return
	case m == modeSideMargins && t.level < 4:
		return
	case m == modeSideMargins && !on:
		t.left, t.right = 0, t.cols
	case m == modeSynchronized && on:
		t.holdFrame()
	case m == modeReverseVideo:
		t.frames.repaint()
	case m&mouseTracking != 0:
		t.modes &^= mouseTracking
	case m&mouseEncodings != 0 && on:
		t.modes &^= mouseEncodings
	}
	t.modes.set(m, on)
	if m == modeOrigin {
		t.moveTo(0, 0)
	}
}

// switchScreen is modes 47, 1047 (clear on leaving) and 1049 (save the
// cursor and clear on entering).
func (t *Terminal) switchScreen(number int, alternate bool) {
	t.ClearSelection()
	t.ScrollToBottom()
	if !alternate {
		if number == 1047 && t.OnAlternateScreen() {
			t.clearRows(0, t.rows)
		}
		t.screen = &t.primary
		if number == 1049 {
			t.restoreCursor()
		}
		return
	}
	if number == 1049 {
		t.saveCursor()
	}
	if t.alternate.rows == nil {
		t.alternate.rows = newRows(t.cols, t.rows)
	}
	t.screen = &t.alternate
	if number == 1049 {
		t.clearRows(0, t.rows)
		t.cursor.pending = false
	}
}

// setColumnMode is DECCOLM.
func (t *Terminal) setColumnMode(wide bool) {
	if t.modes&modeAllowColumns == 0 {
		return
	}
	t.modes.set(modeColumns, wide)
	if wide {
		t.resizeForProgram(132, t.rows)
	} else {
		t.resizeForProgram(80, t.rows)
	}
	t.resetMargins()
	t.clearRows(0, t.rows)
	t.moveTo(0, 0)
}

// reportMode is DECRQM.
func (t *Terminal) reportMode(seq *parser.Sequence) {
	const unknown, set, reset, alwaysSet, alwaysReset = 0, 1, 2, 3, 4
	if t.level < 3 {
		return
	}
	number, private := seq.At(0), seq.Private == '?'
	m, state := ansiMode(number), unknown
	if private {
		m = privateMode(number)
	}
	switch {
	case t.modes&m != 0:
		state = set
	case m != 0:
		state = reset
	case private && (number == 2 || number == 8 || number == 1070 || number == 2027), !private && number == 12:
		state = alwaysSet // ANSI, key repeat, private sixel colours, grapheme clusters; no local echo
	case private && (number == 4 || number == 60), !private && number > 0 && number < 20:
		state = alwaysReset // smooth scroll, cursor coupling; ECMA-48's block modes
	}
	if private {
		t.replyf("\x1b[?%d;%d$y", number, state)
	} else {
		t.replyf("\x1b[%d;%d$y", number, state)
	}
}
