package cli

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"hearth/internal/testkit/sshd"
)

func TestAgentOnAHost(t *testing.T) {
	runScripts(t, "agent_host", scriptCommands{"decisions": serveDecisions, "sshd": func(ts *testscript.TestScript, _ bool, _ []string) {
		server := sshd.Start(t, sshd.Options{Shell: "fish"}) // one for each script, since they run side by side
		ts.Setenv("SSH_CONFIG", server.ConfigFile)
		ts.Setenv("REMOTE", server.Home)
	}})
}
