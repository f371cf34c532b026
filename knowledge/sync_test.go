package knowledge

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"hearth/store"
)

func (d *fixture) fill(files int) {
	for i := range files {
		d.write(fmt.Sprintf("n%d.txt", i), fmt.Sprintf("filler note number%d", i))
	}
}

func documents(texts []string) []string {
	return slices.DeleteFunc(texts, func(text string) bool { return slices.Contains(probes, text) })
}

func TestSyncTouchesOnlyWhatChanged(t *testing.T) {
	d := newFixture(t)
	server := d.mockModel("mock", true)
	d.fill(100)
	d.write("guide.md", "# Travel\nThe car is blue.\n# Health\nSee a doctor.\n")
	d.write("old.txt", "walrus")
	if r := d.sync(); r.Added != 102 || r.Chunks != 103 || r.Embedded != 103 || r.Unfinished {
		t.Fatalf("%+v", r)
	}
	first, _ := d.state("docs")
	d.finds("automobile", "guide.md")
	server.Take()

	d.write("n1.txt", "filler note number1") // only its time changes
	d.write("guide.md", "# Travel\nThe car is blue.\n# Health\nEat rhubarb.\n")
	must(t, os.Remove(filepath.Join(d.root, "old.txt")))
	if r := d.sync(); r.Added != 0 || r.Changed != 1 || r.Removed != 1 || r.Chunks != 102 {
		t.Errorf("%+v", r)
	}
	if sent := documents(server.Take()); len(sent) != 1 || !strings.Contains(sent[0], "rhubarb") {
		t.Errorf("embedded %q", sent)
	}
	second, _ := d.state("docs")
	if second.Base != first.Base || second.Recent == "" || len(second.Dead) != 2 {
		t.Errorf("a small change wrote %+v", second.Dead)
	}
	d.finds("rhubarb", "guide.md")
	d.finds("walrus", "")
	d.finds("physician", "")
	if vectors, _ := d.records.Scan(store.Bulk + "knowledge-vector/"); len(vectors) != 102 {
		t.Errorf("%d vectors are stored", len(vectors))
	}
	d.sync()
	if third, _ := d.state("docs"); third.Base != second.Base || third.Recent != second.Recent {
		t.Error("a sync without changes wrote a segment")
	}

	must(t, d.Remove(t.Context(), "docs"))
	left, _ := d.records.Scan(store.Bulk)
	if _, err := os.Stat(d.folder("docs")); len(left) > 0 || err == nil {
		t.Errorf("%d records are left; the index: %v", len(left), err)
	}
}

func TestAChangedModelIsNeverMixed(t *testing.T) {
	d := newFixture(t)
	d.write("guide.md", "The car is blue.")
	d.sync()
	server := d.mockModel("one", true)
	for _, change := range []func(){func() {}, func() { server.SetModel("two") }, func() { d.mockModel("three", true).SetModel("three") }} {
		change()
		if name, note := d.best("automobile"); name != "" || !strings.Contains(note, "keywords only") {
			t.Errorf("before the sync: %q, %q", name, note)
		}
		d.finds("blue", "guide.md")
		if r := d.sync(); r.NewVectors != 1 {
			t.Errorf("%+v", r)
		}
		d.finds("automobile", "guide.md")
	}
	if vectors, _ := d.records.Scan(store.Bulk + "knowledge-vector/"); len(vectors) != 1 {
		t.Errorf("%d vectors are stored", len(vectors))
	}
}

func TestAFailedEmbeddingLeavesKeywordsAndGoesOn(t *testing.T) {
	d := newFixture(t)
	server := d.mockModel("mock", true)
	d.fill(80)
	var requests atomic.Int32
	server.Before(func([]string) bool { return requests.Add(1) <= 2 })
	if r, err := d.Sync(t.Context(), "docs", nil); err == nil || r.Problem == "" || r.Embedded != embedBatch-1 {
		t.Fatalf("%+v, %v", r, err)
	}
	if name, note := d.best("number79"); name != "n79.txt" || !strings.Contains(note, "refused by the test") {
		t.Errorf("%q, %q", name, note)
	}
	server.Before(nil)
	if r := d.sync(); r.NewVectors != 80-embedBatch || r.Embedded != 80 || r.Problem != "" {
		t.Errorf("%+v", r)
	}
}

func TestStopKeepsWhatWasDone(t *testing.T) {
	d := newFixture(t)
	d.fill(5)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := d.Sync(ctx, "docs", func(p Progress) {
		if p.Stage == Indexing {
			cancel()
		}
	})
	if _, note := d.best("filler"); !errors.Is(err, context.Canceled) || !strings.Contains(note, "not finished") {
		t.Errorf("%v, %q", err, note)
	}
	if r := d.sync(); r.Added != 0 || r.Files != 5 {
		t.Errorf("%+v", r)
	}
}

func TestALostIndexIsMadeAgainWithoutEmbedding(t *testing.T) {
	d := newFixture(t)
	server := d.mockModel("mock", true)
	d.write("guide.md", "The car is blue.")
	d.sync()
	server.Take()
	must(t, os.RemoveAll(d.dir))
	d.finds("automobile", "guide.md")
	if sent := documents(server.Take()); len(sent) != 1 {
		t.Errorf("embedded %q", sent)
	}
}

func TestSecretsAreNeitherStoredNorSent(t *testing.T) {
	const secret = "hunter2-Zq81-long"
	d := newFixture(t)
	server := d.mockModel("mock", true)
	d.write("app.conf", "host = db1\npassword = "+secret+"\n")
	d.write(".env", "X="+secret)
	d.sync()
	all := strings.Join(server.Take(), "\n")
	records, err := d.records.Scan("")
	must(t, err)
	for _, r := range records {
		all += string(r.Value)
	}
	if strings.Contains(all, secret) || !strings.Contains(all, "db1") {
		t.Error("the secret is there, or its file is not")
	}
	d.finds(secret, "")
}

func (d *fixture) watch() {
	ctx, cancel := context.WithCancel(d.t.Context())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		d.Watch(ctx, 20*time.Millisecond, func(err error) { d.t.Error(err) })
	}()
	d.t.Cleanup(func() { cancel(); <-ended })
}

func (d *fixture) until(what string, done func() bool) {
	d.t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			d.t.Fatal("never: " + what)
		}
	}
}

func TestWatchFollowsFilesFoldersAndSources(t *testing.T) {
	d := newFixture(t)
	comes := func(query, want string) {
		t.Helper()
		d.until(query+" in "+want, func() bool { got, _ := d.best(query); return got == want })
	}
	d.write("a.txt", "alpha")
	d.watch()
	comes("alpha", "a.txt")
	d.write("new/deep/b.txt", "bravo")
	comes("bravo", "b.txt")
	d.write("new/deep/b.txt", "charlie")
	comes("charlie", "b.txt")
	d.write(".gitignore", "new/\n")
	comes("charlie", "")

	single := filepath.Join(t.TempDir(), "single.txt")
	for _, word := range []string{"delta", "echo", "foxtrot"} { // saved as editors do
		must(t, errors.Join(os.WriteFile(single+".tmp", []byte(word), 0o600), os.Rename(single+".tmp", single)))
		if word == "delta" {
			must(t, d.Add(t.Context(), "docs", []string{single}))
		}
		comes(word, "single.txt")
	}
}

func TestWatchSendsNoStoreToANewCloud(t *testing.T) {
	d := newFixture(t)
	d.write("a.txt", "alpha")
	cloud := d.mockModel("cloud", false)
	d.watch()
	d.until("a problem", func() bool { s, _ := d.Find("docs"); return strings.Contains(s.Problem, "sync it yourself") })
	d.finds("alpha", "a.txt")
	if sent := cloud.Take(); len(sent) > 0 {
		t.Errorf("sent %q", sent)
	}
	if r := d.sync(); r.Embedded != 1 {
		t.Errorf("%+v", r)
	}
}

func TestWatchLeavesAStoppedStoreAloneUntilItIsSynced(t *testing.T) {
	d := newFixture(t)
	d.write("a.txt", "alpha")
	d.Stop("docs")
	d.watch()
	must(t, d.Add(t.Context(), "later", []string{d.root}))
	d.until("the other store", func() bool { s, _ := d.Find("later"); return s.Files == 1 })
	d.finds("alpha", "")
	d.sync()
	d.write("b.txt", "bravo")
	d.until("bravo", func() bool { got, _ := d.best("bravo"); return got == "b.txt" })
}
