//go:build windows || powershell

package systemtest

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"hearth/agentcore"
	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/agentcore/history"
	"hearth/inference/profile"
	"hearth/internal/testkit/scripted"
	"hearth/sessions"
	"hearth/sessions/runner"
	"hearth/store/config"
)

func powerShell() runner.Local {
	return runner.Local{PowerShell: runner.FindPowerShell(), HiddenEnv: []string{"A_KEY"}}
}

func TestPowerShellRunner(t *testing.T) {
	dir := folder(t)
	check(t, os.WriteFile(filepath.Join(dir, "notes.txt"), []byte("grüße 世界\n"), 0o600))
	t.Setenv("A_KEY", "secret")
	for _, c := range []struct {
		line, output string
		status       int
	}{
		{`Get-Content notes.txt # a comment`, "grüße 世界", 0},
		{`Get-ChildItem | Select-Object Name, Length`, "notes.txt", 0},
		{`"a ""b"" \ [$env:A_KEY$env:HEARTH_LINE]"`, `a "b" \ []`, 0},
		{`Get-Content missing.txt`, "missing.txt", 1},
		{`'before'; exit 7`, "before", 7},
		{`& (Get-Process -Id $PID).Path -NoProfile -Command 'exit 3'`, "", 3},
		{`if (`, "if", 1},
		{`throw 'thrown'`, "thrown", 1},
	} {
		var output strings.Builder
		status, err := powerShell().Run(t.Context(), runner.Command{Line: c.line, Dir: dir}, &output)
		if err != nil || status != c.status || !strings.Contains(output.String(), c.output) ||
			strings.Contains(output.String(), "hearthLine") {
			t.Errorf("%s: status %d, %v, with %q", c.line, status, err, output.String())
		}
	}
	if _, err := powerShell().Run(t.Context(), runner.Command{Line: "Start-Sleep 600", Dir: dir, Limit: time.Second},
		io.Discard); !errors.Is(err, runner.ErrTimeLimit) {
		t.Errorf("past the limit: %v", err)
	}
}

func TestPowerShellRunAndUndo(t *testing.T) {
	dir := folder(t)
	check(t, os.WriteFile(filepath.Join(dir, "app.ini"), []byte("port=1\r\n"), 0o600))
	server := scripted.Start(
		scripted.Say(`{"action":"run_commands","commands":[{"command":"Get-Content app.ini","purpose":"p"}]}`),
		scripted.Say(`{"action":"run_commands","commands":[{"command":"Get-ChildItem","purpose":"p"}]}`),
		// To sh this line only reads.
		scripted.Say(`{"action":"run_commands","commands":[{"command":"echo a\\;mkdir made","purpose":"p"}]}`),
		scripted.Say(`{"action":"needs_confirmation","edits":[{"path":"app.ini","old":"port=1","new":"port=2"},`+
			`{"path":"sub/new.txt","old":"","new":"x"}],"commands":[]}`),
		scripted.Say(`{"action":"done","answer":"Done."}`))
	defer server.Close()
	core := agentcore.Open(config.DirsUnder(t.TempDir()), config.Default())
	defer core.Close()
	check(t, core.Profiles.Add(profile.Profile{Name: "scripted", Provider: profile.OpenAI, URL: server.URL, Model: "scripted"}))
	asked := 0
	end := core.Agent.Run(t.Context(), agent.Task{Goal: "fix it", Dir: dir, Runner: powerShell(), Emit: func(event.Event) {},
		Approver: agent.ReviewOnly(func(context.Context, event.Approval) agent.Response {
			asked++
			return agent.Response{Choice: event.AllowOnce}
		})})
	if end.Outcome != event.Done || asked != 3 { // also for the file, as this model counts as remote
		t.Fatalf("%+v after %d questions", end, asked)
	}
	told := server.Requests()[1].Messages
	for i, want := range map[int]string{0: "is PowerShell", 1: "app.ini", 3: "port=1"} {
		if !strings.Contains(told[i].Content, want) || strings.Contains(told[i].Content, "grep -rn") {
			t.Errorf("message %d lacks %q, or suggests grep:\n%s", i, want, told[i].Content)
		}
	}
	holds := func(name, want string) {
		t.Helper()
		if got, _ := os.ReadFile(filepath.Join(dir, name)); string(got) != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
	holds("app.ini", "port=2\r\n")
	holds("sub/new.txt", "x")
	_, err := core.History.Undo(t.Context(), end.Run, func(history.Undo) history.UndoChoice { return history.UndoAll })
	check(t, err)
	holds("app.ini", "port=1\r\n")
	holds("sub/new.txt", "")
}

func TestPowerShellPane(t *testing.T) {
	p := startPane(t, runner.FindPowerShell(), "-NoLogo", "-NoProfile")
	sub := filepath.Join(p.dir, "sub dir #ü")
	check(t, os.Mkdir(sub, 0o700))
	ready := func() { p.await("a prompt", func() bool { return p.Readiness() == sessions.Ready }) }
	p.see("PS ")
	for line, want := range map[string]int{"cd sub*": 0, "Get-Item missing": 1,
		"& (Get-Process -Id $PID).Path -NoProfile -Command 'exit 3'": 3} {
		ready()
		p.enter(line)
		if got := next[sessions.CommandEnded](p).Status; got != want {
			t.Errorf("%s ended with %d", line, got)
		}
	}
	for _, goal := range []string{"why; New-Item made", `why didn't "größe $(New-Item made) work?`} {
		ready()
		p.enter("agent " + goal)
		if got := next[sessions.AgentLine](p); got.Goal != goal || got.Place.Dir != sub {
			t.Errorf("%+v", got)
		}
	}
	ready()
	if made, _ := os.ReadDir(sub); len(made) > 0 || p.Directory() != sub {
		t.Errorf("a goal made %v, in %s", made, p.Directory())
	}
	if _, err := p.Live().Run(t.Context(), runner.Command{Line: "ls"}, io.Discard); err == nil {
		t.Error("a POSIX line was typed into PowerShell")
	}
}
