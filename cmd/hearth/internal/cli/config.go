package cli

import (
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"
)

func (a *app) configCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "config",
		Short: "Check config.toml and list every setting with its value",
		Args:  cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) {
			c := &a.Settings.Config
			for _, setting := range c.Settings() {
				fmt.Fprintf(cmd.OutOrStdout(), "%s=%s\n", setting.Key, setting.Value)
			}
			for _, action := range slices.Sorted(maps.Keys(c.Keys)) {
				fmt.Fprintf(cmd.OutOrStdout(), "keys.%s=%s\n", action, c.Keys[action])
			}
		},
	}
	cmd.AddCommand(&cobra.Command{
		Use:   "set SECTION.KEY VALUE",
		Short: "Write one setting to config.toml",
		Args:  cobra.ExactArgs(2),
		RunE:  func(_ *cobra.Command, args []string) error { return a.Source.Save(args[0], args[1]) },
	}, &cobra.Command{
		Use:   "path",
		Short: "Print where config.toml is",
		Args:  cobra.NoArgs,
		Run:   func(cmd *cobra.Command, _ []string) { fmt.Fprintln(cmd.OutOrStdout(), a.Source.Path) },
	}, a.schemesCommand(), a.importLooksCommand())
	return cmd
}
