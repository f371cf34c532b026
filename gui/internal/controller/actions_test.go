package controller

import (
	"os"
	"strings"
	"testing"

	"hearth/gui/internal/action"
	"hearth/gui/internal/keymap"
	"hearth/gui/internal/palette"
	"hearth/gui/internal/widget"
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

func TestThePaletteFindsActionsByTheWordsThatPeopleUse(t *testing.T) {
	var items []widget.MenuItem
	labels := map[string]string{}
	for _, a := range allActions(t) {
		items = append(items, widget.MenuItem{Label: a.Label, Keywords: a.Keywords()})
		labels[a.ID] = a.Label
	}
	for id := range action.KeywordsByID {
		if labels[id] == "" {
			t.Errorf("there are keywords for %s, which is no action", id)
		}
	}
	for query, want := range map[string]string{
		"ledger": "ledger", "ollama": "profile_wizard", "forward": "tunnels", "api key": "profile_wizard", "sftp": "files",
		"preferences": "settings", "cron": "jobs", "color": "choose_scheme", "ssh-copy-id": "install_key", "help": "manual",
	} {
		if found := palette.Matching(items, query); len(found) == 0 || found[0].Label != labels[want] {
			t.Errorf("%q finds %v, want %s first", query, found, want)
		}
	}
}
