package agent_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/agentcore/repair"
	"hearth/inference/mcp"
	"hearth/internal/testkit/mcpserver"
	"hearth/internal/testkit/scripted"
	"hearth/store"
	"hearth/store/config"
)

// addOdd adds the server "odd", and allows some of its tools. It has then been started once.
func (tr *trial) addOdd(allowed ...string) mcpserver.Odd {
	odd := mcpserver.NewOdd(tr)
	tr.check(tr.core.MCP.Add(tr.ctx(), mcp.Server{Name: "odd", Command: odd.Command}))
	_, err := tr.core.MCP.Refresh(tr.ctx(), "odd")
	tr.check(err)
	tr.changeOdd(func(s *mcp.Server) {
		for _, name := range allowed {
			t, _ := s.FindTool(name)
			s.AllowTool(t, true)
		}
	})
	return odd
}

func (tr *trial) changeOdd(change func(*mcp.Server)) {
	tr.check(tr.core.MCP.Change("odd", func(s *mcp.Server) error {
		change(s)
		return nil
	}))
}

func (tr *trial) offers(name string) bool {
	return slices.Contains(tr.server.Requests()[0].Tools, name)
}

func TestAnMCPToolAsksWhateverItsServerClaims(t *testing.T) {
	tr := newTrial(t, calls("", call("odd__echo", "say", "hello")))
	odd := tr.addOdd()
	tr.expect(event.Declined, 1)
	if asked := all[event.Approval](tr.events)[0].Calls[0]; asked.Tool != "odd__echo" || !strings.Contains(asked.Arguments, "hello") {
		t.Errorf("asked about %+v", asked)
	}
	if starts := odd.Logged("start"); len(starts) != 1 || !tr.offers("odd__echo") {
		t.Errorf("started %v, or did not offer the tool", starts)
	}
}

func TestMCPResultsAndErrorsAreData(t *testing.T) {
	tr := newTrial(t, calls("", call("odd__fail"), call("odd__refuse"), call("odd__die"), call("odd__echo", "say", "alive")), done)
	tr.addOdd("fail", "refuse", "die", "echo")
	tr.expect(event.Done, 2)
	told := tr.told(1, "out of luck", "alive")
	if strings.Count(told, "</tool-output>") != 4 || strings.Contains(told, "\x1b") {
		t.Errorf("a result broke out of its marks:\n%s", told)
	}
	for i, end := range all[event.ToolEnded](tr.events) {
		if (end.Error == "") != (i == 3) || strings.Contains(end.Error, "red") {
			t.Errorf("call %d ended with %+v", i, end)
		}
	}
}

func TestASmallModelUsesMCPToolsInDecisions(t *testing.T) {
	tr := newTrial(t, scripted.Say(`{"summary":"s","action":"use_tool","tool":"odd__echo","arguments":{"say":"hello"}}`), done)
	p, err := tr.core.Profiles.Find("scripted")
	tr.check(err)
	p.Protocol = "json"
	p.Trusted = true
	p.ContextSize = 4096
	tr.check(tr.core.Profiles.Update(p.Name, p))
	tr.addOdd("echo")
	tr.expect(event.Done, 2)
	tr.told(0, "- odd__echo: Does echo")
	tr.told(1, `{"say": "hello"}`)
}

func TestAReadOnlyRunHasOnlyAllowedMCPTools(t *testing.T) {
	tr := newTrial(t, calls("", call("odd__env"), call("odd__echo")), done)
	tr.Mode = agent.ReadOnly
	odd := tr.addOdd("echo")
	tr.expect(event.Done, 2)
	if got := odd.Logged("call"); tr.offers("odd__env") || !tr.offers("odd__echo") || fmt.Sprint(got) != "[echo {}]" {
		t.Errorf("called %v of %s", got, tr.server.Requests()[0].Tools)
	}
}

func TestAChangedMCPToolAsksAgainAndTheListStays(t *testing.T) {
	tr := newTrial(t, calls("", call("odd__echo")), calls("", call("odd__echo")), done, done)
	tr.session = tr.core.Agent.NewSession()
	odd := tr.addOdd("echo")
	odd.Describe(t, "Something else.")
	var reasons []string
	tr.Approve = func(_ context.Context, q event.Approval) event.Choice {
		reasons = append(reasons, q.Calls[0].Verdict.Reason)
		return event.AllowOnce
	}
	tr.expect(event.Done, 3)
	tr.expect(event.Done, 4)
	if len(reasons) != 1 || !strings.Contains(reasons[0], "changed") || len(odd.Logged("call")) != 1 {
		t.Errorf("asked %q, and called %v", reasons, odd.Logged("call"))
	}
	if !strings.Contains(tr.server.Requests()[3].Body, "Does echo") {
		t.Error("the list of tools changed within the conversation")
	}
}

func TestAnAllowedProgramAsksWhileOffline(t *testing.T) {
	tr := newTrial(t, calls("", call("odd__echo")))
	p, err := tr.core.Profiles.Find("scripted")
	tr.check(err)
	p.Trusted = true
	tr.check(tr.core.Profiles.Update(p.Name, p))
	tr.addOdd("echo")
	settings := config.Default()
	settings.Privacy.Offline, settings.Models.PreventSleep = true, false
	tr.core.Apply(settings)
	tr.expect(event.Declined, 1)
}

func TestAMaskIsNotSentToAnMCPServer(t *testing.T) {
	tr := newTrial(t, calls("",
		call("odd__echo", "key", "***"), call("odd__echo", "text", "DB_PASSWORD=***"),
		scripted.Call{Name: "odd__echo", Arguments: `{"a":["\u002a**"]}`},
		call("odd__echo", "text", "a ***bold*** word")), done)
	tr.Mode = agent.ApproveAll
	odd := tr.addOdd()
	tr.expect(event.Done, 2)
	if got := odd.Logged("call"); len(got) != 1 || !strings.Contains(got[0], "bold") {
		t.Errorf("the server got %v", got)
	}
}

func TestSwitchedOffMCPToolsCannotBeCalled(t *testing.T) {
	for name, change := range map[string]func(*mcp.Server){
		"server": func(s *mcp.Server) { s.Disabled = true },
		"tool":   func(s *mcp.Server) { s.EnableTool(mcp.Tool{Name: "echo"}, false) },
		"host":   func(s *mcp.Server) { s.EnableHost(mcp.OtherHosts, false) },
		"here":   func(s *mcp.Server) { s.EnableHost(mcp.ThisComputer, false) },
	} {
		t.Run(name, func(t *testing.T) {
			tr := newTrial(t, calls("", call("odd__echo")), done)
			tr.Mode = agent.ApproveAll
			if name == "host" {
				tr.onHost("")
			}
			odd := tr.addOdd("echo")
			tr.changeOdd(change)
			tr.expect(event.Done, 2)
			if tr.offers("odd__echo") || len(odd.Logged("call")) > 0 {
				t.Errorf("offered, or called %v", odd.Logged("call"))
			}
		})
	}
}

func TestADamagedMCPRecordCostsOnlyItself(t *testing.T) {
	tr := newTrial(t, calls("", call("odd__echo", "say", "hello")), done)
	tr.addOdd("echo")
	broken := store.Entry{Key: "mcp/broken", Value: []byte(`{"version":1,"record":{"tools":7}}`)}
	tr.check(tr.core.Profiles.Records().Batch(store.Op{Entry: broken}))
	tr.expect(event.Done, 2)
	tr.told(1, "hello")
	damaged, err := repair.Find(tr.core)
	if err != nil || len(damaged) != 1 {
		t.Fatalf("found %v: %v", damaged, err)
	}
	tr.check(repair.Remove(tr.core, damaged[0]))
	tr.check(tr.core.MCP.Add(tr.ctx(), mcp.Server{Name: "broken", Command: []string{"true"}}))
}
