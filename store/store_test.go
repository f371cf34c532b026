package store

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

func ok(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	ok(err)
	return value
}

func put(key, value string) Op { return Op{Entry{key, []byte(value)}, Put} }

func open(t *testing.T, dir string) *Store {
	s := New(dir)
	t.Cleanup(func() { ok(s.Close()) })
	return s
}

func TestOwnerAndGuestAlike(t *testing.T) {
	dir := filepath.Join(t.TempDir(), strings.Repeat("long", 40))
	owner, client := open(t, dir), open(t, dir)
	if _, err := os.Stat(dir); err == nil {
		t.Fatal("the store opened before its first request")
	}
	for i, s := range []*Store{owner, client} {
		notes := Table[string]{Name: fmt.Sprint("note", i), Version: 1}
		ok(s.Batch(notes.Put("b", "two"), notes.Insert("a", "one"), notes.Put("c", "gone"), put(notes.Name+"s/x", "other")))
		ok(s.Batch(notes.Delete("c"), notes.Insert("a", "one")))
		if err := s.Batch(notes.Put("d", "lost"), notes.Insert("a", "clash")); !errors.Is(err, ErrExists) {
			t.Errorf("a clash gives %v", err)
		}
		if _, err := notes.Get(s, "d"); !errors.Is(err, ErrNotFound) {
			t.Errorf("half a batch gives %v", err)
		}
		if got := must(notes.All(s)); !slices.Equal(got, []string{"one", "two"}) {
			t.Errorf("got %q", got)
		}
	}
	if mode := must(os.Stat(dir)).Mode().Perm(); mode != 0o700 {
		t.Errorf("mode %o", mode)
	}
}

func TestOwnersComeAndGo(t *testing.T) {
	dir := t.TempDir()
	var all sync.WaitGroup
	for writer := range 8 {
		all.Go(func() {
			for i := range 4 {
				s := New(dir)
				ok(errors.Join(s.Batch(put(fmt.Sprint(writer, i), "v")), s.Close()))
			}
		})
	}
	all.Wait()
	if got := len(must(open(t, dir).Scan(""))); got != 32 {
		t.Errorf("%d of 32 writes are there", got)
	}
}

func TestRefusedUntouched(t *testing.T) {
	for _, c := range []struct {
		files   string
		content []byte // nil removes
		want    string
	}{
		{formatFile, []byte("2\n"), "newer Hearth"},
		{formatFile, nil, "damaged"},
		{"MANIFEST-*", bytes.Repeat([]byte("junk"), 100), "damaged"},
		{"MANIFEST-*", []byte{}, "damaged"},
		{"marker.manifest*", nil, "damaged"},
		{"*.sst", bytes.Repeat([]byte("junk"), 100), "damaged"},
		{"*.sst", nil, "damaged"},
		{"*.log", []byte("junk"), "damaged"},
		{"*.log", nil, "damaged"},
	} {
		dir := t.TempDir()
		for _, key := range []string{"in a table", "in the log"} {
			s := New(dir)
			ok(errors.Join(s.Batch(put(key, "v")), s.Close()))
		}
		for _, path := range must(filepath.Glob(filepath.Join(dir, "store", c.files))) {
			ok(os.Remove(path))
			if c.content != nil {
				ok(os.WriteFile(path, c.content, 0o600))
			}
		}
		ok(os.RemoveAll(filepath.Join(dir, "store", "LOCK")))
		before := contents(dir)
		if err := open(t, dir).Batch(put("k", "w")); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s of %d bytes: got %v", c.files, len(c.content), err)
		}
		if !maps.Equal(before, contents(dir)) {
			t.Errorf("%s of %d bytes: the store was changed", c.files, len(c.content))
		}
	}
}

func TestAFlippedBitIsReportedInOneLine(t *testing.T) {
	dir := t.TempDir()
	for _, key := range []string{"in a table", "in the log"} {
		s := New(dir)
		ok(errors.Join(s.Batch(put(key, "v")), s.Close()))
	}
	path := must(filepath.Glob(filepath.Join(dir, "store", "*.sst")))[0]
	table := must(os.ReadFile(path))
	table[10] ^= 1
	ok(os.WriteFile(path, table, 0o600))
	if _, err := open(t, dir).Scan(""); err == nil || !strings.Contains(err.Error(), "damaged") || strings.Contains(err.Error(), "\n") {
		t.Errorf("got %v", err)
	}
}

func contents(dir string) map[string]string {
	files := map[string]string{}
	for _, path := range must(filepath.Glob(filepath.Join(dir, "store", "*"))) {
		files[path] = must(os.Stat(path)).ModTime().String() + string(must(os.ReadFile(path)))
	}
	return files
}

func TestNewerRecordIsRefused(t *testing.T) {
	s := open(t, t.TempDir())
	ok(s.Batch(Table[int]{"note", 2}.Put("a", 1)))
	if _, err := (Table[string]{"note", 1}).Get(s, "a"); err == nil || !strings.Contains(err.Error(), "newer Hearth") {
		t.Errorf("got %v", err)
	}
}

func TestADamagedRecordSparesTheOthers(t *testing.T) {
	for _, damage := range []string{"{", "", "null", "{}", `{"version":1}`, `{"version":1,"record":7}`} {
		s, notes := open(t, t.TempDir()), Table[string]{"note", 1}
		var reported []string
		s.OnUnreadable(func(e *UnreadableError) { reported = append(reported, e.Key()) })
		ok(s.Batch(put("note/a", damage), notes.Put("b", "fine")))
		for range 2 {
			if all := must(notes.All(s)); !slices.Equal(all, []string{"fine"}) {
				t.Errorf("%q: got %q", damage, all)
			}
		}
		if !slices.Equal(reported, []string{"note/a"}) || len(must(s.Damaged())) != 1 || !notes.Damaged(s, "a") {
			t.Errorf("%q: reported %q", damage, reported)
		}
	}
}

func TestADeletedValueLeavesTheDisk(t *testing.T) {
	dir := t.TempDir()
	onDisk := func(value string) bool {
		for _, content := range contents(dir) {
			if strings.Contains(content, value) {
				return true
			}
		}
		return false
	}
	values := []string{"9f3Kq0ZxWm1Lb7Tc", "Hd82nVp4Ry6Ej5Gs", "uA0oI3wQ7zX1kM9e"} // none repeats, so compression hides none
	s := New(dir)
	ok(errors.Join(s.Batch(put("note/old", values[0]), put("other/kept", values[1])), s.Close()))
	s = New(dir)
	ok(s.Batch(put("note/new", values[2])))
	if !onDisk(values[0]) || !onDisk(values[2]) {
		t.Fatal("this test cannot see the values")
	}
	ok(s.Batch(must(Table[string]{"note", 1}.DeleteUnder(s, ""))...))
	ok(s.Close())
	if onDisk(values[0]) || onDisk(values[2]) || string(must(open(t, dir).Get("other/kept"))) != values[1] {
		t.Error("a deleted value is still there, or a kept one is gone")
	}
}

func TestFullDiskReadsAndLaterWrites(t *testing.T) {
	dir := t.TempDir()
	s := New(dir)
	ok(errors.Join(s.Batch(put("old", "v")), s.Close()))
	room := false
	d := &database{path: filepath.Join(dir, "store"), hasRoom: func(string, int64) bool { return room }}
	ok(d.open())
	write := request{Verb: verbBatch, Ops: []Op{put("new", "v")}}
	if _, err := d.do(write); err == nil || !strings.Contains(err.Error(), "is full") || len(must(d.do(request{Verb: verbScan}))) != 1 {
		t.Errorf("got %v", err)
	}
	room = true
	must(d.do(write))
	ok(d.close())
	if got := must(open(t, dir).Scan("")); len(got) != 2 {
		t.Errorf("got %v", got)
	}
}
