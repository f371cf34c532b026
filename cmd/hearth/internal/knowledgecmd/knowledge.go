package knowledgecmd

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/cmd/hearth/internal/console"
	"hearth/cmd/hearth/internal/modelcmd"
	"hearth/inference"
	"hearth/internal/sanitize"
	"hearth/knowledge"
)

func (a *app) knowledgeCommand() *cobra.Command {
	return cmdutil.Group("knowledge", "Index your documents, so that models can answer from them",
		a.knowledgeAddCommand(), a.knowledgeSearchCommand(), a.knowledgeListCommand(), &cobra.Command{
			Use:   "sync [STORE…]",
			Short: "Read what has changed, in the named stores or in all",
			RunE:  a.syncKnowledge,
		}, &cobra.Command{
			Use:   "assign STORE ROLE…",
			Short: "Set the roles that get the store's excerpts: text, coding, agent (also plans, swarms and jobs), or none",
			Args:  cobra.MinimumNArgs(2),
			RunE:  a.assignKnowledge,
		}, &cobra.Command{
			Use:   "remove STORE [PATH…]",
			Short: "Remove a store, or some of its sources; your files stay",
			Args:  cobra.MinimumNArgs(1),
			RunE: func(cmd *cobra.Command, args []string) error {
				ctx := a.Interruptible(cmd)
				if len(args) == 1 {
					return a.Core().Knowledge.Remove(ctx, args[0])
				}
				if err := a.Core().Knowledge.Drop(ctx, args[0], args[1:]); err != nil {
					return err
				}
				return a.syncStore(ctx, cmd, args[0], false)
			},
		})
}

func (a *app) knowledgeSearchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "search STORE QUERY", Short: "Print the passages that fit a query, the best first", Args: cobra.MinimumNArgs(2),
	}
	top := cmd.Flags().Int("top", 5, "print at most `K` passages")
	asJSON := cmd.Flags().Bool("json", false, "print a JSON array")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		query := strings.Join(args[1:], " ")
		if *top < 1 || *top > knowledge.MaxTop {
			return cmdutil.UsageError(fmt.Errorf("--top takes a number from 1 to %d", knowledge.MaxTop))
		} else if strings.TrimSpace(query) == "" {
			return cmdutil.UsageError(errors.New("the query is empty; say what to look for"))
		}
		found, err := a.Core().Knowledge.Search(a.Interruptible(cmd), args[0], query, *top)
		if err != nil {
			return err
		}
		if found.Note != "" {
			fmt.Fprintln(cmd.ErrOrStderr(), "hearth:", sanitize.Strip(found.Note))
		}
		if *asJSON {
			return json.NewEncoder(cmd.OutOrStdout()).Encode(append([]knowledge.Excerpt{}, found.Excerpts...))
		} else if len(found.Excerpts) == 0 {
			fmt.Fprintln(cmd.ErrOrStderr(), "Nothing matches.")
		}
		for _, e := range found.Excerpts {
			head := fmt.Sprintf("%s:%d  %.2f  %s", sanitize.Name(e.Path), e.Line, e.Score, e.Heading)
			fmt.Fprintf(cmd.OutOrStdout(), "%s\n    %s\n\n", strings.TrimSpace(head), strings.ReplaceAll(e.Text, "\n", "\n    "))
		}
		return nil
	}
	return cmd
}

func (a *app) knowledgeListCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "list [STORE]", Short: "List the stores, or one store's sources and skipped files", Args: cobra.MaximumNArgs(1),
	}
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 1 {
			return a.showStore(cmd, args[0], *asJSON)
		}
		all, err := a.Core().Knowledge.List()
		switch {
		case err != nil:
			return err
		case *asJSON:
			return json.NewEncoder(cmd.OutOrStdout()).Encode(all)
		case len(all) == 0:
			fmt.Fprintln(cmd.ErrOrStderr(), "There are no knowledge stores yet. `hearth knowledge add STORE PATH…` makes one.")
			return nil
		}
		return printStores(cmd, all...)
	}
	return cmd
}

func printStores(cmd *cobra.Command, all ...knowledge.Store) error {
	table := console.NewTable(cmd.OutOrStdout())
	fmt.Fprintln(table, "STORE\tFILES\tCHUNKS\tSKIPPED\tSEARCH\tROLES\tSYNCED")
	for _, s := range all {
		synced := s.Synced.Local().Format("2006-01-02 15:04")
		if s.Unfinished {
			synced = "unfinished"
		}
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%s\t%s\t%s\n",
			s.Name, s.Files, s.Chunks, s.Skipped, sanitize.Strip(s.Method()), cmp.Or(modelcmd.JoinUses(s.Roles), "none"), synced)
	}
	err := table.Flush()
	for _, s := range all {
		if s.Problem != "" {
			fmt.Fprintf(cmd.ErrOrStderr(), "hearth: %s: %s\n", s.Name, sanitize.Strip(s.Problem))
		}
	}
	return err
}

func (a *app) showStore(cmd *cobra.Command, name string, asJSON bool) error {
	s, err := a.Core().Knowledge.Find(name)
	if err != nil {
		return err
	}
	skips, err := a.Core().Knowledge.Skipped(name)
	if err != nil {
		return err
	} else if asJSON {
		return json.NewEncoder(cmd.OutOrStdout()).Encode(struct {
			knowledge.Store
			Skips []knowledge.Skip `json:"skips"`
		}{s, append([]knowledge.Skip{}, skips...)})
	}
	err = printStores(cmd, s)
	fmt.Fprintln(cmd.OutOrStdout())
	for _, path := range s.Sources {
		fmt.Fprintln(cmd.OutOrStdout(), "source", sanitize.Name(path))
	}
	printSkips(cmd.OutOrStdout(), skips)
	return err
}

func (a *app) assignKnowledge(cmd *cobra.Command, args []string) error {
	var roles []inference.Use
	roleList := strings.ToLower(strings.Join(args[1:], ","))
	for _, word := range strings.FieldsFunc(roleList, func(r rune) bool { return r == ',' || r == ' ' }) {
		if role := inference.Use(word); slices.Contains(knowledge.Roles(), role) {
			roles = append(roles, role)
		} else if word != "none" {
			return cmdutil.UsageError(fmt.Errorf("%q is no role for a knowledge store; say text, coding, agent or none", word))
		}
	}
	library := a.Core().Knowledge
	if _, err := library.Find(args[0]); err != nil {
		return err
	}
	for _, role := range roles {
		if leaves, err := library.Leaves(role); err != nil {
			return err
		} else if leaves != "" {
			fmt.Fprintln(cmd.ErrOrStderr(), leaves)
		}
	}
	if err := library.Assign(cmd.Context(), args[0], roles); err != nil {
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Roles of %s: %s\n", args[0], cmp.Or(modelcmd.JoinUses(roles), "none"))
	return nil
}
