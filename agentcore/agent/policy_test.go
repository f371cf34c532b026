package agent_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/inference"
	"hearth/internal/testkit/restricted"
	"hearth/store/policy"
)

func TestPolicyRefusesKindsOfRun(t *testing.T) {
	for text, kinds := range map[string][]event.Kind{
		"ai = false":    {event.Act, event.AskOnly, event.Planning, event.Writing},
		"agent = false": {"", event.AskOnly, event.Planning}, "planning = false": {event.Planning},
		"chat = false": {event.Writing}, "execution = 'read-only'": {event.Writing}, "nonsense": {event.Act, event.Writing},
	} {
		t.Run(text, func(t *testing.T) {
			tr := newTrial(t, done)
			restricted.By(t, text)
			tr.File = agent.File{"f", "x"}
			tr.responds(agent.Response{Choice: event.AllowOnce})
			for _, tr.Kind = range kinds {
				if end := tr.expect(event.Failed, 0); !errors.As(end.Err, new(*policy.DeniedError)) {
					t.Errorf("%s: %+v", tr.Kind, end)
				}
			}
		})
	}
}

func TestPolicyHasEachChangeConfirmed(t *testing.T) {
	tr, live := newTrial(t, runs("echo 1 > a"), runs("echo 2 > b")), &liveShell{}
	restricted.By(t, "execution = 'confirm'")
	tr.Mode, tr.Live = agent.ApproveAll, live
	tr.responds(agent.Response{Choice: event.AllowRun})
	tr.expect(event.Declined, 2)
	tr.holds("a", "1\n") // which the live shell would not have written
	if _, err := os.Stat(filepath.Join(tr.Dir, "b")); err == nil {
		t.Error("the second step ran unasked")
	}
	notices := all[event.Notice](tr.events)
	if len(notices) == 0 || !strings.Contains(notices[0].Text, "is confirm-changes, and does not use the live shell") {
		t.Errorf("notices: %v", notices)
	}
}

func TestPolicyReachesTheGatewayAndTheStore(t *testing.T) {
	tr := newTrial(t, runs("cat f", "touch g"), done)
	restricted.By(t, "execution = 'read-only'\n[mask]\ncustomer = 'CUST-\\d+'")
	tr.Mode = agent.ApproveAll
	tr.write("f", "for CUST-123456\n")
	tr.expect(event.Done, 2)
	tr.told(1, "for ***", "this run is read-only")
	tr.neverStored("CUST-123456")

	restricted.By(t, "ai = false")
	_, err := tr.core.Gateway.Chat(t.Context(), inference.Request{
		Messages: []inference.Message{inference.TextMessage(inference.User, "hello")},
	}, nil)
	if !errors.As(err, new(*policy.DeniedError)) || len(tr.server.Requests()) != 2 {
		t.Errorf("a request without AI: %v", err)
	}
}
