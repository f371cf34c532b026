// Package vault keeps secrets encrypted in the store.
//
// Every entry is sealed with one random data key. That key is stored sealed
// too, under a key from the system's keychain or from a master password. Changing
// the password replaces the data key in one batch, and so cannot half happen.
package vault

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync"

	"golang.org/x/crypto/chacha20poly1305"

	"hearth/store"
)

// MaxSecret is the length of the longest secret, in bytes.
const MaxSecret = 64 << 10

// ErrNotFound says that the vault has no secret of that name.
var ErrNotFound = errors.New("no such secret in the vault")

type entry struct {
	Name   string `json:"name"`
	Sealed []byte `json:"sealed"`
}

var (
	entries = store.Table[entry]{Name: "secret", Version: 1}
	headers = store.Table[header]{Name: "vault", Version: 1}
	// locks holds a value that changes whenever any process locks the vault.
	locks = store.Table[string]{Name: "vault-lock", Version: 1}
)

const only = "main" // the id of the one header and the one lock

// Vault is safe for concurrent use. It asks to be unlocked, through the
// context's ask.Asker, only when a secret is read or written.
type Vault struct {
	records *store.Store
	// unlocking is held while the user is asked, so that they are asked once.
	unlocking chan struct{}

	mu   sync.Mutex
	open unlocked
}

// unlocked is the data key, for as long as the vault's id and lock stay the same.
type unlocked struct {
	key      []byte
	id, lock string
}

// New returns the vault in a store, locked.
func New(records *store.Store) *Vault {
	return &Vault{records: records, unlocking: make(chan struct{}, 1)}
}

// Names lists the secrets, damaged ones too; that needs no unlocking.
func (v *Vault) Names() ([]string, error) {
	all, err := v.records.Scan(entries.Name + "/")
	names := make([]string, len(all))
	for i, e := range all {
		names[i] = strings.TrimPrefix(e.Key, entries.Name+"/")
	}
	return names, err
}

// Get returns a secret.
func (v *Vault) Get(ctx context.Context, name string) (string, error) {
	e, err := entries.Get(v.records, name)
	if errors.Is(err, store.ErrNotFound) {
		return "", ErrNotFound
	} else if err != nil {
		return "", err
	}
	open, err := v.key(ctx)
	if err != nil {
		return "", err
	}
	if now, err := entries.Get(v.records, name); err == nil {
		e = now // the password may have been changed while the user was asked
	}
	secret, ok := unseal(open.key, e.Sealed, name)
	if !ok {
		return "", fmt.Errorf("the vault's entry %q is damaged; the others are whole, and saving this one again replaces it", name)
	}
	return string(secret), nil
}

// Unlock opens the vault now, if there is one, for work that will have nobody to ask.
func (v *Vault) Unlock(ctx context.Context) error {
	protection, err := v.Protection()
	if err == nil && protection != None {
		_, err = v.key(ctx)
	}
	return err
}

// Put saves a secret, and makes the vault if there is none.
func (v *Vault) Put(ctx context.Context, name, secret string) error {
	if len(secret) > MaxSecret {
		return fmt.Errorf("the secret is over %d KiB, which is more than any key or password", MaxSecret>>10)
	}
	open, err := v.key(ctx)
	if err != nil {
		return err
	}
	return v.write(open.id, func() ([]store.Op, error) {
		// Deleting first has the store erase the secret that this one replaces.
		return []store.Op{entries.Delete(name), entries.Put(name, entry{name, seal(open.key, []byte(secret), name)})}, nil
	})
}

// Delete forgets a secret; that needs no unlocking.
func (v *Vault) Delete(name string) error {
	unlock, err := entries.Lock(v.records) // or a change of password could bring it back
	if err != nil {
		return err
	}
	defer unlock()
	return v.records.Batch(entries.Delete(name))
}

// Lock makes every Hearth process unlock the vault again.
func (v *Vault) Lock() error {
	v.mu.Lock()
	v.open = unlocked{}
	v.mu.Unlock()
	return v.records.Batch(locks.Put(only, rand.Text()))
}

// Reset deletes the vault and all its secrets, for when its key is lost.
func (v *Vault) Reset() error {
	names, err := v.Names()
	if err != nil {
		return err
	}
	h, headerErr := headers.Get(v.records, only)
	ops := []store.Op{headers.Delete(only)}
	for _, name := range names {
		ops = append(ops, entries.Delete(name))
	}
	if err := v.records.Batch(ops...); err != nil {
		return err
	}
	if headerErr == nil && h.Password == nil {
		forgetKeychain(h.ID)
	}
	return nil
}

// seal encrypts a value, and binds it to its name so that entries cannot be swapped.
func seal(key, value []byte, name string) []byte {
	cipher, _ := chacha20poly1305.NewX(key) // our keys have the right size
	nonce := random(cipher.NonceSize())
	return cipher.Seal(nonce, nonce, value, []byte(name))
}

func unseal(key, sealed []byte, name string) ([]byte, bool) {
	cipher, err := chacha20poly1305.NewX(key)
	if err != nil || len(sealed) < cipher.NonceSize() {
		return nil, false
	}
	value, err := cipher.Open(nil, sealed[:cipher.NonceSize()], sealed[cipher.NonceSize():], []byte(name))
	return value, err == nil
}

func random(size int) []byte {
	bytes := make([]byte, size)
	_, _ = rand.Read(bytes) // it never fails
	return bytes
}
