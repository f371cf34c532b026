package ssh

import (
	"context"
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"

	"hearth/internal/testkit/sshd"
)

func tool(t *testing.T, socket string, argv ...string) {
	t.Helper()
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env = append(os.Environ(), "SSH_AUTH_SOCK="+socket)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %v\n%s", argv, err, out)
	}
}

// startAgent starts OpenSSH's agent with the given key files.
func startAgent(t *testing.T, s *sshd.Server, keys ...string) string {
	socket := filepath.Join(s.Dir, "agent")
	cmd := exec.Command("ssh-agent", "-D", "-a", socket)
	stdout := must(cmd.StdoutPipe())
	check(t, cmd.Start())
	t.Cleanup(func() {
		check(t, cmd.Process.Kill())
		_ = cmd.Wait() // it was killed
	})
	must(stdout.Read(make([]byte, 1))) // it prints once it listens
	for _, key := range keys {
		tool(t, socket, "ssh-add", key)
	}
	return socket
}

func authorized(key ssh.PublicKey) string { return string(ssh.MarshalAuthorizedKey(key)) }

func TestAgent(t *testing.T) {
	t.Parallel()
	s := sshd.Start(t, sshd.Options{ClientConfig: []string{"IdentityFile none"}})
	other := filepath.Join(s.Dir, "other")
	sshd.WriteKey(t, other, "")
	agent := "IdentityAgent " + startAgent(t, s, other)

	// The agent lacks the key, but IdentityFile has it.
	open(t, settings(t, s, agent, "IdentityFile "+s.KeyFile), nil)
	_, err := try(t, settings(t, s, agent), nil)
	wantError(t, err, ErrAuth, "agent key SHA256:", "authorized_keys")

	tool(t, filepath.Join(s.Dir, "agent"), "ssh-add", s.KeyFile)
	open(t, settings(t, s, agent), nil)
	_, err = try(t, settings(t, s, agent, "IdentitiesOnly yes", "IdentityFile "+other), nil)
	wantError(t, err, ErrAuth)
	open(t, settings(t, s, agent, "IdentitiesOnly yes", "IdentityFile "+s.KeyFile+".pub"), nil)

	got := output(t, open(t, settings(t, s, agent, "ForwardAgent yes"), nil), "ssh-add -L")
	if !strings.Contains(got, strings.TrimSpace(authorized(s.Key.PublicKey()))) {
		t.Errorf("the forwarded agent lists %q", got)
	}
	if got := output(t, open(t, settings(t, s, agent), nil), "echo $SSH_AUTH_SOCK"); got != "\n" {
		t.Errorf("the agent is forwarded unasked, at %q", got)
	}
}

func TestPassphraseIsAskedOnlyForAnAcceptedKey(t *testing.T) {
	t.Parallel()
	s := sshd.Start(t, sshd.Options{ClientConfig: []string{"IdentityFile none"}})
	wrong, right := filepath.Join(s.Dir, "wrong"), filepath.Join(s.Dir, "right")
	sshd.WriteKey(t, wrong, "other")
	write(t, s.AuthorizedKeys, read(s.AuthorizedKeys)+authorized(sshd.WriteKey(t, right, "sesame").PublicKey()))
	check(t, os.Remove(right+".pub"))
	keys := []string{"IdentityFile " + wrong, "IdentityFile " + right + "-missing", "IdentityFile " + right}

	p := says("typo", "sesame")
	open(t, settings(t, s, keys...), p)
	if len(p.asked) != 2 || p.asked[0].Retry || !p.asked[1].Retry || p.asked[0].Kind != Passphrase ||
		!slices.Equal(p.accepted, []string{"passphrase:" + right + "=sesame"}) {
		t.Errorf("asked %+v, accepted %q", p.asked, p.accepted)
	}
	wantText(t, p.notices, right+"-missing is skipped: no such file")

	open(t, settings(t, s, append(keys, "IdentityFile "+s.KeyFile)...), says("")) // skipping goes on to the next key
	_, err := try(t, settings(t, s, keys...), says())
	wantError(t, err, ErrCancelled)
	p = says("sesame")
	_, err = try(t, settings(t, s, append(keys, "BatchMode yes")...), p)
	wantError(t, err, ErrAuth)
	wantText(t, p.notices, "ssh-add")
}

func TestKeyFormats(t *testing.T) {
	t.Parallel()
	s := sshd.Start(t, sshd.Options{ClientConfig: []string{"IdentityFile none"}})
	for name, args := range map[string][]string{
		"rsa":   {"-t", "rsa", "-b", "2048", "-N", ""},
		"ecdsa": {"-t", "ecdsa", "-m", "PEM", "-N", "sesame"},
	} {
		key := filepath.Join(s.Dir, name)
		tool(t, "", append([]string{"ssh-keygen", "-f", key}, args...)...)
		write(t, s.AuthorizedKeys, read(key+".pub"))
		check(t, os.Remove(key+".pub"))
		write(t, key, "\ufeff"+strings.ReplaceAll(read(key), "\n", "\r\n"))
		open(t, settings(t, s, "IdentityFile "+key), says("sesame"))
		_, err := try(t, settings(t, s, "IdentityFile "+key, "PubkeyAcceptedAlgorithms ssh-ed25519"), says("sesame"))
		wantError(t, err, ErrAuth)
	}
}

func certify(t *testing.T, ca ssh.Signer, key ssh.PublicKey, kind uint32, principal string) string {
	cert := &ssh.Certificate{Key: key, CertType: kind, ValidPrincipals: []string{principal}, ValidBefore: ssh.CertTimeInfinity}
	check(t, cert.SignCert(rand.Reader, ca))
	return authorized(cert)
}

func TestUserCertificate(t *testing.T) {
	t.Parallel()
	s := sshd.Start(t, sshd.Options{})
	ca := sshd.WriteKey(t, filepath.Join(s.Dir, "ca"), "")
	write(t, s.AuthorizedKeys, "cert-authority "+authorized(ca.PublicKey()))
	_, err := try(t, settings(t, s), nil)
	wantError(t, err, ErrAuth)
	file := filepath.Join(s.Dir, "named")
	write(t, file, certify(t, ca, s.Key.PublicKey(), ssh.UserCert, s.User))
	open(t, settings(t, s, "CertificateFile "+file), nil)
	check(t, os.Rename(file, s.KeyFile+"-cert.pub"))
	open(t, settings(t, s), nil)

	agent := startAgent(t, s, s.KeyFile)
	check(t, os.Remove(s.KeyFile+"-cert.pub"))
	open(t, settings(t, s, "IdentityAgent "+agent, "IdentitiesOnly yes"), nil)
}

func TestPassword(t *testing.T) {
	t.Parallel()
	for _, interactive := range []bool{false, true} {
		s := sshd.StartLogin(t, sshd.Login{Password: "sesame", Interactive: interactive, Banner: "Wel\x1b\u202ecome\r\n"}, sshd.Options{})
		p := says("typo", "sesame")
		conn := open(t, settings(t, s), p)
		if len(p.asked) != 2 || p.asked[0].Kind != Password || !p.asked[0].Secret || p.asked[0].Retry || !p.asked[1].Retry ||
			!slices.Equal(p.accepted, []string{"password:" + conn.Settings().Target() + "=sesame"}) || p.notices != "Welcome\n" {
			t.Errorf("got %+v", p)
		}
		if got := output(t, conn, "echo in"); got != "in\n" {
			t.Errorf("got %q", got)
		}

		p = says("a", "b", "c", "d")
		_, err := try(t, settings(t, s), p)
		wantError(t, err, ErrAuth, "check the user name and the password")
		if len(p.asked) != 3 || p.accepted != nil {
			t.Errorf("got %+v", p)
		}
		_, err = try(t, settings(t, s), says())
		wantError(t, err, ErrCancelled)
		for _, option := range []string{"BatchMode yes", "PreferredAuthentications publickey"} {
			_, err = try(t, settings(t, s, option), says("sesame"))
			wantError(t, err, ErrAuth)
		}
	}
}

func TestOneTimeCodeAfterAKeyOrPassword(t *testing.T) {
	t.Parallel()
	s := sshd.StartLogin(t, sshd.Login{Key: true, Code: "123456"}, sshd.Options{})
	p := says("000000", "123456")
	open(t, settings(t, s), p)
	if q := p.asked[1]; q.Kind != Challenge || q.Text != "Verification code:" || q.SecretName != "" || !q.Retry || p.accepted != nil {
		t.Errorf("got %+v", p)
	}
	s = sshd.StartLogin(t, sshd.Login{Password: "sesame", Interactive: true, Code: "1"}, sshd.Options{})
	p = says("sesame", "1")
	open(t, settings(t, s), p)
	if len(p.accepted) != 1 || p.asked[1].Retry {
		t.Errorf("got %+v", p)
	}
}

// absent never answers.
type absent struct {
	person
	onAsk func()
}

func (a *absent) Ask(ctx context.Context, _ Prompt) (string, error) {
	a.onAsk()
	<-ctx.Done()
	return "", ctx.Err()
}

func TestAQuestionEndsWithItsConnection(t *testing.T) {
	s := sshd.StartLogin(t, sshd.Login{Password: "sesame"}, sshd.Options{})
	_, err := try(t, settings(t, s), &absent{onAsk: s.Proxy.Cut})
	wantError(t, err, ErrUnreachable, "during the login")
}

func TestTooManyKeys(t *testing.T) {
	s := sshd.Start(t, sshd.Options{ServerConfig: []string{"MaxAuthTries 1"}})
	sshd.WriteKey(t, filepath.Join(s.Dir, "other"), "")
	_, err := try(t, settings(t, s, "IdentityFile "+filepath.Join(s.Dir, "other")), nil)
	wantError(t, err, ErrAuth, "IdentitiesOnly")
}

func TestAlgorithms(t *testing.T) {
	t.Parallel()
	s := sshd.Start(t, sshd.Options{ServerConfig: []string{"Ciphers aes128-cbc", "RekeyLimit 64K"}})
	_, err := try(t, settings(t, s), nil)
	wantError(t, err, nil, "aes128-cbc", "Ciphers +NAME")
	conn := open(t, settings(t, s, "Ciphers +aes128-cbc", "KexAlgorithms curve25519-sha256@libssh.org", "MACs -*etm*"), nil)
	if got := output(t, conn, "head -c 500000 /dev/zero"); len(got) != 500000 {
		t.Errorf("got %d bytes across key exchanges", len(got))
	}
	_, err = try(t, settings(t, s, "Ciphers blowfish-cbc"), nil)
	wantError(t, err, nil, "names no algorithm")

	conn = open(t, settings(t, sshd.Start(t, sshd.Options{})), nil)
	if got := conn.link.client.Conn.(ssh.AlgorithmsConnMetadata).Algorithms().Read.Cipher; got != ssh.CipherAES128GCM {
		t.Errorf("the cipher is %s", got)
	}
}
