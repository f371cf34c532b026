package keymap

import (
	"errors"
	"strings"
	"testing"

	"gioui.org/io/key"
	"pgregory.net/rapid"

	_ "hearth/internal/testkit/seeded"
	"hearth/store/config"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"SHIFT+ctrl+t": "Ctrl+Shift+T", "ctrl++": "Ctrl+Plus",
		"alt+pgdn": "Alt+PageDown", "f5": "F5", "shift+left": "Shift+Left", "alt+ö": "Alt+Ö",
		"ctrl+": "not a key", "hyper+x": "not a key", "f99": "not a key",
		"x": "from typing", "shift+space": "from typing", "ctrl+shift+1": "leave out shift",
	} {
		chord, err := Parse(text)
		if err == nil && chord.String() != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, %v; want %s", text, chord, err, want)
		}
	}
}

func TestChordsReadBackAsWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`((ctrl|Alt|SHIFT|super)\+){0,3}(f[0-9]{1,2}|up|esc|plus|[!-~äßя]{0,2})`).Draw(t, "text")
		if chord, err := Parse(text); err == nil {
			if again, err := Parse(chord.String()); err != nil || again != chord {
				t.Fatalf("%v reads back as %v, %v", chord, again, err)
			}
		}
	})
}

func TestUsersShortcutsWin(t *testing.T) {
	m, problems := New(
		map[string]config.Shortcuts{"a": "f1 f2", "b": "f3", "c": "f4", "d": "ctrl+plus"},
		map[string]config.Shortcuts{"b": "f1", "c": "", "d": "nonsense", "e": "f9"},
	)
	for want, e := range map[string]key.Event{
		"b": {Name: "F1"}, "a": {Name: "F2"}, "": {Name: "F4"}, "d": {Name: "+", Modifiers: key.ModCtrl | key.ModShift},
	} {
		if got := m.Action(e); got != want {
			t.Errorf("%v does %q, want %q", e, got, want)
		}
	}
	if text := errors.Join(problems...).Error(); m.Hint("a") != "F2" ||
		!strings.Contains(text, "keys.d") || !strings.Contains(text, "keys.e: no such action") {
		t.Errorf("hint %q, problems: %s", m.Hint("a"), text)
	}
}
