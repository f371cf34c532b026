package shellhistory

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"testing"
	"time"

	"hearth/inference/mask"
	"hearth/sessions"
	"hearth/store"
	"hearth/store/config"
)

type secrets struct{}

func (secrets) ReadSecrets(context.Context) {}
func (secrets) Masker() (*mask.Masker, error) {
	return &mask.Masker{Shared: mask.NewKnown("from-the-vault"), Pattern: regexp.MustCompile(`CUST-\d+`)}, nil
}

func open(t *testing.T, limit int) *History {
	records := store.New(t.TempDir())
	h := New(records, secrets{})
	h.Apply(config.History{Enabled: true, MaxCommands: limit})
	t.Cleanup(func() {
		h.Close()
		records.Close()
	})
	return h
}

func add(h *History, texts ...string) {
	for i, text := range texts {
		h.Add(sessions.Command{Text: text, Started: time.Unix(int64(1000+i), 0), Passwords: []string{"letmein"}})
	}
}

func expect(t *testing.T, h *History, want ...string) {
	t.Helper()
	entries, err := h.List()
	var got []string
	for _, e := range entries {
		got = append(got, e.Command)
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestPrivateLinesAreLeftOut(t *testing.T) {
	h := open(t, 100)
	add(h, "ls -l", " ls private", "\tls private", "export DB_PASSWORD=tr0ub4dor3xyz", "curl https://me:s3cr3tpw@example.org",
		"echo from-the-vault", "letmein", "grep CUST-12 log", "echo \x1b[2J", "echo '*** done ***'", "for i in 1\ndo :\ndone")
	expect(t, h, "ls -l", "echo '*** done ***'", "for i in 1\ndo :\ndone")
}

func TestNothingIsKeptWhileItIsOff(t *testing.T) {
	h := open(t, 100)
	add(h, "before")
	h.Apply(config.History{MaxCommands: 100})
	add(h, "after")
	expect(t, h, "before")
}

func TestTheOldestGoPastTheLimit(t *testing.T) {
	h := open(t, 3)
	for i := range 20 {
		h.Add(sessions.Command{Text: fmt.Sprint("echo ", i), Started: time.Unix(int64(i), 0)})
		h.flush()
	}
	expect(t, h, "echo 17", "echo 18", "echo 19")
	if stored, _ := records.All(h.store); len(stored) > 6 {
		t.Errorf("the store holds %d", len(stored))
	}
}

func TestRemoveTakesOnlyWhatMatches(t *testing.T) {
	h := open(t, 100)
	add(h, "git push", "make", "Git PULL --rebase", "git pull")
	if n, err := h.Remove(Filter{Words: []string{"pull", "GIT"}}.Matches); n != 2 || err != nil {
		t.Errorf("removed %d, %v", n, err)
	}
	expect(t, h, "git push", "make")
}
