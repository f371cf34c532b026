// Package revocation reads the files that ssh's RevokedHostKeys option names: a list of public keys,
// or a key revocation list (KRL) as `ssh-keygen -k` writes it.
package revocation

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"

	"hearth/internal/bom"
)

const maxFile = 128 << 20

// Revoked reports whether a file revokes a key. For a certificate, its key and its authority's key count too.
// As in ssh, a file that is missing or damaged is an error, and no key should then be accepted.
func Revoked(path string, key ssh.PublicKey) (bool, error) {
	file, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFile+1))
	if err != nil {
		return false, err
	}
	if len(data) > maxFile {
		return false, fmt.Errorf("it is over %d MiB", maxFile>>20)
	}
	if body, isKRL := bytes.CutPrefix(data, []byte(krlMagic)); isKRL {
		return inKRL(body, key)
	}
	return inList(string(data), key)
}

// plainKeys returns the wire form of a key, or of a certificate's key and its authority's.
func plainKeys(key ssh.PublicKey) [][]byte {
	if cert, ok := key.(*ssh.Certificate); ok {
		return [][]byte{cert.Key.Marshal(), cert.SignatureKey.Marshal()}
	}
	return [][]byte{key.Marshal()}
}

func inList(text string, key ssh.PublicKey) (bool, error) {
	keys := plainKeys(key)
	for i, line := range strings.Split(bom.Trim(text), "\n") {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		listed, _, _, _, err := ssh.ParseAuthorizedKey([]byte(line))
		if err != nil {
			return false, fmt.Errorf("line %d is not a public key", i+1)
		}
		if contains(keys, plainKeys(listed)[0]) {
			return true, nil
		}
	}
	return false, nil
}

func contains(all [][]byte, wanted []byte) bool {
	return slices.ContainsFunc(all, func(one []byte) bool { return bytes.Equal(one, wanted) })
}
