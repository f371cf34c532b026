package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"hearth/agentcore/shellhistory"
	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/cmd/hearth/internal/console"
	"hearth/internal/text"
)

type historyFlags struct {
	host, dir             string
	failed, asJSON, clear bool
	limit                 int
}

func (a *app) historyCommand() *cobra.Command {
	var flags historyFlags
	cmd := &cobra.Command{
		Use:     "history [WORD…]",
		Short:   "Search the commands that were typed in panes, oldest first",
		Example: "  hearth history docker run\n  hearth history --dir . --failed\n  hearth history --clear -- --token",
	}
	cmd.Flags().BoolVar(&flags.asJSON, "json", false, "print JSON")
	cmd.Flags().StringVar(&flags.host, "host", "", "only those on this `HOST`; '' is this computer")
	cmd.Flags().StringVar(&flags.dir, "dir", "", "only those run in this `FOLDER`")
	cmd.Flags().BoolVar(&flags.failed, "failed", false, "only those that failed")
	cmd.Flags().IntVarP(&flags.limit, "limit", "n", 0, "only the last `N`")
	cmd.Flags().BoolVar(&flags.clear, "clear", false, "delete the commands that match; without words or filters, all")
	cmd.MarkFlagsMutuallyExclusive("clear", "json")
	cmd.MarkFlagsMutuallyExclusive("clear", "limit")
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		filter, err := flags.filter(cmd, words)
		if err != nil {
			return cmdutil.UsageError(err)
		}
		if !flags.clear {
			return a.listHistory(cmd, filter, flags)
		}
		count, err := a.Core().Commands.Remove(filter.Matches)
		if err == nil {
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Commands deleted: %d.\n", count)
		}
		return err
	}
	return cmd
}

func (f historyFlags) filter(cmd *cobra.Command, words []string) (filter shellhistory.Filter, err error) {
	if f.limit < 0 {
		return filter, errors.New("--limit takes a number of commands, such as 20")
	}
	filter = shellhistory.Filter{Words: words, Dir: f.dir, Failed: f.failed}
	if cmd.Flags().Changed("host") {
		filter.Host = &f.host
	}
	if f.dir != "" && f.host == "" {
		filter.Dir, err = filepath.Abs(f.dir)
	} else if len(f.dir) > 1 {
		filter.Dir = strings.TrimSuffix(f.dir, "/")
	}
	return filter, err
}

func (a *app) listHistory(cmd *cobra.Command, filter shellhistory.Filter, flags historyFlags) error {
	all, err := a.Core().Commands.List()
	if err != nil {
		return err
	}
	entries := filter.Apply(all)
	if flags.limit > 0 {
		entries = entries[max(len(entries)-flags.limit, 0):]
	}
	if !a.Settings.Config.History.Enabled {
		fmt.Fprintln(cmd.ErrOrStderr(), "The history is off. `hearth config set history.enabled true` turns it on.")
	}
	switch {
	case flags.asJSON:
		encoder := json.NewEncoder(cmd.OutOrStdout())
		encoder.SetEscapeHTML(false)
		return encoder.Encode(entries)
	case len(all) == 0:
		fmt.Fprintln(cmd.ErrOrStderr(), "The history is empty. It keeps the commands that you type in Hearth's panes.")
	case len(entries) == 0:
		fmt.Fprintln(cmd.ErrOrStderr(), "No command matches. Try fewer words.")
	default:
		return printHistory(cmd.OutOrStdout(), entries)
	}
	return nil
}

func printHistory(out io.Writer, entries []shellhistory.Entry) error {
	table := console.NewTable(out)
	fmt.Fprintln(table, "TIME\tEXIT\tTOOK\tWHERE\tCOMMAND")
	for _, e := range entries {
		status := "?"
		if e.Exit >= 0 {
			status = strconv.Itoa(e.Exit)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n",
			e.Time.Local().Format(time.DateTime), status, e.Took(), text.Line(e.Where()), e.OneLine())
	}
	return table.Flush()
}
