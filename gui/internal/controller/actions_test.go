package controller

import (
	"os"
	"strings"
	"testing"

	"hearth/gui/internal/keymap"
	"hearth/store/config"
)

func TestDefaultShortcutsAreSoundAndDocumented(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/keys.md")
	if err != nil {
		t.Fatal(err)
	}
	defaults := map[string]config.Shortcuts{}
	for _, a := range allActions(t) {
		if _, twice := defaults[a.ID]; twice {
			t.Errorf("%s is there twice", a.ID)
		}
		defaults[a.ID] = a.Shortcuts
		if numbered := strings.HasPrefix(a.ID, "tab_"); !numbered && !strings.Contains(string(manual), "`"+a.ID+"`") {
			t.Errorf("docs/keys.md lacks %s", a.ID)
		}
	}
	// Given as the user's own, they are checked for spelling and clashes.
	if _, problems := keymap.New(defaults, defaults); len(problems) > 0 {
		t.Error(problems)
	}
}
