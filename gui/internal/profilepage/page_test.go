package profilepage

import (
	"net/http"
	"strings"
	"testing"

	"gioui.org/io/key"

	"hearth/gui/internal/pagetest"
	"hearth/inference/profile"
	"hearth/internal/testkit/scripted"
	"hearth/store/config"
)

// newDesk shows the page, with the profiles "first" and "second".
func newDesk(t *testing.T) *pagetest.Window {
	w := pagetest.New(t.Context(), t, config.Default())
	for _, name := range []string{"first", "second"} {
		if err := w.Env.Core.Profiles.Add(profile.Profile{Name: name, Provider: profile.OpenAI, URL: "http://127.0.0.1:9/v1",
			Model: "m"}); err != nil {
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

func storedNames(w *pagetest.Window) string {
	all, _ := w.Env.Core.Profiles.List()
	var names []string
	for _, p := range all {
		names = append(names, p.Name)
	}
	return strings.Join(names, " ")
}

// rename types a name into the editor of the last profile.
func rename(w *pagetest.Window, name string) {
	w.Click("Name")
	w.Send(key.Event{Name: "A", Modifiers: key.ModShortcut})
	w.Type(name)
}

func TestARenamedProfileKeepsItsRole(t *testing.T) {
	w := newDesk(t)
	w.Click("Journal")
	w.Click("second")
	w.Until("the role", func() bool {
		roles, _ := w.Env.Core.Profiles.Roles()
		return roles.Journal == "second"
	})
	w.Click("Edit")
	rename(w, "first")
	w.Click("Save")
	w.See("Another profile has this name")
	rename(w, "third")
	w.Click("Save")
	w.Until("the new name", func() bool { return storedNames(w) == "first third" })
	if roles, err := w.Env.Core.Profiles.Roles(); err != nil || roles.Journal != "third" {
		t.Errorf("the roles are %+v, %v", roles, err)
	}
}

func TestLeavingAChangedProfileAsksFirst(t *testing.T) {
	w := newDesk(t)
	w.Click("Edit")
	rename(w, "third")
	w.Click("Cancel")
	w.See("Discard the changes?")
	w.Click("Discard")
	w.See("Setup wizard")
	if got := storedNames(w); got != "first second" {
		t.Errorf("the profiles are %q", got)
	}
}

func TestDeletingAProfileAsksFirst(t *testing.T) {
	w := newDesk(t)
	for _, c := range []struct{ answer, want string }{{"Cancel", "first second"}, {"Delete", "first"}} {
		w.Click("More")
		w.Click("Delete")
		w.See("Delete second?")
		w.Click(c.answer)
		w.Until("the profiles "+c.want, func() bool { return storedNames(w) == c.want })
	}
}

func TestTheTestButtonShowsWhatTheServerSays(t *testing.T) {
	server := scripted.Start(scripted.Status(http.StatusUnauthorized, `{"error":{"message":"no such tenant"}}`))
	defer server.Close()
	w := newDesk(t)
	if err := w.Env.Core.Profiles.Add(profile.Profile{Name: "third", Provider: profile.OpenAI, URL: server.URL, Model: "m"}); err != nil {
		t.Fatal(err)
	}
	w.Env.Changed()
	w.See("third")
	w.Click("Test")
	w.See("no such tenant")
}
