package chatcmd

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"hearth/agentcore/export"
	"hearth/agentcore/journal"
	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/cmd/hearth/internal/console"
	"hearth/internal/ask"
	"hearth/internal/sanitize"
	"hearth/store/policy"
)

func (a *app) journals() journal.Store { return journal.Store{Core: a.Core()} }

func (a *app) loadJournal(names []string) (journal.Journal, error) {
	return a.journals().Load(append(names, "last")[0])
}

func (a *app) journalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "journal", Short: "List, show, search, export, summarize and remove the journals of panes",
		Long: "The journals of panes, which you start in the window. JOURNAL is an ID, the start of one, or " +
			"last, which is also meant without it.",
	}
	cmd.AddCommand(a.listJournalsCommand(), a.searchJournalsCommand(), a.exportJournalCommand(), a.summarizeJournalCommand())
	cmd.AddCommand(&cobra.Command{
		Use: "show [JOURNAL]", Short: "Print a journal as plain lines", Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, names []string) error {
			j, err := a.loadJournal(names)
			if err != nil {
				return err
			}
			fmt.Fprintln(cmd.ErrOrStderr(), sanitize.Strip(strings.Join(append([]string{j.Name()}, j.Notes()...), " · ")))
			_, err = io.WriteString(cmd.OutOrStdout(), sanitize.Strip(j.Text()))
			return err
		},
	}, &cobra.Command{
		Use: "remove JOURNAL…", Short: "Delete journals, with their copies of chats", Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, names []string) (err error) {
			for _, name := range names {
				err = errors.Join(err, a.journals().Remove(name))
			}
			return err
		},
	})
	return cmd
}

func (a *app) listJournalsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list [--json]", Short: "List the journals, the newest first", Args: cobra.NoArgs}
	asJSON := cmd.Flags().Bool("json", false, "print a JSON array")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		all, err := a.journals().List()
		switch {
		case err != nil:
			return err
		case *asJSON:
			return json.NewEncoder(cmd.OutOrStdout()).Encode(append([]journal.Info{}, all...))
		case len(all) == 0:
			fmt.Fprintln(cmd.ErrOrStderr(), "There is no journal yet. In the window, right-click a pane to start one.")
			return nil
		}
		table := console.NewTable(cmd.OutOrStdout())
		fmt.Fprintln(table, "JOURNAL\tSTARTED\tSIZE\tPANE")
		for _, info := range all {
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\n",
				info.ID, info.Started.Local().Format("2006-01-02 15:04"), humanize.Bytes(uint64(info.Bytes)),
				sanitize.Strip(strings.Join(append([]string{info.Title}, info.Notes()...), " · ")))
		}
		return table.Flush()
	}
	return cmd
}

func (a *app) searchJournalsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "search [--in JOURNAL] [--json] WORD…", Short: "Print the lines that hold every word", Args: cobra.MinimumNArgs(1),
	}
	in, asJSON := cmd.Flags().String("in", "", "search only this `JOURNAL`"), cmd.Flags().Bool("json", false, "print a JSON array")
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		hits, err := a.journals().Search(cmd.Context(), *in, strings.Join(words, " "))
		if len(hits) == journal.MaxHits {
			fmt.Fprintf(cmd.ErrOrStderr(), "These are the first %d lines; add a word, or --in.\n", len(hits))
		}
		if *asJSON {
			return errors.Join(err, json.NewEncoder(cmd.OutOrStdout()).Encode(append([]journal.Hit{}, hits...)))
		} else if len(hits) == 0 && err == nil {
			fmt.Fprintln(cmd.ErrOrStderr(), "No line holds all of that.")
		}
		for _, hit := range hits {
			fmt.Fprintf(cmd.OutOrStdout(), "%s:%d  %s  %s\n",
				hit.Journal, hit.Line, hit.Time.Local().Format("2006-01-02 15:04"), sanitize.Strip(hit.Text))
		}
		return err
	}
	return cmd
}

func (a *app) exportJournalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "export [--format FORMAT] [--output FILE] [JOURNAL]", Short: "Export a journal", Args: cobra.MaximumNArgs(1),
		Example: "  hearth journal export --output upgrade.pdf",
	}
	to := cmdutil.ExportFlags(cmd, journal.Formats())
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		return to.Write(cmd, func(w io.Writer, format export.Format) error {
			j, err := a.loadJournal(names)
			if err != nil {
				return err
			}
			return j.Export(w, format)
		})
	}
	return cmd
}

func (a *app) summarizeJournalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "summary [--profile NAME] [JOURNAL]",
		Short: "Have a model summarize a journal, and keep that with it",
		Args:  cobra.MaximumNArgs(1),
	}
	profile := cmd.Flags().String("profile", "", "the `NAME` of the profile, if not the host's or that of the journal role")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		j, err := a.loadJournal(names)
		if err != nil {
			return err
		}
		ctx, out := a.Interruptible(cmd), NewAnswerPrinter(cmd)
		out.status.Show("waiting for the model…")
		summary, err := a.journals().Summarize(ask.With(ctx, out.asker(ask.From(ctx))), j, *profile, out.terminal, out.event)
		err = errors.Join(err, out.finish())
		for _, note := range summary.Notes {
			out.note(note)
		}
		return cmdutil.ExplainCancel(err)
	}
	return cmdutil.Requiring(cmd, policy.Chat)
}
