package knowledgecmd

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/cmd/hearth/internal/console"
	"hearth/internal/ask"
	"hearth/knowledge/gather"
	"hearth/knowledge/memory"
)

func (a *app) memoryCommand() *cobra.Command {
	cmd := a.memoryListCommand("memory")
	cmd.Short = "Manage the rules and reference files that go with every chat and run"
	cmd.AddCommand(a.memoryListCommand("list"), a.memorySaveCommand(true), a.memorySaveCommand(false), a.memoryHistoryCommand(),
		&cobra.Command{
			Use: "remove ID", Short: "Forget a rule", Args: cobra.ExactArgs(1),
			RunE: func(cmd *cobra.Command, args []string) error { return tellChange(cmd)(a.Core().Memory.Remove(args[0])) },
		},
		&cobra.Command{
			Use: "undo [CHANGE]", Short: "Put a rule back as it was before a change, or before the last one", Args: cobra.MaximumNArgs(1),
			RunE: func(cmd *cobra.Command, args []string) error {
				return tellChange(cmd)(a.Core().Memory.Undo(strings.Join(args, "")))
			},
		},
		&cobra.Command{
			Use: "files", Short: "List the reference files that you approved or declined", Args: cobra.NoArgs, RunE: a.listReferences,
		},
		a.memoryApproveCommand(), a.memoryRevokeCommand(),
	)
	return cmd
}

func tellChange(cmd *cobra.Command) func(memory.Change, error) error {
	return func(c memory.Change, err error) error {
		if verb, r := c.Describe(); err == nil {
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s rule %s (%s): %s\n", verb, r.ID, r.Scope(), r.Text)
		}
		return err
	}
}

func (a *app) memoryListCommand(use string) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: use, Short: "List the rules", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			rules, err := a.Core().Memory.List()
			switch {
			case err != nil:
				return err
			case asJSON:
				return json.NewEncoder(cmd.OutOrStdout()).Encode(append([]memory.Rule{}, rules...))
			case len(rules) == 0:
				fmt.Fprintln(cmd.ErrOrStderr(), "There are no rules. Add one with `hearth memory add RULE`.")
				return nil
			}
			table := console.NewTable(cmd.OutOrStdout())
			fmt.Fprintln(table, "ID\tWHERE\tRULE")
			for _, r := range rules {
				fmt.Fprintf(table, "%s\t%s\t%s\n", r.ID, r.Scope(), r.Text)
			}
			return table.Flush()
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON array")
	return cmd
}

func (a *app) memorySaveCommand(adds bool) *cobra.Command {
	var host string
	var here, everywhere bool
	cmd := &cobra.Command{Use: "set ID [RULE]", Short: "Change a rule, or where it holds", Args: cobra.MinimumNArgs(1)}
	if adds {
		cmd.Use, cmd.Short = "add RULE", "Remember a rule of up to 300 characters"
	}
	cmd.Flags().StringVar(&host, "host", "", "it holds only on this `HOST`")
	cmd.Flags().BoolVar(&here, "here", false, "it holds only on this computer")
	cmd.Flags().BoolVar(&everywhere, "everywhere", false, "it holds on every connection, as a new rule does")
	cmd.MarkFlagsMutuallyExclusive("host", "here", "everywhere")
	cmd.RunE = func(cmd *cobra.Command, words []string) (err error) {
		var r memory.Rule
		if !adds {
			if r, err = a.Core().Memory.Find(words[0]); err != nil {
				return err
			}
			words = words[1:]
		}
		r.Text = cmp.Or(strings.Join(words, " "), r.Text)
		if here {
			r.Host = memory.ThisComputer
		} else if everywhere || host != "" {
			r.Host = host
		}
		return tellChange(cmd)(a.Core().Memory.Save(r))
	}
	return cmd
}

func (a *app) memoryHistoryCommand() *cobra.Command {
	var forget bool
	cmd := &cobra.Command{
		Use: "history", Short: "List the changes to the rules, the newest first", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if forget {
				return a.Core().Memory.ClearHistory()
			}
			changes, err := a.Core().Memory.History()
			table := console.NewTable(cmd.OutOrStdout())
			fmt.Fprintln(table, "CHANGE\tWHEN\tWHAT\tWHERE\tRULE")
			for _, c := range changes {
				verb, r := c.Describe()
				fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", c.ID, c.Time.Local().Format(time.DateTime), verb, r.Scope(), r.Text)
			}
			return cmp.Or(err, table.Flush())
		},
	}
	cmd.Flags().BoolVar(&forget, "clear", false, "delete the history, and with it the rules that were removed")
	return cmd
}

func (a *app) listReferences(cmd *cobra.Command, _ []string) error {
	references, err := a.Core().Memory.References()
	table := console.NewTable(cmd.OutOrStdout())
	fmt.Fprintln(table, "FILE\tSENT\tSHA-256\tSTATE")
	for _, r := range references {
		fmt.Fprintf(table, "%s\t%s\t%.12s\t%s\n", r.Name(), r.Scope(), r.Digest, gather.ReferenceState(cmd.Context(), r))
	}
	declined, declinedErr := a.Core().Memory.Declined()
	for _, r := range declined {
		fmt.Fprintf(table, "%s\tnever\t%.12s\tdeclined\n", r.Name(), r.Digest)
	}
	return cmp.Or(err, declinedErr, table.Flush())
}

func (a *app) memoryApproveCommand() *cobra.Command {
	var host string
	var yes, everywhere bool
	cmd := &cobra.Command{
		Use:   "approve FILE",
		Short: "Send a file such as AGENTS.md with requests from its folder, for as long as it is unchanged",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := a.Interruptible(cmd)
			r, text, err := a.Core().ReadReference(ctx, host, args[0])
			if err != nil {
				return cmdutil.ExplainCancel(err)
			}
			r.Everywhere = everywhere
			if !yes {
				fmt.Fprintf(cmd.ErrOrStderr(), "│ %s\n", strings.ReplaceAll(text, "\n", "\n│ "))
				question := ask.Question{Title: "Let the model take " + r.Name() + " as your instructions?", Accept: "Approve"}
				if _, err := ask.From(ctx).Ask(ctx, question); err != nil {
					return cmdutil.ExitError{
						Status: cmdutil.ExitDeclined, Err: fmt.Errorf("the file is not approved (%w); --yes approves it unasked", err),
					}
				}
			}
			if err = a.Core().Memory.Approve(r); err == nil {
				_, err = fmt.Fprintf(cmd.OutOrStdout(), "approved %s, SHA-256 %.12s\n", r.Name(), r.Digest)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&host, "host", "", "the `HOST` that has the file")
	cmd.Flags().BoolVar(&everywhere, "everywhere", false, "send it with all requests")
	cmd.Flags().BoolVar(&yes, "yes", false, "do not show the file and ask")
	cmd.MarkFlagsMutuallyExclusive("host", "everywhere")
	return a.SSHConfigFlag(cmd)
}

func (a *app) memoryRevokeCommand() *cobra.Command {
	var r memory.Reference
	cmd := &cobra.Command{
		Use: "revoke FILE", Short: "Forget that you approved or declined a reference file", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) (err error) {
			r.Path = args[0]
			if r.Host == "" {
				r.Path, err = filepath.Abs(r.Path)
			}
			return cmp.Or(err, a.Core().Memory.Revoke(r))
		},
	}
	cmd.Flags().StringVar(&r.Host, "host", "", "the `HOST` that has the file")
	return cmd
}
