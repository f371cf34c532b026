package vault

import (
	"context"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/zalando/go-keyring"
)

const keychainService = "Hearth vault"

// keychainAvailable keeps the library from starting a session bus of its
// own, on a server or over ssh.
func keychainAvailable() bool {
	if runtime.GOOS != "linux" || os.Getenv("DBUS_SESSION_BUS_ADDRESS") != "" {
		return true
	}
	dir := os.Getenv("XDG_RUNTIME_DIR")
	_, err := os.Stat(filepath.Join(dir, "bus"))
	return dir != "" && err == nil
}

// inKeychain stops waiting when ctx ends, since a locked keychain may show a
// prompt that nobody answers.
func inKeychain(ctx context.Context, call func() error) error {
	if !keychainAvailable() {
		return errors.New("there is no session bus")
	}
	done := make(chan error, 1)
	go func() { done <- call() }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func saveToKeychain(ctx context.Context, id string, key []byte) error {
	return inKeychain(ctx, func() error { return keyring.Set(keychainService, id, hex.EncodeToString(key)) })
}

func readKeychain(ctx context.Context, id string) ([]byte, error) {
	var text string
	err := inKeychain(ctx, func() (err error) {
		text, err = keyring.Get(keychainService, id)
		return err
	})
	if err != nil {
		return nil, err
	}
	return hex.DecodeString(text)
}

// forgetKeychain is only cleanup, so it neither fails nor waits long.
func forgetKeychain(id string) {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	_ = inKeychain(ctx, func() error { return keyring.Delete(keychainService, id) })
}
