package vt

import (
	"fmt"
	"unicode"
)

// Mods is a set of modifier keys, with the bits that xterm reports.
type Mods uint8

// The modifiers.
const (
	Shift Mods = 1 << iota
	Alt
	Ctrl
	Super
)

// KeyAction is the type of a key event.
type KeyAction uint8

// The actions, in the kitty protocol's order.
const (
	Press KeyAction = iota
	Repeat
	Release
)

// Keys that are not characters. Where the kitty protocol numbers a key, it
// has that number.
const (
	KeyTab       = '\t'
	KeyEnter     = '\r'
	KeyEscape    = '\x1b'
	KeyBackspace = '\x7f'
	KeyMenu      = 57363
	KeyF13       = 57376 // to F35
	KeyPad0      = 57399 // to 9

	KeyLeftShift = 57441
	KeyLeftCtrl  = 57442
	KeyLeftAlt   = 57443
	KeyLeftSuper = 57444
)

// The keypad after its digits.
const (
	KeyPadDecimal = KeyPad0 + 10 + iota
	KeyPadDivide
	KeyPadMultiply
	KeyPadSubtract
	KeyPadAdd
	KeyPadEnter
	KeyPadEqual
	KeyPadSeparator
	KeyPadLeft
	KeyPadRight
	KeyPadUp
	KeyPadDown
	KeyPadPageUp
	KeyPadPageDown
	KeyPadHome
	KeyPadEnd
	KeyPadInsert
	KeyPadDelete
	KeyPadBegin
)

// The editing keys, in the order of their keypad twins, then F1 to F12.
const (
	KeyLeft = unicode.MaxRune + 1 + iota
	KeyRight
	KeyUp
	KeyDown
	KeyPageUp
	KeyPageDown
	KeyHome
	KeyEnd
	KeyInsert
	KeyDelete
	keyBegin
	KeyF1
)

// Key is one key event.
type Key struct {
	// Code is a Key constant, or the key's character without Shift.
	Code   rune
	Mods   Mods
	Action KeyAction
	// Text is what the key would type with Shift applied, but without Ctrl and Alt. Text from an input method has no Code.
	Text string
}

// functionKey is the sequence CSI number ; modifiers final.
type functionKey struct {
	number int
	final  byte
}

// functionKeys is indexed from KeyLeft.
var functionKeys = [...]functionKey{
	{1, 'D'}, {1, 'C'}, {1, 'A'}, {1, 'B'}, {5, '~'}, {6, '~'}, {1, 'H'}, {1, 'F'}, {2, '~'}, {3, '~'}, {1, 'E'},
	{1, 'P'}, {1, 'Q'}, {1, 'R'}, {1, 'S'}, {15, '~'}, {17, '~'}, {18, '~'}, {19, '~'}, {20, '~'}, {21, '~'}, {23, '~'}, {24, '~'},
}

func lookUpFunctionKey(code rune) (functionKey, bool) {
	if i := int(code - KeyLeft); i >= 0 && i < len(functionKeys) {
		return functionKeys[i], true
	}
	return functionKey{}, false
}

// EncodeKey returns what the program gets for a key; often nothing.
func (t *Terminal) EncodeKey(k Key) []byte {
	switch flags := t.kittyFlags(); {
	case t.modes&modeLockKeyboard != 0:
		return nil
	case flags != 0:
		return t.encodeKitty(k, flags)
	}
	return t.encodeLegacy(k)
}

func (t *Terminal) encodeLegacy(k Key) []byte {
	if k.Action == Release {
		return nil
	}
	switch code := k.Code; {
	case code >= KeyPadLeft && code <= KeyPadBegin:
		k.Code += KeyLeft - KeyPadLeft
	case code == KeyPadEnter && t.modes&modeKeypad != 0 && k.Mods == 0:
		return []byte("\x1bOM")
	case code == KeyPadEnter:
		k.Code = KeyEnter
	case code >= KeyPadDivide && code <= KeyPadAdd && t.modes&modeKeypad != 0 && k.Mods == 0:
		// Digits need NumLock, under which xterm too sends them as they are.
		return []byte{0x1b, 'O', "ojmk"[code-KeyPadDivide]}
	case code >= KeyF13 && code < KeyF13+12: // terminfo has them as Shift+F1 and on
		k.Code, k.Mods = code-KeyF13+KeyF1, k.Mods|Shift
	case code == KeyMenu:
		return functionKey{29, '~'}.encode(k.Mods, false)
	}
	if f, ok := lookUpFunctionKey(k.Code); ok {
		return f.encode(k.Mods, k.Code >= KeyF1 || t.modes&modeCursorKeys != 0)
	}
	text := t.legacyText(k)
	if text == "" {
		return nil
	}
	if t.modifiesOtherKey(k, text) {
		code := k.Code
		if k.Text != "" {
			code = []rune(k.Text)[0]
		}
		return fmt.Appendf(nil, "\x1b[27;%d;%d~", k.Mods+1, code)
	}
	if k.Mods&Alt != 0 {
		return []byte("\x1b" + text)
	}
	return []byte(text)
}

// modifiesOtherKey reports whether xterm's modifyOtherKeys replaces text, which
// k would send. Level 1 takes only the keys whose modifiers would be lost.
func (t *Terminal) modifiesOtherKey(k Key, text string) bool {
	switch {
	case t.otherKeys == 0 || k.Code == 0 || k.Mods == 0:
		return false
	case k.Mods == Shift:
		return k.Code == KeyEnter || t.otherKeys == 2 && k.Code <= ' ' && k.Code != KeyTab
	case t.otherKeys == 1:
		return k.Mods&Ctrl != 0 && (k.Code == KeyEnter || k.Code == KeyTab || text == k.Text)
	}
	return true
}

func (f functionKey) encode(mods Mods, application bool) []byte {
	switch {
	case mods != 0:
		return fmt.Appendf(nil, "\x1b[%d;%d%c", f.number, mods+1, f.final)
	case f.final == '~':
		return fmt.Appendf(nil, "\x1b[%d~", f.number)
	case application:
		return []byte{0x1b, 'O', f.final}
	}
	return []byte{0x1b, '[', f.final}
}

func (t *Terminal) legacyText(k Key) string {
	switch k.Code {
	case KeyEnter:
		if t.modes&modeNewline != 0 {
			return "\r\n"
		}
		return "\r"
	case KeyTab:
		if k.Mods&Shift != 0 {
			return "\x1b[Z"
		}
		return "\t"
	case KeyEscape:
		return "\x1b"
	case KeyBackspace:
		if (k.Mods&Ctrl != 0) != (t.modes&modeBackspace != 0) {
			return "\b"
		}
		return "\x7f"
	}
	if k.Mods&Ctrl != 0 && len(k.Text) == 1 {
		return string(controlOf(k.Text[0]))
	}
	return k.Text
}

// controlOf returns the control code for Ctrl and a character, as on a VT220.
func controlOf(c byte) byte {
	switch {
	case c >= '@' && c <= '~':
		return c & 0x1f
	case c == ' ' || c == '2':
		return 0
	case c >= '3' && c <= '7':
		return c - '3' + 0x1b
	case c == '8' || c == '?':
		return 0x7f
	case c == '/' || c == '-':
		return 0x1f
	}
	return c
}
