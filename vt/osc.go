package vt

import (
	"bytes"
	"encoding/base64"
	"strconv"
	"strings"
	"unicode"
)

// Limits on the strings that a terminal keeps, in bytes.
const (
	maxLabel   = 512 // titles and notifications are cut here
	maxURL     = 8 << 10
	maxMessage = 256 << 10
)

// shellMessageOSC carries the messages of Hearth's shell integration.
const shellMessageOSC = 7770

func (p *performer) OSC(data []byte, bell bool) {
	t := (*Terminal)(p)
	head, tail, _ := bytes.Cut(data, []byte{';'})
	number, err := strconv.Atoi(string(head))
	if err != nil {
		return
	}
	if number == itermOSC {
		t.itermCommand(tail)
		return
	}
	text, end := string(tail), "\x1b\\"
	if bell {
		end = "\a"
	}
	switch number {
	case 0, 2:
		t.title = label(text)
		t.emit(Event{Kind: TitleChanged})
	case 4, 5:
		t.paletteControl(number, text, end)
	case 6, 106:
		t.enableSpecialColors(text)
	case 7:
		if len(text) <= maxURL {
			t.emit(Event{Kind: DirectoryChanged, Text: text})
		}
	case 8:
		t.setLink(text)
	case 9:
		// With a number first it is one of ConEmu's controls, such as progress.
		first, _, _ := strings.Cut(text, ";")
		if _, err := strconv.Atoi(first); err != nil {
			t.emit(Event{Kind: Notified, Text: label(text)})
		}
	case 10, 11, 12:
		t.dynamicColorControl(number, text, end)
	case 52:
		t.clipboardControl(text)
	case 104, 105:
		t.resetPalette(number-100, text)
	case 110, 111, 112:
		*t.palette.dynamic(number - 100) = *t.options.Palette.dynamic(number - 100)
		t.frames.repaint()
	case 133:
		t.shellMark(text)
	case 777:
		if message, ok := strings.CutPrefix(text, "notify;"); ok {
			t.emit(Event{Kind: Notified, Text: label(strings.Replace(message, ";", ": ", 1))})
		}
	case shellMessageOSC:
		if len(text) <= maxMessage {
			t.emit(Event{Kind: ShellMessage, Text: text})
		}
	}
}

// isDeceptive reports whether r can make text look like something else.
func isDeceptive(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }

// label makes a program's text fit to show outside the grid.
func label(text string) string {
	return strings.Map(func(r rune) rune {
		if isDeceptive(r) {
			return -1
		}
		return r
	}, strings.ToValidUTF8(strings.Clone(text[:min(len(text), maxLabel)]), ""))
}

// setLink is OSC 8. The target is all that follows the parameters, so it may
// hold semicolons.
func (t *Terminal) setLink(text string) {
	t.cursor.pen.link = 0
	if _, target, _ := strings.Cut(text, ";"); target != "" && len(target) <= maxURL && !strings.ContainsFunc(target, isDeceptive) {
		t.cursor.pen.link = t.tables.addLink(strings.Clone(target))
	}
	t.penChanged()
}

func (t *Terminal) clipboardControl(text string) {
	targets, payload, ok := strings.Cut(text, ";")
	if !ok {
		return
	}
	target := 'c'
	if strings.Contains(targets, "p") && !strings.Contains(targets, "c") {
		target = 'p'
	}
	if payload == "?" {
		t.emit(Event{Kind: PasteRequested, Number: int(target)})
	} else if decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(payload, "=")); err == nil {
		t.emit(Event{Kind: CopyRequested, Number: int(target), Text: string(decoded)})
	}
}

// ClipboardReply answers a PasteRequested event, where the user allows that.
func ClipboardReply(request Event, text string) []byte {
	return []byte("\x1b]52;" + string(rune(request.Number)) + ";" + base64.StdEncoding.EncodeToString([]byte(text)) + "\x1b\\")
}
