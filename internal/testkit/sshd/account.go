package sshd

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The unprivileged account of Options.Sudoers. It exists only in the server's mount namespace, where root has its password too.
const (
	AccountName     = "sam"
	AccountID       = 61234
	AccountPassword = `c0rrect horse $'\staple`
	accountHash     = "$6$hearthtests$bZWp1apx3vTZwLt5DSd3CLJanNpRR4nUIZmMMfn3sqUfV3Cdqj8bhNkgElyO1DEb.wTuDTp1uRoDrNdcKOVuW/"
)

// Lines for Options.Sudoers.
const (
	SudoWithPassword = "sam ALL=(ALL:ALL) ALL"
	SudoWithout      = "sam ALL=(ALL:ALL) NOPASSWD: ALL"
	SudoDenied       = "root ALL=(ALL:ALL) ALL"
)

// addAccount writes the files that stand in for those of /etc, and returns the shell commands that mount them.
func (s *Server) addAccount(t testing.TB, sudoers string) (mounts string) {
	t.Helper()
	find(t, "sudo")
	if !isolated() {
		t.Fatal("a test with real sudo needs a mount namespace, and root: start it with AsRoot")
	}
	host, err := os.Hostname()
	check(t, err)
	check(t, os.MkdirAll(s.path("etc/pam.d"), 0o755))
	pam := "auth required pam_unix.so nodelay\naccount required pam_permit.so\nsession required pam_permit.so"
	for name, text := range map[string]string{
		"passwd": fmt.Sprintf("root:x:0:0::/root:/bin/sh\nsshd:x:61233:65534::/:/bin/false\n"+
			"nobody:x:65534:65534::/:/bin/false\n%s:x:%[2]d:%[2]d::%s:/bin/sh",
			AccountName, AccountID, s.Home),
		"group":  fmt.Sprintf("root:x:0:\ntty:x:5:\n%s:x:%d:", AccountName, AccountID),
		"shadow": "root:" + accountHash + ":20000::::::\n" + AccountName + ":" + accountHash + ":20000::::::",
		"sudoers": "Defaults !lecture, !fqdn, !syslog, !mailerpath, env_reset, use_pty, secure_path=/usr/sbin:/usr/bin:/sbin:/bin\n" +
			sudoers,
		"hosts":      "127.0.0.1 localhost " + host,
		"pam.d/sudo": pam, "pam.d/sudo-i": pam, "pam.d/su": "auth sufficient pam_rootok.so\n" + pam,
		"pam.d/su-l": "auth sufficient pam_rootok.so\n" + pam,
	} {
		write(t, s.path("etc/"+name), text+"\n")
		if name != "shadow" && name != "sudoers" {
			check(t, os.Chmod(s.path("etc/"+name), 0o644))
		}
		if !strings.Contains(name, "/") {
			mounts += fmt.Sprintf("mount -n --bind '%s' /etc/%s && ", s.path("etc/"+name), name)
		}
	}
	for _, name := range []string{s.Dir, s.path("login"), s.AuthorizedKeys} {
		check(t, os.Chmod(name, 0o755))
	}
	check(t, filepath.WalkDir(s.Home, func(name string, _ os.DirEntry, _ error) error { return os.Chown(name, AccountID, AccountID) }))
	return mounts + fmt.Sprintf("mount -n --bind '%s' /etc/pam.d && ", s.path("etc/pam.d"))
}

// argv is a command that runs where the server's accounts are.
func (s *Server) argv(argv ...string) []string {
	if s.mounts == "" {
		return argv
	}
	return append([]string{"/bin/sh", "-c", s.mounts + `exec "$@"`, "sh"}, argv...)
}
