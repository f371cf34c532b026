package controller

import (
	"testing"

	"gioui.org/io/key"

	"hearth/gui/internal/keymap"
	"hearth/store/config"
)

func TestMacShortcuts(t *testing.T) {
	defaults := map[string]config.Shortcuts{}
	for _, a := range allActions(t) {
		defaults[a.ID] = keymap.OnSystem("darwin", a.ID, a.Shortcuts)
		if got := keymap.OnSystem("windows", a.ID, a.Shortcuts); got != a.Shortcuts {
			t.Errorf("%s is %s on Windows", a.ID, got)
		}
	}
	keys, problems := keymap.New(defaults, defaults)
	if len(problems) > 0 {
		t.Error(problems)
	}
	for text, want := range map[string]string{
		"cmd+t": "new_tab", "cmd+c": "copy", "cmd+3": "tab_3",
		"cmd+alt+1": "agent_allow_once", "cmd+shift+p": "palette", "cmd+,": "settings",
		"cmd+=": "font_larger", "cmd+}": "next_tab", "esc": "agent_stop",
		// The system's, the shell's, and a character.
		"cmd+h": "", "cmd+m": "", "cmd+space": "", "cmd+tab": "",
		"cmd+shift+q": "", "cmd+alt+d": "", "cmd+`": "", "ctrl+shift+c": "", "alt+3": "",
	} {
		chord, err := keymap.Parse(text)
		if got := keys.Action(key.Event{Name: chord.Name, Modifiers: chord.Mods}); got != want || err != nil {
			t.Errorf("%s does %q (%v), want %q", text, got, err, want)
		}
	}
}
