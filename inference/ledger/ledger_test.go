package ledger

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"hearth/store"
	"hearth/store/config"
)

func aged(t *testing.T, keep config.Privacy, ages ...time.Duration) (Ledger, []Entry) {
	t.Helper()
	records := store.New(t.TempDir())
	t.Cleanup(func() { records.Close() })
	l := New(records, keep)
	var all []Entry
	for _, age := range ages {
		e, err := l.Add(Entry{Time: time.Now().Add(-age), Profile: "p", Bytes: 10, Masked: 1}, "text")
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, e)
	}
	return l, all
}

func ids(t *testing.T, l Ledger, most int) (found []string) {
	t.Helper()
	all, err := l.Since(time.Time{}, most)
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range all {
		found = append(found, e.ID)
	}
	return found
}

func TestTextsAndEntriesGoWhenTheirTimeIsOver(t *testing.T) {
	const day = 24 * time.Hour
	l, all := aged(t, config.Privacy{LedgerDays: 7, LedgerTextHours: 30}, 0, day, 2*day, 9*day)
	if got := ids(t, l, 0); !slices.Equal(got, []string{all[0].ID, all[1].ID, all[2].ID}) || len(ids(t, l, 2)) != 2 {
		t.Errorf("listed %v", got)
	}
	if _, err := l.Text(all[2]); !errors.Is(err, ErrTextGone) {
		t.Errorf("an old text, before pruning: %v", err)
	}
	if err := l.Prune(); err != nil {
		t.Fatal(err)
	}
	files, _ := os.ReadDir(l.dir)
	if _, err := l.Find(all[3].ID); err == nil || len(files) != 2 {
		t.Errorf("after pruning: %v, %d texts", err, len(files))
	}
	if info, err := files[0].Info(); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("a text is %v, %v", info, err)
	}
	if today, err := l.Today(); err != nil || today != (Totals{Prompts: 1, Bytes: 10, Masked: 1}) {
		t.Errorf("today is %+v, %v", today, err)
	}
	if err := l.Clear(); err != nil {
		t.Fatal(err)
	}
	files, _ = os.ReadDir(l.dir)
	if len(files) > 0 || len(ids(t, l, 0)) > 0 {
		t.Error("Clear left something")
	}
}

func TestNoTextIsKeptForZeroHours(t *testing.T) {
	l, _ := aged(t, config.Privacy{LedgerDays: 1}, 0)
	if files, _ := os.ReadDir(l.dir); len(files) > 0 || len(ids(t, l, 0)) != 1 {
		t.Errorf("texts %v", files)
	}
}

func TestTheOldestTextsGoPastTheSize(t *testing.T) {
	l, all := aged(t, config.Privacy{LedgerTextHours: 1}, 0, time.Minute)
	if err := errors.Join(os.Truncate(filepath.Join(l.dir, all[1].ID), maxTexts), l.Prune()); err != nil {
		t.Fatal(err)
	}
	_, newer := l.Text(all[0])
	if _, older := l.Text(all[1]); newer != nil || !errors.Is(older, ErrTextGone) {
		t.Errorf("got %v and %v", newer, older)
	}
}
