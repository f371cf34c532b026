// Package hostcmd has the commands of SSH hosts, their files and tunnels, and the vault.
package hostcmd

import (
	"github.com/spf13/cobra"

	"hearth/cmd/hearth/internal/cmdutil"
)

type app struct{ *cmdutil.App }

// Commands returns the package's top-level commands.
func Commands(shared *cmdutil.App) []*cobra.Command {
	a := &app{shared}
	return []*cobra.Command{
		a.hostCommand(),
		a.copyCommand(),
		a.tunnelCommand(),
		a.vaultCommand(),
	}
}
