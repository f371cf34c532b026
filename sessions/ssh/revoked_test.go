package ssh

import (
	"crypto/rand"
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"
	"pgregory.net/rapid"

	_ "hearth/internal/testkit/seeded"
	"hearth/internal/testkit/sshd"
	"hearth/sessions/ssh/internal/revocation"
)

// Each case is also put to OpenSSH. The server shows a certificate with the serial number 1000.
func TestRevokedHostKeysAsOpenSSHReadsThem(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	ca, other := sshd.WriteKey(t, filepath.Join(dir, "ca"), ""), sshd.WriteKey(t, filepath.Join(dir, "other"), "")
	host := sshd.WriteKey(t, filepath.Join(dir, "host"), "")
	cert := &ssh.Certificate{
		Key: host.PublicKey(), CertType: ssh.HostCert, Serial: 1000, KeyId: "web",
		ValidPrincipals: []string{"127.0.0.1"}, ValidBefore: ssh.CertTimeInfinity,
	}
	check(t, cert.SignCert(rand.Reader, ca))
	write(t, dir+"/cert", authorized(cert))
	write(t, dir+"/ca.pub", authorized(ca.PublicKey()))
	s := sshd.Start(t, sshd.Options{ServerConfig: []string{"HostKey " + dir + "/host", "HostCertificate " + dir + "/cert"}})
	write(t, s.KnownHosts, "@cert-authority * "+authorized(ca.PublicKey()))
	fill := strings.NewReplacer("KEY", authorized(host.PublicKey()), "OTHER", authorized(other.PublicKey()),
		"CA", authorized(ca.PublicKey()), "SUM", ssh.FingerprintSHA256(host.PublicKey()))

	list := dir + "/list"
	try := func(name string, refused bool) {
		conn, err := new(Pool).Connect(t.Context(), settings(t, s, "RevokedHostKeys "+list), nil)
		if err == nil {
			conn.Release()
		}
		theirs := exec.Command("ssh", "-F", s.ConfigFile, "-oBatchMode=yes", "-oRevokedHostKeys="+list, s.Alias, "true").Run()
		if errors.Is(err, ErrHostKey) != refused || (theirs != nil) != refused {
			t.Errorf("%q: we say %v, and ssh says %v", name, err, theirs)
		}
	}
	try("a missing file", true)
	for text, refused := range map[string]bool{"": false, "# none\n\nOTHER": false, "OTHER  KEY": true, "CA": true, "nonsense\n": true} {
		write(t, list, fill.Replace(text))
		try(text, refused)
	}
	for spec, refused := range map[string]bool{
		"": false, "key: OTHER": false, "serial: 999\nserial: 1001\nserial: 1003\nid: db\n": false,
		"key: KEY": true, "sha1: KEY": true, "sha256: CA": true, "hash: SUM\n": true, "id: web\n": true,
		"serial: 1000\n": true, "serial: 5-90000\n": true, "serial: 996\nserial: 998\nserial: 1000\nserial: 1003\n": true,
	} {
		write(t, dir+"/spec", fill.Replace(spec))
		if output, err := exec.Command("ssh-keygen", "-k", "-f", list, "-s", dir+"/ca.pub", dir+"/spec").CombinedOutput(); err != nil {
			t.Fatalf("%s", output)
		}
		try(spec, refused)
	}

	whole := read(list)
	write(t, list, whole[:len(whole)-1])
	try("a list that was cut short", true)
	rapid.Check(t, func(r *rapid.T) {
		damaged := []byte(whole)
		damaged[rapid.IntRange(0, len(whole)-1).Draw(r, "place")] = rapid.Byte().Draw(r, "byte")
		write(t, list, string(damaged))
		if revoked, err := revocation.Revoked(list, cert); revoked && err != nil {
			r.Fatal("a result came with an error")
		}
	})
}
