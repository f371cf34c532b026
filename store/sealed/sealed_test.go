package sealed

import (
	"bytes"
	"errors"
	"sync"
	"testing"
)

func load(t *testing.T, dir string) *Key {
	key, err := LoadKey(dir)
	if err != nil {
		t.Error(err)
	}
	return key
}

func TestDataOpensOnlyWithItsKeyAndName(t *testing.T) {
	dir := t.TempDir()
	sealed := load(t, dir).Seal("a", []byte("PASSWORD=hunter2"))
	if bytes.Contains(sealed, []byte("hunter2")) {
		t.Fatal("the data is readable")
	}
	if data, err := load(t, dir).Open("a", sealed); err != nil || string(data) != "PASSWORD=hunter2" {
		t.Errorf("got %q, %v", data, err)
	}
	_, otherName := load(t, dir).Open("b", sealed)
	_, otherKey := load(t, t.TempDir()).Open("a", sealed)
	_, cut := load(t, dir).Open("a", sealed[:5])
	for _, err := range []error{otherName, otherKey, cut} {
		if !errors.Is(err, ErrWrongKey) {
			t.Errorf("got %v", err)
		}
	}
}

func TestFirstUsersAgreeOnOneKey(t *testing.T) {
	dir := t.TempDir()
	digests := make([]string, 8)
	var group sync.WaitGroup
	for i := range digests {
		group.Go(func() { digests[i] = load(t, dir).Digest("x") })
	}
	group.Wait()
	for _, digest := range digests {
		if digest != digests[0] {
			t.Fatalf("the keys differ: %q", digests)
		}
	}
}
