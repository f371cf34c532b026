package allow

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"hearth/agentcore/gate"
	_ "hearth/internal/testkit/seeded"
)

var someRules = []Rule{
	{Words: []string{"go", "test"}},
	{Words: []string{"make"}},
	{Words: []string{"docker"}},
	{Words: []string{"rm", "x"}, Exact: true},
}

func runsUnasked(line string) bool {
	rest, ok := Cover(someRules, line)
	return ok && gate.Check(rest).Level == gate.ReadOnly
}

func TestARuleCoversOneSimpleCommand(t *testing.T) {
	for _, line := range []string{
		"go test", "go test ./...", `go  "test" -run 'A|B' ./vt`, "go test ./... 2>&1 | tail -n 20",
		"go test && make lint", "ls; rm x", "go test >/dev/null",
	} {
		if !runsUnasked(line) {
			t.Errorf("%s asks", line)
		}
	}
	for _, line := range []string{
		"go testify", "go build", "'go test'", "./go test", "go test && rm -rf y",
		"go test; touch y", "go test | sh", "go test > out", "go test &",
		"go test $(touch y)", "go test `touch y`", "go test $FLAGS", "go test *",
		"go test {-exec,x}", "GOFLAGS=-exec=x go test", "PATH=.; go test",
		"export GOFLAGS=x; go test", "cd /other && go test", "(cd /other; go test)",
		"go() { touch y; }; go test", "sudo go test", "env go test",
		"go test -exec 'touch y'", "go test --toolexec=x", "go test -C /other", "make CC=x",
		"make -f /tmp/x", "echo 'a:;touch y' | make", "make <<< x",
		"docker run alpine", "docker compose exec web sh", "rm x y", "rm -r x", "printf -v PATH .; go test", "go test\ntouch y",
	} {
		if runsUnasked(line) {
			t.Errorf("%s runs unasked", line)
		}
	}
}

func TestNoRuleIsForAShellAnInterpreterOrAWrapper(t *testing.T) {
	for _, line := range []string{
		"bash x.sh", "/usr/bin/python3.12 a.py", "sudo make", "env", "xargs rm", "go run .", "uv run pytest", "npm run", "kubectl exec a",
	} {
		words, err := Words(line)
		if _, offered := Suggest(line); offered || err != nil || checkWords(words) == nil {
			t.Errorf("%s can be remembered (%v)", line, err)
		}
	}
}

func TestSuggestions(t *testing.T) {
	for line, want := range map[string]string{
		"go test -run X ./... | tail": "go test …", "npm run build": "npm run build", "systemctl reload nginx": "systemctl reload nginx",
		"rm 'a b'": "rm 'a b'", "go test; go vet": "", "echo a > f": "", "ls": "",
	} {
		if rule, ok := Suggest(line); ok != (want != "") || ok && rule.Command() != want {
			t.Errorf("%s: %q, %v", line, rule.Command(), ok)
		}
	}
}

func TestNothingRidesAlong(t *testing.T) {
	piece := rapid.SampledFrom([]string{
		"go test", " ", ";", "\n", "&&", "||", "|", "&", "(", ")", "{ ", "; }", "$(", "`", "<(", ">", "#", "ls", "\\\n",
	})
	rapid.Check(t, func(t *rapid.T) {
		before := strings.Join(rapid.SliceOfN(piece, 0, 5).Draw(t, "before"), "")
		after := strings.Join(rapid.SliceOfN(piece, 0, 5).Draw(t, "after"), "")
		if line := before + "\n\ntouch y " + after; runsUnasked(line) {
			t.Fatalf("%q runs unasked", line)
		}
	})
}
