package ssh

import (
	"bytes"
	"cmp"
	"fmt"
	"net"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"

	"hearth/sessions/runner"
	"hearth/sessions/ssh/internal/knownhosts"
	"hearth/sessions/ssh/internal/revocation"
	"hearth/sessions/sshconfig"
)

// hostKeyVerifier verifies the key of one server.
type hostKeyVerifier struct {
	*login
	host     string // what a certificate must name
	name     string // in known_hosts: host, or [host]:port
	files    []string
	known    knownhosts.Entries
	portless knownhosts.Entries // lines for the host without its port, which can accept a key but never reject one
	accepted []byte
}

func newHostKeyVerifier(l *login) *hostKeyVerifier {
	s := l.settings
	t := &hostKeyVerifier{
		login: l,
		host:  cmp.Or(s.HostKeyAlias, s.HostName),
		files: slices.Concat(s.UserKnownHostsFiles, s.GlobalKnownHostsFiles),
	}
	t.name = t.host
	if s.HostKeyAlias == "" && s.Port != 22 {
		t.name = fmt.Sprintf("[%s]:%d", t.host, s.Port)
	}
	var err error
	if t.known, err = knownhosts.Lookup(t.files, t.name); err != nil {
		l.user.notice(fmt.Sprintf("Known hosts are left out: %v.", err))
	}
	if _, hasKey := t.known.FirstKey(); !hasKey && t.name != t.host {
		t.portless, _ = knownhosts.Lookup(t.files, t.host) // the same files, the same error
	}
	return t
}

func (t *hostKeyVerifier) check(_ string, _ net.Addr, key ssh.PublicKey) error {
	if t.accepted != nil {
		// A later key exchange, when nobody is there to ask.
		if !bytes.Equal(t.accepted, plainKey(key).Marshal()) {
			return fail(ErrHostKey, "%s showed another host key in mid-connection", t.name)
		}
		return nil
	}
	t.greeted.Store(true)
	t.expect(loginStepTimeout)
	if err := t.verify(key); err != nil {
		return err
	}
	t.accepted = plainKey(key).Marshal()
	return nil
}

func plainKey(key ssh.PublicKey) ssh.PublicKey {
	if cert, ok := key.(*ssh.Certificate); ok {
		return cert.Key
	}
	return key
}

func (t *hostKeyVerifier) verify(shown ssh.PublicKey) error {
	s, key, all := t.settings, plainKey(shown), slices.Concat(t.known, t.portless)
	if err := t.checkRevokedHostKeys(shown); err != nil {
		return err
	}
	loopback := s.HostName == "localhost" || net.ParseIP(s.HostName).IsLoopback()
	if s.NoHostAuthenticationForLocalhost && s.Jump == nil && s.ProxyCommand == "" && loopback {
		return nil
	}
	cert, isCert := shown.(*ssh.Certificate)
	revoked, found := all.Find(knownhosts.Revoked, key)
	if isCert && !found {
		revoked, found = all.Find(knownhosts.Revoked, cert.SignatureKey)
	}
	if found {
		return fail(ErrHostKey, "the host key of %s is revoked by %s; ask the server's administrator for a new one",
			t.name, revoked.Place())
	}
	if isCert {
		if _, ok := all.Find(knownhosts.Authority, cert.SignatureKey); ok {
			err := new(ssh.CertChecker).CheckCert(t.host, cert)
			if err == nil && cert.CertType == ssh.HostCert {
				return nil
			}
			t.user.notice(fmt.Sprintf("The certificate of %s is not valid for this host: %v.", t.name, cmp.Or(err, ErrHostKey)))
		}
	}
	if _, ok := all.Find(knownhosts.Plain, key); ok {
		return nil
	}
	if old, ok := t.known.FirstKey(); ok {
		sameType := func(e knownhosts.Entry) bool { return e.Marker == knownhosts.Plain && e.Key.Type() == key.Type() }
		if i := slices.IndexFunc(t.known, sameType); i >= 0 {
			old = t.known[i]
		}
		return fail(ErrHostKey, "the host key of %s has changed: it is now %s, and %s has %s. Someone may be intercepting the connection. "+
			"If the server's administrator confirms the new key, remove the old one with: ssh-keygen -f %s -R %s",
			t.name, describe(key), old.Place(), describe(old.Key), runner.Quote(old.File), runner.Quote(t.name))
	}
	return t.learn(key)
}

func (t *hostKeyVerifier) checkRevokedHostKeys(shown ssh.PublicKey) error {
	file := t.settings.RevokedHostKeys
	if file == "" {
		return nil
	}
	revoked, err := revocation.Revoked(file, shown)
	if err != nil {
		return fail(ErrHostKey, "the host key of %s cannot be checked against %s (%v); fix that file, or the RevokedHostKeys option",
			t.name, file, err)
	}
	if revoked {
		return fail(ErrHostKey, "the host key of %s (%s) is revoked by %s; ask the server's administrator for a new one",
			t.name, describe(plainKey(shown)), file)
	}
	return nil
}

func describe(key ssh.PublicKey) string { return key.Type() + " " + ssh.FingerprintSHA256(key) }

func (t *hostKeyVerifier) learn(key ssh.PublicKey) error {
	s := t.settings
	switch mode := s.StrictHostKeyChecking; {
	case mode == sshconfig.Accept || mode == sshconfig.AcceptNew:
		t.user.notice(fmt.Sprintf("Trusting the new host %s, whose key is %s.", t.name, describe(key)))
	case mode == sshconfig.Refuse:
		return fail(ErrHostKey, "the host key of %s (%s) is unknown and StrictHostKeyChecking is on; check it, and add it to known_hosts",
			t.name, describe(key))
	case t.batch():
		return fail(ErrHostKey, "the host key of %s (%s) is unknown and nothing can be asked here; "+
			"connect once from a terminal to check it", t.name, describe(key))
	default:
		given, err := t.ask(Prompt{Kind: HostKey, Title: "Trust the new host " + t.name + "?", Text: fmt.Sprintf(
			"Its %s key has the fingerprint\n%s\nTrust it only if that is the server's own.", key.Type(), ssh.FingerprintSHA256(key))})
		if err != nil {
			return err
		}
		if said := strings.TrimSpace(given.text); !strings.EqualFold(said, Yes) && said != ssh.FingerprintSHA256(key) {
			return fail(ErrCancelled, "the host key of %s was not trusted, so nothing was sent to it", t.name)
		}
	}
	if len(s.UserKnownHostsFiles) > 0 {
		if err := knownhosts.Add(s.UserKnownHostsFiles[0], t.name, key, s.HashKnownHosts); err != nil {
			t.user.notice(fmt.Sprintf("The key is trusted for this connection only: %v.", err))
		}
	}
	return nil
}
