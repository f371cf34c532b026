package hosts

import (
	"bytes"
	"cmp"
	"context"
	"crypto/ed25519"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	cryptossh "golang.org/x/crypto/ssh"

	"hearth/internal/replace"
	"hearth/internal/text"
	"hearth/sessions/files"
	"hearth/sessions/runner"
	"hearth/sessions/ssh"
)

// Key is a key to log in with.
type Key struct {
	// File is the path of the private key. If it exists, that key is used; otherwise an Ed25519 key is generated.
	File string
	// Passphrase protects a new key. It may be empty.
	Passphrase string
}

// UsualKeyFile is where ssh looks for such a key without being told.
const UsualKeyFile = "~/.ssh/id_ed25519"

// authorize gets the public key as its input. It adds a line break first if the file's last line lacks one.
const authorize = `umask 077; cd && mkdir -p .ssh && IFS= read -r key || exit
file=.ssh/authorized_keys; set -f; set -- $key
grep -v '^ *#' $file 2>/dev/null | grep -qF "$1 $2" && exit
{ [ -z "$(tail -c 1 $file 2>/dev/null)" ] || echo; printf '%s\n' "$key"; } >>$file || exit
! command -v restorecon >/dev/null || restorecon -F .ssh $file; true`

// InstallKey authorises a key on a host, checks that it works, and saves it as the host's key. It returns the key's
// fingerprint. The first login uses the host's current method.
func (s *Store) InstallKey(ctx context.Context, name string, key Key) (fingerprint string, _ error) {
	target, err := s.Resolve(ctx, name)
	if err != nil {
		return "", err
	}
	file, err := files.Expand(files.Local(), cmp.Or(strings.TrimSpace(key.File), UsualKeyFile))
	if err == nil {
		file, err = filepath.Abs(file)
	}
	if err != nil {
		return "", err
	}
	conn, err := s.Connect(ctx, target)
	if err != nil {
		return "", err
	}
	defer conn.Release()
	public, err := readOrMakeKey(ctx, file, key.Passphrase)
	if err != nil {
		return "", err
	}
	output := &runner.Head{Room: 500}
	status, err := conn.Runner().Run(ctx, runner.Command{Line: authorize, Input: publicLine(public), SystemOnly: true}, output)
	if err == nil && status != 0 {
		err = fmt.Errorf("%s did not take the key: %s", name, text.Line(string(output.Data)))
	}
	if err == nil {
		err = s.checkKey(ctx, target, file, key.Passphrase)
	}
	if err == nil {
		err = s.setKeyFile(name, file)
	}
	return cryptossh.FingerprintSHA256(public), err
}

func keyComment() string {
	computer, _ := os.Hostname()
	return "hearth@" + text.Line(computer)
}

func publicLine(key cryptossh.PublicKey) string {
	return strings.TrimSpace(string(cryptossh.MarshalAuthorizedKey(key))) + " " + keyComment() + "\n"
}

func readOrMakeKey(ctx context.Context, file, passphrase string) (cryptossh.PublicKey, error) {
	private, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return makeKey(ctx, file, passphrase)
	}
	if err != nil {
		return nil, err
	}
	signer, err := cryptossh.ParsePrivateKey(private)
	if err == nil {
		return signer.PublicKey(), nil
	}
	if locked, ok := errors.AsType[*cryptossh.PassphraseMissingError](err); ok && locked.PublicKey != nil {
		return locked.PublicKey, nil
	}
	line, _ := os.ReadFile(file + ".pub") // a missing file gives an empty line, which does not parse as a key
	public, _, _, _, err := cryptossh.ParseAuthorizedKey(line)
	if err != nil {
		return nil, fmt.Errorf("%s exists, and is no private key that Hearth can read; name another file", file)
	}
	return public, nil
}

func makeKey(ctx context.Context, file, passphrase string) (cryptossh.PublicKey, error) {
	publicHalf, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	block, err := cryptossh.MarshalPrivateKey(private, keyComment())
	if passphrase != "" {
		block, err = cryptossh.MarshalPrivateKeyWithPassphrase(private, keyComment(), []byte(passphrase))
	}
	public, publicErr := cryptossh.NewPublicKey(publicHalf)
	if err := errors.Join(err, publicErr, os.MkdirAll(filepath.Dir(file), 0o700)); err != nil {
		return nil, err
	}
	if _, err := os.Lstat(file + ".pub"); err == nil { // its private half may be in an agent
		return nil, fmt.Errorf("%s.pub exists without its private key; name another file", file)
	}
	writer, name := replace.NewWriter(replace.Local{}), filepath.ToSlash(file)
	if err := writer.Write(ctx, name, bytes.NewReader(pem.EncodeToMemory(block)), replace.Options{}); err != nil {
		return nil, replace.Named(file, err)
	}
	err = writer.Write(ctx, name+".pub", strings.NewReader(publicLine(public)), replace.Options{Mode: 0o644})
	return public, replace.Named(file+".pub", err)
}

// checkKey logs in with that key alone, on a connection of its own.
func (s *Store) checkKey(ctx context.Context, t Target, file, passphrase string) error {
	settings := t.Settings
	settings.IdentityFiles = []string{file}
	settings.DefaultIdentities = false
	settings.IdentitiesOnly = true
	settings.CertificateFiles = nil
	settings.ControlPath = ""
	settings.PKCS11Provider = ""
	settings.GSSAPIAuthentication = false
	l := keyCheck{s.newLogin(ctx), settings.Target(), passphrase}
	conn, err := new(ssh.Pool).Connect(ctx, settings, l)
	if err == nil {
		conn.Release()
	}
	if errors.Is(err, errKeyNotEnough) {
		return nil
	}
	if errors.Is(err, ssh.ErrAuth) || errors.Is(err, errKeyRefused) {
		return fmt.Errorf("the key is in ~/.ssh/authorized_keys on %s, but the host still refuses it; "+
			"check PubkeyAuthentication and AuthorizedKeysFile there, and that only you can write your home folder", t.Name)
	}
	return err
}

var (
	errKeyRefused   = errors.New("the key was refused")
	errKeyNotEnough = errors.New("the key was taken, and the host asks for more")
)

// keyCheck is a login that knows the new key's passphrase, and gives the host no password.
type keyCheck struct {
	*login
	target, passphrase string
}

func (k keyCheck) Ask(ctx context.Context, p ssh.Prompt) (string, error) {
	switch {
	case p.Host != k.target, p.Kind == ssh.HostKey:
	case p.Kind != ssh.Passphrase && p.SecondStep:
		return "", errKeyNotEnough
	case p.Kind != ssh.Passphrase:
		return "", errKeyRefused
	case k.passphrase != "" && !p.Retry:
		return k.passphrase, nil
	}
	return k.login.Ask(ctx, p)
}

func (s *Store) setKeyFile(name, file string) error {
	h, former, err := s.FindOrDraft(name)
	if err != nil {
		return err
	}
	h.IdentityFile = file
	_, err = s.Save(h, former)
	return err
}
