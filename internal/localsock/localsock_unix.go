//go:build unix

package localsock

import (
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// Socket paths are limited to about 100 bytes. For a longer path, the socket goes in a temporary folder, and a note
// file says where.
const (
	maxPath    = 100
	noteSuffix = ".moved"
	tempPrefix = "hearth-socket-"
)

// Reserve clears what an earlier holder of path left and returns the address to
// bind. The caller must hold a lock that keeps others from reserving it.
func Reserve(path string) (string, error) {
	Release(path)
	if len(path) <= maxPath {
		return path, nil
	}
	base := os.TempDir()
	if len(base) > maxPath/2 {
		base = "/tmp"
	}
	dir, err := os.MkdirTemp(base, tempPrefix)
	if err != nil {
		return "", fmt.Errorf("make a folder for a socket: %w", err)
	}
	address := filepath.Join(dir, "s.sock")
	return address, os.WriteFile(path+noteSuffix, []byte(address), 0o600)
}

// Release removes the socket of path, as far as it can.
func Release(path string) {
	if address, moved := find(path); moved {
		_ = os.Remove(address)
		_ = os.Remove(filepath.Dir(address))
	}
	_ = os.Remove(path + noteSuffix)
	_ = os.Remove(path)
}

// Listen reserves path and listens there.
func Listen(path string) (net.Listener, error) {
	address, err := Reserve(path)
	if err != nil {
		return nil, err
	}
	return net.Listen("unix", address)
}

// Dial connects to whoever listens at path.
func Dial(path string) (Conn, error) {
	address, _ := find(path)
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Net: "unix", Name: address})
	if err != nil {
		return nil, err
	}
	return conn, nil
}

func find(path string) (address string, moved bool) {
	note, err := os.ReadFile(path + noteSuffix)
	if err != nil {
		return path, false
	}
	// After a restart, another user could make a folder of the noted name.
	dir, err := os.Lstat(filepath.Dir(string(note)))
	if err != nil || !dir.IsDir() || !strings.HasPrefix(dir.Name(), tempPrefix) || !ours(dir) {
		return path, false
	}
	return string(note), true
}

func ours(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Geteuid()
}
