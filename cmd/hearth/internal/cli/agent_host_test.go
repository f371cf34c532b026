package cli

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"hearth/internal/testkit/sshd"
)

func TestAgentOnAHost(t *testing.T) {
	server := sshd.Start(t, sshd.Options{Shell: "fish"})
	runScripts(t, "agent_host", scriptCommands{"decisions": serveDecisions, "sshd": func(ts *testscript.TestScript, _ bool, _ []string) {
		ts.Setenv("SSH_CONFIG", server.ConfigFile)
		ts.Setenv("REMOTE", server.Home)
	}})
}
