package sidebar

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"gioui.org/io/key"
	"gioui.org/io/pointer"

	"hearth/inference/profile"
	"hearth/internal/testkit/answers"
	"hearth/sessions/hosts"
)

func TestEditorKeepsWhatWasTypedUntilItIsSaved(t *testing.T) {
	w := production(t)
	w.check(w.core.Profiles.Add(profile.Profile{Name: "office", Provider: profile.OpenAI, Model: "m", URL: "http://127.0.0.1/v1"}))
	w.relist()
	w.frame()
	w.choose("New host…")
	w.keys(enter)
	w.see("Give a host name")
	w.fill("me@one")
	w.click("Name")
	w.fill("db")
	w.click("Port")
	w.fill("ssh")
	w.send(key.Event{Name: key.NameTab, Modifiers: key.ModCtrl})
	w.fill("80")
	w.click("AI")
	w.click("Profile")
	w.click("office")

	// Each error takes the keyboard to its field.
	for _, step := range [][2]string{{"Use a number", "2222"}, {"not a local forward", "80:h:81"}, {"already named db", "mine"}} {
		w.click("Save")
		w.see(step[0])
		w.fill(step[1])
		w.expect(!w.shows(step[0]), "the error to go")
	}
	w.keys(enter)
	w.awaitClosing()
	want := hosts.Host{Name: "mine", Address: "one", User: "me", Port: 2222, LocalForwards: []string{"80:h:81"}, Profile: "office"}
	if got, err := w.core.Hosts.Find("mine"); !reflect.DeepEqual(got, want) {
		t.Errorf("saved %+v, %v", got, err)
	}
}

func TestEditorOpensEveryKindOfHost(t *testing.T) {
	full := hosts.Host{Name: "full", Group: "g", Address: "a", User: "u", Port: 1, IdentityFile: "~/k", Jump: "j", ForwardAgent: true,
		LocalForwards: []string{"1:h:2", "2:h:3"}, RemoteForwards: []string{"3:h:4"}, DynamicForwards: []string{"5"}, Profile: "gone",
		Color: "teal", Mode: hosts.ConfirmEach}
	w := newWindow(t, "Host nas\n HostName 10.0.0.15\n", full)
	for name, want := range map[string]hosts.Host{
		"root@full": full, "nas": {Name: "nas", Address: "nas"}, "me@new:2": {Name: "new", Address: "new", User: "me", Port: 2},
	} {
		w.Edit(w.ui, name)
		w.frame()
		w.expect(w.shows("is in your ssh config") == (name == "nas"), "the note for an alias alone")
		for range 2 { // the last two pages start with a switch
			w.send(key.Event{Name: key.NameTab, Modifiers: key.ModCtrl | key.ModShift})
			w.keys(key.NameSpace)
		}
		w.keys(enter)
		w.awaitClosing()
		want.AgentDisabled, want.Durable = true, true
		if got, err := w.core.Hosts.Find(want.Name); !reflect.DeepEqual(got, want) {
			t.Errorf("%s was saved as %+v, %v", name, got, err)
		}
	}
}

func TestExportAndImport(t *testing.T) {
	w := production(t)
	w.write("hosts.json", "precious")
	content := func() string { data, _ := os.ReadFile(filepath.Join(w.home, "hosts.json")); return string(data) }
	w.choose("Export hosts…")
	for _, step := range [][2]string{{"~", "not a plain file"}, {"~/absent/x", "no folder"}, {"~/hosts.json", "Overwrite hosts.json?"}} {
		w.fill(step[0])
		w.keys(enter)
		w.see(step[1])
	}
	w.keys(enter)
	w.expect(content() == "precious" && !w.shows("Overwrite"), "Enter to overwrite nothing")
	w.click("Export")
	w.see("Overwrite")
	w.click("Overwrite")
	w.awaitClosing()
	w.expect(strings.Contains(content(), "web-1"), "the hosts in the file")

	other := newWindow(t, "", hosts.Host{Name: "db", Address: "elsewhere"})
	other.choose("Import hosts…")
	other.fill("~/.ssh/config")
	other.keys(enter)
	other.see("nothing was imported")
	other.fill(filepath.Join(w.home, "hosts.json"))
	other.click("Replace saved hosts of the same name")
	other.click("Import")
	other.see("1 added, 1 replaced")
	other.expect(other.shows("no agent"), "the file's host in the list")
}

func TestVault(t *testing.T) {
	w := newWindow(t, "")
	secrets := w.core.Vault
	w.check(secrets.Put(answers.Typed(t.Context(), "old"), "password:a", "hidden"))
	w.check(secrets.Put(t.Context(), "password:b", "hidden"))
	w.choose("Manage the vault…")
	w.see("Your master password guards")
	w.keys(key.NameDeleteForward)
	w.click("Forget")
	w.until("forgetting", func() bool { names, _ := secrets.Names(); return len(names) == 1 && names[0] == "password:b" })

	w.click("Change the password…")
	for _, step := range [][2]string{
		{"The present one", "wrong"},
		{"not the master password", "old"},
		{"Choose a master", "new"},
		{"Once more", "new"},
	} {
		w.see(step[0])
		w.fill(step[1])
		w.keys(enter)
	}
	w.see("The master password is set")
	w.click("Lock")
	w.see("The vault is locked")
	w.expect(w.shows("password:b") && !w.shows("hidden"), "names alone")
	w.click("Change the password…")
	w.see("The present one")
	w.keys(key.NameEscape)
	w.awaitClosing()

	_, err := secrets.Get(t.Context(), "password:b")
	w.expect(err != nil, "a locked vault")
	_, err = secrets.Get(answers.Typed(t.Context(), "new"), "password:b")
	w.check(err)
}

func TestColorAndModeOfAGroupAndAHost(t *testing.T) {
	w := production(t)
	pick := func(choices ...string) {
		for _, label := range choices {
			w.click(label)
		}
	}
	w.clickWith(pointer.ButtonSecondary, "PRODUCTION")
	pick("Colour and approval mode…", "Colour", "Red", "Approval", "Read-only", "Save")
	w.awaitClosing()
	w.see("read-only")

	w.Edit(w.ui, "web-1")
	w.frame()
	pick("Colour", "Blue", "AI")
	w.see("Read-only, as the group.")
	pick("Approval", "Confirm-each", "Save")
	w.awaitClosing()
	listing, err := w.core.Hosts.List()
	w.check(err)
	db, web := listing.Groups.TraitsOf(listing.Entries[0].Host), listing.Groups.TraitsOf(listing.Entries[1].Host)
	if db.Color != "red" || db.Mode != hosts.ReadOnly || web.Color != "blue" || web.Mode != hosts.ConfirmEach {
		t.Errorf("db has %+v, and web-1 %+v", db, web)
	}
}
