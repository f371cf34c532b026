// Package knownhosts reads and extends known_hosts files as OpenSSH does.
// Unlike x/crypto's reader, it passes over damaged lines.
package knownhosts

import (
	"bufio"
	"bytes"
	"crypto/hmac"
	"crypto/sha1"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"hearth/internal/bom"
	"hearth/sessions/sshconfig"
)

const maxFile = 256 << 20

// Marker says what a line means.
type Marker string

// The kinds of line.
const (
	Plain     Marker = ""
	Authority Marker = "@cert-authority"
	Revoked   Marker = "@revoked"
)

// Entry is one line.
type Entry struct {
	Marker Marker
	Key    ssh.PublicKey
	File   string
	Line   int
}

// Place is file:line.
func (e Entry) Place() string { return fmt.Sprintf("%s:%d", e.File, e.Line) }

// Entries are the lines for one host.
type Entries []Entry

// Lookup finds the lines for name, which is host or [host]:port. With an error, it still returns what it could read.
func Lookup(files []string, name string) (Entries, error) {
	var found Entries
	var failures error
	for _, file := range files {
		f, err := os.Open(file)
		if err == nil {
			err = found.scan(f, strings.ToLower(name))
			f.Close()
		}
		if !errors.Is(err, fs.ErrNotExist) {
			failures = errors.Join(failures, err)
		}
	}
	return found, failures
}

func (es *Entries) scan(f *os.File, name string) error {
	lines := bufio.NewScanner(io.LimitReader(f, maxFile))
	lines.Buffer(nil, maxFile+1)
	for n := 1; lines.Scan(); n++ {
		fields := strings.Fields(bom.Trim(lines.Text()))
		marker := Plain
		if len(fields) > 0 && (Marker(fields[0]) == Authority || Marker(fields[0]) == Revoked) {
			marker, fields = Marker(fields[0]), fields[1:]
		}
		if len(fields) < 3 || fields[0][0] == '#' || !names(fields[0], name) {
			continue
		}
		blob, err := base64.StdEncoding.DecodeString(fields[2])
		if err != nil {
			continue
		}
		if key, err := ssh.ParsePublicKey(blob); err == nil && key.Type() == keyType(fields[1]) {
			*es = append(*es, Entry{marker, key, f.Name(), n})
		}
	}
	return lines.Err()
}

func names(field, name string) bool {
	hashed, isHashed := strings.CutPrefix(field, "|1|")
	if !isHashed {
		return sshconfig.Matches(name, strings.Split(strings.ToLower(field), ","))
	}
	encodedSalt, hash, _ := strings.Cut(hashed, "|")
	salt, err := base64.StdEncoding.DecodeString(encodedSalt)
	mac := hmac.New(sha1.New, salt)
	mac.Write([]byte(name))
	return err == nil && base64.StdEncoding.EncodeToString(mac.Sum(nil)) == hash
}

func keyType(algorithm string) string {
	if algorithm == ssh.KeyAlgoRSASHA256 || algorithm == ssh.KeyAlgoRSASHA512 {
		return ssh.KeyAlgoRSA
	}
	return algorithm
}

// Find returns the line that has key with that marker.
func (es Entries) Find(marker Marker, key ssh.PublicKey) (Entry, bool) {
	return es.first(func(e Entry) bool { return e.Marker == marker && bytes.Equal(e.Key.Marshal(), key.Marshal()) })
}

// FirstKey returns the first line with a key of the host itself.
func (es Entries) FirstKey() (Entry, bool) {
	return es.first(func(e Entry) bool { return e.Marker == Plain })
}

func (es Entries) first(fits func(Entry) bool) (Entry, bool) {
	if i := slices.IndexFunc(es, fits); i >= 0 {
		return es[i], true
	}
	return Entry{}, false
}

// Rank orders host key algorithms, lowest first, by whether the lines can vouch for them.
func (es Entries) Rank(algorithm string) int {
	if strings.Contains(algorithm, "-cert-") {
		if slices.ContainsFunc(es, func(e Entry) bool { return e.Marker == Authority }) {
			return 0
		}
		return 3
	}
	if slices.ContainsFunc(es, func(e Entry) bool { return e.Marker == Plain && e.Key.Type() == keyType(algorithm) }) {
		return 1
	}
	return 2
}

// Add appends a line in one write, so that it cannot mix with another program's.
func Add(file, name string, key ssh.PublicKey, hash bool) error {
	if strings.ContainsAny(name, " \t\r\n,*?") {
		return fmt.Errorf("%q cannot stand in known_hosts", name)
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	f, err := os.OpenFile(file, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	name = strings.ToLower(name)
	if hash {
		name = knownhosts.HashHostname(name)
	}
	line := name + " " + string(ssh.MarshalAuthorizedKey(key))
	if info, err := f.Stat(); err == nil && info.Size() > 0 {
		var last [1]byte
		if _, err := f.ReadAt(last[:], info.Size()-1); err != nil || last[0] != '\n' {
			line = "\n" + line
		}
	}
	_, err = f.WriteString(line)
	return errors.Join(err, f.Close())
}
