package vt

import (
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"

	"hearth/vt/internal/parser"
)

// A reply is typed into the program, or into the shell after it. So no reply contains text that a program chose: only
// numbers and our own constants.

const (
	maxReplies = 256 << 10 // bytes waiting for TakeReplies
	maxTitles  = 10
)

var toEightBit = strings.NewReplacer("\x1b[", "\x9b", "\x1bP", "\x90", "\x1b]", "\x9d", "\x1b\\", "\x9c")

func (t *Terminal) reply(text string) {
	if t.modes&modeEightBit != 0 {
		text = toEightBit.Replace(text)
	}
	if len(t.replies) < maxReplies {
		t.replies = append(t.replies, text...)
	}
}

// replyf takes only numbers, so it cannot echo a program's text.
func (t *Terminal) replyf(format string, numbers ...int) {
	args := make([]any, len(numbers))
	for i, n := range numbers {
		args[i] = n
	}
	t.reply(fmt.Sprintf(format, args...))
}

// reportAttributes is DA1: a VT420 with 132 columns, sixel, selective erase,
// national sets, horizontal scrolling, colour, rectangles and the clipboard.
func (t *Terminal) reportAttributes() {
	sixel := ""
	if t.showsPictures() {
		sixel = "4;"
	}
	t.reply("\x1b[?64;1;" + sixel + "6;9;21;22;28;52c")
}

func (t *Terminal) reportStatus(which int) {
	switch which {
	case 5:
		t.reply("\x1b[0n")
	case 6:
		x, y := t.position()
		t.replyf("\x1b[%d;%dR", y+1, x+1)
	}
}

// absentDevices answers DECDSR about the hardware that a VT420 had.
var absentDevices = map[int]string{
	15: "\x1b[?13n", 25: "\x1b[?21n", 26: "\x1b[?27;1;0;0n", 53: "\x1b[?50n", 55: "\x1b[?50n",
	56: "\x1b[?57;0n", 62: "\x1b[0*{", 75: "\x1b[?70n", 85: "\x1b[?83n",
}

func (t *Terminal) reportPrivateStatus(seq *parser.Sequence) {
	switch which := seq.At(0); which {
	case 6:
		x, y := t.position()
		t.replyf("\x1b[?%d;%d;1R", y+1, x+1)
	case 63: // the checksum of no macros
		t.replyf("\x1bP%d!~0000\x1b\\", seq.At(1))
	default:
		t.reply(absentDevices[which])
	}
}

func (t *Terminal) windowOperation(seq *parser.Sequence) {
	switch op := seq.At(0); op {
	case 8:
		t.resizeForProgram(seq.Or(2, t.cols), seq.Or(1, t.rows))
	case 11:
		t.reply("\x1b[1t")
	case 13:
		t.reply("\x1b[3;0;0t")
	case 14, 15:
		t.replyf("\x1b[%d;%d;%dt", op-10, t.rows*t.cellHeight, t.cols*t.cellWidth)
	case 16:
		t.replyf("\x1b[6;%d;%dt", t.cellHeight, t.cellWidth)
	case 18, 19:
		t.replyf("\x1b[%d;%d;%dt", op-10, t.rows, t.cols)
	case 20: // the title is the program's text, so it is reported as empty
		t.reply("\x1b]L\x1b\\")
	case 21:
		t.reply("\x1b]l\x1b\\")
	case 22:
		if seq.At(1) != 1 {
			t.titles = append(t.titles[max(0, len(t.titles)-maxTitles+1):], t.title)
		}
	case 23:
		if last := len(t.titles) - 1; last >= 0 && seq.At(1) != 1 {
			t.title, t.titles = t.titles[last], t.titles[:last]
			t.emit(Event{Kind: TitleChanged})
		}
	default:
		if op >= 24 { // DECSLPP
			t.resizeForProgram(t.cols, op)
		}
	}
}

func (p *performer) DCS(seq *parser.Sequence, data []byte) {
	t := (*Terminal)(p)
	switch {
	case seq.Final == 't' && seq.Inter == '$' && seq.Private == 0:
		t.restoreState(seq.At(0), string(data))
	case seq.Final != 'q' || seq.Private != 0:
	case seq.Inter == 0:
		t.sixel(data)
	case seq.Inter == '$':
		if value, ok := t.setting(string(data)); ok {
			t.reply("\x1bP1$r" + value + string(data) + "\x1b\\")
		} else {
			t.reply("\x1bP0$r\x1b\\")
		}
	case seq.Inter == '+':
		t.reportCapabilities(string(data))
	}
}

// setting is DECRQSS's answer for the control with the given name.
func (t *Terminal) setting(name string) (string, bool) {
	switch name {
	case "m":
		return t.cursor.pen.sgr(), true
	case "r":
		return fmt.Sprintf("%d;%d", t.top+1, t.bottom), true
	case "s":
		return fmt.Sprintf("%d;%d", t.left+1, t.right), true
	case "t", "*|":
		return strconv.Itoa(t.rows), true
	case "$|":
		return strconv.Itoa(t.cols), true
	case " q":
		return strconv.Itoa(t.cursorStyle().number()), true
	case `"p`:
		if t.modes&modeEightBit != 0 {
			return fmt.Sprintf("%d;0", 60+t.level), true
		}
		return fmt.Sprintf("%d;1", 60+t.level), true
	case `"q`:
		return strconv.Itoa(int(t.cursor.pen.attr & protected / protected)), true
	case "*x":
		return strconv.Itoa(t.rectExtent), true
	case "$}", "$~": // there is no status line
		return "0", true
	}
	return "", false
}

// capabilities holds the answers to XTGETTCAP that go beyond terminfo's xterm-256color.
var capabilities = map[string]string{
	"TN": "xterm-256color", "name": "xterm-256color", "Co": "256", "colors": "256", "RGB": "8", "Tc": "",
	"Smulx":  "\x1b[4:%p1%dm",
	"Setulc": "\x1b[58:2::%p1%{65536}%/%d:%p1%{256}%/%{255}%&%d:%p1%{255}%&%dm",
	"Ms":     "\x1b]52;%p1%s;%p2%s\a",
	"Sync":   "\x1b[?2026%?%p1%{1}%-%tl%eh%;",
}

func (t *Terminal) reportCapabilities(names string) {
	for encoded := range strings.SplitSeq(names, ";") {
		name, _ := hex.DecodeString(encoded)
		switch value, ok := capabilities[string(name)]; {
		case !ok:
			t.reply("\x1bP0+r\x1b\\")
		case value == "":
			t.reply(fmt.Sprintf("\x1bP1+r%X\x1b\\", name))
		default:
			t.reply(fmt.Sprintf("\x1bP1+r%X=%X\x1b\\", name, value))
		}
	}
}
