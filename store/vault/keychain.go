package vault

import (
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"runtime"

	"github.com/zalando/go-keyring"
)

const keychainService = "Hearth vault"

// keychainWithinReach keeps the library from starting a session bus of its
// own, on a server or over ssh.
func keychainWithinReach() bool {
	if runtime.GOOS != "linux" || os.Getenv("DBUS_SESSION_BUS_ADDRESS") != "" {
		return true
	}
	dir := os.Getenv("XDG_RUNTIME_DIR")
	_, err := os.Stat(filepath.Join(dir, "bus"))
	return dir != "" && err == nil
}

func saveToKeychain(id string, key []byte) error {
	return keyring.Set(keychainService, id, hex.EncodeToString(key))
}

func readKeychain(id string) ([]byte, error) {
	if !keychainWithinReach() {
		return nil, errors.New("there is no session bus")
	}
	text, err := keyring.Get(keychainService, id)
	if err != nil {
		return nil, err
	}
	return hex.DecodeString(text)
}

// forgetKeychain tidies up; a key that stays behind opens nothing any more.
func forgetKeychain(id string) { _ = keyring.Delete(keychainService, id) }
