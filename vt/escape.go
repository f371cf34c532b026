package vt

import "hearth/vt/internal/parser"

func (p *performer) Execute(control byte) {
	t := (*Terminal)(p)
	switch control {
	case '\r':
		t.carriageReturn()
	case '\n', '\v', '\f':
		t.index()
		if t.modes&modeNewline != 0 {
			t.carriageReturn()
		}
	case '\t':
		t.tab(1)
	case '\b':
		t.moveLeft(1)
	case '\a':
		t.emit(Event{Kind: Bell})
	case 0x0e: // SO
		t.cursor.charsets.active = 1
	case 0x0f: // SI
		t.cursor.charsets.active = 0
	}
}

func (p *performer) ESC(seq *parser.Sequence) {
	t := (*Terminal)(p)
	switch seq.Inter {
	case 0:
		t.escape(seq.Final)
	case '(', ')', '*', '+':
		t.designate(int(seq.Inter-'('), seq.Final)
	case '-', '.', '/':
		if seq.Final == 'A' {
			t.cursor.charsets.sets[seq.Inter-','] = latin1
		}
	case ' ':
		if seq.Final == 'F' || seq.Final == 'G' { // S7C1T, S8C1T
			t.modes.set(modeEightBit, seq.Final == 'G' && t.level > 1)
		}
	case '#':
		if seq.Final == '8' { // DECALN
			t.modes &^= modeOrigin
			t.resetMargins()
			t.moveTo(0, 0)
			t.fillRect(rect{0, 0, t.rows, t.cols}, 'E')
		}
	}
}

func (t *Terminal) escape(final byte) {
	switch final {
	case '6': // DECBI
		t.sideIndex(-1)
	case '7': // DECSC
		t.saveCursor()
	case '8': // DECRC
		t.restoreCursor()
	case '9': // DECFI
		t.sideIndex(1)
	case '=', '>': // DECKPAM, DECKPNM
		t.modes.set(modeKeypad, final == '=')
	case 'D': // IND
		t.index()
	case 'E': // NEL
		t.index()
		t.carriageReturn()
	case 'H': // HTS
		t.tabs[t.cursor.x] = true
	case 'M': // RI
		t.reverseIndex()
	case 'N', 'O': // SS2, SS3
		t.cursor.charsets.single = 2 + final - 'N'
	case 'V': // SPA
		t.modes |= modeGuards
		t.cursor.pen.attr |= guarded
		t.penChanged()
	case 'W': // EPA
		t.cursor.pen.attr &^= guarded
		t.penChanged()
	case 'Z': // DECID
		t.reportAttributes()
	case 'c': // RIS
		if t.modes&modeColumns != 0 {
			t.setColumnMode(false)
		}
		t.Reset()
	case 'n', 'o': // LS2, LS3
		t.cursor.charsets.active = 2 + final - 'n'
	}
}
