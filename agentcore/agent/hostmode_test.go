package agent_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hearth/agentcore/agent"
	"hearth/agentcore/allow"
	"hearth/agentcore/event"
	"hearth/internal/testkit/restricted"
	"hearth/internal/testkit/sshd"
	"hearth/sessions/hosts"
)

// setHostMode saves the trial's machine as "prod", a name that the trial does not use for it.
func (tr *trial) setHostMode(mode hosts.Mode) {
	_, err := tr.core.Hosts.Save(hosts.Host{Name: "prod", Address: tr.Host.Name, Mode: mode, Color: "red"}, "prod")
	tr.check(err)
}

func (tr *trial) notices() (all string) {
	for _, e := range tr.events {
		if notice, ok := e.(event.Notice); ok {
			all += notice.Text + "\n"
		}
	}
	return all
}

func TestAHostsMode(t *testing.T) {
	server := sshd.Start(t, sshd.Options{})
	for i, c := range []struct {
		host      hosts.Mode
		mode      agent.Mode
		isDefault bool
		policy    string
		answer    event.Choice
		asks      int
		changes   bool
		note      string
	}{
		{
			host: hosts.ReadOnly,
			mode: agent.ApproveAll,
			note: "This run is read-only, not full-access, since that is the mode of the host prod.",
		},
		{host: hosts.ReadOnly, mode: agent.ConfirmChanges, isDefault: true, note: "is read-only"},
		{host: hosts.ReadOnly, mode: agent.ConfirmEach, answer: event.AllowRun, asks: 1, note: "is read-only"},
		{host: hosts.ConfirmEach, mode: agent.ApproveAll, answer: event.AllowRun, asks: 3, changes: true, note: "is confirm-each"},
		{host: hosts.ConfirmEach, mode: agent.ReadOnly, answer: event.AllowRun, asks: 1, note: "only read ask too"},
		{host: hosts.ConfirmChanges, mode: agent.ApproveAll, answer: event.AllowOnce, asks: 1, changes: true, note: "is confirm-changes"},
		{host: hosts.ConfirmChanges, mode: agent.ConfirmEach, answer: event.AllowRun, asks: 1, changes: true},
		{host: hosts.FullAccess, mode: agent.ConfirmChanges, isDefault: true, changes: true, note: "is full-access"},
		{host: hosts.FullAccess, mode: agent.ConfirmChanges, answer: event.AllowOnce, asks: 1, changes: true},
		{host: hosts.FullAccess, mode: agent.ReadOnly},
		{host: hosts.FullAccess, isDefault: true, policy: "execution = 'confirm'",
			answer: event.AllowRun, asks: 2, changes: true, note: "policy"},
	} {
		t.Run(fmt.Sprint(i, c.host, c.mode), func(t *testing.T) {
			tr := newTrial(t, runs("ls"), runs("touch remembered"), runs("echo 1 > other"), done)
			tr.on(server)
			tr.Dir = filepath.Join(server.Home, fmt.Sprint(i))
			tr.check(os.Mkdir(tr.Dir, 0o755))
			_, err := tr.core.Allowed.Add(allow.Rule{Words: []string{"touch"}}.At(tr.Host, ""))
			tr.check(err)
			if c.policy != "" {
				restricted.By(t, c.policy)
			}
			tr.setHostMode(c.host)
			tr.Mode, tr.DefaultMode = c.mode, c.isDefault
			tr.Approve = func(context.Context, event.Approval) event.Choice { return c.answer }
			tr.expect(event.Done, 4)
			asked := all[event.Approval](tr.events)
			if len(asked) != c.asks || slices.ContainsFunc(asked, func(a event.Approval) bool { return a.Color != "red" }) {
				t.Errorf("asked %+v", asked)
			}
			if files, _ := os.ReadDir(tr.Dir); (len(files) == 2) != c.changes || len(files) == 1 {
				t.Errorf("the folder holds %v", files)
			}
			if notes := tr.notices(); !strings.Contains(notes, c.note) || c.note == "" && strings.Contains(notes, " is ") {
				t.Errorf("the notes are %q", notes)
			}
		})
	}
}

func TestAStricterModeHoldsFromTheNextStep(t *testing.T) {
	tr := newTrial(t, runs("touch a"), runs("touch b"), done)
	tr.onHost("")
	tr.Approve = func(context.Context, event.Approval) event.Choice {
		tr.setHostMode(hosts.ReadOnly)
		return event.AllowRun
	}
	tr.expect(event.Done, 3)
	tr.holds("a", "")
	tr.holds("b", "missing")
}

func TestAnMCPToolIsAllowedFromItsApproval(t *testing.T) {
	echo := calls("", call("odd__echo", "say", "hello"))
	tr := newTrial(t, echo, calls("", call("odd__echo", "say", "again")), done, echo, done)
	tr.onHost("")
	tr.addOdd()
	tr.Approve = func(context.Context, event.Approval) event.Choice { return event.AllowTool }
	tr.expect(event.Done, 3)
	if asked := all[event.Approval](tr.events); len(asked) != 1 || !slices.Equal(asked[0].RememberableTools(), []string{"odd__echo"}) {
		t.Errorf("asked %+v", asked)
	}

	tr.events = nil
	tr.setHostMode(hosts.ReadOnly)
	tr.expect(event.Done, 5)
	if len(all[event.ToolSkipped](tr.events)) != 1 || len(all[event.ToolStarted](tr.events)) != 0 {
		t.Errorf("a read-only host let the tool run: %+v", tr.events)
	}
}
