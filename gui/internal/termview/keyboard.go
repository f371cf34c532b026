package termview

import (
	"image"
	"runtime"
	"strconv"
	"strings"
	"unicode"

	"gioui.org/f32"
	"gioui.org/io/key"
	"gioui.org/layout"

	"hearth/vt"
)

// keyboard joins Gio's key events with the text events that follow them.
type keyboard struct {
	// typing is a pressed key whose text is still to come.
	typing vt.Key
	// text arrived without a key event. It is held back until it is clear whether an input method is still composing it.
	text      string
	composing bool
	down      key.Name // the last key that the program saw pressed and not released
	swallowed key.Name // the last shortcut; the program must not see its release
	caret     image.Point
}

func (k *keyboard) unfinished() string {
	if k.composing {
		return k.text
	}
	return ""
}

var namedKeys = map[key.Name]rune{
	key.NameReturn: vt.KeyEnter, key.NameEnter: vt.KeyPadEnter, key.NameEscape: vt.KeyEscape, key.NameTab: vt.KeyTab,
	key.NameDeleteBackward: vt.KeyBackspace, key.NameDeleteForward: vt.KeyDelete, "Insert": vt.KeyInsert, "Menu": vt.KeyMenu,
	key.NameLeftArrow: vt.KeyLeft, key.NameRightArrow: vt.KeyRight, key.NameUpArrow: vt.KeyUp, key.NameDownArrow: vt.KeyDown,
	key.NameHome: vt.KeyHome, key.NameEnd: vt.KeyEnd, key.NamePageUp: vt.KeyPageUp, key.NamePageDown: vt.KeyPageDown,
	key.NameShift: vt.KeyLeftShift, key.NameCtrl: vt.KeyLeftCtrl, key.NameAlt: vt.KeyLeftAlt, key.NameSuper: vt.KeyLeftSuper,
	"KP_Left": vt.KeyPadLeft, "KP_Right": vt.KeyPadRight, "KP_Up": vt.KeyPadUp, "KP_Down": vt.KeyPadDown,
	"KP_Home": vt.KeyPadHome, "KP_End": vt.KeyPadEnd, "KP_PageUp": vt.KeyPadPageUp, "KP_PageDown": vt.KeyPadPageDown,
	"KP_Insert": vt.KeyPadInsert, "KP_Delete": vt.KeyPadDelete, "KP_Begin": vt.KeyPadBegin,
}

var namedCharacters = map[key.Name]vt.Key{
	key.NameSpace: {Code: ' ', Text: " "},
	"KP_Decimal":  {Code: vt.KeyPadDecimal, Text: "."}, "KP_Separator": {Code: vt.KeyPadSeparator, Text: ","},
	"KP_Add": {Code: vt.KeyPadAdd, Text: "+"}, "KP_Subtract": {Code: vt.KeyPadSubtract, Text: "-"},
	"KP_Multiply": {Code: vt.KeyPadMultiply, Text: "*"}, "KP_Divide": {Code: vt.KeyPadDivide, Text: "/"},
	"KP_Equal": {Code: vt.KeyPadEqual, Text: "="},
}

// On macOS a key's text comes before its key event.
const textComesFirst = runtime.GOOS == "darwin"

// commandKeys maps a Mac's text editing shortcuts to a shell's control keys. No other chord with Cmd reaches the program.
var commandKeys = map[key.Name]rune{key.NameLeftArrow: 'a', key.NameRightArrow: 'e', key.NameDeleteBackward: 'u'}

// translate returns the key of an event; its Code is 0 if terminals have none.
func translate(e key.Event) vt.Key {
	k, name := namedCharacters[e.Name], string(e.Name)
	k.Mods = modsOf(e.Modifiers)
	digit, onKeypad := strings.CutPrefix(name, "KP_")
	function, err := strconv.Atoi(strings.TrimPrefix(name, "F"))
	switch runes := []rune(name); {
	case k.Code != 0:
	case namedKeys[e.Name] != 0:
		k.Code = namedKeys[e.Name]
	case len(runes) == 1:
		k.Code, k.Text = unicode.ToLower(runes[0]), name
		if k.Mods&vt.Shift == 0 {
			k.Text = string(k.Code)
		}
	case onKeypad && len(digit) == 1:
		k.Code, k.Text = vt.KeyPad0+rune(digit[0]-'0'), digit
	case err == nil && function <= 12:
		k.Code = vt.KeyF1 + rune(function-1)
	case err == nil:
		k.Code = vt.KeyF13 + rune(function-13)
	}
	return k
}

func (v *View) key(gtx layout.Context, e key.Event) {
	v.flushText(gtx)
	kb, k := &v.keyboard, translate(e)
	v.mouse.mods, kb.typing = k.Mods, vt.Key{}
	switch {
	case e.State == key.Release && e.Name == kb.swallowed:
		kb.swallowed = ""
		return
	case e.State == key.Release:
		k.Action, kb.down = vt.Release, ""
	case !v.modes.claims(e) && v.host.Shortcut(gtx, e):
		kb.swallowed = e.Name
		return
	case e.Name == kb.down:
		k.Action = vt.Repeat
	default:
		kb.down, v.active = e.Name, gtx.Now
	}
	switch {
	case k.Code == 0:
	case e.Modifiers.Contain(key.ModCommand):
		if control, ok := commandKeys[e.Name]; ok && e.State == key.Press {
			v.send(gtx, vt.Key{Code: control, Text: string(control), Mods: vt.Ctrl})
		}
	case k.Text != "" && k.Mods&^vt.Shift == 0 && k.Action != vt.Release:
		if !textComesFirst {
			kb.typing = k // only the text event knows about Caps Lock
		}
	default:
		v.send(gtx, k)
	}
}

func (v *View) edit(gtx layout.Context, text string) {
	kb := &v.keyboard
	if k := kb.typing; k.Code != 0 && !kb.composing {
		k.Text, kb.typing = text, vt.Key{}
		v.send(gtx, k)
		return
	}
	v.flushText(gtx)
	kb.text = text
}

func (v *View) compose(gtx layout.Context, unfinished bool) {
	v.keyboard.composing = unfinished
	v.flushText(gtx)
}

func (v *View) flushText(gtx layout.Context) {
	if kb := &v.keyboard; kb.text != "" && !kb.composing {
		v.send(gtx, vt.Key{Text: kb.text})
		kb.text = ""
	}
}

// placeInputMethod tells an input method where to put its window. Moving the
// selection would cancel a composition, so that waits for its end.
func (v *View) placeInputMethod(gtx layout.Context) {
	kb, cursor := &v.keyboard, v.CursorBounds()
	caret := image.Pt(cursor.Min.X, cursor.Max.Y)
	if v.focused && !kb.composing && caret != kb.caret && v.received < 4<<10 {
		kb.caret = caret
		gtx.Execute(key.SelectionCmd{Tag: v, Caret: key.Caret{Pos: f32.Pt(float32(caret.X), float32(caret.Y)), Ascent: float32(v.cell.Y)}})
	}
}
