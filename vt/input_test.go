package vt

import (
	"image"
	"testing"
)

func TestKeys(t *testing.T) {
	const kitty, kittyAll = "\x1b[>1u", "\x1b[>31u"
	for _, c := range []struct {
		setup string
		key   Key
		want  string
	}{
		{"", Key{Code: 'a', Text: "A", Mods: Shift}, "A"},
		{"", Key{Code: 'a', Text: "a", Action: Release}, ""},
		{"", Key{Code: 'c', Text: "c", Mods: Ctrl}, "\x03"},
		{"", Key{Code: ' ', Text: " ", Mods: Ctrl}, "\x00"},
		{"", Key{Code: '/', Text: "/", Mods: Ctrl | Alt}, "\x1b\x1f"},
		{"", Key{Code: 'ö', Text: "ö", Mods: Alt}, "\x1bö"},
		{"", Key{Text: "日本"}, "日本"},
		{"", Key{Code: KeyBackspace}, "\x7f"},
		{"", Key{Code: KeyTab, Mods: Shift}, "\x1b[Z"},
		{"", Key{Code: KeyUp}, "\x1b[A"},
		{"\x1b[?1h", Key{Code: KeyUp}, "\x1bOA"},
		{"\x1b[?1h", Key{Code: KeyRight, Mods: Ctrl}, "\x1b[1;5C"},
		{"", Key{Code: KeyInsert}, "\x1b[2~"},
		{"", Key{Code: KeyPadPageDown}, "\x1b[6~"},
		{"", Key{Code: KeyPadEnter}, "\r"},
		{"\x1b=", Key{Code: KeyPadEnter}, "\x1bOM"},
		{"\x1b=", Key{Code: KeyPad0 + 7, Text: "7"}, "7"},
		{"", Key{Code: KeyF1}, "\x1bOP"},
		{"", Key{Code: KeyF1 + 11, Mods: Alt}, "\x1b[24;3~"},
		{"", Key{Code: KeyLeftCtrl, Mods: Ctrl}, ""},
		{"\x1b[>4;2m", Key{Code: 'i', Text: "i", Mods: Ctrl}, "\x1b[27;5;105~"},
		{"\x1b[>4;1m", Key{Code: 'i', Text: "i", Mods: Ctrl}, "\t"},
		{"\x1b[>4;1m", Key{Code: ',', Text: ",", Mods: Ctrl}, "\x1b[27;5;44~"},
		{"\x1b[>4;1m", Key{Code: KeyTab, Mods: Ctrl}, "\x1b[27;5;9~"},
		{"\x1b[>4;1m\x1b[>4n", Key{Code: KeyTab, Mods: Ctrl}, "\t"},
		{kittyAll, Key{Code: KeyEnter, Text: "\r"}, "\x1b[13u"},
		{kittyAll, Key{Code: KeyPadAdd, Text: "+", Mods: Shift}, "\x1b[57413;2;43u"},
		{"\x1b[2h", Key{Code: 'a', Text: "a"}, ""},
		{kitty, Key{Code: 'a', Text: "a"}, "a"},
		{kitty, Key{Code: KeyEscape}, "\x1b[27u"},
		{kitty, Key{Code: KeyEnter}, "\r"},
		{kitty, Key{Code: KeyEnter, Mods: Shift}, "\x1b[13;2u"},
		{kitty, Key{Code: 'i', Text: "I", Mods: Ctrl | Shift}, "\x1b[105;6u"},
		{kitty, Key{Code: KeyF1 + 2}, "\x1b[13~"},
		{kitty, Key{Code: KeyUp}, "\x1b[A"},
		{"\x1b[>3u", Key{Code: KeyUp, Action: Release}, "\x1b[1;1:3A"},
		{"\x1b[>3u", Key{Code: KeyEnter, Action: Release}, ""},
		{kittyAll, Key{Code: 'a', Text: "A", Mods: Shift}, "\x1b[97:65;2;65u"},
		{kittyAll, Key{Code: 'a', Text: "a", Action: Repeat}, "\x1b[97;1:2;97u"},
		{kittyAll, Key{Code: KeyLeftShift, Mods: Shift}, "\x1b[57441;2u"},
		{kittyAll, Key{Text: "é"}, "\x1b[0;;233u"},
	} {
		if got := string(newTerminal(8, 2, c.setup).EncodeKey(c.key)); got != c.want {
			t.Errorf("after %q, %+v gives %q, want %q", c.setup, c.key, got, c.want)
		}
	}
}

func TestMouse(t *testing.T) {
	at := image.Pt(2, 1)
	for _, c := range []struct {
		setup string
		mouse Mouse
		want  string
	}{
		{"", Mouse{Cell: at}, ""},
		{"\x1b[?1049h", Mouse{Button: WheelDown}, "\x1b[B"},
		{"\x1b[?1049h", Mouse{Button: WheelDown, Action: MouseRelease}, ""},
		{"\x1b[?1000h", Mouse{Cell: at}, "\x1b[M #\""},
		{"\x1b[?1000h", Mouse{Cell: at, Action: MouseRelease}, "\x1b[M##\""},
		{"\x1b[?1000h", Mouse{Cell: image.Pt(250, 0)}, ""},
		{"\x1b[?1000h", Mouse{Action: MouseMove}, ""},
		{"\x1b[?1002;1006h", Mouse{Cell: at, Action: MouseMove, Mods: Ctrl}, "\x1b[<48;3;2M"},
		{"\x1b[?1002;1006h", Mouse{Button: NoButton, Action: MouseMove}, ""},
		{"\x1b[?1003;1006h", Mouse{Button: RightButton, Action: MouseRelease}, "\x1b[<2;1;1m"},
		{"\x1b[?1003;1016h", Mouse{Button: WheelUp, Pixel: image.Pt(30, 40)}, "\x1b[<64;31;41M"},
	} {
		if got := string(newTerminal(300, 4, c.setup).EncodeMouse(c.mouse)); got != c.want {
			t.Errorf("after %q, %+v gives %q, want %q", c.setup, c.mouse, got, c.want)
		}
	}
}

func TestPaste(t *testing.T) {
	plain, bracketed := newTerminal(8, 2), newTerminal(8, 2, "\x1b[?2004h")
	equal(t, string(plain.EncodePaste("a\nb")), "a\rb")
	equal(t, string(plain.EncodePaste("a\r\nb")), "a\rb")
	equal(t, string(bracketed.EncodePaste("a\r\nb")), "\x1b[200~a\rb\x1b[201~")
	equal(t, string(bracketed.EncodePaste("a\x1b[201~\x03\u009bb")), "\x1b[200~a[201~b\x1b[201~")
}

func TestFocus(t *testing.T) {
	equal(t, string(newTerminal(8, 2).EncodeFocus(true)), "")
	equal(t, string(newTerminal(8, 2, "\x1b[?1004h").EncodeFocus(false)), "\x1b[O")
}
