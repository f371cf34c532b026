package agent_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/inference/profile"
	"hearth/internal/testkit/scripted"
	"hearth/store"
)

// sent checks that a request holds the fragments, anywhere.
func (tr *trial) sent(request int, fragments ...string) {
	tr.Helper()
	for _, fragment := range fragments {
		if body := tr.server.Requests()[request].Body; !strings.Contains(body, fragment) {
			tr.Errorf("request %d lacks %q:\n%.4000s", request, fragment, body)
		}
	}
}

// extends checks that a request starts with all of the one before it, so that a server's cache holds.
func (tr *trial) extends(request int) {
	tr.Helper()
	before, now := tr.server.Requests()[request-1], tr.server.Requests()[request]
	if !reflect.DeepEqual(now.Messages[:len(before.Messages)], before.Messages) || !reflect.DeepEqual(now.Tools, before.Tools) {
		tr.Errorf("request %d rewrote the one before:\n%s\n%s", request, before.Body, now.Body)
	}
}

// atEach calls do at each event of a type.
func (tr *trial) atEach(kind string, do func()) {
	record := tr.Emit
	tr.Emit = func(e event.Event) {
		record(e)
		if e.Type() == kind {
			do()
		}
	}
}

func TestAFollowUpHasTheEarlierRunAlsoAfterARestart(t *testing.T) {
	for protocol, first := range map[string]scripted.Reply{
		"tools": calls("", shell("echo 4$((1+1))GB")), "json": runs("echo 4$((1+1))GB"),
	} {
		tr := newTrial(t, first, scripted.Say(`{"action":"done","answer":"Want me to do either?"}`), done, done)
		tr.speaks(protocol)
		tr.session = tr.core.Agent.NewSession()
		opening := tr.expect(event.Done, 2)
		tr.Goal = "yes, the second"
		tr.expect(event.Done, 3)
		tr.sent(2, "the goal", "42GB", "Want me to do either?")
		tr.extends(2)
		if added := tr.told(2); added != "Goal: yes, the second" {
			t.Errorf("%s: the follow-up adds %q", protocol, added)
		}

		tr.restart()
		var err error
		tr.session, err = tr.core.Agent.Resume(opening.Run)
		tr.check(err)
		tr.Goal = "and a third"
		tr.expect(event.Done, 4)
		tr.extends(3)
		started := all[event.Started](tr.events)
		if started[0].Continues || !started[2].Continues || started[2].Conversation != opening.Run {
			t.Errorf("%s: %+v", protocol, started)
		}
	}
}

func TestAStoppedRunCanBeContinuedUnderAnotherProtocol(t *testing.T) {
	tr := newTrial(t, calls("", shell("echo found-it"), shell("touch never")), done, done)
	ctx, stop := context.WithCancel(t.Context())
	tr.Mode = agent.ApproveAll
	tr.atEach("command_ended", stop)
	stopped := tr.core.Agent.Run(ctx, tr.Task)
	for i, protocol := range []string{"tools", "json"} {
		tr.speaks(protocol)
		var err error
		tr.session, err = tr.core.Agent.Resume(stopped.Run)
		tr.check(err)
		tr.Goal = "keep going"
		tr.expect(event.Done, 2+i)
		tr.sent(1+i, "the goal", "found-it", "touch never", "the run was stopped")
	}
	tr.sent(1, "It may not have run")
	tr.holds("never", "missing")
	if strings.Contains(tr.server.Requests()[2].Body, "tool_calls") {
		t.Error("a model without tools was sent calls")
	}
}

func TestARemovedRunLeavesItsConversation(t *testing.T) {
	tr := newTrial(t, calls("", shell("echo Zq7$((1))Kx9")), done, done, done)
	tr.session = tr.core.Agent.NewSession()
	first := tr.expect(event.Done, 2)
	second := tr.expect(event.Done, 3)
	tr.check(tr.core.History.Remove(first.Run))
	tr.restart()
	tr.neverStored("Zq71Kx9")
	var err error
	tr.session, err = tr.core.Agent.Resume(second.Run)
	tr.check(err)
	tr.expect(event.Done, 4)
}

func TestTextSentDuringARunComesBeforeTheNextStep(t *testing.T) {
	tr := newTrial(t, calls("", shell("touch wrong")), scripted.Say("Too early."), scripted.Say("As you say."))
	tr.session, tr.Mode = tr.core.Agent.NewSession(), agent.ApproveAll
	texts := []string{"leave that file alone", "one more thing"}
	tr.atEach("replied", func() {
		if len(texts) > 0 && tr.session.Steer(texts[0]) {
			texts = texts[1:]
		}
	})
	if end := tr.expect(event.Done, 3); end.Answer != "As you say." || tr.session.Steer("too late") {
		t.Errorf("%+v", end)
	}
	tr.holds("wrong", "missing")
	tr.told(1, "Not run: the user wrote", "leave that file alone")
	tr.told(2, "one more thing")
}

func TestTheModelAsksAQuestion(t *testing.T) {
	tr := newTrial(t, calls("", scripted.Call{Name: "ask_user", Arguments: `{"question":"Which port?","choices":["80","443"]}`}), done)
	tr.Clarify = func(_ context.Context, q event.Questions) []string { return q.Questions[0].Choices[1:] }
	tr.expect(event.Done, 2)
	tr.told(1, "The user says: 443")
}

func TestTheUserGrantsMoreTurns(t *testing.T) {
	tr := newTrial(t)
	for i := range 4 {
		tr.server.Add(calls("", shell(fmt.Sprint("echo ", i))))
	}
	tr.server.Add(scripted.Say("Not finished: two are left."))
	tr.MaxTurns = 2
	tr.Extend = func(limit event.LimitReached) bool { return limit.Turns == 2 }
	if end := tr.expect(event.Blocked, 5); end.Turns != 4 || end.Answer == "" || tr.server.Requests()[4].ToolChoice != "none" {
		t.Errorf("%+v", end)
	}
}

func TestACapableModelGetsFortyTurnsAndOlderWorkIsSummarised(t *testing.T) {
	tr := newTrial(t)
	p, err := tr.core.Profiles.Find("scripted")
	tr.check(err)
	p.ContextSize = 8192
	tr.check(tr.core.Profiles.Update(p.Name, p))
	turn, summaries := 0, 0
	model := func(w http.ResponseWriter, r *http.Request) {
		requests := tr.server.Requests()
		body := requests[len(requests)-1].Body
		switch {
		case len(body) > 3*8192:
			t.Errorf("a request has %d bytes", len(body))
		case strings.Contains(body, "replaced by your summary") && strings.Contains(body, "needle-1"):
			summaries++
			scripted.Say("So far: needle-1.")(w, r)
		case strings.Contains(body, "No turns are left") && strings.Contains(body, "So far: needle-1") &&
			strings.Contains(body, "the goal"):
			scripted.Say("It was needle-1.")(w, r)
		default:
			turn++
			calls("", shell(fmt.Sprintf("echo needle-%d; seq 300", turn)))(w, r)
		}
	}
	for range 60 {
		tr.server.Add(model)
	}
	end := tr.core.Agent.Run(tr.ctx(), tr.Task)
	if end.Outcome != event.Done || end.Turns != 40 || summaries < 2 || len(all[event.Summarised](tr.events)) != summaries {
		t.Errorf("%+v after %d summaries", end, summaries)
	}
}

func TestRepeatsEndARunLongBeforeItsLimit(t *testing.T) {
	tr := newTrial(t)
	for range 10 {
		tr.server.Add(calls("", shell("echo same")))
	}
	if end := tr.expect(event.Blocked, 10); !strings.Contains(end.Reason, "kept repeating") {
		t.Errorf("the reason is %q", end.Reason)
	}
	tr.told(2, "You already ran this")
}

func TestAServerWithoutToolsGetsDecisions(t *testing.T) {
	tr := newTrial(t, scripted.NoTools(), runs("echo hello"), done, done)
	tr.expect(event.Done, 3)
	tr.expect(event.Done, 4)
	for i, r := range tr.server.Requests() {
		if (len(r.Tools) > 0) != (i == 0) || (r.ResponseFormat != nil) != (i > 0) {
			t.Errorf("request %d: %s", i, r.Body)
		}
	}

	forced := newTrial(t, scripted.NoTools())
	forced.speaks(profile.ProtocolTools)
	forced.expect(event.Failed, 1)
}

func TestARunOfFormat1IsContinuedFromItsEvents(t *testing.T) {
	tr := newTrial(t, runs("echo 4$((1+1))GB"), done, done)
	first := tr.expect(event.Done, 2)
	records := tr.core.Profiles.Records()
	messages, err := store.Table[int]{Name: "run-message"}.DeleteUnder(records, "")
	tr.check(errors.Join(err, records.Batch(messages...)))
	tr.session, err = tr.core.Agent.Resume(first.Run)
	tr.check(err)
	tr.expect(event.Done, 3)
	tr.sent(2, "42GB", "All well.", "About this machine")
}
