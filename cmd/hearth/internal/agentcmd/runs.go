package agentcmd

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"hearth/agentcore/event"
	"hearth/agentcore/export"
	"hearth/agentcore/history"
	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/cmd/hearth/internal/console"
)

func (a *app) runsCommand() *cobra.Command {
	cmd := cmdutil.ListCommand("runs", "List, show, export and remove the agent's stored runs", a.listRuns)
	cmd.Long = "The agent's stored runs, the newest first. RUN is an ID, the start of one, or `last`."
	cmd.AddCommand(cmdutil.ListCommand("list", "List the runs, the newest first", a.listRuns), a.showRunCommand(), a.exportRunsCommand())
	cmd.AddCommand(&cobra.Command{
		Use: "remove RUN…", Short: "Remove runs, and with them the way to undo their edits", Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, ids []string) (err error) {
			for _, id := range ids {
				err = errors.Join(err, a.Core().History.Remove(id))
			}
			return err
		},
	})
	return cmd
}

func runPlace(run history.RunInfo) string { return cmp.Or(run.Place(), "this computer") }

func runTitle(run history.RunInfo) string {
	const longest = 70
	title := []rune(strings.Join(strings.Fields(run.Goal), " "))
	if len(title) > longest {
		title = append(title[:longest-1], '…')
	}
	return string(title)
}

func (a *app) listRuns(cmd *cobra.Command, asJSON bool) error {
	all, err := a.Core().History.Own()
	switch {
	case err != nil:
		return err
	case asJSON:
		return json.NewEncoder(cmd.OutOrStdout()).Encode(all)
	case len(all) == 0:
		fmt.Fprintln(cmd.ErrOrStderr(), "No runs are stored yet. `hearth agent GOAL` starts one.")
		return nil
	}
	table := console.NewTable(cmd.OutOrStdout())
	fmt.Fprintln(table, "RUN\tSTARTED\tOUTCOME\tWHERE\tEDITS\tGOAL")
	for _, run := range all {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%d\t%s\n",
			run.ID, run.Started.Local().Format("2006-01-02 15:04"), run.Outcome, runPlace(run), len(run.Files), runTitle(run))
	}
	return table.Flush()
}

func (a *app) showRunCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "show [--json] [RUN]", Short: "Show a run; without RUN, the latest", Args: cobra.MaximumNArgs(1)}
	asJSON := cmd.Flags().Bool("json", false, "print its events, one a line")
	cmd.RunE = func(cmd *cobra.Command, ids []string) error {
		run, err := a.Core().History.Load(append(ids, "last")[0])
		if err != nil {
			return err
		} else if !*asJSON {
			return export.Write(cmd.OutOrStdout(), export.Text, a.Core().Gateway.MaskerFor(nil), run)
		}
		for _, e := range run.Events {
			line, err := event.Marshal(e.Event)
			if err == nil {
				_, err = cmd.OutOrStdout().Write(line)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	return cmd
}

func (a *app) exportRunsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "export [--format FORMAT] [--output FILE] [--all | RUN…]", Short: "Export runs; without RUN, the latest",
		Example: "  hearth runs export --output run.pdf\n  hearth runs export --all --format json",
	}
	to := cmdutil.ExportFlags(cmd, export.Formats())
	all := cmd.Flags().Bool("all", false, "export every stored run, the oldest first")
	cmd.RunE = func(cmd *cobra.Command, ids []string) error {
		if *all && len(ids) > 0 {
			return cmdutil.UsageError(errors.New("give either --all or runs"))
		}
		return to.Write(cmd, func(w io.Writer, format export.Format) error {
			runs, err := a.loadRuns(ids, *all)
			if err != nil {
				return err
			}
			a.Core().Gateway.ReadSecrets(cmd.Context())
			return export.Write(w, format, a.Core().Gateway.MaskerFor(nil), runs...)
		})
	}
	return cmd
}

func (a *app) loadRuns(ids []string, all bool) (runs []history.StoredRun, _ error) {
	if all {
		list, err := a.Core().History.List()
		if err != nil {
			return nil, err
		}
		for _, run := range slices.Backward(list) {
			ids = append(ids, run.ID)
		}
	} else if len(ids) == 0 {
		ids = []string{"last"}
	}
	for _, id := range ids {
		run, err := a.Core().History.Load(id)
		if err != nil {
			return nil, err
		}
		runs = append(runs, run)
	}
	return runs, nil
}
