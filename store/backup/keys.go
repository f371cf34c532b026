package backup

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"hearth/internal/ask"
	"hearth/store"
	"hearth/store/sealed"
	"hearth/store/vault"
)

const passphraseTries = 3

// keys are the keys that a backup carries, each under its passphrase.
type keys struct {
	// Vault is set if the system's keychain guarded the vault. A master password needs no entry, since its locked key
	// is among the records.
	Vault *vault.LockedKey `json:"vault,omitempty"`
	Undo  *vault.LockedKey `json:"undo,omitempty"`
	// UndoDigest lets the computer that still has the key for undo restore without the passphrase.
	UndoDigest []byte `json:"undo_sha256,omitempty"`
}

// lockKeys gets the passphrase if one is needed, and puts the keys under it.
func lockKeys(ctx context.Context, dataDir string, records *store.Store, entries []store.Entry, o Options) (k keys, _ error) {
	secrets := vault.New(records)
	protection, err := secrets.Protection()
	if err != nil {
		protection = vault.None // a damaged header is copied unchanged
	}
	undoKey, err := os.ReadFile(filepath.Join(dataDir, sealed.KeyFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return k, err
	}
	hasUndo := len(undoKey) > 0 && hasSealedCopies(entries)

	passphrase := o.Passphrase
	switch {
	case protection == vault.Keychain && hasSecrets(entries):
		k.Vault, passphrase, err = lockVaultKey(ctx, secrets, passphrase)
	case protection == vault.MasterPassword && passphrase != "":
		err = secrets.CheckPassword(passphrase)
		if errors.Is(err, vault.ErrWrongPassword) {
			err = errors.New("the vault has a master password, which is also the backup's passphrase; give that one")
		}
	case protection == vault.MasterPassword && hasUndo:
		text := "It protects the copies for undo in this backup. Leave it empty to leave them out."
		passphrase, err = askOptional(ctx, ask.Question{Title: "Master password", Text: text}, secrets.CheckPassword)
	default:
		err = nil
	}
	if err == nil && hasUndo && passphrase != "" {
		k.Undo = vault.LockKey(sealed.KeyFile, undoKey, passphrase)
		k.UndoDigest = digest(undoKey)
	}
	return k, err
}

func lockVaultKey(ctx context.Context, secrets *vault.Vault, passphrase string) (*vault.LockedKey, string, error) {
	const otherwise = "or leave the secrets out with --no-secrets"
	if err := secrets.Unlock(ctx); err != nil {
		return nil, "", fmt.Errorf("the system's keychain did not open the vault; try again in your desktop session, %s", otherwise)
	}
	q := ask.Question{
		Kind: ask.NewSecret, Title: "Choose a passphrase for the backup", Accept: "Back up",
		Text: "It opens the saved passwords and keys on another computer, and cannot be recovered.",
	}
	for try := 0; passphrase == ""; try++ {
		if try == passphraseTries {
			return nil, "", errors.New("the passphrase cannot be empty; choose one, " + otherwise)
		}
		answer, err := ask.From(ctx).Ask(ctx, q)
		if errors.Is(err, ask.ErrNobody) {
			return nil, "", errors.New("the vault's secrets need a passphrase, and there is no terminal to ask on; " +
				"give it with --passphrase-file, " + otherwise)
		}
		if err != nil {
			return nil, "", err
		}
		passphrase, q.Problem = answer.Text, "It cannot be empty."
	}
	key, err := secrets.ExportKey(ctx, passphrase)
	return key, passphrase, err
}

// askOptional returns a passphrase that check accepts, or "" if there is nobody to ask or the answer is empty.
func askOptional(ctx context.Context, q ask.Question, check func(string) error) (string, error) {
	q.Kind, q.Accept = ask.Secret, "Unlock"
	for range passphraseTries {
		answer, err := ask.From(ctx).Ask(ctx, q)
		if errors.Is(err, ask.ErrNobody) || err == nil && answer.Text == "" {
			return "", nil
		}
		if err == nil {
			err = check(answer.Text)
		}
		if !errors.Is(err, vault.ErrWrongPassword) {
			return answer.Text, err
		}
		q.Problem = "That is not it."
	}
	return "", fmt.Errorf("%w; try again", vault.ErrWrongPassword)
}

func digest(key []byte) []byte {
	sum := sha256.Sum256(key)
	return sum[:]
}

// check fails unless the passphrase opens the keys, of which there is at least one.
func (k keys) check(passphrase string) error {
	locked := k.Vault
	if locked == nil {
		locked = k.Undo
	}
	_, err := locked.Unlock(passphrase)
	return err
}

// unlock makes the vault and the copies for undo of a staged home usable on this computer, and says what the user must know.
func (k keys) unlock(ctx context.Context, stage, dataDir, passphrase string) (notes []string, err error) {
	records := store.New(stage)
	defer func() { err = errors.Join(err, records.Close()) }()
	secrets := vault.New(records)
	protection, _ := secrets.Protection() // a damaged header is reported when a secret is needed
	vaultIsShut := protection == vault.Keychain && secrets.Unlock(ctx) != nil
	undoKey, _ := os.ReadFile(filepath.Join(dataDir, sealed.KeyFile)) // a new computer has none
	undoIsShut := k.Undo != nil && !bytes.Equal(digest(undoKey), k.UndoDigest)

	if passphrase != "" && (k.Vault != nil || k.Undo != nil) {
		err = k.check(passphrase)
	} else if undoIsShut || vaultIsShut && k.Vault != nil {
		text := "It is the one chosen for the backup, or the master password of that time. Leave it empty to go on without."
		passphrase, err = askOptional(ctx, ask.Question{Title: "The backup's passphrase", Text: text}, k.check)
	}
	if err != nil {
		return nil, err
	}
	if vaultIsShut {
		note, err := k.openVault(ctx, secrets, passphrase)
		if err != nil {
			return nil, err
		}
		notes = append(notes, note)
	}
	switch {
	case k.Undo == nil:
		return notes, nil
	case undoIsShut && passphrase == "":
		return append(notes, "Without the passphrase, the edits of the restored runs cannot be undone."), dropCopies(records)
	case undoIsShut:
		if undoKey, err = k.Undo.Unlock(passphrase); err != nil {
			return nil, err
		}
	}
	return notes, writeFile(filepath.Join(stage, sealed.KeyFile), bytes.NewReader(undoKey))
}

func (k keys) openVault(ctx context.Context, secrets *vault.Vault, passphrase string) (note string, _ error) {
	if k.Vault == nil {
		return "The saved passwords and keys do not open here, since this backup left their key in a keychain. " +
			"Make a new backup where that keychain is, or start afresh with `hearth vault reset`.", nil
	}
	protection, err := secrets.ImportKey(ctx, k.Vault, passphrase)
	if protection == vault.Keychain {
		return "The vault's key is now in this computer's keychain.", err
	}
	return "The backup's passphrase is now the vault's master password.", err
}
