// Package fleetcmd has the commands that work on many hosts, now or on a schedule.
package fleetcmd

import (
	"github.com/spf13/cobra"

	"hearth/cmd/hearth/internal/cmdutil"
)

type app struct{ *cmdutil.App }

// Commands returns the package's top-level commands.
func Commands(shared *cmdutil.App) []*cobra.Command {
	a := &app{shared}
	return []*cobra.Command{
		a.swarmCommand(),
		a.swarmsCommand(),
		a.scheduleCommand(),
	}
}
