package modelcmd

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/inference/setup"
	"hearth/internal/sanitize"
)

func (a *app) runtimeCommand() *cobra.Command {
	var digest string
	fromDisk := &cobra.Command{
		Use:   "import ARCHIVE",
		Short: "Install a release's .tar.gz or .zip from disk, without a network",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			got, err := a.Core().Installer.ImportRuntime(a.Interruptible(cmd), args[0], digest)
			if err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Installed the archive with the SHA-256 %s.\n", got)
			return a.showRuntime(cmd, nil)
		},
	}
	fromDisk.Flags().StringVar(&digest, "sha256", "", "refuse an archive without this `DIGEST`, which the release's page shows")
	group := cmdutil.Group("runtime", "Show or install llama-server, which runs local models", fromDisk, &cobra.Command{
		Use:     "install",
		Aliases: []string{"update"},
		Short:   "Install llama.cpp's newest stable release for this computer, beside the one before",
		Args:    cobra.NoArgs,
		RunE:    a.installRuntime,
	}, &cobra.Command{
		Use:   "check",
		Short: "Name the newest release, without installing it",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			r, err := a.Core().Installer.LatestRuntime(a.Interruptible(cmd))
			if err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "The newest release is %s, of %s.\n", r.Version, setup.Bytes(r.Size))
			return nil
		},
	}, &cobra.Command{
		Use:   "rollback",
		Short: "Go back to the release before",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := a.Core().Installer.RollBackRuntime(); err != nil {
				return err
			}
			return a.showRuntime(cmd, nil)
		},
	})
	group.RunE = a.showRuntime
	return group
}

func (a *app) installRuntime(cmd *cobra.Command, _ []string) error {
	meter := newDownloadMeter(cmd.ErrOrStderr())
	_, err := a.Core().Installer.UpdateRuntime(a.Interruptible(cmd), meter.show)
	meter.clear()
	switch {
	case errors.Is(err, setup.ErrUpToDate):
		fmt.Fprintln(cmd.OutOrStdout(), "The newest release is installed already.")
	case errors.Is(err, context.Canceled):
		return errors.New("the download is paused; `hearth model runtime install` resumes it")
	case err != nil:
		return err
	}
	return a.showRuntime(cmd, nil)
}

func (a *app) showRuntime(cmd *cobra.Command, _ []string) error {
	r, out := a.Core().Installer.Runtime(cmd.Context()), cmd.OutOrStdout()
	if r.Problem != nil {
		return r.Problem
	}
	fmt.Fprintln(out, DescribeRuntime(r))
	if r.Slow.Lacks != "" {
		fmt.Fprintf(out, "%s; %s.\n", r.Slow, r.Slow.Advice())
	}
	if r.Own && r.Installed != "" {
		fmt.Fprintf(out, "It comes before %s, which Hearth installed.\n", r.Installed)
	}
	if r.Previous != "" {
		fmt.Fprintf(out, "`hearth model runtime rollback` goes back to %s.\n", r.Previous)
	}
	if r.Available != "" {
		fmt.Fprintf(out, "%s is available; `hearth model runtime update` installs it.\n", r.Available)
	}
	return nil
}

// DescribeRuntime names llama-server's version, origin and path.
func DescribeRuntime(r setup.Runtime) string {
	return sanitize.Strip(fmt.Sprintf("llama-server %s, %s: %s", r.Version, r.Origin, r.Path))
}
