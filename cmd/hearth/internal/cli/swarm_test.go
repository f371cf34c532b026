package cli

import (
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"hearth/internal/testkit/sshd"
)

func TestSwarmsAndJobs(t *testing.T) {
	runScripts(t, "swarm", scriptCommands{"decisions": serveDecisions, "await": awaitFile,
		"fleet": func(ts *testscript.TestScript, _ bool, _ []string) {
			// ./ssh_config then names one real sshd a, b and c, and tells commands which name was used.
			server := sshd.Start(t, sshd.Options{Shell: "dash"})
			config := server.Fleet(t, "a", "b", "c")
			for _, name := range []string{"a", "b", "c"} {
				config += "Host " + name + "\n  SetEnv LC_HOST=" + name + "\n"
			}
			ts.Check(os.WriteFile(ts.MkAbs("ssh_config"),
				[]byte(config+strings.Replace(ts.ReadFile(server.ConfigFile), "Host box", "Host *", 1)), 0o600))
			ts.Check(os.WriteFile(ts.MkAbs("windows.sh"), []byte("\ufeff#!/bin/sh\r\n\r\necho $LC_HOST >>ran\r\necho fine\r\n"), 0o600))
			ts.Setenv("REMOTE", server.Home)
		}})
}
