// Package knowledgecmd has the commands for what is added to a prompt: knowledge stores, skills and memory.
package knowledgecmd

import (
	"github.com/spf13/cobra"

	"hearth/cmd/hearth/internal/cmdutil"
)

type app struct{ *cmdutil.App }

// Commands returns the package's top-level commands.
func Commands(shared *cmdutil.App) []*cobra.Command {
	a := &app{shared}
	return []*cobra.Command{
		a.knowledgeCommand(),
		a.skillCommand(),
		a.memoryCommand(),
	}
}
