package agentcmd

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"hearth/agentcore/allow"
	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/cmd/hearth/internal/console"
)

func (a *app) allowCommand() *cobra.Command {
	cmd := a.allowListCommand("allow")
	cmd.Short = "Manage the commands that the agent may run without asking"
	cmd.AddCommand(a.allowListCommand("list"), a.allowAddCommand(), &cobra.Command{
		Use: "remove ID|COMMAND", Short: "Ask about a command again", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			rule, err := a.Core().Allowed.Remove(args[0])
			if err == nil {
				_, err = fmt.Fprintf(cmd.OutOrStdout(), "Removed the approval %s.\n", rule.ID)
			}
			return err
		},
	})
	return cmd
}

func (a *app) allowListCommand(use string) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{Use: use, Short: "List the remembered approvals", Args: cobra.NoArgs}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		rules, err := a.Core().Allowed.List()
		switch {
		case err != nil:
			return err
		case asJSON:
			return json.NewEncoder(cmd.OutOrStdout()).Encode(rules)
		case len(rules) == 0:
			fmt.Fprintln(cmd.ErrOrStderr(), "No approval is remembered. `hearth allow add 'go test'` adds one for this folder.")
			return nil
		}
		table := console.NewTable(cmd.OutOrStdout())
		fmt.Fprintln(table, "ID\tCOMMAND\tWHERE")
		for _, rule := range rules {
			fmt.Fprintf(table, "%s\t%s\t%s\n", rule.ID, rule.Command(), rule.Scope())
		}
		return table.Flush()
	}
	return cmd
}

func (a *app) allowAddCommand() *cobra.Command {
	var where agentFlags
	var rule allow.Rule
	cmd := &cobra.Command{
		Use:     "add [--dir FOLDER] [--host HOST] 'COMMAND PREFIX'",
		Short:   "Let the agent run commands that start so, in a folder or on a host",
		Example: "  hearth allow add 'go test'\n  hearth allow add --host web --exact 'systemctl reload nginx'",
		Args:    cobra.ExactArgs(1),
	}
	cmd.Flags().StringVar(&where.dir, "dir", "", "the `FOLDER`, if not the current one, or on a host all of it")
	cmd.Flags().StringVar(&where.host, "host", "", "the `HOST`, if not this computer")
	cmd.Flags().BoolVar(&rule.Exact, "exact", false, "allow no further arguments")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if rule.Words, err = allow.Words(args[0]); err != nil {
			return cmdutil.UsageError(err)
		}
		host, dir, err := a.namedPlace(cmd.Context(), where)
		if err != nil {
			return err
		}
		if rule, err = a.Core().Allowed.Add(rule.At(host, dir)); err != nil {
			return err
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "Approval %s: %s runs unasked %s.\n", rule.ID, rule.Command(), rule.Scope())
		return err
	}
	return a.SSHConfigFlag(cmd)
}
