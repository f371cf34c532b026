package sshd

import (
	"os/exec"
	"strings"
	"testing"
	"time"
)

func TestOpenSSHLogsInWithEachShell(t *testing.T) {
	for _, shell := range []string{"bash", "zsh", "fish", "dash", "tcsh", "busybox"} {
		t.Run(shell, func(t *testing.T) {
			s := Start(t, Options{Shell: shell})
			out, err := exec.Command("ssh", "-F", s.ConfigFile, "-oKexAlgorithms=curve25519-sha256",
				"-tt", s.Alias, "pwd; echo $HOME; which bash").Output()
			if !strings.HasPrefix(string(out), s.Home+"\r\n"+s.Home+"\r\n") || (err != nil) != (shell == "busybox") {
				t.Errorf("got %q, %v", out, err)
			}
		})
	}
}

func TestProxyDelaysAndCuts(t *testing.T) {
	s := StartLogin(t, Login{Key: true}, Options{})
	s.Proxy.Delay(20 * time.Millisecond)
	s.Proxy.CutAfter(1 << 20)
	out, err := exec.Command("ssh", "-F", s.ConfigFile, s.Alias, "head -c 9000000 /dev/zero").Output()
	if err == nil || len(out) == 0 || len(out) > 1<<20 {
		t.Errorf("got %d bytes, %v", len(out), err)
	}
}
