package agentcmd

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"hearth/agentcore/history"
	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/cmd/hearth/internal/console"
)

func (a *app) undoCommand() *cobra.Command {
	var force, dryRun bool
	cmd := &cobra.Command{
		Use:   "undo [--force | --dry-run] [-F FILE] [RUN]",
		Short: "Restore the files that an agent run edited",
		Long: "Restore the files that a run edited; without RUN, the latest run that has edits to undo.\n" +
			history.UndoNote + "\nA file that has changed since is left alone, unless you agree to lose that change.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.undo(cmd, args, force, dryRun) },
	}
	cmd.Flags().BoolVar(&force, "force", false, "also restore files that have changed since the run")
	cmd.Flags().BoolVarP(&dryRun, "dry-run", "n", false, "only show what would be restored")
	cmd.MarkFlagsMutuallyExclusive("force", "dry-run")
	return a.SSHConfigFlag(cmd)
}

func (a *app) runToUndo(args []string) (history.RunInfo, error) {
	if len(args) > 0 {
		return a.Core().History.Find(args[0])
	}
	all, err := a.Core().History.List()
	if i := slices.IndexFunc(all, func(run history.RunInfo) bool { return len(run.Files) > 0 }); i >= 0 {
		return all[i], nil
	} else if err == nil {
		err = errors.New("no run has edits to undo")
	}
	return history.RunInfo{}, err
}

func (a *app) undo(cmd *cobra.Command, args []string, force, dryRun bool) error {
	ctx, p := a.Interruptible(cmd), NewProgress(cmd.ErrOrStderr())
	run, err := a.runToUndo(args)
	if err != nil {
		return err
	}
	if a.SSHConfig == "" {
		a.Core().Hosts.ConfigFile = run.SSHConfig
	}
	result, err := a.Core().History.Undo(ctx, run.ID, func(u history.Undo) history.UndoChoice {
		p.undo(u)
		switch changed := slices.ContainsFunc(u.Files, func(f history.UndoFile) bool { return f.Changed }); {
		case dryRun:
			return history.UndoNothing
		case force:
			return history.UndoAll
		case changed && console.IsTerminal(cmd.InOrStdin()):
			answer, ok := NewDialogue(p, cmd.InOrStdin(), false).Read(ctx,
				"Also restore what has changed since, and lose those changes? [y/N] ")
			if !ok {
				return history.UndoNothing
			} else if strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes") {
				return history.UndoAll
			}
		}
		return history.UndoUnchanged
	})
	if dryRun {
		return err
	}
	var left error
	for _, f := range result.Files {
		switch {
		case f.Restored && f.Removes:
			fmt.Fprintln(cmd.OutOrStdout(), "removed", f.Path)
		case f.Restored:
			fmt.Fprintln(cmd.OutOrStdout(), "restored", f.Path)
		case f.Error != "":
			err = errors.Join(err, fmt.Errorf("%s was not restored: %s", f.Path, f.Error))
		case f.Changed:
			left = errors.Join(left,
				fmt.Errorf("%s has changed since, and was left alone; `hearth undo --force %s` restores it all the same", f.Path, run.ID))
		default:
			left = errors.Join(left, fmt.Errorf("%s was left alone", f.Path))
		}
	}
	if err == nil && left != nil {
		return cmdutil.ExitError{Status: cmdutil.ExitDeclined, Err: left}
	}
	return errors.Join(err, left)
}

func (p *Progress) undo(u history.Undo) {
	p.Line(console.StyleDim, "run %s on %s: %s", u.Run.ID, runPlace(u.Run), runTitle(u.Run))
	for _, f := range u.Files {
		switch {
		case f.Error != "":
			p.Line(console.StyleRed, "%s cannot be read: %s", f.Path, f.Error)
			continue
		case f.Restored:
			p.Line(console.StyleDim, "%s is already as it was.", f.Path)
			continue
		case f.Changed:
			p.Line(console.StyleYellow, "%s has changed since the run edited it. Undo would lose that:", f.Path)
		case f.Removes:
			p.Line(console.StyleBold, "Remove %s", f.Path)
		default:
			p.Line(console.StyleBold, "Restore %s", f.Path)
		}
		p.Diff(f.Diff)
	}
	p.Line(console.StylePlain, "%s", history.UndoNote)
	for _, line := range u.Commands {
		p.Line(console.StyleDim, "  $ %s", line)
	}
}
