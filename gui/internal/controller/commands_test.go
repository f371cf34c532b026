package controller

import (
	"path/filepath"
	"testing"

	"hearth/sessions"
	"hearth/sessions/hosts"
	"hearth/vt"
)

func TestRunningAgainAsksWhereTheMeaningMayDiffer(t *testing.T) {
	for line, asks := range map[string]bool{
		"make test": false, "[ a != b ] && ! false": false, "echo done!": false, "sudo !!": true, "rm !$": true, "^old^new": true,
	} {
		origin := vt.Origin{Text: line, Dir: "/srv"}
		if doubt := rerunWarning(origin, true, sessions.Ready); (doubt != "") != asks {
			t.Errorf("for %q the doubt is %q", line, doubt)
		}
		if rerunWarning(origin, false, sessions.Ready) == "" {
			t.Errorf("%q would run elsewhere without a question", line)
		}
	}
}

func TestAFileOpensWhereItsCommandRan(t *testing.T) {
	web := &hosts.Target{}
	web.Name = "web"
	for _, c := range []struct {
		origin  vt.Origin
		host    *hosts.Target
		refused bool
	}{
		{origin: vt.Origin{Text: "make", Dir: "/src"}},
		{origin: vt.Origin{Text: "make", Host: "web", Dir: "/srv"}, host: web},
		{origin: vt.Origin{Text: "make", Host: "db", Dir: "/srv"}, refused: true},
		{origin: vt.Origin{Text: "ssh db make", Dir: "/src"}, refused: true},
	} {
		place, err := placeOfCommand(c.origin, nil, web)
		if (err != nil) != c.refused || place.Host != c.host || err == nil && place.Dir != c.origin.Dir {
			t.Errorf("%+v gives %+v, %v", c.origin, place, err)
		}
	}
}

func TestTheWelcomeIsGivenOnce(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "data")
	if first, second := claimWelcome(folder), claimWelcome(folder); !first || second {
		t.Errorf("first %v, second %v", first, second)
	}
}
