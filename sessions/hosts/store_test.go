package hosts

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"hearth/store"
	"hearth/store/vault"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// newStore has the given ssh config and saved hosts, and no keychain.
func newStore(t testing.TB, config string, hosts ...Host) *Store {
	t.Helper()
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "")
	t.Setenv("XDG_RUNTIME_DIR", "")
	dir := t.TempDir()
	t.Setenv("HOME", dir)
	records := store.New(dir)
	t.Cleanup(func() { records.Close() })
	b := NewStore(records, vault.New(records))
	b.dns.lookUp = lookUpInTable
	b.ConfigFile = filepath.Join(dir, "ssh_config")
	if err := os.WriteFile(b.ConfigFile, []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, h := range hosts {
		must(b.Save(h, ""))
	}
	return b
}

func wrongField(err error) string {
	if wrong, ok := errors.AsType[*FieldError](err); ok {
		return wrong.Field
	}
	return fmt.Sprint("no field: ", err)
}

func TestChecked(t *testing.T) {
	got := must(Host{
		Address: " me@[::1]:2222 ", Jump: "a, me@b:22", LocalForwards: []string{" 1:h:2 ", ""}, RemoteForwards: []string{},
	}.Checked())
	want := Host{Name: "::1", Address: "::1", User: "me", Port: 2222, Jump: "a,me@b:22", LocalForwards: []string{"1:h:2"}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	for field, hosts := range map[string][]Host{
		"address":          {{}, {Address: "-oProxyCommand=x"}, {Address: "a b"}, {Address: "a:99999"}},
		"name":             {{Name: "-x", Address: "a"}, {Name: "a,b", Address: "a"}, {Name: "a\x1b", Address: "a"}},
		"user":             {{User: "a;b", Address: "a"}},
		"port":             {{Port: 65536, Address: "a"}, {Port: -1, Address: "a"}},
		"jump":             {{Jump: "a b", Address: "a"}, {Jump: "a,", Address: "a"}},
		"local_forwards":   {{LocalForwards: []string{"80"}, Address: "a"}},
		"dynamic_forwards": {{DynamicForwards: []string{"x:y"}, Address: "a"}},
	} {
		for _, h := range hosts {
			if _, err := h.Checked(); wrongField(err) != field {
				t.Errorf("%+v: %v, want a wrong %s", h, err, field)
			}
		}
	}
}

func TestListPutsSavedHostsOverTheConfig(t *testing.T) {
	b := newStore(t, "Host nas\n HostName 10.0.0.9\n User admin\nHost web\n HostName 10.0.0.5\n User deploy\nHost *.lan\n Port x\n",
		Host{Name: "web", Address: "web", Port: 2222, Group: "prod"}, Host{Name: "B", Address: "b"}, Host{Name: "a", Address: "me@a"})
	listing := must(b.List())
	var got []string
	for _, e := range listing.Entries {
		got = append(got, fmt.Sprint(e.Name, " ", e.Target, " ", e.Saved))
	}
	want := []string{"a me@a true", "B b true", "web deploy@10.0.0.5:2222 true", "nas admin@10.0.0.9 false"}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
	if len(listing.Problems) != 1 || !listing.Entries[2].Matches([]string{"prod", "0.5"}) ||
		listing.Entries[3].Matches([]string{"nas", "prod"}) {
		t.Errorf("the problems are %q, or the search is wrong", listing.Problems)
	}
}

func TestSaveNeverTakesAnothersName(t *testing.T) {
	a := Host{Name: "a", Address: "one"}
	b := newStore(t, "", a, Host{Name: "b", Address: "two"})
	for _, former := range []string{"", "b"} {
		if _, err := b.Save(a, former); wrongField(err) != "name" {
			t.Errorf("in place of %q: %v", former, err)
		}
	}
	if first, second := must(b.Duplicate(a, "")), must(b.Duplicate(a, "")); first.Name != "a-2" || second.Name != "a-3" {
		t.Errorf("the copies are %s and %s", first.Name, second.Name)
	}
	if err := b.Remove("b"); err != nil || !errors.Is(b.Remove("b"), ErrNotSaved) {
		t.Errorf("removing gives %v", err)
	}
}

func TestRenameIsFollowedByThoseWhoJumpThroughIt(t *testing.T) {
	b := newStore(t, "", Host{Name: "gate", Address: "one"}, Host{Name: "inner", Address: "two", Jump: "gate,gateway,me@gate:22"})
	if _, err := b.Save(Host{Name: "my door", Address: "one"}, "gate"); wrongField(err) != "name" {
		t.Errorf("a name that no jump can hold gives %v", err)
	}
	must(b.Save(Host{Name: "door", Address: "one"}, "gate"))
	if _, err := b.Find("gate"); !errors.Is(err, ErrNotSaved) {
		t.Errorf("the old name gives %v", err)
	}
	if jump := must(b.Find("inner")).Jump; jump != "door,gateway,me@door:22" {
		t.Errorf("the jump is %s", jump)
	}
}

func TestResolve(t *testing.T) {
	b := newStore(t, "Host web\n HostName 10.0.0.5\n User deploy\n Port 2200\nHost far\n ProxyJump near\nHost *\n User you\n",
		Host{Name: "web", Address: "web", Port: 2222},
		Host{Name: "My server", Address: "me@one"},
		Host{Name: "gate", Address: "keeper@two", Jump: "outer", LocalForwards: []string{"1:h:2"}},
		Host{Name: "inner", Address: "three", Jump: "gate"},
		Host{Name: "chain", Address: "four", Jump: "web,root@gate:23"},
		Host{Name: "direct", Address: "far", Jump: "none"},
		Host{Name: "loop", Address: "five", Jump: "loop"})
	for name, want := range map[string]string{
		"web": "deploy@10.0.0.5:2222", "root@web": "root@10.0.0.5:2222", "web:1": "deploy@10.0.0.5:1", "ssh://gate": "keeper@two you@outer",
		"My server": "me@one", "far": "you@far you@near", "direct": "you@far", "x@elsewhere:2": "x@elsewhere:2",
		"inner": "you@three keeper@two you@outer", "chain": "you@four root@two:23 deploy@10.0.0.5:2222",
	} {
		target := must(b.Resolve(t.Context(), name))
		got := target.Settings.Target()
		for hop := target.Settings.Jump; hop != nil; hop = hop.Jump {
			got += " " + hop.Target()
			if len(hop.Forwards) > 0 {
				t.Errorf("%s opens the forwards of a jump host", name)
			}
		}
		if got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
	if _, err := b.Resolve(t.Context(), "loop"); err == nil || !strings.Contains(err.Error(), "circle") {
		t.Errorf("a loop gives %v", err)
	}
}

func TestAgentIsDisabledUnderOtherNames(t *testing.T) {
	b := newStore(t, "Host db other\n HostName DB.example\nHost broken\n HostName 10.0.0.7\n ProxyJump broken\n"+
		"Host web\n HostName web.example\n",
		Host{Name: "db", Address: "db", AgentDisabled: true},
		Host{Name: "reader", Address: "me@db", Profile: "small"},
		Host{Name: "broken", Address: "broken", AgentDisabled: true},
		Host{Name: "web", Address: "web", Profile: "local"})
	for name, want := range map[string]string{
		"db": "disabled", "root@db": "disabled", "db:2222": "disabled", "other": "disabled", "ssh://x@db.example:22": "disabled",
		"root@reader": "disabled", "10.0.0.7": "disabled", "reader": "disabled", "DB": "disabled", "BROKEN": "disabled",
		"db.example.": "disabled", "192.0.2.1": "disabled", "me@[::ffff:192.0.2.1]": "disabled", "second.example": "disabled",
		"192.0.2.2": "", "web": "local", "web.example": "local", "root@web": "local", "db.example:2222": "",
	} {
		got, err := b.AgentProfile(t.Context(), must(b.Resolve(t.Context(), name)))
		if _, ok := errors.AsType[*DisabledError](err); ok {
			got, err = "disabled", nil
		}
		if got != want || err != nil {
			t.Errorf("%s: %q, %v; want %q", name, got, err, want)
		}
	}

	open := must(b.Resolve(t.Context(), "web"))
	must(b.Save(Host{Name: "renamed", Address: "web", AgentDisabled: true}, "web"))
	if _, err := b.AgentProfile(t.Context(), open); err == nil {
		t.Error("the agent works in a pane that was open before")
	}
	if err := b.records.Batch(store.Op{Entry: store.Entry{Key: "host/cut", Value: []byte("{")}}); err != nil {
		t.Fatal(err)
	}
	if _, err := b.AgentProfile(t.Context(), Target{Name: "any"}); err == nil {
		t.Error("the agent works although a record cannot be read")
	}
}

func BenchmarkList5000(b *testing.B) {
	var config strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&config, "Host web-%d\n  HostName 10.0.%d.%d\n  User deploy\n", i, i/250, i%250)
	}
	hostStore := newStore(b, config.String()+"Host *\n  ServerAliveInterval 30\n")
	for b.Loop() {
		if n := len(must(hostStore.List()).Entries); n != 5000 {
			b.Fatal(n)
		}
	}
}
