package hosts

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func exported(b *Store) string {
	data, _, err := b.Export()
	return string(must(data, err))
}

func TestExportComesBackWhole(t *testing.T) {
	file := exported(newStore(t, "Host nas\n", Host{
		Name: "café", Group: "R&D 👨\u200d🎨", Address: "::1", User: "me", Port: 2, IdentityFile: "~/key", Jump: "a,b", ForwardAgent: true,
		LocalForwards: []string{"1:h:2"}, RemoteForwards: []string{"3:h:4"},
		DynamicForwards: []string{"5"}, Profile: "p", AgentDisabled: true,
	}))
	for form, text := range map[string]string{
		"clean": file, "BOM": "\ufeff" + file, "CRLF": strings.ReplaceAll(file, "\n", "\r\n"), "blank lines": "\n\n" + file + "\n\n",
		"capitals": strings.ReplaceAll(file, `"agent_disabled"`, `"Agent_Disabled"`),
		"UTF-16":   must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(file)),
	} {
		b := newStore(t, "")
		if result, err := b.Import(strings.NewReader(text), false); err != nil || result.Added != 1 || exported(b) != file {
			t.Errorf("%s: %v, %v, %s", form, result, err, exported(b))
		}
	}
}

func TestImportReplacesOnlyWhenTold(t *testing.T) {
	b := newStore(t, "", Host{Name: "same", Address: "a"}, Host{Name: "mine", Address: "old"})
	const file = `{"hosts": [{"name": "same", "address": "a", "local_forwards": []}, {"name": "mine", "address": "new"}, {"address": "c"}]}`
	got := must(b.Import(strings.NewReader(file), false)).String()
	if got != "1 added, 0 replaced, 1 unchanged, 1 kept as they were (mine first)" || must(b.Find("mine")).Address != "old" {
		t.Error(got)
	}
	got = must(b.Import(strings.NewReader(file), true)).String()
	if got != "0 added, 1 replaced, 2 unchanged" || must(b.Find("mine")).Address != "new" {
		t.Error(got)
	}
}

func TestBadFileImportsNothing(t *testing.T) {
	b := newStore(t, "")
	before := exported(b)
	for file, want := range map[string]string{
		"":                            "line 1",
		"Host web\n":                  "not in the form",
		"[]":                          "not in the form",
		"{}":                          `no "hosts"`,
		"{\"hosts\": [\n{},\n]}":      "line 3",
		`{"version": 2, "things": 1}`: "newer Hearth",
		`{"hosts": [{"address": "a", "disable_agent": true}]}`:       "disable_agent",
		`{"hosts": [{"address": "a", "port": "22"}]}`:                "port",
		`{"hosts": [{"address": "a"}, {"name": "b"}]}`:               `host 2 ("b"): address`,
		`{"hosts": [{"address": "a"}, {"address": "me@a"}]}`:         "twice",
		"{\"hosts\": [{\"name\": \"caf\xe9\", \"address\": \"a\"}]}": "UTF-8",
		strings.Repeat(" ", maxImport+1):                             "over 16 MiB",
	} {
		if _, err := b.Import(strings.NewReader(file), true); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q gives %v, want %q", file, err, want)
		}
	}
	if exported(b) != before {
		t.Error(exported(b))
	}
}

func TestImportOfManyHosts(t *testing.T) {
	var file bytes.Buffer
	for i := range 5000 {
		fmt.Fprintf(&file, `,{"address": "web-%d"}`, i)
	}
	b := newStore(t, "")
	must(b.Import(strings.NewReader(`{"hosts": [`+file.String()[1:]+"]}"), false))
	if n := len(must(b.List()).Entries); n != 5000 {
		t.Errorf("%d are listed", n)
	}
}

func TestAnImportGrantsNoFullAccess(t *testing.T) {
	b := newStore(t, "")
	const file = `{"version":1,"hosts":[{"name":"web","address":"192.0.2.1","group":"lab","mode":"full-access"}],
		"groups":[{"name":"lab","color":"red","mode":"full-access"}]}`
	result, err := b.Import(strings.NewReader(file), true)
	host, _ := b.Find("web")
	groups, _ := b.Groups()
	if err != nil || result.Asking != 2 || host.Mode != "" || groups["lab"].Mode != "" || groups["lab"].Color != "red" {
		t.Errorf("%v, %v: %+v, %+v", result, err, host, groups)
	}
}
