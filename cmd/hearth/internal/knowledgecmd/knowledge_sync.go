package knowledgecmd

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/cmd/hearth/internal/console"
	"hearth/internal/sanitize"
	"hearth/knowledge"
)

// manyFiles is the number of files from which adding a folder at a terminal asks for confirmation.
const manyFiles = 2000

func (a *app) knowledgeAddCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "add STORE PATH…", Short: "Create or extend a store, and index it", Args: cobra.MinimumNArgs(1)}
	man := cmd.Flags().Bool("man", false, "add this computer's man pages, which the PATH man: also stands for")
	dryRun := cmd.Flags().Bool("dry-run", false, "list what would be read and skipped, and store nothing")
	yes := cmd.Flags().BoolP("yes", "y", false, "do not ask after the preview")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		name, paths := args[0], args[1:]
		if *man {
			paths = append(paths, knowledge.ManPages)
		}
		if len(paths) == 0 {
			return cmdutil.UsageError(errors.New("name the store, and then files, folders or --man"))
		} else if err := knowledge.CheckName(name); err != nil {
			return cmdutil.UsageError(err)
		}
		ctx, library := a.Interruptible(cmd), a.Core().Knowledge
		preview, err := library.Preview(ctx, paths)
		if err != nil {
			return err
		}
		fmt.Fprintln(cmd.ErrOrStderr(), strings.TrimSpace(preview.String()+" "+preview.Leaves))
		if *dryRun {
			for _, path := range preview.Files {
				fmt.Fprintln(cmd.OutOrStdout(), "read", sanitize.Name(path))
			}
			printSkips(cmd.OutOrStdout(), preview.Skipped)
			return nil
		}
		if !*yes && console.IsTerminal(cmd.InOrStdin()) && (preview.Leaves != "" || len(preview.Files) > manyFiles) {
			fmt.Fprint(cmd.ErrOrStderr(), "Go on? [y/N] ")
			if answer, _ := console.ReadLine(ctx, bufio.NewReader(cmd.InOrStdin())); !console.IsYes(answer) {
				return cmdutil.ExitError{Status: cmdutil.ExitDeclined, Err: errors.New("nothing was added")}
			}
		}
		if err := library.Add(ctx, name, paths); err != nil {
			return err
		}
		return a.syncStore(ctx, cmd, name, true)
	}
	return cmd
}

func printSkips(out io.Writer, skips []knowledge.Skip) {
	for _, skip := range skips {
		fmt.Fprintf(out, "skipped %s: %s\n", sanitize.Name(skip.Path), skip.Reason)
	}
}

func (a *app) syncKnowledge(cmd *cobra.Command, names []string) error {
	if len(names) == 0 {
		all, err := a.Core().Knowledge.List()
		if err != nil {
			return err
		} else if len(all) == 0 {
			fmt.Fprintln(cmd.ErrOrStderr(), "There are no knowledge stores to sync.")
		}
		for _, s := range all {
			names = append(names, s.Name)
		}
	}
	var failures error
	ctx := a.Interruptible(cmd)
	for _, name := range names {
		failures = errors.Join(failures, a.syncStore(ctx, cmd, name, false))
		if ctx.Err() != nil {
			break
		}
	}
	return failures
}

// syncStore syncs one store, and lists the skipped files: all of them, or only the newly skipped.
func (a *app) syncStore(ctx context.Context, cmd *cobra.Command, name string, allSkips bool) error {
	const shownSkips = 20
	library, status, last := a.Core().Knowledge, console.NewStatusLine(cmd.ErrOrStderr()), time.Now()
	before, err := library.Skipped(name)
	if err != nil {
		return err
	}
	result, err := library.Sync(ctx, name, func(p knowledge.Progress) {
		status.Show(p.String())
		if !status.IsTerminal && (time.Since(last) > 5*time.Second || p.Stage == knowledge.Waiting) {
			fmt.Fprintln(status.Out, p)
			last = time.Now()
		}
	})
	status.Clear()
	if errors.Is(err, context.Canceled) {
		return fmt.Errorf("stopped; `hearth knowledge sync %s` goes on from here", name)
	} else if result.Name == "" {
		return err
	}
	skips, failed := library.Skipped(name)
	if !allSkips {
		skips = slices.DeleteFunc(skips, func(s knowledge.Skip) bool {
			at, found := slices.BinarySearchFunc(before, s.Path,
				func(old knowledge.Skip, path string) int { return strings.Compare(old.Path, path) })
			return found && before[at] == s
		})
	}
	printSkips(status.Out, skips[:min(len(skips), shownSkips)])
	if len(skips) > shownSkips {
		fmt.Fprintf(status.Out, "and %d more, which `hearth knowledge list %s` names\n", len(skips)-shownSkips, name)
	}
	if result.NewModel {
		fmt.Fprintln(status.Out, "The embedding model has changed, so the store is embedded again.")
	}
	fmt.Fprintln(cmd.OutOrStdout(), sanitize.Strip(result.String()))
	return errors.Join(err, failed)
}
