package agent_test

import (
	"context"
	"strings"
	"testing"

	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/internal/testkit/scripted"
	"hearth/sessions/hosts"
)

var (
	someQuestions = scripted.Say(`{"questions":[{"question":"Which port?","choices":["80"]},{"question":"When?"}]}`)
	someOptions   = scripted.Say(`{"reasons":["It is large."],"options":[{"title":"Slowly",` +
		`"steps":["wait"]},{"title":"At \u001b[2Jonce","steps":["rush"]}]}`)
)

func planOf(step string) scripted.Reply {
	return scripted.Say(`{"summary":"Move it.","steps":["` + step + `"],"success":["it answers"],"risks":[],"needs_sudo":false}`)
}

func implement(context.Context, event.Plan) event.Acceptance {
	return event.Acceptance{Implement: true}
}

func TestPlanning(t *testing.T) {
	tr := newTrial(t, someQuestions, someOptions, scripted.Say("Sure!"), planOf("first draft"),
		planOf("make the file"), runs("touch f"), done)
	tr.Kind = event.Planning
	tr.Clarify = func(context.Context, event.Questions) []string { return []string{"8080"} }
	tr.Choose = func(context.Context, event.Options) event.Pick { return event.Pick{Option: 2, Idea: "keep a backup"} }
	tr.Accept = func(_ context.Context, p event.Plan) event.Acceptance {
		tr.ran()
		if p.Steps[0] == "first draft" {
			return event.Acceptance{Feedback: "shorter"}
		}
		return event.Acceptance{Implement: true}
	}
	tr.responds(agent.Response{Choice: event.AllowOnce})
	tr.expect(event.Done, 7)
	tr.holds("f", "")
	tr.told(1, "Which port?", "8080")
	tr.told(2, "At once", "rush", "keep a backup")
	tr.told(4, "shorter")
	tr.told(5, "the goal", "8080", "1. make the file", "it answers")
	if len(all[event.Approval](tr.events)) != 1 {
		t.Error("the plan stood in for the approval of its steps")
	}
}

func TestAPlanIsNotCarriedOutUnlessAccepted(t *testing.T) {
	for want, accept := range map[event.Outcome]func(context.Context, event.Plan) event.Acceptance{
		event.Declined: nil, event.Done: func(context.Context, event.Plan) event.Acceptance { return event.Acceptance{Keep: true} },
	} {
		tr := newTrial(t, someOptions, planOf("make the file"), runs("touch f"))
		tr.Kind = event.Planning
		tr.Mode = agent.ApproveAll
		tr.Accept = accept
		if end := tr.expect(want, 2); !strings.Contains(end.Answer, "1. make the file") {
			t.Errorf("%+v", end)
		}
		tr.told(1, "Slowly")
	}
}

func TestADisabledHostStillGetsAdvice(t *testing.T) {
	tr := newTrial(t, scripted.Say("Try df."), someOptions, planOf("look"))
	server := tr.onHost("")
	_, err := tr.core.Hosts.Save(hosts.Host{Name: "production", Address: server.Alias, AgentDisabled: true}, "")
	tr.check(err)
	tr.Kind = event.AskOnly
	tr.expect(event.Done, 1)
	tr.Kind, tr.Accept = event.Planning, implement
	if end := tr.expect(event.Failed, 3); !strings.Contains(end.Reason, "disabled on production") || end.Answer == "" {
		t.Errorf("%+v", end)
	}
	if logins, _ := server.Proxy.Connections(); logins > 0 {
		t.Error("it logged in")
	}
}

func TestSolutionOptions(t *testing.T) {
	for name, c := range map[string]struct {
		first   scripted.Reply
		pick    event.Pick
		outcome event.Outcome
		told    string
	}{
		"picked":    {someOptions, event.Pick{Option: 1}, event.Done, "Steps: wait"},
		"as asked":  {someOptions, event.Pick{}, event.Done, "Goal: the goal"},
		"cancelled": {someOptions, event.Pick{Cancel: true}, event.Cancelled, ""},
		"simple":    {scripted.Say(`{"options":[]}`), event.Pick{Cancel: true}, event.Done, "Goal: the goal"},
		"failed":    {scripted.Fail(404, "gone"), event.Pick{Cancel: true}, event.Done, "Goal: the goal"},
	} {
		t.Run(name, func(t *testing.T) {
			tr := newTrial(t, c.first, done)
			tr.Offer, tr.Choose = agent.OfferIfComplex, func(context.Context, event.Options) event.Pick { return c.pick }
			if c.outcome == event.Cancelled {
				tr.expect(event.Cancelled, 1)
			} else if tr.expect(event.Done, 2); !strings.HasSuffix(tr.told(1), c.told) {
				t.Error(tr.told(1))
			}
		})
	}
}
