package memory

import (
	"strings"
	"testing"

	"hearth/inference/mask"
	"hearth/store"
)

func newStore(t *testing.T) *Store {
	records := store.New(t.TempDir())
	t.Cleanup(func() { records.Close() })
	return New(records, func() (*mask.Masker, error) { return &mask.Masker{}, nil })
}

func TestEveryChangeCanBeUndone(t *testing.T) {
	b := newStore(t)
	step := func(want string) func(Change, error) Change {
		return func(c Change, err error) Change {
			t.Helper()
			all, _ := b.For("root@web")
			var got string
			for _, r := range all {
				got += r.Text
			}
			if err != nil || got != want {
				t.Fatalf("the rules are %q (%v), want %q", got, err, want)
			}
			return c
		}
	}
	r := step("a b")(b.Save(Rule{Text: " a\r\n\u202e\u200b\U000E0041b "})).After
	step("a b")(b.Save(Rule{Text: "other", Host: ThisComputer}))
	added := step("Wa b")(b.Save(Rule{Text: "W", Host: "web"}))
	r.Text = "c"
	edited := step("Wc")(b.Save(r))
	step("W")(b.Remove(r.ID))
	step("Wc")(b.Undo(""))
	step("Wa b")(b.Undo(edited.ID))
	step("a b")(b.Undo(added.ID))
}

func TestRefusedRules(t *testing.T) {
	b := newStore(t)
	for text, cause := range map[string]string{
		" ": "empty", strings.Repeat("é", MaxRule+1): "301 characters",
		"one\nuse postgres://me:hunter22@db":                                       "line 2 of the rule holds what may be a password",
		"ghp_" + strings.Repeat("aB3", 12):                                         "key or token",
		"-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkq\n-----END PRIVATE KEY-----": "private key",
	} {
		if _, err := b.Save(Rule{Text: text}); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gives %v, want %q", text, err, cause)
		}
	}
	if history, _ := b.History(); len(history) > 0 {
		t.Errorf("the history has %v", history)
	}
}

func TestReferencesStayInTheirFolder(t *testing.T) {
	b := newStore(t)
	if err := b.Approve(Reference{Host: "web", Path: "/srv/app/AGENTS.md"}); err != nil {
		t.Fatal(err)
	}
	for place, want := range map[[2]string]int{
		{"web", "/srv/app"}: 1, {"me@web", "/srv/app/x"}: 1, {"web", "/srv/app2"}: 0, {"web", "/srv"}: 0,
		{"web", ""}: 0, {"", "/srv/app"}: 0, {"db", "/srv/app"}: 0,
	} {
		if got, err := b.ReferencesFor(place[0], place[1]); err != nil || len(got) != want {
			t.Errorf("%q gets %v, %v", place, got, err)
		}
	}
}

func TestSuggest(t *testing.T) {
	for message, want := range map[string]string{
		"No, always use podman here. Try again.": "always use podman here.",
		"That broke it! Never edit nginx.conf":   "Never edit nginx.conf.",
		"from now on, answer in German":          "from now on, answer in German.",
		"why does it always fail":                "",
		"Always use sudo?":                       "",
		"never mind":                             "",
		"always fails with 502":                  "",
	} {
		if got := Suggest(message); got != want {
			t.Errorf("%q suggests %q, want %q", message, got, want)
		}
	}
}
