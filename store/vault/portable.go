package vault

import (
	"context"
	"crypto/rand"
	"errors"
)

// ErrWrongPassword says that a password does not open a key.
var ErrWrongPassword = errors.New("the passphrase is wrong")

// LockedKey is a key under a password. Unlike one in the keychain, it can go to another computer.
type LockedKey struct{ header }

// LockKey encrypts a key. The id says what it is for.
func LockKey(id string, key []byte, password string) *LockedKey {
	h := header{ID: id}
	h.lock(key, password)
	return &LockedKey{h}
}

// Unlock returns the key, or ErrWrongPassword.
func (k *LockedKey) Unlock(password string) ([]byte, error) {
	if k.Password == nil || !k.Password.valid() {
		return nil, errors.New("the key is damaged")
	}
	key, ok := unseal(k.Password.derive(password), k.SealedKey, k.ID)
	if !ok {
		return nil, ErrWrongPassword
	}
	return key, nil
}

// CheckPassword fails with ErrWrongPassword unless it is given the vault's master password.
func (v *Vault) CheckPassword(password string) error {
	h, err := headers.Get(v.records, only)
	if err == nil {
		_, err = (&LockedKey{h}).Unlock(password)
	}
	return err
}

// ExportKey returns the key of a vault, which must exist, under a passphrase.
func (v *Vault) ExportKey(ctx context.Context, passphrase string) (*LockedKey, error) {
	if _, err := headers.Get(v.records, only); err != nil {
		return nil, err
	}
	open, err := v.key(ctx)
	if err != nil {
		return nil, err
	}
	return LockKey(open.id, open.key, passphrase), nil
}

// ImportKey makes a restored vault open on this computer. With the passphrase, the key goes into the keychain.
// Without it, or without a keychain, the passphrase becomes the master password.
func (v *Vault) ImportKey(ctx context.Context, exported *LockedKey, passphrase string) (Protection, error) {
	if passphrase != "" {
		key, err := exported.Unlock(passphrase)
		if err != nil {
			return None, err
		}
		// A new ID leaves the keychain's entries for other vaults alone.
		h, outer := header{ID: rand.Text()}, random(keySize)
		if saveToKeychain(ctx, h.ID, outer) == nil {
			h.SealedKey = seal(outer, key, h.ID)
			return Keychain, v.records.Batch(headers.Put(only, h))
		}
	}
	return MasterPassword, v.records.Batch(headers.Put(only, exported.header))
}
