// Package privacycmd has the commands that show and limit what leaves this computer.
package privacycmd

import (
	"github.com/spf13/cobra"

	"hearth/cmd/hearth/internal/cmdutil"
)

type app struct{ *cmdutil.App }

// Commands returns the package's top-level commands.
func Commands(shared *cmdutil.App) []*cobra.Command {
	a := &app{shared}
	return []*cobra.Command{
		a.maskCommand(),
		a.ledgerCommand(),
		a.offlineCommand(),
		a.policyCommand(),
	}
}
