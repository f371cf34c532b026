package ssh

import (
	"bytes"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"

	"hearth/internal/bom"
)

const (
	maxKeyFile       = 1 << 20
	agentListTimeout = 10 * time.Second // for the list only; signing may wait for a touch
)

// identity is a key or certificate to offer. Its private half is loaded only when the server wants a signature.
type identity struct {
	name       string
	public     ssh.PublicKey // nil for an old encrypted file without a .pub beside it
	algorithms []string
	load       func() (ssh.Signer, error)
	warn       func(error)
}

func (k *identity) PublicKey() ssh.PublicKey { return k.public }
func (k *identity) Algorithms() []string     { return k.algorithms }

func (k *identity) Sign(random io.Reader, data []byte) (*ssh.Signature, error) {
	return k.SignWithAlgorithm(random, data, k.algorithms[0])
}

func (k *identity) SignWithAlgorithm(random io.Reader, data []byte, algorithm string) (signature *ssh.Signature, err error) {
	signer, err := k.load()
	if choosy, ok := signer.(ssh.AlgorithmSigner); ok {
		signature, err = choosy.SignWithAlgorithm(random, data, algorithm)
	} else if err == nil {
		signature, err = signer.Sign(random, data)
	}
	if err != nil {
		k.warn(err)
	}
	return signature, err
}

func (k *identity) is(key ssh.PublicKey) bool {
	return k.public != nil && key != nil && bytes.Equal(k.public.Marshal(), key.Marshal())
}

func (l *login) nextKey() *identity {
	if !l.keysLoaded {
		l.keys, l.keysLoaded = l.identities(), true
	}
	for len(l.keys) > 0 {
		k := l.keys[0]
		l.keys = l.keys[1:]
		k.warn = func(err error) { l.skipKey(k.name, err) }
		if k.public == nil {
			signer, err := k.load()
			if err != nil {
				k.warn(err)
				continue
			}
			k.public = signer.PublicKey()
		}
		k.algorithms = signatureAlgorithms(k.public, l.settings.PubkeyAcceptedAlgorithms)
		if len(k.algorithms) > 0 {
			return k
		}
	}
	return nil
}

func (l *login) skipKey(name string, err error) {
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		err = path.Err
	}
	if l.ctx.Err() == nil {
		l.user.notice(fmt.Sprintf("The key %s is skipped: %v.", name, err))
	}
}

// identities puts certificates first, then keys in OpenSSH's order: named ones that the agent holds, the agent's others, files.
func (l *login) identities() []*identity {
	held := l.agentKeys()
	var named, files []*identity
	for _, path := range l.settings.IdentityFiles {
		k, err := l.keyFile(path)
		switch i := slices.IndexFunc(held, func(h *identity) bool { return h.is(k.public) }); {
		case i >= 0:
			named = append(named, held[i])
			held = slices.Delete(held, i, i+1)
		case k.isSecurityKey():
			l.hasSecurityKey = true
		case err == nil:
			files = append(files, k)
		case !l.settings.DefaultIdentities || !errors.Is(err, fs.ErrNotExist):
			l.skipKey(path, err)
		}
	}
	certificates := l.certificates(slices.Concat(named, held, files))
	if l.settings.IdentitiesOnly {
		// A certificate in the agent still counts if it is for a named key.
		held = slices.DeleteFunc(held, func(h *identity) bool {
			cert, ok := h.public.(*ssh.Certificate)
			return !ok || !slices.ContainsFunc(slices.Concat(named, files), func(k *identity) bool { return k.is(cert.Key) })
		})
	}
	return slices.Concat(certificates, named, held, files)
}

func (l *login) certificates(keys []*identity) []*identity {
	paths := slices.Clone(l.settings.CertificateFiles)
	asked := len(paths)
	for _, path := range l.settings.IdentityFiles {
		paths = append(paths, path+"-cert.pub")
	}
	var found []*identity
	for i, path := range paths {
		public, err := readPublic(path)
		cert, ok := public.(*ssh.Certificate)
		if !ok {
			if i < asked {
				l.skipKey(path, errors.Join(err, errors.New("it is no certificate")))
			}
			continue
		}
		j := slices.IndexFunc(keys, func(k *identity) bool { return k.is(cert.Key) })
		if j >= 0 && !slices.Contains(paths[:i], path) {
			found = append(found, &identity{name: path, public: cert, load: keys[j].load})
		}
	}
	return found
}

func (l *login) agentKeys() []*identity {
	if l.settings.IdentityAgent == "" {
		return nil
	}
	conn, err := dialAgent(l.settings.IdentityAgent)
	if err != nil {
		return nil // a stale SSH_AUTH_SOCK is common, and ssh says nothing either
	}
	l.agent = conn
	go func() {
		<-l.ctx.Done()
		conn.Close()
	}()
	slow := time.AfterFunc(agentListTimeout, func() { conn.Close() })
	signers, err := agent.NewClient(conn).Signers()
	slow.Stop()
	if err != nil {
		l.user.notice(fmt.Sprintf("The ssh-agent at %s does not list its keys: %v.", l.settings.IdentityAgent, err))
	}
	var keys []*identity
	for _, signer := range signers {
		if public, err := ssh.ParsePublicKey(signer.PublicKey().Marshal()); err == nil {
			name := "agent key " + ssh.FingerprintSHA256(public)
			keys = append(keys, &identity{name: name, public: public, load: func() (ssh.Signer, error) { return signer, nil }})
		}
	}
	return keys
}

// keyFile gives the public half, if there is one, even with an error: the agent may hold the rest.
func (l *login) keyFile(path string) (*identity, error) {
	k := &identity{name: path}
	data, err := readSmall(path)
	if err == nil {
		var signer ssh.Signer
		if signer, err = ssh.ParsePrivateKey(data); err == nil {
			k.public, k.load = signer.PublicKey(), func() (ssh.Signer, error) { return signer, nil }
			return k, nil
		}
	}
	if locked, ok := errors.AsType[*ssh.PassphraseMissingError](err); ok {
		k.public, err = locked.PublicKey, nil
		k.load = sync.OnceValues(func() (ssh.Signer, error) { return l.unlock(path, data) })
	} else if data != nil {
		err = errors.New("it is no private key in OpenSSH or PEM form; " +
			"keep the .pub file of a security key beside it, and convert a PuTTY key with puttygen")
	}
	for _, candidate := range []string{path, path + ".pub"} {
		if k.public == nil {
			k.public, _ = readPublic(candidate) // it is optional
		}
	}
	return k, err
}

func (l *login) unlock(path string, data []byte) (ssh.Signer, error) {
	if l.batch() {
		return nil, errors.New("its passphrase cannot be asked for here; load it with ssh-add")
	}
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	for try := range l.settings.NumberOfPasswordPrompts {
		given, err := l.ask(Prompt{
			Kind:       Passphrase,
			Title:      "Passphrase for " + path,
			Secret:     true,
			Retry:      try > 0,
			SecretName: "passphrase:" + path,
		})
		if err != nil {
			return nil, err
		}
		if given.text == "" {
			return nil, errors.New("no passphrase was given")
		}
		signer, err := ssh.ParsePrivateKeyWithPassphrase(data, []byte(given.text))
		if err == nil {
			l.user.prompter.Accepted(given.Prompt, given.text)
		}
		if !errors.Is(err, x509.IncorrectPasswordError) {
			return signer, err
		}
	}
	return nil, errors.New("the passphrase is wrong")
}

func readSmall(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return bom.ReadAll(f, maxKeyFile)
}

func readPublic(path string) (ssh.PublicKey, error) {
	data, err := readSmall(path)
	if err != nil {
		return nil, err
	}
	key, _, _, _, err := ssh.ParseAuthorizedKey(data)
	return key, err
}
