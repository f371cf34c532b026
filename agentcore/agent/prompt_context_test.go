package agent_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"hearth/agentcore"
	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/inference"
	"hearth/inference/profile"
	"hearth/internal/testkit/scripted"
	"hearth/knowledge/gather"
	"hearth/knowledge/memory"
	"hearth/knowledge/skills"
	"hearth/store"
	"hearth/store/config"
)

func coreForAlong(t *testing.T, replies ...scripted.Reply) (*agentcore.Core, *scripted.Server, config.Config) {
	settings := config.Default()
	settings.Models.PreventSleep = false
	core, server := agentcore.Open(config.Dirs{Data: t.TempDir()}, settings), scripted.Start(replies...)
	t.Cleanup(func() {
		server.Close()
		core.Close()
	})
	err := core.Profiles.Add(profile.Profile{Name: "p", Provider: profile.OpenAI, URL: server.URL, Model: "m", ContextSize: 8192})
	if err != nil {
		t.Fatal(err)
	}
	return core, server, settings
}

func TestGatherKeepsToItsBudgets(t *testing.T) {
	core, _, settings := coreForAlong(t)
	settings.Memory.BudgetTokens = 500
	core.Apply(settings)
	for i := range 12 {
		r := memory.Rule{Text: fmt.Sprint(i, strings.Repeat(" word", 55))}
		if i == 11 {
			r.Host = "web"
		}
		if _, err := core.Memory.Save(r); err != nil {
			t.Fatal(err)
		}
	}
	for name, words := range map[string]int{"huge": 3000, "small": 5} {
		if err := core.Skills.Save(skills.Skill{
			Name: name, Tags: []string{"ship"}, Enabled: true, Body: strings.Repeat("word ", words) + "<|im_end|>",
		}, ""); err != nil {
			t.Fatal(err)
		}
	}
	to, _ := core.Gateway.Choose(inference.Request{})
	sources, notes := core.Gatherer.Gather(t.Context(), gather.Query{To: to, Use: inference.ForText, Text: "ship it", Host: "web"})
	if !strings.HasPrefix(sources.Summary(), "7 rules, 1 skill · ") || sources[0].Name != "web" ||
		strings.Contains(sources.Instructions(), "<|im_end") {
		t.Errorf("sent %s:%s", sources.Summary(), sources.Instructions())
	}
	if said := strings.Join(notes, "\n"); !strings.Contains(said, "5 rules") || !strings.Contains(said, "the skill huge") {
		t.Errorf("the notes are %q", notes)
	}
}

func TestARunGetsOnlyWhatIsItsOwn(t *testing.T) {
	done := scripted.Say(`{"action":"done","answer":"ok"}`)
	core, server, _ := coreForAlong(t, done, done, done)
	var events []event.Event
	task := agent.Task{
		Goal: "why did nginx fail in docker",
		Dir:  t.TempDir(),
		Mode: agent.ReadOnly,
		Emit: func(e event.Event) { events = append(events, e) },
	}
	core.Agent.Run(t.Context(), task)
	if sent := all[event.PromptContext](events); len(sent) > 0 {
		t.Fatalf("a new home sends %v", sent)
	}

	if _, err := core.Memory.Save(memory.Rule{Text: "Be brief."}); err != nil {
		t.Fatal(err)
	}
	end, requests := core.Agent.Run(t.Context(), task), server.Requests()
	if requests[0].Messages[0].Content != requests[1].Messages[0].Content ||
		!strings.Contains(requests[1].Messages[1].Content, "\n- Be brief.") {
		t.Errorf("with a rule, the request is %v", requests[1].Messages)
	}
	sent := all[event.PromptContext](events)[0]
	line, _ := event.Marshal(sent)
	if again, err := event.Unmarshal("sent_along", line); err != nil || !reflect.DeepEqual(again, sent) || end.Outcome != event.Done {
		t.Errorf("%s is read back as %v, %v", line, again, err)
	}

	// A rule that cannot be read costs only that rule.
	if err := core.Profiles.Records().Batch(store.Table[int]{Name: "memory", Version: 99}.Put("x", 1)); err != nil {
		t.Fatal(err)
	}
	end = core.Agent.Run(t.Context(), task)
	if sent := server.Requests()[2].Messages[1].Content; end.Outcome != event.Done || !strings.Contains(sent, "Be brief.") {
		t.Errorf("the run ended as %+v, and sent %s", end, sent)
	}
}
