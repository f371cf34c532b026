package snippetview

import (
	"strings"
	"testing"

	"hearth/agentcore/snippet"
	"hearth/inference/profile"
	"hearth/internal/testkit/scripted"
	"hearth/knowledge/memory"
	"hearth/store/config"
)

func TestNothingIsSentBeforeThePreviewIsAccepted(t *testing.T) {
	d := newDeskWith(t, config.Default(), snippet.Snippet{Name: "rm.sh", Text: "rm $1\n"})
	server := scripted.Start(scripted.Say("1. Quote it"))
	defer server.Close()
	d.check(d.Env.Core.Profiles.Add(profile.Profile{Name: "far", Provider: profile.OpenAI, URL: server.URL, Model: "m"}))
	_, err := d.Env.Core.Memory.Save(memory.Rule{Text: "Never touch /srv."})
	d.check(err)
	d.Click("AI")
	d.Click("Review")
	d.See("the cloud profile far", "1 rule", "Never touch /srv.")
	d.Click("Cancel")
	if len(server.Requests()) > 0 {
		t.Fatal("it was sent")
	}
	d.Click("Ask again")
	d.Click("Send")
	d.See("Quote it")
	if system := server.Requests()[0].Messages[0].Content; !strings.Contains(system, "Never touch /srv.") {
		t.Errorf("sent %q", system)
	}
}
