package hosteditor

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"gioui.org/io/key"

	"hearth/gui/internal/pagetest"
	"hearth/sessions/hosts"
	"hearth/store/config"
)

// fixture is an open editor, and what it has saved.
type fixture struct {
	*pagetest.Window
	saved   []hosts.Host
	failure error // of the next save
}

func openEditor(t *testing.T, host hosts.Host) *fixture {
	f := &fixture{Window: pagetest.New(t.Context(), t, config.Default())}
	save := func(h hosts.Host, done func(error)) {
		if f.failure == nil {
			f.saved = append(f.saved, h)
		}
		done(f.failure)
	}
	Open(f.Env.UI, Options{Title: "Edit the host", Host: host, Profiles: []string{"laptop"}, Save: save})
	f.See("Edit the host")
	return f
}

func (f *fixture) fill(label, text string) {
	f.Click(label)
	f.replace(text)
}

// replace types over all of the focused field.
func (f *fixture) replace(text string) {
	f.Send(key.Event{Name: "A", Modifiers: key.ModShortcut})
	f.Type(text)
}

func (f *fixture) expectSaved(t *testing.T, want hosts.Host) {
	t.Helper()
	f.Click("Save")
	f.Until("closed editor", func() bool { return !strings.Contains(f.Text(), "Edit the host") })
	if len(f.saved) != 1 || !reflect.DeepEqual(f.saved[0], want) {
		t.Errorf("saved %+v\nwant   %+v", f.saved, want)
	}
}

func TestAnUntouchedHostIsSavedWithEveryField(t *testing.T) {
	host := hosts.Host{
		Name: "web", Group: "Shop", Address: "web.example", User: "deploy", Port: 2200, IdentityFile: "~/.ssh/shop", Jump: "gate",
		LocalForwards: []string{"8080:localhost:80"}, RemoteForwards: []string{"9000:localhost:3000"}, DynamicForwards: []string{"1080"},
		ForwardAgent: true, AgentDisabled: true, Durable: true, StartCommand: "cd /srv",
		Color: hosts.Colors[0], Mode: hosts.ConfirmEach, Profile: "a profile that is gone",
	}
	// A new field of a host must be added above, and so to the editor, which would otherwise erase it.
	for field, value := range reflect.ValueOf(host).Fields() {
		if field.IsExported() && value.IsZero() {
			t.Errorf("the test does not set %s", field.Name)
		}
	}
	openEditor(t, host).expectSaved(t, host)
}

func TestEveryPageGoesIntoTheHost(t *testing.T) {
	f := openEditor(t, hosts.Host{})
	f.fill("Address", "web.example")
	f.fill("Port", " 2200 ")
	f.Click("Forwards")
	f.Type("8080:localhost:80")
	f.Frame()
	f.fill("Local forward", "8443:localhost:443") // a blank field has been added
	f.Click("AI")
	f.Click("Profile")
	f.Click("laptop")
	f.Click("Session")
	f.Click("Durable sessions")
	f.expectSaved(t, hosts.Host{
		Name: "web.example", Address: "web.example", Port: 2200, Profile: "laptop", Durable: true,
		LocalForwards: []string{"8080:localhost:80", "8443:localhost:443"},
	})
}

func TestAMistakeTakesTheUserToItsField(t *testing.T) {
	f := openEditor(t, hosts.Host{Name: "web", Address: "web.example", DynamicForwards: []string{"socks"}})
	f.fill("Port", "ssh")
	f.Click("Session")
	f.Click("Save")
	f.See("Use a number from 1 to 65535")
	f.Frame()
	f.replace("22")
	f.Click("Save")
	f.See("Dynamic forward")
	f.Frame()
	f.replace("1080")
	f.expectSaved(t, hosts.Host{Name: "web", Address: "web.example", Port: 22, DynamicForwards: []string{"1080"}})
}

func TestAFailedSaveKeepsWhatWasTyped(t *testing.T) {
	f := openEditor(t, hosts.Host{Name: "web", Address: "web.example"})
	f.failure = errors.New("the disk is full")
	f.fill("User", "deploy")
	f.Click("Save")
	f.See("The host was not saved: the disk is full")
	f.failure = nil
	f.expectSaved(t, hosts.Host{Name: "web", Address: "web.example", User: "deploy"})
}

func TestAGroupGetsItsMode(t *testing.T) {
	w := pagetest.New(t.Context(), t, config.Default())
	var saved hosts.Group
	OpenGroup(w.Env.UI, hosts.Group{Name: "Shop", Color: hosts.Colors[0]}, func(g hosts.Group, done func(error)) {
		saved = g
		done(nil)
	})
	w.Click("Approval")
	w.Click("Read-only")
	w.See("The agent changes nothing")
	w.Click("Save")
	if want := (hosts.Group{Name: "Shop", Color: hosts.Colors[0], Mode: hosts.ReadOnly}); saved != want {
		t.Errorf("saved %+v", saved)
	}
}
