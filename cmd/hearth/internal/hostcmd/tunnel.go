package hostcmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/internal/sanitize"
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
		ctx, name := a.Interruptible(cmd), args[0]
		for kind, specs := range given {
			for _, spec := range *specs {
				forward, err := sshconfig.ParseForward(kind, spec)
				if err != nil {
					return cmdutil.UsageError(err)
				}
				if _, err := a.Core().Hosts.Tunnels.Add(ctx, name, forward); err != nil {
					return err
				}
			}
		}
		return a.holdTunnels(ctx, cmd, name)
	}
	return a.SSHConfigFlag(cmd)
}

func (a *app) holdTunnels(parent context.Context, cmd *cobra.Command, name string) error {
	hostStore := a.Core().Hosts
	target, err := hostStore.Resolve(parent, name)
	if err != nil {
		return err
	}
	if len(target.Settings.Forwards)+len(hostStore.Tunnels.List()) == 0 {
		return fmt.Errorf("%s has no forwards; give one with -L, -R or -D, or save one with `hearth host edit`", sanitize.Strip(name))
	}
	ctx, stop := context.WithCancelCause(parent)
	defer stop(nil)
	report := &tunnelReport{out: cmd.OutOrStdout(), tunnels: &hostStore.Tunnels}
	go report.follow(ctx)
	everOpen := false
	err = hostStore.KeepConnected(ctx, name, func(lost error) {
		if lost != nil {
			fmt.Fprintf(cmd.ErrOrStderr(), "hearth: %s; trying again\n", sanitize.Strip(lost.Error()))
			return
		}
		everOpen = report.all() || everOpen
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

// tunnelReport prints the states of tunnels.
type tunnelReport struct {
	out     io.Writer
	tunnels *tunnel.Registry

	mu     sync.Mutex
	failed map[int]bool // as last printed, by ID
}

// all prints every tunnel, and reports whether one is open.
func (r *tunnelReport) all() (anyOpen bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.failed = map[int]bool{}
	for _, s := range r.tunnels.List() {
		anyOpen = anyOpen || s.State == tunnel.Open
		r.print(s)
	}
	return anyOpen
}

func (r *tunnelReport) print(s tunnel.Status) {
	r.failed[s.ID] = s.State == tunnel.Failed
	fmt.Fprintf(r.out, "%-7s %s\n", s.State, sanitize.Strip(s.Route()))
}

// follow reports each failed tunnel that opens later. That happens when the host frees a port that it held for a lost link.
func (r *tunnelReport) follow(ctx context.Context) {
	for ticks := time.Tick(time.Second); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		r.mu.Lock()
		for _, s := range r.tunnels.List() {
			if r.failed[s.ID] && s.State == tunnel.Open {
				r.print(s)
			}
		}
		r.mu.Unlock()
	}
}
