package knowledge

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"hearth/inference"
	"hearth/inference/profile"
)

func (d *fixture) retrieve(use inference.Use, query string, tokens int) (names []string) {
	d.t.Helper()
	excerpts, err := d.Retrieve(d.t.Context(), Query{Use: use, Text: query, Tokens: tokens})
	must(d.t, err)
	for _, e := range excerpts {
		names = append(names, filepath.Base(e.Path))
	}
	return names
}

func TestRetrieveHeedsRolesBudgetAndRelevance(t *testing.T) {
	d := newFixture(t)
	for i := range 9 {
		d.write(fmt.Sprintf("%d.md", i), fmt.Sprintf("Restart the billing service in region %d. %s", i, strings.Repeat("More words. ", 30)))
	}
	d.sync()
	const question = "How do I restart billing?"
	if got := d.retrieve(inference.ForText, question, 4000); got != nil {
		t.Errorf("an unassigned store gave %v", got)
	}
	if got, err := d.Retrieve(t.Context(), Query{
		Use: inference.ForText, Stores: []string{"docs"}, Text: question, Tokens: 4000,
	}); len(got) != 6 {
		t.Errorf("a chosen store gave %v, %v", got, err)
	}
	must(t, d.Assign(t.Context(), "docs", []inference.Use{inference.ForText, inference.ForCoding}))
	for _, c := range []struct {
		use          inference.Use
		query        string
		tokens, want int
	}{
		{inference.ForText, question, 4000, 6},
		{inference.ForText, question, 200, 1},
		{inference.ForText, question, 20, 0},
		{inference.ForAgent, question, 4000, 0},
		{inference.ForText, "Which wine region makes a good dry riesling?", 4000, 0},
	} {
		if got := d.retrieve(c.use, c.query, c.tokens); len(got) != c.want {
			t.Errorf("%+v: %v", c, got)
		}
	}
}

func TestRetrieveWithARealModel(t *testing.T) {
	d := newFixture(t)
	d.realModel()
	d.write("a.md", "Database snapshots are taken each night and kept for thirty days.")
	d.write("b.md", "TLS certificates are renewed by certbot, which then reloads nginx.")
	d.write("c.md", "New colleagues get a laptop and a badge at the front desk.")
	d.sync()
	must(t, d.Assign(t.Context(), "docs", []inference.Use{inference.ForText}))
	for query, want := range map[string]string{
		"how long do we retain postgres backups?":  "[a.md]",
		"the https cert of the web server expired": "[b.md]",
		"what is the tallest mountain in Africa?":  "[]",
		"reverse a linked list in Rust":            "[]",
	} {
		if got := fmt.Sprint(d.retrieve(inference.ForText, query, 4000)); got != want {
			t.Errorf("%q: %s, want %s", query, got, want)
		}
	}
}

func TestAFallbackElsewhereIsDisclosed(t *testing.T) {
	d := newFixture(t)
	here := profile.Profile{Name: "here", Provider: profile.OpenAI, URL: "http://127.0.0.1:1/v1", Model: "m", Trusted: true}
	must(t, d.profiles.Add(here))
	must(t, d.profiles.Add(profile.Profile{Name: "cloud", Provider: profile.OpenAI, URL: here.URL, Model: "m"}))
	if leaves, err := d.Leaves(inference.ForAgent); leaves != "" || err != nil {
		t.Errorf("without a fallback: %q, %v", leaves, err)
	}
	here.Name, here.Fallback = "unsure", "cloud"
	must(t, d.profiles.Add(here))
	must(t, d.profiles.SetRole(inference.ForAgent, here.Name))
	if leaves, err := d.Leaves(inference.ForAgent); !strings.Contains(leaves, "can fall back to the profile cloud") {
		t.Errorf("with one: %q, %v", leaves, err)
	}
	must(t, d.profiles.SetRole(inference.ForJournal, "cloud"))
	if leaves, err := d.Leaves(inference.ForText); !strings.Contains(leaves, "journal role goes to the profile cloud") {
		t.Errorf("with a summary in the cloud: %q, %v", leaves, err)
	}
}

func TestCuttingAQueryBaresNoPartOfASecret(t *testing.T) {
	d := newFixture(t)
	server := d.mockModel("cloud", false)
	d.write("a.md", "Restart billing.")
	d.sync()
	server.Take()
	d.best(strings.Repeat("x ", maxQuery/2-15) + "postgres://app:hunter2hunter2hunter2@db/app")
	if sent := strings.Join(server.Take(), "\n"); !strings.Contains(sent, "postgres") || strings.Contains(sent, "hunter2") {
		t.Errorf("the embedder got %q", sent)
	}
}
