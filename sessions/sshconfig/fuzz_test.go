package sshconfig

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// FuzzLoad holds that a config gives the same hosts with Windows line ends.
func FuzzLoad(f *testing.F) {
	for _, seed := range []string{
		"Host web db\n  HostName %h.example\n  Port=2222\n  User \"a b\"\n",
		"Match host *.lan !gate user root\n ProxyJump a,b:22\nHost *\n",
		"Host a\n LocalForward [::1]:80 /run/x\n SetEnv A=b 'C=d e' # note\n ServerAliveInterval 1h30m\n",
	} {
		f.Add(seed)
	}
	file := filepath.Join(f.TempDir(), "config")
	hostsOf := func(t *testing.T, text string) []Host {
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		config, err := Load(file)
		if err != nil {
			return nil
		}
		return config.Hosts()
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(strings.ToLower(strings.ReplaceAll(text, `"`, "")), "include") { // it would read this computer's files
			return
		}
		if unix, windows := hostsOf(t, text), hostsOf(t, strings.ReplaceAll(text, "\n", "\r\n")); !reflect.DeepEqual(unix, windows) {
			t.Errorf("%q gives %+v, but with CRLF %+v", text, unix, windows)
		}
	})
}
