package window

import (
	"os"
	"strings"
	"testing"
	"time"

	"hearth/gui/internal/keymap"
	"hearth/store/config"
)

func TestDefaultShortcutsAreSoundAndDocumented(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/keys.md")
	if err != nil {
		t.Fatal(err)
	}
	defaults := map[string]config.Shortcuts{}
	for _, a := range new(Window).allActions() {
		if _, twice := defaults[a.id]; twice {
			t.Errorf("%s is there twice", a.id)
		}
		defaults[a.id] = a.shortcuts
		if numbered := strings.HasPrefix(a.id, "tab_"); !numbered && !strings.Contains(string(manual), "`"+a.id+"`") {
			t.Errorf("docs/keys.md lacks %s", a.id)
		}
	}
	// Given as the user's own, they are checked for spelling and clashes.
	if _, problems := keymap.New(defaults, defaults); len(problems) > 0 {
		t.Error(problems)
	}
}

func TestNoticesAreLimited(t *testing.T) {
	var limit noticeLimit
	allowed, now := 0, time.Now()
	for i := range 1000 {
		if limit.allow(now.Add(time.Duration(i) * 10 * time.Millisecond)) {
			allowed++
		}
	}
	if allowed != 10 { // five at once, and five in ten seconds
		t.Errorf("%d were allowed", allowed)
	}
}
