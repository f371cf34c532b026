package vault

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"runtime/debug"

	"golang.org/x/crypto/argon2"
	"golang.org/x/crypto/chacha20poly1305"
	"golang.org/x/text/unicode/norm"

	"hearth/internal/ask"
	"hearth/store"
)

const (
	keySize = chacha20poly1305.KeySize
	tries   = 3
)

// header says how the data key is protected.
type header struct {
	ID        string `json:"id"`
	SealedKey []byte `json:"sealed_key"`
	// Password is nil where the keychain holds the key.
	Password *argon `json:"argon2id,omitempty"`
}

type argon struct {
	Salt    []byte `json:"salt"`
	Passes  uint32 `json:"passes"`
	KiB     uint32 `json:"kib"`
	Threads uint8  `json:"threads"`
}

// derive normalises the password, since keyboards differ in how they spell "é".
func (a *argon) derive(password string) []byte {
	defer debug.FreeOSMemory()
	return argon2.IDKey([]byte(norm.NFC.String(password)), a.Salt, a.Passes, a.KiB, a.Threads, keySize)
}

func (a *argon) valid() bool {
	return a.Passes >= 1 && a.Passes <= 64 && a.KiB <= 4<<20 && a.Threads >= 1
}

// Protection says how the vault's key is protected.
type Protection string

// The kinds of protection.
const (
	None           Protection = "none" // there is no vault yet
	Keychain       Protection = "keychain"
	MasterPassword Protection = "master password"
)

// Protection says what guards the vault.
func (v *Vault) Protection() (Protection, error) {
	switch h, err := headers.Get(v.records, only); {
	case errors.Is(err, store.ErrNotFound):
		return None, nil
	case h.Password != nil:
		return MasterPassword, err
	default:
		return Keychain, err
	}
}

func (v *Vault) turn(ctx context.Context) (done func(), err error) {
	select {
	case v.unlocking <- struct{}{}:
		return func() { <-v.unlocking }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// key returns the data key, unlocking or making the vault if need be.
func (v *Vault) key(ctx context.Context) (unlocked, error) {
	done, err := v.turn(ctx)
	if err != nil {
		return unlocked{}, err
	}
	defer done()
	lock, err := locks.Get(v.records, only)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return unlocked{}, err
	}
	v.mu.Lock()
	open := v.open
	v.mu.Unlock()

	h, err := headers.Get(v.records, only)
	switch {
	case errors.Is(err, store.ErrNotFound):
		h, open.key, err = v.create(ctx, true)
	case err == nil && (open.id != h.ID || open.lock != lock):
		open.key, err = h.unlock(ctx, "Hearth needs to open its vault.")
	}
	if err != nil {
		return unlocked{}, err
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	v.open = unlocked{open.key, h.ID, lock}
	return v.open, nil
}

func (v *Vault) create(ctx context.Context, tryKeychain bool) (header, []byte, error) {
	h, key := header{ID: rand.Text()}, random(keySize)
	if outer := random(keySize); tryKeychain && saveToKeychain(ctx, h.ID, outer) == nil {
		h.SealedKey = seal(outer, key, h.ID)
	} else if ctx.Err() != nil {
		return h, nil, ctx.Err()
	} else if err := h.setPassword(ctx, key); err != nil {
		return h, nil, err
	}
	err := v.records.Batch(headers.Insert(only, h))
	if errors.Is(err, store.ErrExists) {
		err = errors.New("another Hearth made the vault meanwhile; try again, with its password")
	}
	return h, key, err
}

func (h *header) setPassword(ctx context.Context, key []byte) error {
	q := ask.Question{
		Kind: ask.NewSecret, Title: "Choose a master password", Accept: "Save",
		Text: "It encrypts the passwords and keys that Hearth keeps, and cannot be recovered.",
	}
	if h.SealedKey != nil && h.Password == nil {
		q.Text += " The keychain's key is then deleted, and earlier backups that have no passphrase lose their secrets with it."
	}
	for range tries {
		answer, err := ask.From(ctx).Ask(ctx, q)
		if err != nil {
			return err
		}
		if answer.Text != "" {
			h.lock(key, answer.Text)
			return nil
		}
		q.Problem = "It cannot be empty."
	}
	return errors.New("the master password cannot be empty")
}

func (h *header) lock(key []byte, password string) {
	h.Password = &argon{Salt: random(16), Passes: 3, KiB: 64 << 10, Threads: 4} // RFC 9106's second choice
	h.SealedKey = seal(h.Password.derive(password), key, h.ID)
}

// unlock shows reason with its question.
func (h header) unlock(ctx context.Context, reason string) ([]byte, error) {
	const lastResort = "`hearth vault reset` deletes the vault and starts a new one"
	if h.Password == nil {
		outer, err := readKeychain(ctx, h.ID)
		if key, ok := unseal(outer, h.SealedKey, h.ID); ok {
			return key, nil
		} else if ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err == nil {
			err = errors.New("its key does not fit")
		}
		return nil, fmt.Errorf("the system's keychain did not open the vault (%w); try again in your desktop session, or else %s",
			err, lastResort)
	}
	if !h.Password.valid() {
		return nil, errors.New("the vault's header is damaged; restore a backup, or else " + lastResort)
	}
	q := ask.Question{Kind: ask.Secret, Title: "Master password", Text: reason, Accept: "Unlock"}
	for range tries {
		answer, err := ask.From(ctx).Ask(ctx, q)
		if err != nil {
			return nil, fmt.Errorf("the vault is locked: %w", err)
		}
		if key, ok := unseal(h.Password.derive(answer.Text), h.SealedKey, h.ID); ok {
			return key, nil
		}
		q.Problem = "That is not the master password."
	}
	return nil, errors.New("the master password was wrong three times, and nothing has changed; if it is lost, " + lastResort)
}

// ChangePassword asks for the master password, if there is one, and for a new
// one. A vault that the keychain guarded is guarded by the password from then on.
// It gets a new data key, so the old password and an old backup open nothing that is stored now.
func (v *Vault) ChangePassword(ctx context.Context) error {
	done, err := v.turn(ctx)
	if err != nil {
		return err
	}
	defer done()
	h, err := headers.Get(v.records, only)
	if errors.Is(err, store.ErrNotFound) {
		_, _, err = v.create(ctx, false)
		return err
	} else if err != nil {
		return err
	}
	key, err := h.unlock(ctx, "The present one comes first.")
	if err != nil {
		return err
	}
	// The new ID makes other processes drop the key that they hold.
	next, nextKey := h, random(keySize)
	next.ID = rand.Text()
	if err := next.setPassword(ctx, nextKey); err != nil {
		return err
	}
	if err := v.write(h.ID, func() ([]store.Op, error) { return v.resealed(key, next, nextKey) }); err != nil {
		return err
	}
	v.mu.Lock()
	if v.open.id == h.ID {
		v.open.key, v.open.id = nextKey, next.ID
	}
	v.mu.Unlock()
	if h.Password == nil {
		forgetKeychain(h.ID)
	}
	return nil
}

// resealed returns the writes that put every entry under a new key. A damaged entry stays as it is.
func (v *Vault) resealed(oldKey []byte, h header, key []byte) ([]store.Op, error) {
	all, _, err := entries.Scan(v.records, "")
	if err != nil {
		return nil, err
	}
	// Deleting a record first has the store erase its old value from the disk.
	ops := []store.Op{headers.Delete(only), headers.Put(only, h)}
	for _, e := range all {
		if secret, ok := unseal(oldKey, e.Sealed, e.Name); ok {
			ops = append(ops, entries.Delete(e.Name), entries.Put(e.Name, entry{e.Name, seal(key, secret, e.Name)}))
		}
	}
	return ops, nil
}

var errKeyChanged = errors.New("the vault was reset or got another password meanwhile, so nothing was changed; try again")

// write stores what prepare returns, if the vault still has this ID. No other write runs meanwhile, in any process.
func (v *Vault) write(id string, prepare func() ([]store.Op, error)) error {
	unlock, err := entries.Lock(v.records)
	if err != nil {
		return err
	}
	defer unlock()
	if h, err := headers.GetOrZero(v.records, only); err != nil || h.ID != id {
		return cmp.Or(err, errKeyChanged)
	}
	ops, err := prepare()
	if err != nil {
		return err
	}
	return v.records.Batch(ops...)
}
