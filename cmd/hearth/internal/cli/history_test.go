package cli

import (
	"strconv"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"hearth/agentcore"
	"hearth/sessions"
	"hearth/store/config"
)

func TestHistory(t *testing.T) {
	clock := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	// "typed HOST DIR STATUS TEXT" stands for a pane in which a command ends.
	typed := func(ts *testscript.TestScript, _ bool, args []string) {
		status, err := strconv.Atoi(args[2])
		ts.Check(err)
		clock = clock.Add(time.Minute)
		core := agentcore.Open(config.DirsUnder(ts.Getenv("HEARTH_HOME")), config.Default())
		core.Commands.Add(sessions.Command{
			Host: args[0], Dir: args[1], Status: status, Text: args[3], Started: clock, Took: 1500 * time.Millisecond,
		})
		ts.Check(core.Close())
	}
	runScripts(t, "history", scriptCommands{"typed": typed})
}
