package gateway_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	"hearth/inference"
	"hearth/inference/gateway"
	"hearth/inference/profile"
	"hearth/internal/ask"
	"hearth/internal/testkit/answers"
	"hearth/internal/testkit/scripted"
)

func withFallback(t *testing.T, unasked bool, local ...scripted.Reply) (*gateway.Gateway, *scripted.Server) {
	cloud := serving(t, scripted.Say("from afar"), scripted.Say("from afar"))
	return open(t,
		profile.Profile{Name: "cloud", URL: cloud.URL},
		profile.Profile{
			Name:    "mine",
			URL:     serving(t, local...).URL,
			Trusted: true,
			Limits:  profile.Limits{Fallback: "cloud", FallbackUnasked: unasked},
		},
	), cloud
}

func secretQuestion() inference.Request {
	req := question("PASSWORD=hunter2")
	req.Profile, req.Why = "mine", "ask"
	return req
}

func TestFallbackAsksOnceMasksAndMarks(t *testing.T) {
	g, cloud := withFallback(t, false, scripted.Overflow(512, 900), scripted.Fail(http.StatusNotFound, "gone"))
	ctx, user := answers.With(t.Context(), ask.Answer{})
	ctx = gateway.AskOnce(ctx)
	for range 2 {
		reply, err := g.Chat(ctx, secretQuestion(), nil)
		if err != nil || reply.Text != "from afar" || reply.Profile != "cloud" || reply.FellBackFrom != "mine" || reply.Masked != 1 {
			t.Fatalf("got %+v, %v", reply, err)
		}
	}
	if asked, _ := user.Seen(); len(asked) != 1 || !strings.Contains(asked[0].Problem, "does not fit") {
		t.Errorf("asked %+v", asked)
	}
	if got := cloud.Requests()[0].Messages[0].Content; got != "PASSWORD=***" || ledgerOf(t, g)[0].Why != "ask, in place of mine" {
		t.Errorf("the cloud got %q, ledger %v", got, ledgerOf(t, g))
	}
}

func TestFallbackWithoutConsentSendsNothing(t *testing.T) {
	overflow := scripted.Overflow(512, 900)
	g, cloud := withFallback(t, false, overflow, overflow, overflow)
	declining, _ := answers.With(t.Context())
	agreeing, _ := answers.With(t.Context(), ask.Answer{})
	_, declined := g.Chat(declining, secretQuestion(), nil)
	_, nobody := g.Chat(t.Context(), secretQuestion(), nil)
	g.Configure(offlineOptions)
	_, offline := g.Chat(agreeing, secretQuestion(), nil)
	for i, err := range []error{declined, nobody, offline} {
		if _, ok := errors.AsType[*inference.OverflowError](err); !ok || len(cloud.Requests()) > 0 {
			t.Errorf("case %d: got %v", i, err)
		}
	}
}

func TestFallbackTakesBackACutAnswer(t *testing.T) {
	g, _ := withFallback(t, true, scripted.Raw(scripted.Delta("half of it")))
	shown := ""
	reply, err := g.Chat(t.Context(), secretQuestion(), func(e inference.Event) {
		switch e.Kind {
		case inference.EventText:
			shown += e.Text
		case inference.EventRetract:
			shown = ""
		}
	})
	if err != nil || reply.Text != "from afar" || shown != reply.Text {
		t.Fatalf("shown %q, got %+v, %v", shown, reply, err)
	}
}
