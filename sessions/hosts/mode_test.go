package hosts

import (
	"bytes"
	"strings"
	"testing"

	"hearth/sessions/route"
	"hearth/store"
)

func TestTraitsHoldUnderEveryName(t *testing.T) {
	b := newStore(t, "Host alias\n HostName 10.0.0.1\n",
		Host{Name: "web", Address: "10.0.0.1", Group: "Production"},
		Host{Name: "loose", Address: "10.0.0.1", Mode: FullAccess},
		Host{Name: "db", Address: "db.example", Group: "production", Mode: "Read-Only", Color: "purple"},
		Host{Name: "canary", Address: "10.0.0.4", Group: "Production", Mode: ConfirmChanges},
		Host{Name: "lab", Address: "me@10.0.0.2", Mode: FullAccess, Color: "green"})
	must(b.SaveGroup(Group{Name: "PRODUCTION", Color: "Red", Mode: ConfirmEach}))
	production, db := Traits{"red", ConfirmEach, "the group Production"}, Traits{"purple", ReadOnly, "the host db"}
	lab := Traits{"green", FullAccess, "the host lab"}
	for name, want := range map[string]Traits{
		"web": production, "alias": production, "root@10.0.0.1": production, "loose": production,
		"db": db, "second.example": db, "192.0.2.1": db, "canary": {"red", ConfirmChanges, "the host canary"},
		"lab": lab, "me@10.0.0.2": lab, "root@lab": {Color: "green"}, "lab:2222": {Color: "green"}, "10.0.0.3": {},
	} {
		if got := must(b.Traits(t.Context(), must(b.Resolve(t.Context(), name)))); got != want {
			t.Errorf("%s has %+v, want %+v", name, got, want)
		}
	}

	if err := b.records.Batch(store.Op{Entry: store.Entry{Key: "host-group/production", Value: []byte("{")}}); err != nil {
		t.Fatal(err)
	}
	if got := must(b.Traits(t.Context(), must(b.Resolve(t.Context(), "web")))); got.Mode != ReadOnly {
		t.Errorf("a damaged group gives %+v", got)
	}
}

func TestExportCarriesColorsAndModes(t *testing.T) {
	from := newStore(t, "", Host{Name: "web", Address: "10.0.0.1", Group: "Production", Color: "pink"})
	must(from.SaveGroup(Group{Name: "Production", Mode: ReadOnly}))
	data, _, err := from.Export()
	if err != nil {
		t.Fatal(err)
	}
	to := newStore(t, "")
	traits := func() Traits { return must(to.Traits(t.Context(), must(to.Resolve(t.Context(), "web")))) }
	must(to.Import(bytes.NewReader(data), false))
	if got := traits(); got.Color != "pink" || got.Mode != ReadOnly {
		t.Errorf("imported %+v", got)
	}

	looser := strings.Replace(string(data), "read-only", "confirm-changes", 1)
	if result := must(to.Import(strings.NewReader(looser), false)); len(result.Kept) != 1 || traits().Mode != ReadOnly {
		t.Errorf("%+v left %+v", result, traits())
	}
	if _, err := to.Import(strings.NewReader(strings.Replace(string(data), "read-only", "readonly", 1)), true); err == nil {
		t.Error("a misspelt mode was imported")
	}
	must(to.Import(strings.NewReader(looser), true))
	if traits().Mode != ConfirmChanges {
		t.Errorf("replacing left %+v", traits())
	}
}

func TestTraitsAlongARoute(t *testing.T) {
	b := newStore(t, "",
		Host{Name: "lab", Address: "10.0.0.1", Mode: FullAccess, Color: "green"},
		Host{Name: "db", Address: "10.0.0.2:2222", Mode: ReadOnly, Color: "red"})
	for _, c := range []struct {
		from, typed string
		color       Color
		mode        Mode
	}{
		{"lab", "docker exec -it web sh", "green", ""},
		{"lab", "ssh 10.0.0.9", "", ""},
		{"lab", "ssh db", "red", ReadOnly},
		{"lab", "ssh -p 2222 root@10.0.0.2", "red", ReadOnly},
		{"10.0.0.9", "ssh lab", "green", ""},
		{"db", "docker exec -it web sh", "red", ReadOnly},
		{"db", "ssh lab", "green", ReadOnly},
	} {
		hop, _ := route.Parse(strings.Fields(c.typed), "", nil)
		from := must(b.Resolve(t.Context(), c.from))
		if got := must(b.TraitsAlong(t.Context(), &from, route.Route{hop})); got.Color != c.color || got.Mode != c.mode {
			t.Errorf("%s on %s has %+v", c.typed, c.from, got)
		}
	}
}
