package hosts

import (
	"context"
	"errors"
	"net/netip"
	"slices"
	"testing"
	"time"

	"hearth/store"
)

// lookUpInTable stands in for DNS.
func lookUpInTable(_ context.Context, _, host string) ([]netip.Addr, error) {
	if host == "db.example" || host == "second.example" {
		host = "192.0.2.1"
	}
	address, err := netip.ParseAddr(host)
	if err != nil {
		return nil, err
	}
	return []netip.Addr{address}, nil
}

func TestDamagedRecordKeepsItsAgentOff(t *testing.T) {
	b := newStore(t, "",
		Host{Name: "prod", Address: "10.0.0.1", AgentDisabled: true},
		Host{Name: "again", Address: "10.0.0.1"},
		Host{Name: "web", Address: "10.0.0.2"})
	if err := b.records.Batch(store.Op{Entry: store.Entry{Key: "host/prod", Value: []byte("{")}}); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{"prod": true, "again": true, "root@10.0.0.1": true, "web": false, "10.0.0.3": false} {
		_, err := b.AgentProfile(t.Context(), must(b.Resolve(t.Context(), name)))
		if _, disabled := errors.AsType[*DisabledError](err); disabled != want || !want && err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	if listing := must(b.List()); len(listing.Entries) != 2 || len(listing.Problems) != 1 {
		t.Errorf("%+v", listing)
	}
	if err := b.Remove("prod"); err != nil || len(must(b.List()).Problems) != 0 {
		t.Errorf("removing it: %v", err)
	}
}

func TestNamesOfOneMachine(t *testing.T) {
	b := newStore(t, "Host alias\n HostName 10.0.0.1\n",
		Host{Name: "db", Address: "alias"},
		Host{Name: "other-port", Address: "10.0.0.1:2222"},
		Host{Name: "other-network", Address: "10.0.0.1", Jump: "bastion"},
		Host{Name: "inside", Address: "localhost", Jump: "db"})
	if got := b.Names(t.Context(), "root@10.0.0.1", nil); !slices.Equal(got, []string{"root@10.0.0.1", "db", "alias"}) {
		t.Error(got)
	}
	resolver := must(b.Resolver(b.ConfigFile))
	for pair, same := range map[[2]string]bool{
		{"db", "inside"}: true, {"db", "alias"}: true, {"DB.example", "192.0.2.1"}: true,
		{"db", "other-port"}: false, {"db", "other-network"}: false, {"a@db", "b@db"}: false,
	} {
		if accounts := resolver.Accounts(t.Context(), pair[:]); (accounts[0] == accounts[1]) != same {
			t.Errorf("%v: %v", pair, accounts)
		}
	}
}

func TestOldNamesLeadToTheRenamedHost(t *testing.T) {
	b := newStore(t, "", Host{Name: "db", Address: "10.0.0.1"}, Host{Name: "next", Address: "10.0.0.2"})
	before := time.Now()
	must(b.Save(Host{Name: "db-old", Address: "10.0.0.1"}, "db"))
	must(b.Save(Host{Name: "db", Address: "10.0.0.2"}, "next"))
	if got := must(b.ResolveSince(t.Context(), "me@db:2222", before)).Settings.Target(); got != "me@10.0.0.1:2222" {
		t.Errorf("the earlier db is %s", got)
	}
	must(b.Save(Host{Name: "last", Address: "10.0.0.1", Profile: "local"}, "db-old"))
	if got := must(b.ProfileOf("root@db-old")); got != "local" {
		t.Errorf("a chat from before the rename gets the profile %q", got)
	}
	if got := must(b.ResolveSince(t.Context(), "db", time.Now())).Settings.HostName; got != "10.0.0.2" {
		t.Errorf("the present db is %s", got)
	}
}
