package cli

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"hearth/internal/testkit/sshd"
)

func TestWorkflow(t *testing.T) {
	server := sshd.Start(t, sshd.Options{})
	runScripts(t, "workflow", scriptCommands{"decisions": serveDecisions, "replies": serveAskReplies,
		"box": func(ts *testscript.TestScript, _ bool, _ []string) {
			ts.Setenv("CONFIG", server.ConfigFile)
		}})
}
