package chatview

import (
	"net/http"
	"strings"
	"testing"

	"hearth/agentcore/chat"
	"hearth/gui/internal/pagetest"
	"hearth/inference/profile"
	"hearth/internal/testkit/scripted"
)

func TestAChatSearchesOnlyOnceTheWebIsOn(t *testing.T) {
	search := scripted.Call{Name: "web_search", Arguments: `{"queries":["nginx"]}`}
	d := newHarness(t, scripted.Say("Unsure."), scripted.Calls("Let me see.", search), scripted.Say("It is 1.28."))
	const results = `{"results":[{"title":"Notes","url":"https://a.example/n","content":"Now 1.28"}]}`
	d.server.Handle("GET /v1/search", scripted.Status(http.StatusOK, results))
	d.Settings.Web.Provider, d.Settings.Web.SearXNG = "searxng", d.server.URL
	d.Env.Core.Apply(d.Settings)
	d.show(d.chats.New(chat.Info{}))
	d.Enter("Which nginx is new?")
	d.See("Unsure.")
	d.idle()
	d.Click("Web off")
	d.Enter("Look it up.")
	d.See("It is 1.28.", "Web research: 1 search")
	d.idle()
	d.Click("Web research: 1 search")
	d.See("Search: nginx", "https://a.example/n")
	if last := d.server.Requests()[2].Messages; !strings.Contains(last[len(last)-1].Content, "Now 1.28") ||
		!strings.Contains(last[0].Content, "Cite the URL") {
		t.Errorf("the answer was asked for with %q", last)
	}
}

func TestANarrowChatShowsEveryChoice(t *testing.T) {
	d := newHarness(t)
	d.Size.X = 300
	d.show(d.chats.New(chat.Info{}))
	d.See("mine · local")
	profile := pagetest.Bounds(t, &d.Router, "Choose a profile")
	web := pagetest.Bounds(t, &d.Router, "Web off")
	send := pagetest.Bounds(t, &d.Router, "Send")
	if profile.Dx() < 60 || web.Max.X > d.Size.X || web.Overlaps(send) {
		t.Errorf("profile %v, web %v, send %v", profile, web, send)
	}
}

func TestTheWebButtonFollowsTheProfile(t *testing.T) {
	d := newHarness(t, scripted.Say("Unsure."))
	for name, access := range map[string]string{"mine": profile.WebOn, "far": profile.WebNever} {
		p, err := d.Env.Core.Profiles.Find(name)
		d.check(err)
		p.Web = access
		d.check(d.Env.Core.Profiles.Update(name, p))
	}
	d.show(d.chats.New(chat.Info{}))
	d.Click("Web on")
	d.Click("Web off") // now it is this chat's own wish
	d.Click("Choose a profile")
	d.Click("far · cloud")
	d.Click("No web")
	d.See("Nothing is looked up, as the web access of the profile far is never")
	d.Enter("Which nginx is new?")
	d.See("Unsure.")
	d.idle()
	if len(d.server.Requests()) != 1 {
		t.Errorf("sent: %+v", d.server.Requests())
	}
	d.Click("Choose a profile")
	d.Click("mine · local")
	d.See("Web on")
}
