package cli

import (
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"hearth/internal/testkit/sshd"
)

func TestCopy(t *testing.T) {
	server := sshd.Start(t, sshd.Options{})
	runScripts(t, "copy", scriptCommands{
		// "box" sets CONFIG for -F, and REMOTE to the host's home folder.
		"box": func(ts *testscript.TestScript, _ bool, _ []string) {
			ts.Setenv("CONFIG", server.ConfigFile)
			ts.Setenv("REMOTE", server.Home)
		},
		"cut-after": func(ts *testscript.TestScript, _ bool, args []string) {
			n, err := strconv.ParseInt(args[0], 10, 64)
			ts.Check(err)
			server.Proxy.CutAfter(n)
		},
	})
}
