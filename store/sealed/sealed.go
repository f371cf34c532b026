// Package sealed encrypts the copies of files that undo needs.
//
// The key is random and lives in a file beside the store, not in it. So the
// store and its backups never hold a readable copy, and nobody is asked for a
// password in the middle of a run.
package sealed

import (
	"crypto/cipher"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"golang.org/x/crypto/chacha20poly1305"
)

// KeyFile is the name of the key's file in the data folder.
const KeyFile = "undo.key"

// ErrWrongKey says that data was sealed under another key, or was changed since.
var ErrWrongKey = errors.New("it is damaged, or was sealed under another " + KeyFile)

// Key seals and opens data. It is safe for concurrent use.
type Key struct {
	aead      cipher.AEAD
	digestKey []byte
}

// LoadKey returns the key of a data folder, and makes one if there is none.
func LoadKey(dataDir string) (*Key, error) {
	path := filepath.Join(dataDir, KeyFile)
	secret, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		secret, err = createKey(path)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use the key of the copies for undo: %w", err)
	}
	aead, err := chacha20poly1305.NewX(secret)
	if err != nil {
		return nil, fmt.Errorf("%s is damaged; delete it to start a new key, which gives up undo for earlier runs", path)
	}
	return &Key{aead, mac(secret, "digest")}, nil
}

// createKey returns the key that another process made, if that came first.
func createKey(path string) ([]byte, error) {
	run := filepath.Join(filepath.Dir(path), "run")
	if err := os.MkdirAll(run, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(run, KeyFile+".lock"))
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	defer lock.Close()
	if secret, err := os.ReadFile(path); !errors.Is(err, fs.ErrNotExist) {
		return secret, err
	}
	secret := random(chacha20poly1305.KeySize)
	draft, err := os.OpenFile(filepath.Join(run, KeyFile), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	_, err = draft.Write(secret)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return nil, err
	}
	return secret, os.Rename(draft.Name(), path)
}

// Seal encrypts data. The result opens only under the same name.
func (k *Key) Seal(name string, data []byte) []byte {
	nonce := random(k.aead.NonceSize())
	return k.aead.Seal(nonce, nonce, data, []byte(name))
}

// Open returns the data that Seal was given, or ErrWrongKey.
func (k *Key) Open(name string, sealed []byte) ([]byte, error) {
	size := k.aead.NonceSize()
	if len(sealed) < size {
		return nil, ErrWrongKey
	}
	data, err := k.aead.Open([]byte{}, sealed[:size], sealed[size:], []byte(name))
	if err != nil {
		return nil, ErrWrongKey
	}
	return data, nil
}

// Digest identifies text. Unlike a plain hash, it cannot be used to guess a password in the text.
func (k *Key) Digest(text string) string { return hex.EncodeToString(mac(k.digestKey, text)) }

func mac(key []byte, text string) []byte {
	h := hmac.New(sha256.New, key)
	h.Write([]byte(text))
	return h.Sum(nil)
}

func random(size int) []byte {
	b := make([]byte, size)
	_, _ = rand.Read(b) // it never fails
	return b
}
