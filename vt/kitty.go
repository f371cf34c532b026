package vt

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"hearth/vt/internal/parser"
)

// kittyFlags is the enhancements of the kitty keyboard protocol in force.
type kittyFlags uint8

const (
	kittyDisambiguate kittyFlags = 1 << iota
	kittyEvents
	kittyAlternates
	kittyAllKeys
	kittyText

	maxKittyStack = 16
)

func (t *Terminal) kittyFlags() kittyFlags {
	if stack := t.screen.kitty; len(stack) > 0 {
		return stack[len(stack)-1]
	}
	return 0
}

func (t *Terminal) kittyControl(seq *parser.Sequence) {
	stack, flags := t.screen.kitty, kittyFlags(seq.At(0)&31)
	switch seq.Private {
	case '?':
		if seq.Len() == 0 { // otherwise an echoed reply would be read as another query
			t.replyf("\x1b[?%du", int(t.kittyFlags()))
		}
	case '>':
		stack = append(stack[max(0, len(stack)-maxKittyStack+1):], flags)
	case '<':
		stack = stack[:max(0, len(stack)-seq.Or(0, 1))]
	case '=':
		switch seq.At(1) {
		case 2:
			flags |= t.kittyFlags()
		case 3:
			flags = t.kittyFlags() &^ flags
		}
		stack = append(stack[:max(0, len(stack)-1)], flags)
	}
	t.screen.kitty = stack
}

func isKeypad(code rune) bool { return code >= KeyPad0 && code <= KeyPadBegin }

func (t *Terminal) encodeKitty(k Key, flags kittyFlags) []byte {
	if flags&kittyEvents == 0 {
		if k.Action == Release {
			return nil
		}
		k.Action = Press
	}
	if strings.ContainsFunc(k.Text, unicode.IsControl) {
		k.Text = ""
	}
	types := k.Text != "" && k.Mods&^Shift == 0 && k.Action != Release
	if flags&kittyAllKeys == 0 {
		// These stay as they were, so that `reset` can be typed after a crash.
		basic := k.Code == KeyEnter || k.Code == KeyTab || k.Code == KeyBackspace
		switch {
		case types:
			return []byte(k.Text)
		case k.Code >= KeyLeftShift && k.Code <= KeyLeftSuper, basic && k.Action == Release:
			return nil
		case basic && k.Mods == 0, flags&kittyDisambiguate == 0 && k.Action == Press:
			return t.encodeLegacy(k)
		}
	}
	if k.Code == 0 && flags&kittyText == 0 {
		return []byte(k.Text)
	}

	f, ok := lookUpFunctionKey(k.Code)
	switch {
	case k.Code == KeyF1+2: // CSI R would read as a cursor report
		f = functionKey{13, '~'}
	case k.Code == KeyPadBegin:
		f = functionKey{1, 'E'}
	case !ok:
		f = functionKey{int(k.Code), 'u'}
	}
	code, mods, text := strconv.Itoa(f.number), "", ""
	shifted := []rune(k.Text)
	if flags&kittyAlternates != 0 && k.Mods&Shift != 0 && len(shifted) == 1 && shifted[0] != k.Code && !isKeypad(k.Code) {
		code += fmt.Sprintf(":%d", shifted[0])
	}
	if k.Action != Press {
		mods = fmt.Sprintf("%d:%d", k.Mods+1, k.Action+1)
	} else if k.Mods != 0 {
		mods = strconv.Itoa(int(k.Mods) + 1)
	}
	if types && flags&kittyText != 0 {
		for _, r := range k.Text {
			text += fmt.Sprintf(":%d", r)
		}
		text = text[1:]
	}
	params := strings.TrimRight(code+";"+mods+";"+text, ";")
	if params == "1" && f.final != 'u' {
		params = ""
	}
	return []byte("\x1b[" + params + string(f.final))
}
