package profile

import (
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"hearth/inference"
	"hearth/store"
)

func served(name string) Profile {
	return Profile{Name: name, Provider: OpenAI, URL: "http://localhost:1/v1", Model: "m"}
}

func registryOf(t *testing.T, dir string, all ...Profile) *Registry {
	t.Helper()
	records := store.New(dir)
	t.Cleanup(func() { records.Close() })
	r := NewRegistry(records)
	for _, p := range all {
		succeed(t, r.Add(p))
	}
	return r
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestOrderOfChoice(t *testing.T) {
	vectors := served("vectors")
	vectors.Embeds = true
	r := registryOf(t, t.TempDir(), vectors)
	if _, err := r.Choose("", "", inference.ForText); !errors.Is(err, inference.ErrNoProfile) {
		t.Fatalf("an embedding model became the default: %v", err)
	}
	for _, name := range []string{"first", "coder", "host", "picked"} {
		succeed(t, r.Add(served(name)))
	}
	succeed(t, r.SetRole(inference.ForCoding, "coder"))
	for _, c := range []struct {
		explicit, connection string
		use                  inference.Use
		want                 string
	}{
		{"picked", "host", inference.ForCoding, "picked"},
		{"", "host", inference.ForCoding, "host"},
		{"", "", inference.ForCoding, "coder"},
		{"", "", inference.ForAgent, "coder"}, {"", "", inference.ForText, "first"}, {"", "", "", "first"},
	} {
		if p, err := r.Choose(c.explicit, c.connection, c.use); err != nil || p.Name != c.want {
			t.Errorf("%+v: got %q, %v", c, p.Name, err)
		}
	}
	_, gone := r.Choose("", "removed", inference.ForAgent)
	for i, err := range []error{
		gone, r.SetDefault("vectors"), r.SetRole(inference.ForText, "vectors"),
		r.SetRole(inference.ForEmbedding, "first"), r.SetRole("cook", "first"),
	} {
		if err == nil {
			t.Errorf("case %d was accepted", i)
		}
	}
}

func TestWhatNamesAProfileFollowsIt(t *testing.T) {
	mine := served("mine")
	mine.Trusted = true
	mine.Fallback = "cloud"
	mine.FallbackUnasked = true
	r := registryOf(t, t.TempDir(), served("cloud"), mine)
	succeed(t, errors.Join(r.SetRole(inference.ForAgent, "cloud"), r.SetDefault("cloud")))
	_, err := r.Spend(served("cloud"), 5, 2)
	succeed(t, err)
	if err := r.Update("cloud", served("mine")); err == nil {
		t.Fatal("a rename replaced another profile")
	}
	succeed(t, r.Update("cloud", served("far")))
	roles, _ := r.Roles()
	mine, _ = r.Find("mine")
	spent, _ := r.Spent(served("far"))
	if roles != (Roles{Default: "far", Agent: "far"}) || mine.Fallback != "far" || spent.Input != 5 {
		t.Fatalf("after the rename: %+v, fallback %q, %+v", roles, mine.Fallback, spent)
	}
	succeed(t, errors.Join(r.Remove("far"), r.Add(served("far"))))
	roles, _ = r.Roles()
	mine, _ = r.Find("mine")
	spent, _ = r.Spent(served("far"))
	if roles != (Roles{Default: "mine"}) || mine.Limits != (Limits{}) || spent.Input != 0 {
		t.Fatalf("a namesake inherited: %+v, %+v, %+v", roles, mine.Limits, spent)
	}
}

func TestFallbackNeedsALocalProfileAndAnother(t *testing.T) {
	r := registryOf(t, t.TempDir(), served("cloud"))
	for fallback, trusted := range map[string]bool{"cloud": false, "mine": true, "none": true} {
		p := served("mine")
		p.Fallback, p.Trusted = fallback, trusted
		if r.Add(p) == nil {
			t.Errorf("%+v was accepted", p)
		}
	}
}

func TestNoTokenIsLostBetweenProcesses(t *testing.T) {
	dir, p := t.TempDir(), served("p")
	var spenders sync.WaitGroup
	for range 4 {
		r := registryOf(t, dir)
		spenders.Go(func() {
			for range 10 {
				if _, err := r.Spend(p, 3, 1); err != nil {
					t.Error(err)
				}
			}
		})
	}
	spenders.Wait()
	if spent, err := registryOf(t, dir).Spent(p); err != nil || spent.Input != 120 || spent.Output != 40 {
		t.Fatalf("got %+v, %v", spent, err)
	}
}

func TestCycles(t *testing.T) {
	day := func(date string) time.Time {
		at, err := time.ParseInLocation(time.DateOnly, date, time.Local)
		succeed(t, err)
		return at.Add(time.Hour)
	}
	p := Profile{Limits: Limits{Quota: Quota{Tokens: 2_000_000, Days: 7, From: "2027-03-01", InputPrice: 2, OutputPrice: 10}}}
	used := tally{Input: 1_000_000, Output: 500_000, Last: day("2027-03-09")}
	for now, want := range map[string]string{
		"2027-03-14": "1,500,000 of 2,000,000 tokens (75%), costing 7.00; resets on 2027-03-15",
		"2027-03-15": "0 of 2,000,000 tokens (0%); resets on 2027-03-22",
		"2027-02-25": "resets on 2027-03-01",
	} {
		if got := p.spent(used, day(now)).String(); !strings.HasSuffix(got, want) {
			t.Errorf("on %s: %s", now, got)
		}
	}
	if level := p.spent(used, used.Last).Level; level != QuotaWarning {
		t.Errorf("the level is %d", level)
	}
}

func TestBadLimitsAreNamed(t *testing.T) {
	for want, l := range map[string]Limits{
		"preset": {Preset: "x"}, "tokenizer": {Tokenizer: "x"}, "input limit": {InputLimit: 5}, "timeout": {TimeoutMinutes: -2},
		"negative": {Quota: Quota{Tokens: -1}}, "warnings": {Quota: Quota{WarnAt: 90, AlarmAt: 50}}, "cycle": {Quota: Quota{Days: -1}},
		"date": {Quota: Quota{From: "1/2/27"}}, "price": {Quota: Quota{InputPrice: -1}},
	} {
		if err := l.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", want, err)
		}
	}
	succeed(t, errors.Join(Limits{Quota: Quota{WarnAt: 95}}.Check(), Limits{Quota: Quota{AlarmAt: 50}}.Check()))
}
