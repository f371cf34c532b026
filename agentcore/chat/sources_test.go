package chat

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/inference"
	"hearth/inference/gateway"
	"hearth/inference/profile"
	"hearth/internal/testkit/scripted"
	"hearth/store/config"
)

func addStore(t *testing.T, b Store, role inference.Use) {
	path, library := filepath.Join(t.TempDir(), "ops.md"), b.Core.Knowledge
	succeed(t, os.WriteFile(path, []byte("Restart billing with zctl."), 0o600))
	succeed(t, library.Add(t.Context(), "ops", []string{path}))
	succeed(t, library.Assign(t.Context(), "ops", []inference.Use{role}))
	_, err := library.Sync(t.Context(), "ops", nil)
	succeed(t, err)
}

func TestAFollowUpKeepsItsExcerpts(t *testing.T) {
	b, _ := newStore(t, scripted.Say("a"), scripted.Say("b"), scripted.Say("c"))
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
		b, server := newStore(t, scripted.Say(`{"action":"done","answer":"[R1]"}`))
		addStore(t, b, role)
		end := b.Core.Agent.Run(t.Context(), agent.Task{
			Goal: "restart billing", Dir: t.TempDir(), Mode: agent.ReadOnly, Emit: func(event.Event) {},
		})
		c, err := b.FromRun(end.Run)
		succeed(t, err)
		_, cited := c.Exchanges()[0].Answer.Sources.Cited("R1")
		if sent := strings.Contains(server.Requests()[0].Messages[1].Content, "zctl"); sent != want || cited != want {
			t.Errorf("a store for %s: sent %v, cited %v", role, sent, cited)
		}
	}
}

func TestARefusedRequestClaimsNoSources(t *testing.T) {
	b, _ := newStore(t)
	addStore(t, b, inference.ForText)
	b.Core.Gateway.Configure(gateway.Options{Privacy: config.Privacy{Offline: true}})
	c := b.New(Info{Profile: "cloud"})
	c.Add(Exchange{Question: "how do I restart billing?"})
	if a, err := c.Answer(t.Context(), AnswerOptions{}); !errors.Is(err, inference.ErrOffline) || a.SourceSummary() != "" {
		t.Errorf("%q, %v", a.SourceSummary(), err)
	}
	task := agent.Task{Goal: "restart billing", Profile: "cloud", Dir: t.TempDir(), Emit: func(e event.Event) {
		if _, claimed := e.(event.PromptContext); claimed {
			t.Error("a run claims sources")
		}
	}}
	succeed(t, b.Core.Knowledge.Assign(t.Context(), "ops", []inference.Use{inference.ForAgent}))
	if end := b.Core.Agent.Run(t.Context(), task); !errors.Is(end.Err, inference.ErrOffline) {
		t.Errorf("the run ended with %+v", end)
	}
}

func TestTheSpeedLeavesOutTheWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var s stopwatch
		on := s.watch(func(inference.Event) {})
		for _, kind := range []inference.EventKind{
			inference.EventText, inference.EventStatus, inference.EventReasoning, inference.EventText,
		} {
			time.Sleep(2 * time.Second)
			on(inference.Event{Kind: kind})
		}
		to := gateway.Target{Profile: profile.Profile{Provider: profile.Local}, ContextSize: 8192}
		used := usageOf(inference.Usage{Prompt: 1185, Completion: 19}, to, s.elapsed())
		if used.Speed() != "9.0 tokens/s" || used.Context() != "1,204 of 8,192 tokens" {
			t.Errorf("%s, %s", used.Speed(), used.Context())
		}
	})
}

func TestAChatKeepsItsChoiceOfStoresAlsoForTheAgent(t *testing.T) {
	for _, chosen := range [][]string{{"ops"}, {}} {
		b, server := newStore(t, scripted.Say("a"), scripted.Say(`{"action":"done","answer":"b"}`))
		addStore(t, b, map[int]inference.Use{0: inference.ForText, 1: inference.ForCoding}[len(chosen)])
		first := b.Start(Info{})
		first.UseStores(chosen)
		put(t, first, "how do I restart billing?")

		c, err := b.Open(first.Info().ID)
		succeed(t, err)
		c.Add(Exchange{Question: "restart billing", Agent: true})
		task := agent.Task{Dir: t.TempDir(), Mode: agent.ReadOnly, Emit: func(event.Event) {}}
		session := c.Brief(&task)
		session.Send(t.Context(), task)
		session.Close()
		for _, request := range server.Requests()[:2] {
			if sent := strings.Contains(request.Body, "zctl"); sent != (len(chosen) == 1) || c.Info().Stores == nil {
				t.Errorf("with the stores %q, the excerpt was sent: %t", c.Info().Stores, sent)
			}
		}
	}
}

func TestAPreviewMatchesOnTheSelection(t *testing.T) {
	b, server := newStore(t, scripted.Say("a"))
	addStore(t, b, inference.ForText)
	c, selection := b.New(Info{}), Attachment{Name: "1 selected line", Text: "error: cannot restart billing"}
	shown, err := c.Preview(t.Context(), "", "Solve this.", selection)
	succeed(t, err)
	c.Agree(shown)
	put(t, c, "Solve this.", selection)
	if len(shown.Sources) != 1 || !strings.Contains(server.Requests()[0].Body, "zctl") {
		t.Errorf("the preview listed %+v", shown.Sources)
	}
}

func TestARetryThatFailsKeepsTheAnswer(t *testing.T) {
	b, _ := newStore(t, scripted.Say("Good."), scripted.Fail(403, "no"))
	c := b.Start(Info{})
	put(t, c, "why?")
	if a, err := c.Answer(t.Context(), AnswerOptions{}); err == nil || a.Text != "Good." || len(a.Notes) != 1 {
		t.Errorf("%+v, %v", a, err)
	}
	stored, err := b.Open(c.Info().ID)
	succeed(t, err)
	if a := stored.Exchanges()[0].Answer; a.Text != "Good." || a.State != Complete || a.Notes != nil {
		t.Errorf("the store has %+v", a)
	}
}

func TestADocumentIsAttachedAsItsText(t *testing.T) {
	b, _ := newStore(t)
	dir := t.TempDir()
	succeed(t, os.WriteFile(filepath.Join(dir, "plot.IPYNB"),
		[]byte(`{"nbformat":4,"cells":[{"cell_type":"markdown","source":["Sales fell."]}]}`), 0o600))
	if file, err := b.ReadFile(t.Context(), nil, dir, "plot.IPYNB", 100); err != nil || strings.TrimSpace(file.Text) != "Sales fell." {
		t.Errorf("%q, %v", file.Text, err)
	}
}
