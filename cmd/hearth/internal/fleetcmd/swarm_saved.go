package fleetcmd

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"hearth/agentcore/export"
	"hearth/agentcore/swarm"
	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/cmd/hearth/internal/console"
)

func (a *app) swarmsCommand() *cobra.Command {
	cmd := cmdutil.ListCommand("swarms", "List, compare, follow up, export and remove saved swarms", a.listSwarms)
	cmd.Long = "The saved swarms, the newest first. SWARM is an ID, the start of one, or `last`."
	cmd.AddCommand(cmdutil.ListCommand("list", "List the swarms, the newest first", a.listSwarms),
		a.showSwarmCommand(), a.exportSwarmCommand(), a.continueSwarmCommand())
	cmd.AddCommand(a.swarmTableCommand(), a.swarmAskCommand(), &cobra.Command{
		Use: "remove SWARM…", Short: "Remove swarms; their runs stay if they have edits to undo", Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, ids []string) (err error) {
			for _, id := range ids {
				err = errors.Join(err, a.swarms().Remove(id))
			}
			return err
		},
	})
	return cmd
}

func (a *app) listSwarms(cmd *cobra.Command, asJSON bool) error {
	all, err := a.swarms().List("")
	switch {
	case err != nil:
		return err
	case asJSON:
		return json.NewEncoder(cmd.OutOrStdout()).Encode(all)
	case len(all) == 0:
		fmt.Fprintln(cmd.ErrOrStderr(), "No swarms are saved yet. `hearth swarm --hosts A,B GOAL` starts one.")
		return nil
	}
	table := console.NewTable(cmd.OutOrStdout())
	fmt.Fprintln(table, "SWARM\tSTARTED\tRESULT\tWORK")
	for _, info := range all {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", info.ID, info.Started.Local().Format("2006-01-02 15:04"), info.Result(), info.Title)
	}
	return table.Flush()
}

func (a *app) showSwarmCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show [--json | --host HOST] [SWARM]",
		Short: "Show a swarm's comparison; without SWARM, the latest",
		Args:  cobra.MaximumNArgs(1),
	}
	asJSON := cmd.Flags().Bool("json", false, "print all that is saved, as JSON")
	host := cmd.Flags().String("host", "", "print the transcript of this `HOST`")
	cmd.MarkFlagsMutuallyExclusive("json", "host")
	cmd.RunE = func(cmd *cobra.Command, ids []string) error {
		saved, err := a.swarms().Load(append(ids, "last")[0])
		switch {
		case err != nil:
			return err
		case *asJSON:
			return saved.Export(cmd.OutOrStdout(), export.JSON)
		case *host == "":
			fmt.Fprintf(cmd.ErrOrStderr(), "%s: %s\n", saved.Title, swarm.Tally(saved.Rows))
			return printComparison(cmd.OutOrStdout(), saved)
		}
		place := slices.IndexFunc(saved.Rows, func(r swarm.Row) bool { return r.Host == *host })
		if place < 0 {
			return fmt.Errorf("%q was not in this swarm, which worked on %s", *host, saved.Spec.Where())
		}
		var transcript strings.Builder
		for _, line := range a.swarms().Transcript(saved.Rows[place]) {
			indent := map[swarm.LineKind]string{swarm.Printed: "  │ "}[line.Kind]
			fmt.Fprintln(&transcript, indent+strings.ReplaceAll(strings.TrimSuffix(line.Text, "\n"), "\n", "\n"+indent))
		}
		_, err = io.WriteString(cmd.OutOrStdout(), transcript.String())
		return err
	}
	return cmd
}

func (a *app) exportSwarmCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export [--format FORMAT] [--output FILE] [SWARM]",
		Short: "Export a swarm's comparison; without SWARM, the latest",
		Args:  cobra.MaximumNArgs(1),
	}
	to := cmdutil.ExportFlags(cmd, swarm.Formats())
	cmd.RunE = func(cmd *cobra.Command, ids []string) error {
		return to.Write(cmd, func(w io.Writer, format export.Format) error {
			saved, err := a.swarms().Load(append(ids, "last")[0])
			if err != nil {
				return err
			}
			return saved.Export(w, format)
		})
	}
	return cmd
}

func (a *app) continueSwarmCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "continue [--yes | --read-only] [--json] [SWARM]",
		Short: "Work on the hosts that a swarm never started",
		Args:  cobra.MaximumNArgs(1),
	}
	flags := newSwarmFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, ids []string) error {
		saved, err := a.swarms().Load(append(ids, "last")[0])
		if err != nil {
			return err
		}
		rest, err := saved.Left()
		if err != nil {
			return err
		}
		if !flags.yes && saved.Spec.ReadOnly() {
			flags.readOnly = true
		}
		rest.Mode = flags.mode(a, rest)
		return a.runSwarm(a.Interruptible(cmd), cmd, rest, *flags, func(ctx context.Context, o swarm.Options) (*swarm.Swarm, error) {
			return a.swarms().Continue(ctx, saved.ID, rest.Mode, o)
		})
	}
	return cmd
}
