package chat

import (
	"net/http"
	"strings"
	"testing"

	"hearth/agentcore/web"
	"hearth/inference/profile"
	"hearth/internal/testkit/scripted"
	"hearth/store/config"
)

func TestAFallbackThatMayNotSearchSaysSo(t *testing.T) {
	broken := scripted.Fail(http.StatusForbidden, "broken")
	b, server := newStore(t, broken, scripted.Say(`{"action":"web_search","queries":["nginx"]}`), broken, scripted.Say("Unsure."))
	server.Handle("GET /v1/search", func(http.ResponseWriter, *http.Request) { t.Error("it searched") })
	b.Core.Apply(config.Config{Web: config.Web{Enabled: true, Provider: "searxng", SearXNG: server.URL}})
	for name, limits := range map[string]profile.Limits{
		"mine": {Fallback: "cloud", FallbackUnasked: true}, "cloud": {Web: profile.WebNever},
	} {
		p, err := b.Core.Profiles.Find(name)
		succeed(t, err)
		p.Limits = limits
		succeed(t, b.Core.Profiles.Update(name, p))
	}
	c := b.New(Info{})
	c.Add(Exchange{Question: "which nginx is new"})
	a, err := c.Answer(t.Context(), AnswerOptions{Web: web.On})
	succeed(t, err)
	if a.Text != "Unsure." || len(a.Web) > 0 || !strings.Contains(strings.Join(a.Notes, "\n"), "profile cloud is never") {
		t.Errorf("%+v", a)
	}
}
