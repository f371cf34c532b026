package launcher

import (
	"context"
	"slices"
	"testing"

	"gioui.org/io/key"
	"gioui.org/io/pointer"

	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/gui/internal/pagetest"
	"hearth/store/config"
)

func withGoals(t *testing.T, goals ...string) (*pagetest.Window, History) {
	w := pagetest.New(t.Context(), t, config.Default())
	h := History{w.Env.Core.Profiles.Records()}
	for _, goal := range goals {
		if err := h.Add(goal, 3); err != nil {
			t.Fatal(err)
		}
	}
	return w, h
}

func load(t *testing.T, h History) (m Memory, goals []string) {
	t.Helper()
	m, err := h.Load(10)
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range m.Prompts {
		goals = append(goals, p.Goal)
	}
	return m, goals
}

func TestHistoryKeepsTheNewestOnceAndNoSecret(t *testing.T) {
	_, h := withGoals(t, "one", "two", "three", " two\n", "use TOKEN=abc123", "four")
	if _, goals := load(t, h); !slices.Equal(goals, []string{"four", "two", "three"}) {
		t.Errorf("got %q", goals)
	}
}

func TestPicker(t *testing.T) {
	w, h := withGoals(t, "old disk", "fix nginx", "new disk")
	picked := ""
	open := func() {
		p := &Picker{History: h, Pick: func(goal string) { picked = goal }, Do: func(work func(context.Context) error) {
			if err := work(t.Context()); err != nil {
				t.Error(err)
			}
		}}
		m, _ := load(t, h)
		p.Open(w.Env.UI)
		p.Show(m)
		w.Frame()
		w.Frame()
	}
	open()
	w.Send(key.Event{Name: key.NameDeleteForward})
	w.Enter("DISK")
	if picked != "old disk" {
		t.Errorf("picked %q", picked)
	}
	open()
	w.Click("Clear all")
	if _, goals := load(t, h); len(goals) != 2 {
		t.Errorf("one click left %q", goals)
	}
	w.Click("Really clear all?")
	w.Click("Search earlier goals")
	w.Enter("something new")
	if _, goals := load(t, h); len(goals) != 0 || picked != "something new" {
		t.Errorf("left %q, picked %q", goals, picked)
	}
}

func TestForm(t *testing.T) {
	w, _ := withGoals(t)
	var got Start
	f := &Form{Start: Start{Mirror: true}, Full: true, Run: func(s Start) { got = s }}
	f.Open(w.Env.UI)
	f.Offer([]string{"far"}, []Prompt{{Goal: "last"}, {Goal: "before"}})
	for _, label := range []string{"Agent", "Plan first", "Usual profile", "far", "Confirm changes", "Read-only"} {
		w.Click(label)
	}
	for _, name := range []key.Name{key.NameReturn, key.NameUpArrow, key.NameUpArrow, key.NameReturn} {
		w.Send(key.Event{Name: name})
	}
	want := Start{Goal: "before", Kind: event.Planning, Profile: "far", Mode: agent.ReadOnly, ModeChosen: true, Mirror: true}
	if got != want {
		t.Errorf("got %+v", got)
	}
}

func TestTheFormSaysWhatItContinuesAndCanStartAfresh(t *testing.T) {
	w, _ := withGoals(t)
	var got Start
	f := &Form{Continues: "fix nginx", ContinuesWith: "mine", Run: func(s Start) { got = s }}
	f.Open(w.Env.UI)
	w.See("continues “fix nginx” · mine")
	for _, e := range pagetest.ClickIn(pagetest.Labelled(t, &w.Router, "New conversation")[0], pointer.ButtonPrimary) {
		w.Send(e)
	}
	w.Enter("next")
	if !got.Fresh || got.Goal != "next" {
		t.Errorf("got %+v", got)
	}
}
