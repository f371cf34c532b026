package ssh

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"

	"hearth/internal/testkit/sshd"
)

func TestUnknownHost(t *testing.T) {
	t.Parallel()
	for _, hash := range []string{"no", "yes"} {
		s := sshd.Start(t, sshd.Options{UnknownHost: true, ClientConfig: []string{"HashKnownHosts " + hash}})
		write(t, s.KnownHosts, "# no line break")
		fingerprint := ssh.FingerprintSHA256(s.HostKey.PublicKey())
		_, err := try(t, settings(t, s), says("no"))
		wantError(t, err, ErrCancelled)
		for _, option := range []string{"BatchMode yes", "StrictHostKeyChecking yes"} {
			_, err = try(t, settings(t, s, option), says(Yes))
			wantError(t, err, ErrHostKey, fingerprint)
		}
		p := says(Yes)
		open(t, settings(t, s), p)
		wantText(t, p.asked[0].Text, fingerprint)
		open(t, settings(t, s), nil)
		if strings.Contains(read(s.KnownHosts), s.Host) != (hash == "no") {
			t.Errorf("known_hosts is %q", read(s.KnownHosts))
		}
		if out, err := exec.Command("ssh", "-F", s.ConfigFile, "-oBatchMode=yes", s.Alias, "true").CombinedOutput(); err != nil {
			t.Errorf("OpenSSH does not read our line: %s", out)
		}
	}
}

// Each case is also put to OpenSSH. The server has an ECDSA key besides the one in the file.
func TestKnownHostsAsOpenSSHReadsThem(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	ca, other := sshd.WriteKey(t, filepath.Join(dir, "ca"), ""), sshd.WriteKey(t, filepath.Join(dir, "other"), "")
	certified := sshd.WriteKey(t, filepath.Join(dir, "host"), "")
	write(t, filepath.Join(dir, "cert"), certify(t, ca, certified.PublicKey(), ssh.HostCert, "127.0.0.1"))
	s := sshd.Start(t, sshd.Options{ServerConfig: []string{"HostKey " + dir + "/host", "HostCertificate " + dir + "/cert"}})
	fill := strings.NewReplacer("NAME", fmt.Sprintf("[127.0.0.1]:%d", s.Port), "KEY", strings.TrimSpace(authorized(certified.PublicKey())),
		"OTHER", strings.TrimSpace(authorized(other.PublicKey())), "CA", strings.TrimSpace(authorized(ca.PublicKey())),
		"ECDSA", strings.TrimSpace(string(must(exec.Command("ssh-keygen", "-yf", s.Dir+"/host_ecdsa").Output()))))
	for _, c := range []struct{ file, option, problem string }{
		{file: "NAME KEY"},
		{file: "NAME ECDSA"},
		{file: "\r\n# note\r\n  a,NAME\tKEY a comment\r\n"},
		{file: "junk\nNAME ssh-ed25519 AAAA!\n|1|x KEY\n@odd NAME OTHER\nNAME KEY"},
		{file: "NAME OTHER\nNAME KEY"},
		{file: "[127.0.0.?]:* KEY"},
		{file: "127.0.0.1 KEY"},
		{file: "Named KEY", option: "HostKeyAlias=naMed"},
		{file: "@cert-authority * CA"},
		{file: "@cert-authority * CA\nNAME OTHER"},
		{file: "@cert-authority * OTHER\nNAME KEY"},
		{file: "@cert-authority * CA", option: "HostKeyAlias=named", problem: "unknown"},
		{file: "@cert-authority *.example CA", problem: "unknown"},
		{file: "*,!*127.0.0.1* KEY", problem: "unknown"},
		{file: "127.0.0.1 OTHER", problem: "unknown"},
		{file: "\nNAME OTHER", problem: "known_hosts:2 has"},
		{file: "NAME OTHER", option: "StrictHostKeyChecking=accept-new", problem: "ssh-keygen -f"},
		{file: "NAME KEY\n@revoked * KEY", problem: "revoked"},
		{file: "@cert-authority * CA\n@revoked * CA", problem: "revoked"},
	} {
		t.Run(c.file, func(t *testing.T) {
			write(t, s.KnownHosts, fill.Replace(c.file)+"\n")
			if c.option == "" {
				c.option = "UpdateHostKeys=no"
			}
			_, err := try(t, settings(t, s, c.option), nil)
			if c.problem == "" {
				check(t, err)
			} else {
				wantError(t, err, ErrHostKey, c.problem)
			}
			out, theirs := exec.Command("ssh", "-F", s.ConfigFile, "-oBatchMode=yes",
				"-oKexAlgorithms=curve25519-sha256", "-o"+c.option, s.Alias, "true").CombinedOutput()
			if (theirs == nil) != (err == nil) {
				t.Errorf("OpenSSH differs: %v %s", theirs, out)
			}
		})
	}
}

func TestIPv6HostOnPort22IsRecognisedAgain(t *testing.T) {
	s := sshd.Start(t, sshd.Options{UnknownHost: true})
	// The command leads to our server, whatever the name and port.
	v6 := settings(t, s, "HostName ::1", "Port 22", fmt.Sprint("ProxyCommand busybox nc 127.0.0.1 ", s.Port))
	open(t, v6, says(Yes))
	open(t, v6, nil)
	if !strings.HasPrefix(read(s.KnownHosts), "::1 ") {
		t.Errorf("known_hosts is %q", read(s.KnownHosts))
	}
}

func TestAcceptNewWritesTheFirstFile(t *testing.T) {
	s := sshd.Start(t, sshd.Options{})
	first := filepath.Join(s.Dir, "new/known_hosts")
	open(t, settings(t, s, "UserKnownHostsFile "+first+" "+s.KnownHosts), nil)
	p := says()
	open(t, settings(t, s, "UserKnownHostsFile "+first, "StrictHostKeyChecking accept-new"), p)
	wantText(t, p.notices, "Trusting the new host")
	wantText(t, read(first), authorized(s.HostKey.PublicKey()))
}
