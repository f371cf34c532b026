package profilepage

import (
	"testing"

	"hearth/gui/internal/pagetest"
	"hearth/inference/profile"
	"hearth/store/config"
)

// newDesk shows the page, with the profiles "first" and "second".
func newDesk(t *testing.T) *pagetest.Window {
	w := pagetest.New(t.Context(), t, config.Default())
	for _, name := range []string{"first", "second"} {
		if err := w.Env.Core.Profiles.Add(profile.Profile{Name: name, Provider: profile.OpenAI, URL: "http://127.0.0.1:9/v1", Model: "m"}); err != nil {
			t.Fatal(err)
		}
	}
	p := New(w.Env)
	w.Content = p.Layout
	w.Env.Changed = p.Reload
	w.Size.Y = 2400
	p.Reload()
	w.See("second")
	return w
}

func TestTheOptionalRolesAreGivenAndTakenBack(t *testing.T) {
	w := newDesk(t)
	for _, c := range []struct {
		role, choice string
		want         profile.Roles
	}{
		{"Journal", "second", profile.Roles{Default: "first", Journal: "second"}},
		{"Security", "second", profile.Roles{Default: "first", Journal: "second", Security: "second"}},
		{"Journal", "As for text", profile.Roles{Default: "first", Security: "second"}},
	} {
		w.Click(c.role)
		w.Click(c.choice)
		w.Until(c.role+" as "+c.choice, func() bool { roles, _ := w.Env.Core.Profiles.Roles(); return roles == c.want })
	}
}

func TestTheEditorSetsTheWebAccess(t *testing.T) {
	w := newDesk(t)
	w.Click("Edit")
	w.Click("Web access")
	w.Click(profile.WebNever)
	w.Click("Save")
	w.Until("one profile without the web", func() bool {
		all, _ := w.Env.Core.Profiles.List()
		return all[0].Web+all[1].Web == profile.WebNever
	})
}

func TestTheEditorSetsTheToolProtocol(t *testing.T) {
	w := newDesk(t)
	w.Click("Edit")
	w.Click("Tool protocol")
	w.Click(profile.ProtocolJSON)
	w.Click("Save")
	w.Until("one profile with that protocol", func() bool {
		all, _ := w.Env.Core.Profiles.List()
		return all[0].Protocol+all[1].Protocol == profile.ProtocolJSON
	})
}
