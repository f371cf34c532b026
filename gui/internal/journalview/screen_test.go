package journalview

import (
	"strings"
	"testing"

	"gioui.org/io/key"
	"gioui.org/layout"

	"hearth/agentcore/agent"
	"hearth/agentcore/journal"
	"hearth/gui/internal/pagetest"
	"hearth/inference/profile"
	"hearth/internal/testkit/scripted"
	"hearth/sessions"
	"hearth/store/config"
)

type unwatched struct{}

func (unwatched) Output() {}
func (unwatched) Events() {}

func TestSearchSummarizeAndDelete(t *testing.T) {
	server := scripted.Start(scripted.Say(`{"action":"done","answer":"The disk is full."}`), scripted.Say("A short session."))
	defer server.Close()
	w := pagetest.New(t.Context(), t, config.Default())
	core := w.Env.Core
	if err := core.Profiles.Add(profile.Profile{Name: "p", Provider: profile.OpenAI, URL: server.URL, Model: "m"}); err != nil {
		t.Fatal(err)
	}
	pane := sessions.Start(sessions.Spec{Program: []string{"cat"}, Cols: 80, Rows: 24}, unwatched{})
	defer pane.Close()
	recorder, err := journal.Store{Core: core}.Record(pane, "web-1", config.Default().Journal)
	if err != nil {
		t.Fatal(err)
	}
	end := core.Agent.Run(t.Context(), agent.Task{Goal: "why", Dir: t.TempDir(), Emit: recorder.Note})
	recorder.Stop()
	if err := recorder.Wait(); err != nil {
		t.Fatal(err)
	}

	opened := ""
	s := New(w.Env, func(run string) { opened = run })
	w.Content = func(gtx layout.Context) layout.Dimensions {
		if gtx.Focused(nil) {
			gtx.Execute(key.FocusCmd{Tag: s.Tag()})
		}
		return s.Layout(gtx, w.Env.UI)
	}
	s.Show("")
	w.See("web-1", "The disk is full.")
	w.Type("DISK")
	w.See("[answer] The disk")
	w.Until("the card is marked", func() bool { return s.shown.found == 1 })
	w.Click("Open the chat")
	w.Until("the run's chat", func() bool { return opened == end.Run })
	w.Click("Summarize")
	w.Until("the summary", func() bool { return strings.Contains(w.Text(), "By p, ") })
	w.Click("Delete…")
	w.Click("Delete")
	w.See("No journal yet.")
}
