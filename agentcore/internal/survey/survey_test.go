package survey

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"hearth/agentcore/gate"
	_ "hearth/internal/testkit/seeded"
)

func TestCategory(t *testing.T) {
	for line, want := range map[string]string{
		"cd /etc && grep -r port .": "read", "sed -i s/a/b/ f": "write", "/bin/rm x": "write", "du -sh ./* | sort": "directory",
		"sudo -n apt install jq": "packages", "timeout 5 journalctl -f": "service", "curl example.org": "network",
		"uptime": "inspect", "./script": "execute", "sudo cat f": "read", "if (": "execute",
	} {
		if got := Category(line, gate.Check(line).Level == gate.ReadOnly); got != want {
			t.Errorf("%s: %s, want %s", line, got, want)
		}
	}
}

func TestSecretFile(t *testing.T) {
	for want, lines := range map[bool][]string{
		true: {
			"cat .env", `head -n3 "./.env.production"`, "grep KEY app/.e'n'v", "cat < .env", "cat ~/.ssh/id_ed25519", "cat $HOME/.ssh/*",
			"cd ~/.aws && cat credentials", "grep -r . ~/.kube", "cat .e*", "cat ./*.key",
			"cat {a,.env}", "f=.env; cat $f", "git show HEAD:.env",
			"for f in a .env; do cat $f; done", "find . -name .env -exec cat {} +", "ls .env | xargs cat", "sh -c 'cat .env; true'",
			"cat /etc/shadow", "strings /proc/1/environ", "cat /etc/letsencrypt/live/x/privkey.pem",
			"grep -r --include=.env a .", "grep -ea .env",
		},
		false: {
			"ls -la .env ~/.ssh", "cat .env.example", "cat ~/.ssh/id_rsa.pub ~/.ssh/config",
			"cat ./*", "cat ./*.json", "cat environment.md",
			"grep -n process.env app.js", "grep -r --exclude=.env port .", "jq .key a.json",
			"find . -name .env", "cat cert.pem", "env", "wc -l .env",
		},
	} {
		for _, line := range lines {
			if got := SecretFile(line, "/srv/app"); (got != "") != want {
				t.Errorf("%s: %q", line, got)
			}
		}
	}
	if SecretFile("cat credentials", "/home/sam/.aws") == "" {
		t.Error("the run's folder does not count")
	}
}

func TestASecretFileIsFoundAmongAnyWords(t *testing.T) {
	word := rapid.SampledFrom([]string{
		"cat", "-c", "--x=", "''", "a/", "{", "}", "[", ":", "$x", "sudo", "cd", ";", "|", "*", "/", "=", "5",
	})
	rapid.Check(t, func(t *rapid.T) {
		line := strings.Join(rapid.SliceOfN(word, 1, 8).Draw(t, "words"), " ")
		Category(line, true)
		for _, s := range Sweeps("grep -r a "+line, "/it's") {
			count, first := 7, "find"
			if s.links != nil && !s.deep {
				count, first = 12, "<"
			}
			if found := calls(s.Listing()); len(found) != count || program(found[0]) != first {
				t.Fatal(s.Listing())
			}
		}
		SecretFile(line, "/")
		if calls(line) != nil && SecretFile("cat .env\n"+line, "/") == "" {
			t.Fatal(line)
		}
	})
}

func TestBareSudo(t *testing.T) {
	for line, want := range map[string]string{
		"/usr/bin/sudo -n id; echo $(/bin/sudo id) | xargs -r /usr/bin/sudo echo": "sudo -n id; echo $(sudo id) | xargs -r sudo echo",
		"A=é timeout 5 /usr/bin/sudo ls -l /usr/bin/sudo":                         "A=é timeout 5 sudo ls -l /usr/bin/sudo",
		"echo '/usr/bin/sudo id'; /opt/sudo x":                                    "echo '/usr/bin/sudo id'; /opt/sudo x",
	} {
		if got := BareSudo(line); got != want {
			t.Errorf("%s became %s", line, got)
		}
	}
}
