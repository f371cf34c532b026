package privacycmd

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/cmd/hearth/internal/console"
	"hearth/inference/ledger"
	"hearth/internal/sanitize"
	"hearth/store/policy"
)

func (a *app) ledgerCommand() *cobra.Command {
	var last int
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "ledger",
		Short: "List what has left this computer, the newest first",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if last < 0 {
				return cmdutil.UsageError(errors.New("--last takes a number of entries, or 0 for all"))
			}
			sent := a.Core().Gateway.Ledger()
			if err := sent.Prune(); err != nil {
				fmt.Fprintln(cmd.ErrOrStderr(), "hearth: old entries could not be deleted:", err)
			}
			entries, err := sent.Since(time.Time{}, last)
			switch {
			case err != nil:
				return err
			case asJSON:
				return json.NewEncoder(cmd.OutOrStdout()).Encode(append([]ledger.Entry{}, entries...))
			case len(entries) == 0:
				fmt.Fprintln(cmd.ErrOrStderr(), "The ledger is empty.")
				return nil
			}
			return printLedger(cmd.OutOrStdout(), entries)
		},
	}
	cmd.Flags().IntVarP(&last, "last", "n", 50, "list the last `N` entries; 0 lists all")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON array")
	cmd.AddCommand(&cobra.Command{
		Use:   "show [ID]",
		Short: "Print the text of a request as it was sent; of the last one without an ID",
		Args:  cobra.MaximumNArgs(1),
		RunE:  a.showSent,
	}, &cobra.Command{
		Use:   "clear",
		Short: "Delete the ledger's entries and texts",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return a.Core().Gateway.Ledger().Clear() },
	})
	return cmd
}

func printLedger(out io.Writer, entries []ledger.Entry) error {
	table := console.NewTable(out)
	fmt.Fprintln(table, "WHEN\tTO\tWHY\tPROFILE\tSIZE\tMASKED\tID")
	for _, e := range entries {
		if e.Failed {
			e.Why += " (no answer)"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%d\t%s\n",
			e.Time.Local().Format(time.DateTime), sanitize.Strip(e.To), e.Why, e.Profile, humanize.Bytes(uint64(e.Bytes)), e.Masked, e.ID)
	}
	return table.Flush()
}

func (a *app) showSent(cmd *cobra.Command, args []string) error {
	sent := a.Core().Gateway.Ledger()
	if len(args) == 0 {
		last, err := sent.Since(time.Time{}, 1)
		if err != nil {
			return err
		}
		if len(last) == 0 {
			return errors.New("the ledger is empty")
		}
		args = []string{last[0].ID}
	}
	entry, err := sent.Find(args[0])
	if err != nil {
		return err
	}
	text, err := sent.Text(entry)
	if err != nil {
		return err
	}
	if console.IsTerminal(cmd.OutOrStdout()) {
		text = sanitize.Strip(text)
	}
	_, err = io.WriteString(cmd.OutOrStdout(), text)
	return err
}

func (a *app) offlineCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "offline [on|off]",
		Short:     "Stop all prompts, downloads and searches from leaving this computer, or show whether they are stopped",
		ValidArgs: []string{"on", "off"},
		Args:      cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs),
		RunE: func(cmd *cobra.Command, args []string) error {
			forced := policy.InForce().Check(policy.Network)
			if len(args) > 0 && args[0] == "off" && forced != nil {
				return forced
			} else if len(args) > 0 {
				return a.Source.Save("privacy.offline", strconv.FormatBool(args[0] == "on"))
			}
			state := "off"
			if a.Settings.Config.Privacy.Offline || forced != nil {
				state = "on"
			}
			_, err := fmt.Fprintln(cmd.OutOrStdout(), state)
			return err
		},
	}
}
