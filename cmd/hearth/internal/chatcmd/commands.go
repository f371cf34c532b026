// Package chatcmd has the commands that ask a model, the manual or the web, and those of saved chats and journals.
package chatcmd

import (
	"github.com/spf13/cobra"

	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/store/policy"
)

type app struct{ *cmdutil.App }

// Commands returns the package's top-level commands.
func Commands(shared *cmdutil.App) []*cobra.Command {
	a := &app{shared}
	return []*cobra.Command{
		cmdutil.Requiring(a.askCommand(), policy.Chat),
		a.chatCommand(),
		a.journalCommand(),
		a.manualCommand(),
		a.webCommand(),
	}
}
