package vault

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zalando/go-keyring"

	"hearth/internal/ask"
	"hearth/internal/testkit/answers"
	"hearth/store"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newStore(t *testing.T, dir string, keychain bool) *store.Store {
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "mocked")
	keyring.MockInit()
	if !keychain {
		keyring.MockInitWithError(errors.New("no keychain"))
	}
	records := store.New(dir)
	t.Cleanup(func() { records.Close() })
	return records
}

func expect(ctx context.Context, t *testing.T, v *Vault, name, want string) {
	t.Helper()
	if got, err := v.Get(ctx, name); got != want || err != nil {
		t.Fatalf("%s is %q, %v; want %q", name, got, err, want)
	}
}

func TestMasterPassword(t *testing.T) {
	dir, nobody := t.TempDir(), t.Context()
	records := newStore(t, dir, false)
	first, second := New(records), New(records)
	must(t, first.Put(answers.Typed(nobody, "", "caf\u00e9"), "a", "the first secret"))
	must(t, first.Put(nobody, "b", "another"))

	if _, err := second.Get(nobody, "absent"); !errors.Is(err, ErrNotFound) {
		t.Errorf("a missing secret gives %v", err)
	}
	if _, err := second.Get(nobody, "a"); !errors.Is(err, ask.ErrNobody) {
		t.Errorf("a locked vault gives %v", err)
	}
	if _, err := second.Get(answers.Typed(nobody, "x", "y", "z", "caf\u00e9"), "a"); err == nil ||
		!strings.Contains(err.Error(), "wrong three times") {
		t.Errorf("wrong passwords give %v", err)
	}
	expect(answers.Typed(nobody, "wrong", "cafe\u0301"), t, second, "a", "the first secret")

	must(t, first.Lock())
	if _, err := second.Get(nobody, "a"); err == nil {
		t.Error("the other process is still unlocked")
	}
	if first.ChangePassword(answers.Typed(nobody, "caf\u00e9")) == nil {
		t.Error("a cancelled change succeeded")
	}
	must(t, first.ChangePassword(answers.Typed(nobody, "caf\u00e9", "new password")))
	if _, err := second.Get(answers.Typed(nobody, "caf\u00e9"), "b"); err == nil {
		t.Error("the old password still works")
	}
	expect(answers.Typed(nobody, "new password"), t, second, "b", "another")

	must(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); bytes.Contains(data, []byte("first secret")) || bytes.Contains(data, []byte("new password")) {
			t.Errorf("%s holds a secret", path)
		}
		return err
	}))
}

func TestKeychain(t *testing.T) {
	records, nobody := newStore(t, t.TempDir(), true), t.Context()
	must(t, New(records).Put(nobody, "a", "secret"))
	expect(nobody, t, New(records), "a", "secret")
	ctx, user := answers.With(nobody, ask.Answer{Text: "password"})
	must(t, New(records).ChangePassword(ctx))
	if asked, _ := user.Seen(); !strings.Contains(asked[0].Text, "earlier backups") {
		t.Errorf("no warning in %q", asked[0].Text)
	}
	if kind, _ := New(records).Protection(); kind != MasterPassword {
		t.Errorf("it is guarded by %s", kind)
	}
	expect(answers.Typed(nobody, "password"), t, New(records), "a", "secret")
}

func TestLostKeychainNamesTheWayOut(t *testing.T) {
	records, nobody := newStore(t, t.TempDir(), true), t.Context()
	stale := New(records)
	must(t, stale.Put(nobody, "a", "secret"))
	keyring.MockInit()
	v := New(records)
	if _, err := v.Get(nobody, "a"); err == nil || !strings.Contains(err.Error(), "hearth vault reset") {
		t.Fatal(err)
	}
	must(t, v.Reset())
	must(t, v.Put(nobody, "b", "new"))
	must(t, stale.Put(nobody, "c", "not under the old key"))
	expect(nobody, t, v, "c", "not under the old key")
	if names, _ := v.Names(); len(names) != 2 {
		t.Errorf("it holds %v", names)
	}
}

func TestDamagedEntrySparesTheOthers(t *testing.T) {
	records, nobody := newStore(t, t.TempDir(), true), t.Context()
	v := New(records)
	must(t, v.Put(nobody, "good", "secret"))
	good, _ := entries.Get(records, "good")
	must(t, records.Batch(entries.Put("swapped", entry{"swapped", good.Sealed}), entries.Put("cut", entry{"cut", good.Sealed[:5]})))
	for _, name := range []string{"swapped", "cut"} {
		if _, err := v.Get(nobody, name); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("%s: %v", name, err)
		}
	}
	expect(nobody, t, v, "good", "secret")
	must(t, v.Put(nobody, "cut", "fixed"))
	expect(nobody, t, v, "cut", "fixed")
}

func TestUnreadableRecordCanBeListedAndForgotten(t *testing.T) {
	records := newStore(t, t.TempDir(), true)
	v := New(records)
	must(t, v.Put(t.Context(), "good", "secret"))
	must(t, records.Batch(store.Op{Entry: store.Entry{Key: "secret/cut", Value: []byte("{")}}))
	if names, err := v.Names(); err != nil || strings.Join(names, " ") != "cut good" {
		t.Errorf("it holds %q, %v", names, err)
	}
	must(t, v.Delete("cut"))
	expect(t.Context(), t, v, "good", "secret")
}

func TestResetLeavesNoKeyInTheKeychain(t *testing.T) {
	records := newStore(t, t.TempDir(), true)
	v := New(records)
	must(t, v.Put(t.Context(), "a", "secret"))
	h, err := headers.Get(records, only)
	must(t, errors.Join(err, v.Reset()))
	if _, err := keyring.Get(keychainService, h.ID); !errors.Is(err, keyring.ErrNotFound) {
		t.Errorf("the keychain gives %v", err)
	}
}

func TestKeychainThatHangsIsGivenUp(t *testing.T) {
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "mocked")
	ctx, cancel := context.WithCancel(t.Context())
	if err := inKeychain(ctx, func() error { cancel(); <-t.Context().Done(); return nil }); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestANewPasswordReplacesTheDataKey(t *testing.T) {
	dir, nobody := t.TempDir(), t.Context()
	records := newStore(t, dir, false)
	first, second := New(records), New(records)
	must(t, first.Put(answers.Typed(nobody, "old"), "a", "kept"))
	expect(answers.Typed(nobody, "old"), t, second, "a", "kept")
	old := first.open
	oldHeader, err := headers.Get(records, only)
	must(t, err)

	must(t, first.ChangePassword(answers.Typed(nobody, "old", "new")))
	must(t, first.Put(nobody, "b", "later"))
	if err := second.Put(nobody, "c", "stale"); !errors.Is(err, ask.ErrNobody) {
		t.Errorf("a process that holds the old key gives %v", err)
	}
	if err := second.write(old.id, nil); !errors.Is(err, errKeyChanged) {
		t.Errorf("a write that began before the change gives %v", err)
	}
	all, err := entries.All(records)
	must(t, err)
	for _, e := range all {
		if _, ok := unseal(old.key, e.Sealed, e.Name); ok {
			t.Errorf("the old key opens %q", e.Name)
		}
	}
	expect(answers.Typed(nobody, "new"), t, second, "a", "kept")
	expect(nobody, t, second, "b", "later")

	must(t, records.Close())
	sealedKey := base64.StdEncoding.EncodeToString(oldHeader.SealedKey)
	must(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(sealedKey)) {
			t.Errorf("%s still holds the old key", path)
		}
		return err
	}))
}
