package chat

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/inference"
	"hearth/internal/testkit/scripted"
)

func addStore(t *testing.T, b Book, role inference.Use) {
	path, library := filepath.Join(t.TempDir(), "ops.md"), b.Core.Knowledge
	succeed(t, os.WriteFile(path, []byte("Restart billing with zctl."), 0o600))
	succeed(t, library.Add(t.Context(), "ops", []string{path}))
	succeed(t, library.Assign(t.Context(), "ops", []inference.Use{role}))
	_, err := library.Sync(t.Context(), "ops", nil)
	succeed(t, err)
}

func TestAFollowUpKeepsItsExcerpts(t *testing.T) {
	b, _ := newBook(t, scripted.Say("a"), scripted.Say("b"), scripted.Say("c"))
	addStore(t, b, inference.ForText)
	c := b.New(Info{})
	for i, question := range []string{"how do I restart billing?", "and on Sundays?", "what is a lentil?"} {
		if a := put(t, c, question); (len(a.Sources) == 1) != (i < 2) {
			t.Errorf("%q went with %v", question, a.Sources)
		}
	}
}

func TestARunGetsExcerptsByItsOwnRoleAndItsChatKeepsThem(t *testing.T) {
	for role, want := range map[inference.Use]bool{inference.ForText: false, inference.ForCoding: false, inference.ForAgent: true} {
		b, server := newBook(t, scripted.Say(`{"action":"done","answer":"[R1]"}`))
		addStore(t, b, role)
		end := b.Core.Agent.Run(t.Context(), agent.Task{Goal: "restart billing", Dir: t.TempDir(), Mode: agent.ReadOnly, Emit: func(event.Event) {}})
		c, err := b.FromRun(end.Run)
		succeed(t, err)
		_, cited := c.Exchanges()[0].Answer.Sources.Cited("R1")
		if sent := strings.Contains(server.Requests()[0].Messages[1].Content, "zctl"); sent != want || cited != want {
			t.Errorf("a store for %s: sent %v, cited %v", role, sent, cited)
		}
	}
}
