//go:build !linux

package vault

import (
	"context"
	"runtime"
)

// keychainIsOpen reports whether the keychain can be read without a prompt of its own. On macOS, asking can bring one up.
func keychainIsOpen(context.Context) bool { return runtime.GOOS == "windows" }
