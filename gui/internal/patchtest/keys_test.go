//go:build patched

package patchtest

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"gioui.org/io/input"
	"gioui.org/io/key"

	"hearth/internal/testkit/xvfb"
)

// Keys are X keycodes, so that a case presses the same key in every layout:
// 37 Ctrl, 50 Shift, 64 Alt, 108 right Alt, 66 Caps Lock, 77 Num Lock, 38 A.
var keyCases = []struct{ name, layout, keys, want string }{
	{"letter", "us", "38 50+38", `A "a" Shift-A "A"`},
	{"space", "us", "65 37+65", `Space " " Ctrl-Space`},
	{"alt and shift", "us", "64+38 64+50+38 50+64+38", `Alt-A Shift-Alt-A Shift-Alt-A`},
	{"shifted digit", "us", "37+50+11 37+11", `Ctrl-Shift-@ Ctrl-2`},
	{"tab", "us", "23 50+23", `Tab Shift-Tab`},
	{"caps lock", "us", "66 38 37+38 50+38 66", `CapsLock A "A" Ctrl-A Shift-A "a" CapsLock`},
	{"insert and menu", "us", "118 50+118 135", `Insert Shift-Insert Menu`},
	{"keypad", "us", "79 80 81 83 84 85 87 88 89 90 91 104",
		`KP_Home KP_Up KP_PageUp KP_Left KP_Begin KP_Right KP_End KP_Down KP_PageDown KP_Insert KP_Delete ⌤`},
	{"keypad operators", "us", "106 63 82 86", `KP_Divide "/" KP_Multiply "*" KP_Subtract "-" KP_Add "+"`},
	{"num lock", "us", "77 90 81 91 104 77", `NumLock KP_0 "0" KP_9 "9" KP_Decimal "." ⌤ NumLock`},
	{"compose", "us compose:ralt", "108 32 54 38", `"©" A "a"`},

	{"dead key", "de", "21 26 21 50+26", `"é" "É"`},
	{"dead key and space", "de", "49 65", `"^"`},
	{"dead key cancelled", "de", "21 Escape 26", `E "e"`},
	{"dead key does not hold Ctrl+C", "de", "21 37+54 26", `Ctrl-C E "e"`},
	{"dead key with Ctrl", "de", "37+49", `Ctrl-^`},
	{"umlaut", "de", "47 64+47 37+47 20", `Ö "ö" Alt-Ö Ctrl-Ö ß "ß"`},
	{"AltGr", "de", "108+24 108+26", `@ "@" € "€"`},
	{"a typed arrow is no arrow key", "de", "108+29", `"←"`},
	{"keypad comma", "de", "77 91 77", `NumLock KP_Separator "," NumLock`},

	{"Cyrillic", "ru", "54 64+54", `С "с" Alt-С`},
	{"Ctrl with Cyrillic", "ru", "37+54 37+50+55 37+34", `Ctrl-C Ctrl-Shift-V Ctrl-[`},
	{"Ctrl takes the user's Latin layout", "ru,de", "37+29", `Ctrl-Z`},
	{"second layout", "us,ru", "Cyrillic_es 37+Cyrillic_es 54", `С "с" Ctrl-C C "c"`},
	{"dotless i", "tr", "31", `ı "ı"`},
	{"zero-width non-joiner", "ir", "50+65", "Shift-\u200c \"\\u200c\""},
}

var modifierOrRelease = regexp.MustCompile(`^up:|(^|-)(Ctrl|Shift|Alt)$`)

func TestKeys(t *testing.T) {
	d := xvfb.Start(t)
	p := startProbe(t, d)
	layout := "us"
	for _, c := range keyCases {
		if c.layout != layout {
			layout = c.layout
			words := strings.Fields(layout)
			d.SetLayout(words[0], words[1:]...)
		}
		d.Key(append(strings.Fields(c.keys), "96")...)
		got := strings.Join(slices.DeleteFunc(p.until(t, "up:F12"), modifierOrRelease.MatchString), " ")
		if want := c.want + " F12"; got != want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, want)
		}
	}
}

func TestReleaseNamesItsPressAndRepeatsHaveNone(t *testing.T) {
	d := xvfb.Start(t)
	p := startProbe(t, d)
	d.Xdotool("keydown", "50", "keydown", "11", "keyup", "50", "keyup", "11")
	p.until(t, "Shift-@")
	p.until(t, "up:@")

	d.Xdotool("keydown", "38")
	p.until(t, "A")
	if between := p.until(t, "A"); !slices.Equal(between, []string{`"a"`}) {
		t.Errorf("between a press and its repeat came %q", between)
	}
}

func TestKeypadStandsInForMainKeys(t *testing.T) {
	var r input.Router
	home := key.Filter{Name: key.NameHome}
	r.Event(home)
	r.Queue(key.Event{Name: "KP_Home"})
	if e, _ := r.Event(home); e != (key.Event{Name: key.NameHome}) {
		t.Errorf("a filter for Home got %v from the keypad", e)
	}
}
