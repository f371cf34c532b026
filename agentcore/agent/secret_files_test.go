package agent_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hearth/agentcore/event"
	"hearth/agentcore/gate"
	"hearth/agentcore/place"
	"hearth/agentcore/tool"
	"hearth/sessions/runner"
)

// remoteRun is a run that asks, with a model in a cloud.
type remoteRun struct{ tool.Run }

func (remoteRun) NextID() int   { return 1 }
func (remoteRun) Remote() bool  { return true }
func (remoteRun) Unasked() bool { return false }
func (remoteRun) SawMask() bool { return false }

func TestSecretFilesThatALineDoesNotName(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "it's here")
	for _, name := range []string{"app/.env", "app/main.go", "docs/a.md", "docs/.env.example", "tls/server.key", "tls/cert.pem"} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("HOME", dir)
	shell := &tool.Shell{Run: remoteRun{}, Place: &place.Place{Dir: dir, Runner: runner.Local{}}}
	for want, lines := range map[string][]string{
		"app/.env": {
			"grep -r port app", "grep -rn -A 2 port app docs", "cd app && grep -R port",
			"grep -e port -r ~/app", `grep -r port "$HOME/app"`,
			`grep -r port "$PWD"/app`, "rg --hidden port app", "sh -c 'grep -r port app'", "grep -r --exclude-dir=tls port .",
			"find app -type f -exec grep port {} +", "find app -type f | xargs cat", "diff -r docs app",
		},
		"tls/server.key": {"grep -r --exclude=.env port", "rg port", "cat ./tls/*", "head ./*/*", "grep -r port ./t*"},
		"": {
			"grep -r port docs", "grep -r app docs", "grep -rl port .", "grep -r --include='*.go' port .",
			"grep -r --exclude={.env,'*.key'} port .",
			"grep port app", "rg port app", "rg -g '*.md' port", "cat ./app/* ./docs/*", "ls -R", "du -sh ./*/*", "find . -type f",
			"find . -type f -exec wc -l {} +", "find . -name '*.go' -exec grep port {} +", "grep -r port missing",
		},
	} {
		for _, line := range lines {
			got := shell.Command(t.Context(), line, "").Verdict
			if (got.Level == gate.ReadOnly) != (want == "") || !strings.Contains(got.Reason, want) {
				t.Errorf("%s: %+v", line, got)
			}
		}
	}
}

func TestASearchOnAHostAsksForASecretFile(t *testing.T) {
	tr := newTrial(t, runs("grep -r port ."))
	tr.onHost("")
	tr.write(".env", "port=1\n")
	tr.expect(event.Declined, 1)
	tr.ran()
}
