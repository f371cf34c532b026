package sshconfig

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "hearth/internal/testkit/seeded"
)

var (
	aliases    = []string{"web", "web1", "Web", "db.example", "10.0.0.1"}
	conditions = []string{
		"Host web", "Host web1 db.example", "Host *", "Host web*", "Host w?b", "Host * !web1", "Host !web", "Host Web",
		`Host "*.example" 10.*`, "Host real", "Match all", "Match final", "Match final all", "Match canonical", "Match !canonical host web",
		"Match host real,*.EXAMPLE", "Match host *,!web", "Match originalhost web",
		"Match !host real", "Match user ann", "Match USER b*,!bob",
		"Match localuser *", "Match final host real", "Match host web* user ann",
		`Match exec "test %h = web"`, `Match !exec "test %p%r = 2200ann"`,
	}
	optionLines = []string{
		"HostName real", "HostName %h.Example", "HostName 10.0.0.2", "User ann", `User "bob"`, "User 'b b'", "Port 2200", "Port 22",
		"IdentityFile /k/a", `IdentityFile "/k/b c"`, `IdentityFile /k/d\ e`,
		"CertificateFile /k/c", "IdentitiesOnly yes", "IdentitiesOnly No",
		"BatchMode true", "HashKnownHosts yes", "ConnectTimeout 1m5",
		"ServerAliveInterval 0", "ServerAliveInterval 20", "ServerAliveCountMax 7",
		"StrictHostKeyChecking accept-new", "StrictHostKeyChecking OFF", "HostKeyAlias Other", "AddressFamily inet", "ProxyJump none",
		"ProxyCommand none", `ProxyCommand nc "x y" 1`, "RemoteCommand echo %h %n %p %r %k %u %i %L %%",
		"UserKnownHostsFile /k/%h_%p /k/${HEARTH_WORD}",
		"IdentityAgent /a/%r", "ForwardAgent no", "LocalForward 8080 localhost:80",
		"LocalForward [::1]:81 [::2]:82", "RemoteForward 0 h:1", "RemoteForward 99",
		"DynamicForward *:1080", "LocalForward /s/%n /t", "ClearAllForwardings yes",
		"ExitOnForwardFailure yes", "SendEnv A B*", "SendEnv -B*",
		`SetEnv A=1 B="2 3" A=4`, "SetEnv C=", "Compression yes", "NumberOfPasswordPrompts 1",
	}
	// Defaults that are ours, set last for both.
	tail = "\nMatch all\nConnectTimeout 9\nServerAliveInterval 9\nIdentityAgent /agent\nIdentityFile /k/z\nUserKnownHostsFile /k/known\n"
)

func generate(t *rapid.T, dir string, depth int) string {
	var b strings.Builder
	for i := range rapid.IntRange(0, 14).Draw(t, "lines") {
		var line string
		switch kind := rapid.SampledFrom([]byte("ooocociox")).Draw(t, "kind"); {
		case kind == 'c':
			line = rapid.SampledFrom(conditions).Draw(t, "condition")
		case kind == 'i' && depth < 2:
			sub := filepath.Join(dir, fmt.Sprint(i))
			check(t, os.MkdirAll(sub, 0o700))
			for _, name := range []string{"b.conf", "a.conf"} {
				check(t, os.WriteFile(filepath.Join(sub, name), []byte(generate(t, filepath.Join(sub, name+".d"), depth+1)), 0o600))
			}
			check(t, os.WriteFile(filepath.Join(sub, ".hidden.conf"), []byte("Port 1"), 0o600))
			line = "Include " + sub + "/*.conf " + sub + "/missing"
		case kind == 'x':
			b.WriteString("\n  # Port 5\n")
			continue
		default:
			line = rapid.SampledFrom(optionLines).Draw(t, "option")
		}
		key, value, _ := strings.Cut(line, " ")
		key = rapid.SampledFrom([]string{key, strings.ToLower(key), "\t" + strings.ToUpper(key)}).Draw(t, "key")
		ends := []string{"\n", "\r\n", " \n", " # note\n"}
		if strings.HasPrefix(line, "Proxy") {
			ends = ends[:3] // a command keeps its comment
		}
		b.WriteString(key + rapid.SampledFrom([]string{" ", "=", " = ", "\t"}).Draw(t, "gap") +
			value + rapid.SampledFrom(ends).Draw(t, "end"))
	}
	return b.String()
}

// byKey reads either listing, and evens out how they spell equal values.
func byKey(listing string) map[string][]string {
	even := strings.NewReplacer("[", "", "]", "")
	found := map[string][]string{}
	for line := range strings.Lines(listing) {
		key, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		if key == "dynamicforward" && strings.HasPrefix(value, "/") {
			continue // ssh -G lists a forward between sockets under this key too
		}
		if strings.HasSuffix(key, "forward") {
			value = strings.ReplaceAll(strings.TrimSuffix(even.Replace(value), " socks:0"), " ", ":")
		}
		value = strings.NewReplacer("true", "yes", "false", "no").Replace(value)
		if !slices.Contains(found[key], value) && (key != "forwardagent" || value != "no") {
			found[key] = append(found[key], value)
		}
	}
	return found
}

func TestAgreesWithOpenSSH(t *testing.T) {
	t.Setenv("HEARTH_WORD", "word")
	t.Setenv("SHELL", "/bin/sh")
	keys := []string{
		"proxycommand", "remotecommand", "hostkeyalias", "certificatefile", "localforward",
		"remoteforward", "dynamicforward", "sendenv", "setenv", "forwardagent",
	}
	rapid.Check(t, func(rt *rapid.T) {
		dir := t.TempDir()
		file := filepath.Join(dir, "config")
		text := generate(rt, dir, 0) + tail
		check(rt, os.WriteFile(file, []byte(text), 0o600))
		c, err := Load(file)
		check(rt, err)
		if len(c.Warnings()) > 0 {
			rt.Fatal(c.Warnings())
		}
		for _, alias := range aliases {
			s, err := c.Resolve(t.Context(), alias, Overrides{})
			if err != nil && strings.Contains(err.Error(), `"b b" has characters`) {
				continue // we keep such a name out of commands; ssh does not
			}
			check(rt, err)
			out, err := exec.Command("ssh", "-G", "-F", file, alias).Output()
			check(rt, err)
			ours, theirs := byKey(s.String()), byKey(string(out))
			for key := range ours {
				if key != "preferredauthentications" && key != "host" {
					keys = appendNew(keys, key)
				}
			}
			for _, key := range keys {
				if !slices.Equal(ours[key], theirs[key]) {
					rt.Fatalf("%s of %s is %q, for ssh %q, in\n%s", key, alias, ours[key], theirs[key], text)
				}
			}
		}
	})
}
