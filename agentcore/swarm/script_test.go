package swarm

import (
	"errors"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hearth/store/policy"
)

func TestABannerIsNoMask(t *testing.T) {
	for script, reads := range map[string]bool{
		"# *********\necho '*** disks ***'\ndf -h\n": true, "echo '*** go ***'\nrm ***\n": false, "echo password=***\n": false,
	} {
		if doubt := WhyNotReadOnly(script); (doubt == "") != reads {
			t.Errorf("%q: %q", script, doubt)
		}
	}
}

func TestASavedSumOrNameTellsNothingOfASecret(t *testing.T) {
	f := realFleet(t)
	spec := Spec{
		Hosts:      names(3),
		Script:     `[ $LC_HOST = h0 ] && echo password=tiger || echo password=horse`,
		ScriptName: "token=tiger",
		Mode:       "full-access",
	}
	live := f.ends(f.start(spec), "done, done, done")
	saved, err := f.Load(live.ID)
	must(t, err)
	if saved.Title != "token=***" {
		t.Errorf("it is saved as %q", saved.Title)
	}
	groups := Compare(saved.Rows)
	if len(groups) != 2 || groups[0].Host != "h0" || groups[0].Sum == crc32.ChecksumIEEE([]byte("password=tiger\n")) {
		t.Errorf("%+v", groups)
	}
}

func TestAnInvalidPolicyStopsEvenAScriptThatReads(t *testing.T) {
	spec := Spec{Here: true, Script: "uptime"}
	if err := spec.Permitted(policy.Parse("swrm = false"), true); !errors.As(err, new(*policy.DeniedError)) {
		t.Errorf("got %v", err)
	}
	must(t, spec.Permitted(policy.Parse("swarm = false\nai = false"), true))
}

func TestASavedRowMasksTheHostsSecretFiles(t *testing.T) {
	f := realFleet(t)
	must(t, os.WriteFile(filepath.Join(f.server.Home, ".pgpass"), []byte("db:5432:app:app:walnut7Tree\n"), 0o600))
	live := f.ends(f.script("cut -d: -f5 .pgpass; rm .pgpass", "h0"), "done")
	saved, err := f.Load(live.ID)
	must(t, err)
	if got := saved.Rows[0].Output; strings.TrimSpace(got) != "***" {
		t.Errorf("saved %q", got)
	}
}
