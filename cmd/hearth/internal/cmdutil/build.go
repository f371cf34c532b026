package cmdutil

import (
	"errors"

	"github.com/spf13/cobra"

	"hearth/store/policy"
)

// Group returns a command that only holds subcommands. An unknown subcommand is a
// usage error, where cobra would print the help and succeed.
func Group(use, short string, commands ...*cobra.Command) *cobra.Command {
	group := &cobra.Command{
		Use: use, Short: short, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	group.AddCommand(commands...)
	return group
}

// ListCommand returns a command that prints a list, as JSON if --json is given.
func ListCommand(use, short string, list func(cmd *cobra.Command, asJSON bool) error) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs}
	asJSON := cmd.Flags().Bool("json", false, "print a JSON array")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return list(cmd, *asJSON) }
	return cmd
}

// Requiring makes cmd check the policy before it starts. The core checks it too, but only after
// the command has read a pipe or offered to install a model.
func Requiring(cmd *cobra.Command, features ...policy.Feature) *cobra.Command {
	cmd.PreRunE = func(*cobra.Command, []string) error { return policy.InForce().Check(features...) }
	return cmd
}

// ForEachName returns a command that calls do for each of its arguments, and goes on after an error.
func ForEachName(verb, short string, do func(name string) error) *cobra.Command {
	return &cobra.Command{
		Use: verb + " NAME…", Short: short, Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, names []string) (err error) {
			for _, name := range names {
				err = errors.Join(err, do(name))
			}
			return err
		},
	}
}
