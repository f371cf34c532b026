package agent_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hearth/agentcore"
	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/inference/profile"
	"hearth/internal/testkit/scripted"
	"hearth/store/config"
)

func TestALocalModelIsGuided(t *testing.T) {
	settings, dir := config.Default(), t.TempDir()
	settings.Models.PreventSleep = false
	core, server := agentcore.Open(config.Dirs{Data: t.TempDir()}, settings), scripted.Start()
	defer core.Close()
	defer server.Close()
	if err := core.Profiles.Add(profile.Profile{
		Name:     "p",
		Provider: profile.OpenAI,
		URL:      server.URL,
		Model:    "m",
		Trusted:  true,
		Protocol: profile.ProtocolJSON,
	}); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "site.conf"), []byte("x\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, command := range []string{"cat nothing", "grep y site.conf", "cat site.conf", "touch site.conf"} {
		server.Add(scripted.Say(`{"action":"run_commands","commands":[{"command":"` + command + `"}]}`))
	}
	for range 3 {
		server.Add(scripted.Say(`{"action":"needs_confirmation","edits":[{"path":"site.conf","old":"x","new":"x"}]}`))
	}
	server.Add(scripted.Say(`{"action":"done","answer":"Fixed."}`))
	if end := core.Agent.Run(t.Context(), agent.Task{Goal: "Fix site.conf.", Dir: dir, Mode: agent.ApproveAll}); end.Outcome != event.Done {
		t.Fatalf("%+v", end)
	}
	for i, want := range []string{
		"./site.conf holds", "Try another way", "Stop guessing", "Nothing has been changed yet", "Check the result",
		"changed nothing", "already ran", "going in circles",
	} {
		sent := server.Requests()[i]
		last := sent.Messages[len(sent.Messages)-1].Content
		if !strings.Contains(last, want) || strings.Contains(string(sent.ResponseFormat), `"done"`) != (i > 0) {
			t.Errorf("turn %d ends in %q, with the schema %s", i+1, last, sent.ResponseFormat)
		}
	}
}
