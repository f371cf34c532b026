// Package modelcmd has the commands that install local models and manage profiles.
package modelcmd

import (
	"github.com/spf13/cobra"

	"hearth/cmd/hearth/internal/cmdutil"
)

type app struct{ *cmdutil.App }

// Commands returns the package's top-level commands.
func Commands(shared *cmdutil.App) []*cobra.Command {
	a := &app{shared}
	return []*cobra.Command{
		a.modelCommand(),
		a.profileCommand(),
	}
}
