package ssh

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"golang.org/x/crypto/ssh"

	"hearth/internal/testkit/sshd"
)

// smartCard puts a key in SoftHSM, with the PIN 1234, as the only one that the server takes. It returns the library.
func smartCard(t *testing.T, server *sshd.Server) string {
	libraries := append(must(filepath.Glob("/usr/lib*/softhsm/libsofthsm2.so")), must(filepath.Glob("/usr/lib*/pkcs11/libsofthsm2.so"))...)
	if len(libraries) == 0 {
		t.Fatal("SoftHSM is missing; `make test` installs it")
	}
	dir := t.TempDir()
	check(t, os.Mkdir(dir+"/tokens", 0o700))
	write(t, dir+"/config", "directories.tokendir = "+dir+"/tokens\n")
	t.Setenv("SOFTHSM2_CONF", dir+"/config")
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	write(t, dir+"/key", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))})))
	write(t, server.AuthorizedKeys, string(ssh.MarshalAuthorizedKey(must(ssh.NewPublicKey(&key.PublicKey)))))
	for _, args := range [][]string{
		{"--init-token", "--free", "--label", "card", "--so-pin", "5678"},
		{"--import", dir + "/key", "--token", "card", "--label", "key", "--id", "01"},
	} {
		if said, err := exec.Command("softhsm2-util", append(args, "--pin", "1234")...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, said)
		}
	}
	return libraries[0]
}

func TestASmartCardLogsInThroughTheSystemsSSH(t *testing.T) {
	server := sshd.Start(t, sshd.Options{})
	card := settings(t, server, "PKCS11Provider "+smartCard(t, server))
	p := says("1234")
	conn := open(t, card, p)
	wantText(t, p.asked[0].Text, "PIN")
	wantText(t, output(t, conn, "echo hello >note; echo done"), "done")
	wantText(t, string(must(conn.Runner().ReadFile(t.Context(), server.Home+"/note", 100))), "hello")
	conn.Release()
	eventually(t, "the master has ended", func() bool { _, open := server.Proxy.Connections(); return open == 0 })

	_, err := try(t, card, says())
	wantError(t, err, ErrCancelled)
	_, err = try(t, card, says("wrong", "wrong", "wrong"))
	wantError(t, err, ErrAuth, "system's ssh")
}

func TestAJumpHostsLiveMasterSparesItsLogin(t *testing.T) {
	gate, server := sshd.Start(t, sshd.Options{}), sshd.Start(t, sshd.Options{})
	jump := withMaster(t, gate)
	jump.ControlPath, jump.ControlSocket = jump.ControlSocket, ""
	s := settings(t, server)
	s.Jump = &jump
	wantText(t, output(t, open(t, s, nil), "echo behind"), "behind")
	if logins, _ := gate.Proxy.Connections(); logins != 1 {
		t.Errorf("%d logins at the jump host", logins)
	}
}
