package backup

import (
	"archive/zip"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zalando/go-keyring"

	"hearth/internal/testkit/answers"
	"hearth/store"
	"hearth/store/config"
	"hearth/store/sealed"
	"hearth/store/vault"
)

// newComputer has an empty keychain, or none.
func newComputer(t *testing.T, keychain bool) config.Dirs {
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "mocked")
	keyring.MockInit()
	if !keychain {
		keyring.MockInitWithError(errors.New("no keychain"))
	}
	return config.DirsUnder(t.TempDir())
}

func vaultOf(t *testing.T, dirs config.Dirs) *vault.Vault {
	records := store.New(dirs.Data)
	t.Cleanup(func() { records.Close() })
	return vault.New(records)
}

func TestAKeychainVaultTravelsUnderAPassphrase(t *testing.T) {
	nobody, from := t.Context(), newComputer(t, true)
	records := store.New(from.Data)
	check(t, vault.New(records).Put(nobody, "db", "the secret"))
	name := filepath.Join(t.TempDir(), "b.zip")
	if _, err := Write(nobody, name, from, records, Options{}); err == nil || exists(name) {
		t.Fatalf("without a passphrase: %v", err)
	}
	_, err := Write(answers.Typed(nobody, "", "phrase"), name, from, records, Options{})
	check(t, errors.Join(err, records.Close()))

	restoreAndRead := func(restoring context.Context, dirs config.Dirs, o Options, reading context.Context) {
		t.Helper()
		_, err := Restore(restoring, name, dirs, o, asItIs)
		check(t, err)
		if got, err := vaultOf(t, dirs).Get(reading, "db"); got != "the secret" {
			t.Errorf("got %q, %v", got, err)
		}
	}
	restoreAndRead(nobody, from, Options{}, nobody)
	restoreAndRead(answers.Typed(nobody, "wrong", "phrase"), newComputer(t, true), Options{}, nobody)
	restoreAndRead(nobody, newComputer(t, true), Options{}, answers.Typed(nobody, "phrase"))
	restoreAndRead(nobody, newComputer(t, false), Options{Passphrase: "phrase"}, answers.Typed(nobody, "phrase"))

	to := newComputer(t, true)
	_, err = Restore(nobody, name, to, Options{Passphrase: "wrong"}, asItIs)
	if !errors.Is(err, vault.ErrWrongPassword) || exists(filepath.Join(to.Data, "store")) {
		t.Errorf("with a wrong passphrase: %v", err)
	}
}

func TestABackupWithoutSecretsLeavesAUsableVault(t *testing.T) {
	from := newComputer(t, true)
	records := store.New(from.Data)
	defer records.Close()
	check(t, vault.New(records).Put(t.Context(), "db", "the secret"))
	name := filepath.Join(t.TempDir(), "b.zip")
	_, err := Write(t.Context(), name, from, records, Options{NoSecrets: true})
	check(t, err)
	to := newComputer(t, true)
	_, err = Restore(t.Context(), name, to, Options{}, asItIs)
	check(t, errors.Join(err, vaultOf(t, to).Put(t.Context(), "new", "another")))
}

func unzipped(t *testing.T, name string) string {
	archive, err := zip.OpenReader(name)
	check(t, err)
	defer archive.Close()
	var all strings.Builder
	for _, f := range archive.File {
		content, err := f.Open()
		check(t, err)
		_, err = io.Copy(&all, content)
		check(t, err)
	}
	return all.String()
}

func TestCopiesForUndoGoOnlySealedAndUnderTheMasterPassword(t *testing.T) {
	nobody, from := t.Context(), newComputer(t, false)
	records := store.New(from.Data)
	defer records.Close()
	check(t, vault.New(records).Put(answers.Typed(nobody, "master"), "db", "the secret"))
	_, err := sealed.LoadKey(from.Data)
	check(t, errors.Join(err, records.Batch(
		store.Table[string]{Name: "run-copy/plain", Version: 1}.Put("/f", "text"),
		store.Table[string]{Name: "run-copy/sealed", Version: 2}.Put("/f", "noise"))))
	key, err := os.ReadFile(filepath.Join(from.Data, sealed.KeyFile))
	check(t, err)

	master := func() context.Context { return answers.Typed(nobody, "master") }
	for _, c := range []struct {
		writing, restoring context.Context
		copies             int
	}{{master(), master(), 1}, {master(), nobody, 0}, {nobody, nobody, 0}} {
		name, to := filepath.Join(t.TempDir(), "b.zip"), newComputer(t, false)
		_, err := Write(c.writing, name, from, records, Options{})
		check(t, err)
		if strings.Contains(unzipped(t, name), string(key)) {
			t.Error("the key is in the clear")
		}
		_, err = Restore(c.restoring, name, to, Options{}, asItIs)
		check(t, err)
		restored := store.New(to.Data)
		copies, err := restored.Scan(copyPrefix)
		check(t, errors.Join(err, restored.Close()))
		got, _ := os.ReadFile(filepath.Join(to.Data, sealed.KeyFile))
		if len(copies) != c.copies || (string(got) == string(key)) != (c.copies == 1) {
			t.Errorf("restored %q, want %d", copies, c.copies)
		}
	}
}
