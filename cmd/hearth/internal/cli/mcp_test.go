package cli

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"hearth/internal/testkit/mcpserver"
	"hearth/internal/testkit/scripted"
)

func TestMCP(t *testing.T) {
	everything, git := mcpserver.Everything(t), mcpserver.Git(t)
	address := mcpserver.EverythingOverHTTP(t, "streamableHttp") + "/mcp"
	setServers := func(ts *testscript.TestScript, _ bool, _ []string) {
		ts.Setenv("NODE", everything[0])
		ts.Setenv("EVERYTHING", everything[1])
		ts.Setenv("GIT_SERVER", git[0])
		ts.Setenv("URL", address)
	}
	runScripts(t, "mcp", scriptCommands{"servers": setServers, "calls": serveCalls})
}

// serveCalls is "calls TOOL ARGUMENTS…": it makes the default profile a model that makes those calls, and then answers.
func serveCalls(ts *testscript.TestScript, _ bool, args []string) {
	var calls []scripted.Call
	for i := 0; i < len(args); i += 2 {
		calls = append(calls, scripted.Call{Name: args[i], Arguments: args[i+1]})
	}
	server := scripted.Start(scripted.Calls("", calls...), scripted.Say("All well."))
	ts.Defer(server.Close)
	_ = ts.Exec("hearth", "profile", "remove", "scripted") // it is there from the second call on
	ts.Check(ts.Exec("hearth", "profile", "add", "scripted", "--url", server.URL, "--model", "m"))
}
