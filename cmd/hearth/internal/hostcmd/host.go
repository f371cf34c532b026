package hostcmd

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/cmd/hearth/internal/console"
	"hearth/internal/sanitize"
	"hearth/sessions/hosts"
)

func (a *app) hostCommand() *cobra.Command {
	return a.SSHConfigFlag(cmdutil.Group("host", "Manage saved SSH hosts",
		a.hostListCommand(), a.hostAddCommand(), a.hostEditCommand(), a.hostGroupCommand(), a.hostImportCommand(), &cobra.Command{
			Use:   "show HOST",
			Short: "Print the settings that a connection would use, as ssh -G does",
			Args:  cobra.ExactArgs(1),
			RunE:  a.showHost,
		}, &cobra.Command{
			Use:   "test HOST",
			Short: "Log in, asking for what is needed, and report how it went",
			Args:  cobra.ExactArgs(1),
			RunE:  a.testHost,
		}, &cobra.Command{
			Use:   "duplicate NAME [NEW_NAME]",
			Short: "Save a copy of a host",
			Args:  cobra.RangeArgs(1, 2),
			RunE: func(cmd *cobra.Command, args []string) error {
				h, _, err := a.findHost(args[0])
				if err == nil {
					h, err = a.Core().Hosts.Duplicate(h, append(args, "")[1])
				}
				return reportSaved(cmd, h, err)
			},
		}, &cobra.Command{
			Use:   "remove NAME",
			Short: "Delete a saved host",
			Args:  cobra.ExactArgs(1),
			RunE:  func(_ *cobra.Command, args []string) error { return a.Core().Hosts.Remove(args[0]) },
		}, a.hostExportCommand(), a.hostKeyCommand(), a.hostSessionsCommand()))
}

func (a *app) hostListCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list [WORD…]",
		Short: "List saved hosts and those of the ssh config, or the ones that hold every word",
		RunE: func(cmd *cobra.Command, args []string) error {
			listing, err := a.Core().Hosts.List()
			if err != nil {
				return err
			}
			for _, problem := range listing.Problems {
				fmt.Fprintln(cmd.ErrOrStderr(), "hearth:", sanitize.Strip(problem))
			}
			words := strings.Fields(strings.ToLower(strings.Join(args, " ")))
			entries := slices.DeleteFunc(append([]hosts.Entry{}, listing.Entries...), func(e hosts.Entry) bool { return !e.Matches(words) })
			if asJSON {
				return json.NewEncoder(cmd.OutOrStdout()).Encode(entries)
			}
			if len(entries) == 0 && len(listing.Entries) > 0 {
				fmt.Fprintln(cmd.ErrOrStderr(), "No host matches. `hearth host list` alone shows them all.")
				return nil
			} else if len(entries) == 0 {
				fmt.Fprintln(cmd.ErrOrStderr(), "No hosts. `hearth host add NAME USER@ADDRESS` saves one.")
				return nil
			}
			table := console.NewTable(cmd.OutOrStdout())
			fmt.Fprintln(table, "NAME\tTARGET\tFROM\tAGENT")
			for _, e := range entries {
				from, agent := "ssh config", strings.TrimSpace("on "+e.Profile)
				if e.Saved {
					from = strings.TrimSuffix("saved: "+e.Group, ": ")
				}
				if mode := listing.Groups.TraitsOf(e.Host).Mode; mode != "" {
					agent += ", " + string(mode)
				}
				if e.AgentDisabled {
					agent = "disabled"
				}
				fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", sanitize.Strip(e.Name), sanitize.Strip(e.Target), from, agent)
			}
			return table.Flush()
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON array")
	return cmd
}

func (a *app) showHost(cmd *cobra.Command, args []string) error {
	target, err := a.Core().Hosts.Resolve(a.Interruptible(cmd), args[0])
	if err != nil {
		return err
	}
	for _, warning := range target.Settings.Warnings {
		fmt.Fprintln(cmd.ErrOrStderr(), "hearth:", sanitize.Strip(warning.String()))
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), sanitize.Strip(strings.TrimSpace(target.Settings.String())))
	return err
}

func (a *app) testHost(cmd *cobra.Command, args []string) error {
	ctx := a.Interruptible(cmd)
	target, err := a.Core().Hosts.Resolve(ctx, args[0])
	if err != nil {
		return err
	}
	conn, err := a.Core().Hosts.Connect(ctx, target)
	if err != nil {
		return err
	}
	conn.Release()
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Logged in to %s.\n", target.Settings.Target())
	return err
}

func (a *app) hostExportCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "export [FILE]", Short: "Write the saved hosts as JSON, without secrets", Args: cobra.MaximumNArgs(1)}
	force := cmd.Flags().Bool("force", false, "overwrite the file if it exists")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		data, count, err := a.Core().Hosts.Export()
		if err != nil {
			return err
		}
		if len(args) == 0 || args[0] == "-" {
			_, err = cmd.OutOrStdout().Write(data)
			return err
		}
		if err := cmdutil.WriteExport(cmd, args[0], data, *force); err != nil {
			return err
		}
		fmt.Fprintf(cmd.ErrOrStderr(), "Hosts written to %s: %d.\n", args[0], count)
		return nil
	}
	return cmd
}

func (a *app) hostImportCommand() *cobra.Command {
	var replace bool
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Save the hosts of an export; - is standard input",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			from, err := console.OpenInput(cmd, args[0])
			if err != nil {
				return err
			}
			defer from.Close()
			result, err := a.Core().Hosts.Import(from, replace)
			if err != nil {
				return err
			}
			if len(result.Kept) > 0 {
				fmt.Fprintln(cmd.ErrOrStderr(),
					"hearth: some saved hosts or groups differ from the file's; --replace takes those of the file")
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Hosts: %s.\n", result)
			return err
		},
	}
	cmd.Flags().BoolVar(&replace, "replace", false, "overwrite saved hosts of the same name")
	return cmd
}
