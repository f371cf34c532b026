package keymap

import (
	"strings"

	"hearth/store/config"
)

// macOverrides overrides the rule of OnSystem, where Mac users expect another shortcut or the rule would collide with one of macOS.
var macOverrides = map[string]config.Shortcuts{
	"new_tab": "cmd+t", "new_window": "cmd+n", "close_pane": "cmd+w", "quit": "cmd+shift+w", "quit_all": "cmd+q",
	"next_tab": "cmd+} ctrl+tab", "previous_tab": "cmd+{ ctrl+shift+tab",
	"split_right": "cmd+d", "split_down": "cmd+shift+d",
	"copy": "cmd+c", "paste": "cmd+v", "paste_selection": "", "select_all": "cmd+a", "find": "cmd+f", "clear_scrollback": "cmd+k",
	"previous_prompt": "cmd+up", "next_prompt": "cmd+down", "fullscreen": "ctrl+cmd+f", "history": "cmd+y",
}

// OnSystem returns an action's default shortcuts on a system, given those on Linux. A Mac has Cmd for Ctrl,
// and Cmd with Option where Option alone would type a character.
func OnSystem(system, action string, usual config.Shortcuts) config.Shortcuts {
	if system != "darwin" {
		return usual
	}
	if own, ok := macOverrides[action]; ok {
		return own
	}
	chords := strings.Fields(string(usual))
	for i, chord := range chords {
		switch last := chord[strings.LastIndexByte(chord, '+')+1:]; {
		case strings.HasPrefix(action, "tab_"):
			chords[i] = "cmd+" + last
		case chord == "alt+"+last && len(last) == 1:
			chords[i] = "cmd+" + chord
		default:
			chords[i] = strings.Replace(chord, "ctrl+", "cmd+", 1)
		}
	}
	return config.Shortcuts(strings.Join(chords, " "))
}
