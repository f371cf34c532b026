package cmdutil

import (
	"github.com/spf13/cobra"

	"hearth/agentcore/web"
)

// SSHConfigFlag adds -F to a command and those below it.
func (a *App) SSHConfigFlag(cmd *cobra.Command) *cobra.Command {
	cmd.PersistentFlags().StringVarP(&a.SSHConfig, "ssh-config", "F", "", "read this `FILE` in place of the usual ssh config")
	return cmd
}

// WebFlag adds --web, and returns what it says once the flags are parsed.
func WebFlag(cmd *cobra.Command) func() web.Choice {
	on := cmd.Flags().Bool("web", false,
		"let the model search the web, whatever web.enabled says, unless its profile says never; --web=false forbids it")
	return func() web.Choice {
		switch {
		case *on:
			return web.On
		case cmd.Flags().Changed("web"):
			return web.Off
		}
		return web.AsSet
	}
}
