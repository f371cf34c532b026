package vt

import "hearth/vt/internal/parser"

func (p *performer) CSI(seq *parser.Sequence) {
	t := (*Terminal)(p)
	switch {
	case seq.Inter != 0:
		t.intermediateCSI(seq)
	case seq.Private != 0:
		t.privateCSI(seq)
	case seq.Final == 'm':
		t.selectGraphics(seq)
	default:
		t.plainCSI(seq)
	}
}

func (t *Terminal) plainCSI(seq *parser.Sequence) {
	n := seq.Or(0, 1)
	switch seq.Final {
	case '@': // ICH
		t.insertChars(n)
	case 'A': // CUU
		t.moveUp(n)
	case 'B': // CUD
		t.moveDown(n)
	case 'C': // CUF
		t.moveRight(n)
	case 'D': // CUB
		t.moveLeft(n)
	case 'E': // CNL
		t.moveDown(n)
		t.carriageReturn()
	case 'F': // CPL
		t.moveUp(n)
		t.carriageReturn()
	case 'G', '`': // CHA, HPA
		_, y := t.position()
		t.moveTo(n-1, y)
	case 'H', 'f': // CUP, HVP
		t.moveTo(seq.Or(1, 1)-1, n-1)
	case 'I': // CHT
		t.tab(n)
	case 'J': // ED
		t.eraseDisplay(seq.At(0), t.spared(false))
	case 'K': // EL
		t.eraseLine(seq.At(0), t.spared(false))
	case 'L': // IL
		t.insertLines(n)
	case 'M': // DL
		t.insertLines(-n)
	case 'P': // DCH
		t.insertChars(-n)
	case 'S': // SU
		t.scrollUp(n)
	case 'T': // SD
		if seq.Len() <= 1 {
			t.shiftRows(t.top, n)
		}
	case 'X': // ECH
		t.erase(t.row(), t.cursor.x, min(t.cursor.x+n, t.cols), t.spared(false))
		t.cursor.pending = false
	case 'Z': // CBT
		t.backTab(n)
	case 'a': // HPR
		x, y := t.position()
		t.moveTo(x+n, y)
	case 'b': // REP
		t.repeat(n)
	case 'c': // DA1
		if seq.At(0) == 0 {
			t.reportAttributes()
		}
	case 'd': // VPA
		x, _ := t.position()
		t.moveTo(x, n-1)
	case 'e': // VPR
		x, y := t.position()
		t.moveTo(x, y+n)
	case 'g': // TBC
		switch seq.At(0) {
		case 0:
			t.tabs[t.cursor.x] = false
		case 3:
			clear(t.tabs)
		}
	case 'h', 'l': // SM, RM
		for i := range seq.Len() {
			t.modes.set(ansiMode(seq.At(i)), seq.Final == 'h')
		}
	case 'n': // DSR
		t.reportStatus(seq.At(0))
	case 'r': // DECSTBM
		t.setMargins(n, seq.Or(1, t.rows))
	case 's': // DECSLRM or SCOSC
		if t.modes&modeSideMargins != 0 {
			t.setSideMargins(n, seq.Or(1, t.cols))
		} else {
			t.saveCursor()
		}
	case 't': // XTWINOPS
		t.windowOperation(seq)
	case 'u': // SCORC
		t.restoreCursor()
	}
}

func (t *Terminal) privateCSI(seq *parser.Sequence) {
	switch [2]byte{seq.Private, seq.Final} {
	case [2]byte{'?', 'h'}, [2]byte{'?', 'l'}: // DECSET, DECRST
		for i := range seq.Len() {
			t.setPrivateMode(seq.At(i), seq.Final == 'h')
		}
	case [2]byte{'?', 's'}: // XTSAVE
		for i := range seq.Len() {
			m := privateMode(seq.At(i))
			t.savedModes.set(m, t.modes&m != 0)
		}
	case [2]byte{'?', 'r'}: // XTRESTORE
		for i := range seq.Len() {
			t.setPrivateMode(seq.At(i), t.savedModes&privateMode(seq.At(i)) != 0)
		}
	case [2]byte{'?', 'J'}: // DECSED
		t.eraseDisplay(seq.At(0), t.spared(true))
	case [2]byte{'?', 'K'}: // DECSEL
		t.eraseLine(seq.At(0), t.spared(true))
	case [2]byte{'?', 'W'}: // DECST8C
		if seq.At(0) == 5 {
			t.tabs = t.tabs[:0]
			t.resizeTabs()
		}
	case [2]byte{'?', 'S'}: // XTSMGRAPHICS
		t.reportGraphics(seq)
	case [2]byte{'?', 'n'}: // DECDSR
		t.reportPrivateStatus(seq)
	case [2]byte{'>', 'c'}: // DA2: a VT420 like xterm 379
		if seq.At(0) == 0 { // otherwise an echoed reply would be read as another query
			t.reply("\x1b[>41;379;0c")
		}
	case [2]byte{'=', 'c'}: // DA3
		t.reply("\x1bP!|00000000\x1b\\")
	case [2]byte{'>', 'q'}: // XTVERSION
		t.reply("\x1bP>|Hearth\x1b\\")
	case [2]byte{'>', 'm'}: // XTMODKEYS
		if seq.At(0) == 4 || seq.Len() == 0 {
			t.otherKeys = min(seq.At(1), 2)
		}
	case [2]byte{'>', 'n'}:
		if seq.At(0) == 4 {
			t.otherKeys = 0
		}
	case [2]byte{'?', 'm'}: // XTQMODKEYS
		if seq.At(0) == 4 {
			t.replyf("\x1b[>4;%dm", t.otherKeys)
		}
	default:
		if seq.Final == 'u' {
			t.kittyControl(seq)
		}
	}
}

func (t *Terminal) intermediateCSI(seq *parser.Sequence) {
	if seq.Inter == '$' && seq.Final == 'p' { // DECRQM
		t.reportMode(seq)
		return
	}
	if seq.Private != 0 {
		return
	}
	n := seq.Or(0, 1)
	switch string([]byte{seq.Inter, seq.Final}) {
	case " @": // SL
		t.shiftColumns(t.left, -n)
	case " A": // SR
		t.shiftColumns(t.left, n)
	case " q": // DECSCUSR
		if seq.At(0) <= 6 {
			t.cursorRequest = seq.At(0)
		}
	case "!p": // DECSTR
		t.softReset()
	case `"p`: // DECSCL
		if seq.At(0) > 60 {
			t.softReset()
			t.level = min(seq.At(0)-60, 4)
			t.modes.set(modeEightBit, t.level > 1 && seq.Len() > 1 && seq.At(1) != 1)
		}
	case `"q`: // DECSCA
		t.cursor.pen.attr &^= protected
		if seq.At(0) == 1 {
			t.cursor.pen.attr |= protected
		}
		t.penChanged()
	case "'}", "'~": // DECIC, DECDC
		if seq.Final == '~' {
			n = -n
		}
		t.shiftColumns(t.cursor.x, n)
	case "*x": // DECSACE
		t.rectExtent = min(seq.At(0), 2)
	case "*y": // DECRQCRA
		if t.options.ScreenReports {
			t.replyf("\x1bP%d!~%04X\x1b\\", seq.At(0), int(t.checksum(t.rectAt(seq, 2))))
		}
	case "$w": // DECRQPSR
		t.reportState(seq.At(0))
	case "$|": // DECSCPP
		if cols := seq.Or(0, 80); cols == 80 || cols == 132 {
			t.resizeForProgram(cols, t.rows)
		}
	case "*|": // DECSNLS
		t.resizeForProgram(t.cols, seq.Or(0, t.rows))
	default:
		if seq.Inter == '$' {
			t.rectOperation(seq)
		}
	}
}
