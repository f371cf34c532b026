package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"hearth/sessions/sshconfig"
	"hearth/sessions/tunnel"
)

func (a *app) tunnelCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "tunnel HOST",
		Short:   "Hold a host's forwards open, and list them",
		Long:    "Hold a host's forwards open until Ctrl+C, and list them. They return after a lost link.",
		Example: "  hearth tunnel web-1\n  hearth tunnel db-1 -L 5432:localhost:5432",
		Args:    cobra.ExactArgs(1),
	}
	given := map[sshconfig.ForwardKind]*[]string{
		sshconfig.Local:   cmd.Flags().StringArrayP("local-forward", "L", nil, "a further `FORWARD`, as for ssh -L"),
		sshconfig.Remote:  cmd.Flags().StringArrayP("remote-forward", "R", nil, "a further `FORWARD`, as for ssh -R"),
		sshconfig.Dynamic: cmd.Flags().StringArrayP("dynamic-forward", "D", nil, "a further `PORT`, as for ssh -D"),
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, name := a.interruptible(cmd), args[0]
		for kind, specs := range given {
			for _, spec := range *specs {
				forward, err := sshconfig.ParseForward(kind, spec)
				if err != nil {
					return usageError(err)
				}
				if _, err := a.core().Hosts.Tunnels.Add(ctx, name, forward); err != nil {
					return err
				}
			}
		}
		return a.holdTunnels(ctx, cmd, name)
	}
	return a.sshConfigFlag(cmd)
}

func (a *app) holdTunnels(parent context.Context, cmd *cobra.Command, name string) error {
	book := a.core().Hosts
	target, err := book.Resolve(parent, name)
	if err != nil {
		return err
	}
	if len(target.Settings.Forwards)+len(book.Tunnels.List()) == 0 {
		return fmt.Errorf("%s has no forwards; give one with -L, -R or -D, or save one with `hearth host edit`", inertText(name))
	}
	ctx, stop := context.WithCancelCause(parent)
	defer stop(nil)
	everOpen := false
	err = book.KeepConnected(ctx, name, func(lost error) {
		if lost != nil {
			fmt.Fprintf(cmd.ErrOrStderr(), "hearth: %s; trying again\n", inertText(lost.Error()))
			return
		}
		for _, s := range book.Tunnels.List() {
			everOpen = everOpen || s.State == tunnel.Open
			fmt.Fprintf(cmd.OutOrStdout(), "%-7s %s\n", s.State, inertText(s.Route()))
		}
		if !everOpen {
			stop(errors.New("no forward could be opened"))
		}
	})
	switch {
	case parent.Err() != nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	}
	return err
}
