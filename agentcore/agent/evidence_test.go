package agent_test

import (
	"testing"

	"hearth/agentcore/event"
	"hearth/internal/testkit/scripted"
)

func TestAnAnswerIsTracedToItsOutputs(t *testing.T) {
	answer := scripted.Say(`{"action":"done","answer":"shop.conf says 8080, ` +
		`and 0 files of the last 77 days, or 12345, are older than 30."}`)
	tr := newTrial(t, runs("cat shop.conf", "find . -mtime +77"), answer)
	tr.Goal = "which port, and what is older than 30 days?"
	tr.write("shop.conf", "listen 8080 password=correct-horse-9\n")
	end := tr.expect(event.Done, 2)
	traces := all[event.Evidence](tr.events)[0].Traces
	if port := traces[1]; port.Source != "$ cat shop.conf" || port.Line != "listen 8080 password=***" || end.Unverified != "0, 77, 12345" {
		t.Errorf("unverified: %s; traced: %+v", end.Unverified, traces)
	}
}
