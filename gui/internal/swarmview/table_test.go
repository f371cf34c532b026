package swarmview

import (
	"strings"
	"testing"

	"hearth/agentcore/swarm"
	"hearth/inference/profile"
	"hearth/internal/testkit/scripted"
)

func TestATableSortsLeadsToTranscriptsAndTakesFollowUps(t *testing.T) {
	w := open(t)
	server := scripted.Start(
		scripted.Say("The disk is **97%** full."), scripted.Say("It stands at 8 percent."),
		scripted.Say(`{"columns":["Disk used"]}`),
		scripted.Say(`{"rows":[{"answer":1,"Disk used":"97%"},{"answer":2,"Disk used":"8%"}]}`),
		scripted.Say("Old logs."),
	)
	defer server.Close()
	scriptedProfile := profile.Profile{Name: "scripted", Provider: profile.OpenAI, URL: server.URL, Model: "m"}
	if err := w.Env.Core.Profiles.Add(scriptedProfile); err != nil {
		t.Fatal(err)
	}
	w.Draft(swarm.Spec{Hosts: []string{"a", "b"}, Goal: "how full is the disk?", Parallel: 1})
	w.Click("Start")
	w.See("Disk used: 8 percent to 97% on 2 hosts.")
	first := w.current
	for _, want := range []string{"b", "a", "a"} {
		w.Click("Disk used")
		if got := first.table.sorted[0].Host; got != want {
			t.Errorf("%+v starts with %s", first.table.order, got)
		}
	}
	w.Click("97%")
	w.Until("the transcript", func() bool { return first.tab == hostsTab && first.host(0).open })
	w.See("The disk is 97% full.")
	if strings.Contains(w.Text(), "**") {
		t.Errorf("the answer is not formatted:\n%s", w.Text())
	}

	first.followUp.field.SetText("which is fuller?")
	w.Click("Ask")
	w.Until("the chat", func() bool { return w.asked.Question != "" })
	if got := w.asked.Attachments; len(got) != 2 || !strings.Contains(got[1].Text, "b\t8 percent") {
		t.Errorf("the chat got %+v", got)
	}

	w.Click("Follow up on a")
	first.followUp.field.SetText("why?")
	w.Click("Ask 1 host")
	w.See("1 host · done", "Old logs.")

	w.Close()()
	w.Open(first.status.ID) // as after a restart
	w.See("Disk used: 8 percent to 97% on 2 hosts.")
}
