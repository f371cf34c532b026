// Package agentcmd has the commands that run the agent and manage its runs, approvals and tools.
//
// While a run works, [Progress] prints its events and [Dialogue] puts its questions to the user.
// With --json, the events are printed as JSON lines instead.
package agentcmd

import (
	"github.com/spf13/cobra"

	"hearth/cmd/hearth/internal/cmdutil"
)

type app struct{ *cmdutil.App }

// Commands returns the package's top-level commands.
func Commands(shared *cmdutil.App) []*cobra.Command {
	a := &app{shared}
	return []*cobra.Command{
		a.agentCommand(),
		a.planCommand(),
		a.runsCommand(),
		a.undoCommand(),
		a.allowCommand(),
		a.explainCommand(),
		a.workflowCommand(),
		a.mcpCommand(),
	}
}
