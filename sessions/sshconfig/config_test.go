package sshconfig

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func check(t interface{ Fatal(...any) }, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

// load writes name and text pairs to ~/.ssh in a home of the test's own, and reads the first.
func load(t testing.TB, files ...string) *Config {
	t.Helper()
	home := t.TempDir()
	t.Setenv("HOME", home)
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(home, ".ssh", files[i])
		check(t, os.MkdirAll(filepath.Dir(path), 0o700))
		check(t, os.WriteFile(path, []byte(files[i+1]), 0o600))
	}
	c, err := Load(filepath.Join(home, ".ssh", files[0]))
	check(t, err)
	return c
}

func resolve(t *testing.T, c *Config, target string, o Overrides) Settings {
	t.Helper()
	s, err := c.Resolve(t.Context(), target, o)
	check(t, err)
	return s
}

func want(t *testing.T, got any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if text := fmt.Sprint(got); !strings.Contains(text, part) {
			t.Errorf("%q is missing from\n%s", part, text)
		}
	}
}

func TestStockFedora(t *testing.T) {
	c := load(t, "config", "\ufeffInclude conf.d/*.conf\r\nHost box\r\n HostName box.example\r\n",
		"conf.d/50-redhat.conf", "Match final all\n Include ~/.ssh/policy\n GSSAPIAuthentication yes\n ForwardX11Trusted yes\n",
		"policy", "Ciphers aes256-gcm@openssh.com\nGSSAPIKexAlgorithms gss-curve25519-sha256-\n"+
			"RequiredRSASize 2048\nCASignatureAlgorithms ssh-ed25519\n")
	s := resolve(t, c, "box", Overrides{})
	want(t, s, "hostname box.example\n", "ciphers aes256-gcm@openssh.com\n")
	if len(c.Warnings())+len(s.Warnings) > 0 {
		t.Error(c.Warnings(), s.Warnings)
	}
}

func TestTheUsersFileIsTheDefault(t *testing.T) {
	load(t, "config", "Host mine\n Port 7\n")
	c, err := Load("")
	check(t, err)
	want(t, c.Hosts(), "mine mine")
	_, err = Load(filepath.Join(t.TempDir(), "missing"))
	want(t, err, "cannot read", "missing")
}

func TestFaultsNeverHideAHost(t *testing.T) {
	c := load(t, "config", `IgnoreUnknown Apple*
Host a
  Prot 1
  Port none
  Port 2
  AppleThing yes
  ForwardX11 yes
Host "b
  User bee
Match weather fine
  User never
Host c
  Include config
  LocalForward 1
  IdentityFile ${HEARTH_UNSET}/key
  HostName
`)
	want(t, c.Hosts(), "{a a "+c.localUser+" 2 ", "{b b bee 22 ", "{c c ")
	want(t, c.Warnings(), `config:3: "Prot"`, `config:4: "Port"`, "config:8: Host: a quote",
		"config:10: Match", "config:13: Include", "config:14", "config:16")
	if len(c.Warnings()) != 7 {
		t.Error(c.Warnings())
	}
	want(t, resolve(t, c, "a", Overrides{}).Warnings, "config:7: ForwardX11 is not supported")
	want(t, resolve(t, c, "c", Overrides{}).Warnings, "HEARTH_UNSET")
}

func TestPastedText(t *testing.T) {
	c := load(t, "config", "Host\u00a0a\r\u00a0\u00a0Port 2\rHost b\u200b\rUser bee\r")
	want(t, c.Hosts(), "[{a a "+c.localUser+" 2 ")
	want(t, c.Warnings(), "config:3: the name", "invisible")
}

func TestLimits(t *testing.T) {
	files := []string{"config", "Include big 0\nHost top", "big", strings.Repeat("#", maxBytes)}
	for i := range 20 {
		files = append(files, fmt.Sprint(i), fmt.Sprintf("Include %d %[1]d %[1]d\n", i+1))
	}
	c := load(t, files...)
	want(t, c.Warnings(), "limit of 16 MB", "more than 16 Includes deep", "further warnings")
	want(t, c.Hosts(), "top")
}

func TestHostsRunsNothing(t *testing.T) {
	c := load(t, "config", "Match exec \"touch %d/ran\"\n User x\nHost a b* !c d\nHost a e\n Include more\n", "more", "Port 5\nHost f\n")
	var names []string
	for _, h := range c.Hosts() {
		names = append(names, fmt.Sprint(h.Alias, h.Port))
	}
	if _, err := os.Stat(c.home + "/ran"); err == nil || !slices.Equal(names, []string{"a5", "d22", "e5", "f22"}) {
		t.Errorf("got %q, %v", names, err)
	}
}

func TestOverridesComeFirst(t *testing.T) {
	t.Setenv("SSH_AUTH_SOCK", "/agent")
	c := load(t, "config",
		"Host a\n HostName x\n User u\n Port 1\n IdentityFile ~/%r\n ProxyCommand nc\n Tag t\nMatch tagged t\n BatchMode yes\n")
	yes := true
	s := resolve(t, c, "ann@a", Overrides{HostName: "Y", User: "bob", Port: 2,
		IdentityFiles: []string{"~/100%"}, ProxyJump: "j:3", ForwardAgent: &yes,
		Forwards: []Forward{{Kind: Dynamic, Listen: Endpoint{Port: 9}}}})
	want(t, s, "hostname y\nuser ann\nport 2\naddr", "identityfile "+c.home+"/100%\nidentityfile "+c.home+"/ann\n",
		"forwardagent /agent", "dynamicforward 9", "@j:3\n", "batchmode yes")
}

func TestJumps(t *testing.T) {
	c := load(t, "config", "Host end\n ProxyJump one,me@two:2\nHost one\n ProxyJump zero\n"+
		"Host two\n ProxyJump unused\nHost loop*\n ProxyJump loop\nHost bad\n ProxyJump a b\n")
	var route []string
	for s := resolve(t, c, "end", Overrides{}).Jump; s != nil; s = s.Jump {
		route = append(route, fmt.Sprint(s.HostName, s.Port))
	}
	want(t, route, "[two2 one22 zero22]")
	_, err := c.Resolve(t.Context(), "loop1", Overrides{})
	want(t, err, "config:8: ProxyJump", "loop")
	_, err = c.Resolve(t.Context(), "bad", Overrides{})
	want(t, err, "config:10: ProxyJump")
}

func TestCanonicalNames(t *testing.T) {
	c := load(t, "config",
		"CanonicalizeHostname yes\nCanonicalDomains a.test b.test\nCanonicalizeFallbackLocal no\nHost *.b.test\n User bee\n")
	c.lookupHost = func(_ context.Context, name string) ([]string, error) {
		if name != "web.b.test." {
			return nil, errors.New("no such host")
		}
		return nil, nil
	}
	want(t, resolve(t, c, "web", Overrides{}).Target(), "bee@web.b.test")
	_, err := c.Resolve(t.Context(), "db", Overrides{})
	want(t, err, "CanonicalDomains")
}

func TestTargets(t *testing.T) {
	for text, expected := range map[string]Target{
		"box": {"", "box", 0}, "a@b@box:22": {"a@b", "box", 22}, "::1": {"", "::1", 0}, "me@[::1]": {"me", "::1", 0},
		"[fe80::1%eth0]:2": {"", "fe80::1%eth0", 2}, "ssh://a%40b@box:3/": {"a@b", "box", 3}, `CORP\me@box`: {`CORP\me`, "box", 0},
	} {
		if got, err := ParseTarget(text); got != expected || err != nil {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
	for _, text := range []string{
		"", "@box", "me@", "-oX=y", "-l@box", "a b", "$(x)", "a;b@box", "box:0", "box:x",
		"a\nb", "ssh://box/path", "ssh://me:secret@box",
	} {
		if got, err := ParseTarget(text); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
}

func TestNamesStayTextInCommands(t *testing.T) {
	c := load(t, "config", "ProxyCommand nc %r %h %n\n")
	name := rapid.StringOfN(rapid.RuneFrom([]rune("aaaaaab1.-% \\$`'\"*;\n~#")), 1, 4, -1)
	rapid.Check(t, func(rt *rapid.T) {
		s, err := c.Resolve(t.Context(), name.Draw(rt, "user")+"@"+name.Draw(rt, "host"), Overrides{})
		if err == nil && (len(strings.Fields(s.ProxyCommand)) != 4 ||
			strings.ContainsAny(s.ProxyCommand, "\\$`'\"*;\n~#") || strings.Contains(s.ProxyCommand, " -")) {
			rt.Fatalf("got %q", s.ProxyCommand)
		}
	})
}

func TestAnyTextLoads(t *testing.T) {
	file := filepath.Join(t.TempDir(), "config")
	words := rapid.SampledFrom([]string{"\nHost ", "\nMatch ", "\nLocalForward ",
		"\nConnectTimeout ", "\nHostName ", "\nProxyJump ", "\nIdentityFile ",
		"\n", " ", "=", `"`, `""`, `\`, "#", "!", "*", "%", "${", "[", "]:", ":", ",", "1", "m", "host", "a", "\x00", "\xff"})
	rapid.Check(t, func(rt *rapid.T) {
		check(rt, os.WriteFile(file, []byte(strings.Join(rapid.SliceOfN(words, 0, 60).Draw(rt, "text"), "")+"\nHost last\n"), 0o600))
		c, err := Load(file)
		check(rt, err)
		hosts := c.Hosts()
		for _, h := range hosts {
			_, _ = c.Resolve(t.Context(), h.Alias, Overrides{}) // it may refuse, but not panic
		}
		if hosts[len(hosts)-1].Alias != "last" {
			rt.Fatal(hosts)
		}
	})
}

func BenchmarkListing5000Hosts(b *testing.B) {
	var text strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&text, "Host host%d host%[1]d-*\n HostName 10.0.%d.%d\n User deploy\n IdentityFile ~/.ssh/key\n", i, i/250, i%250)
	}
	file := load(b, "config", text.String()+"Host *\n ServerAliveInterval 30\nMatch final all\n BatchMode no\n").Files()[0]
	for b.Loop() {
		if c, err := Load(file); err != nil || len(c.Hosts()) != 5000 {
			b.Fatal(err)
		}
	}
}
