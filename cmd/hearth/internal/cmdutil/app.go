// Package cmdutil is what Hearth's commands share: the [App] with its settings and core,
// the exit statuses, and helpers that build commands and their flags.
package cmdutil

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"hearth/agentcore"
	"hearth/cmd/hearth/internal/console"
	"hearth/internal/ask"
	"hearth/store"
	"hearth/store/backup"
	"hearth/store/config"
)

// App holds the state that the commands share. Its fields are set before any command runs.
type App struct {
	Dirs      config.Dirs
	Source    config.Source
	Settings  config.Loaded
	SSHConfig string          // from -F
	opened    *agentcore.Core // see Core
	// cleanups run in reverse order when the command has ended.
	cleanups []func()
	Started  bool // errors before this are wrong usage
}

// Prepare checks the flags and loads the settings. It runs before every command.
func (a *App) Prepare(cmd *cobra.Command, _ []string) error {
	if err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups(), a.Source.CheckOverrides()); err != nil {
		return err
	}
	a.Started = true
	var err error
	if a.Dirs, err = config.FindDirs(); err != nil {
		return err
	}
	a.recoverRestore(cmd)
	a.Source.Path = a.Dirs.File()
	a.Settings = a.Source.Load()
	if !cmd.HasParent() || cmd.Name() == "ssh" {
		return nil // the window opens all the same, and shows the problem
	}
	if cmd.Hidden || cmd.Name() == "help" || cmd.Parent().Name() == "completion" {
		return nil // these only describe the commands
	}
	if !cmd.Parent().HasParent() && (cmd.Name() == "backup" || cmd.Name() == "restore") {
		return nil // they are the way out of a broken home
	}
	for _, warning := range a.Settings.Warnings {
		fmt.Fprintln(os.Stderr, "hearth:", warning)
	}
	return a.Settings.Err
}

// Interruptible returns a context that Ctrl+C or a termination signal ends.
// Only commands that must clean up use it. A second signal kills the process.
func (a *App) Interruptible(cmd *cobra.Command) context.Context {
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, func() {
		stop()
		time.AfterFunc(shutdownLimit, func() { os.Exit(ExitFailed) })
	})
	a.OnExit(stop)
	return ask.With(ctx, &console.Asker{Notices: cmd.ErrOrStderr()})
}

// shutdownLimit is how long a command may take to end after a signal. The process
// then exits anyway, in case a display or a disk no longer answers.
const shutdownLimit = 20 * time.Second

// Core opens the core for a command that needs it, until the command ends.
func (a *App) Core() *agentcore.Core {
	if a.opened == nil {
		a.opened = agentcore.Open(a.Dirs, a.Settings.Config)
		a.opened.Hosts.ConfigFile = a.SSHConfig
		a.opened.Profiles.Records().OnUnreadable(func(record *store.UnreadableError) {
			fmt.Fprintln(os.Stderr, "hearth:", record)
		})
		ctx, stop := context.WithCancel(context.Background())
		// Start watching the settings late, so that a quick command does not pay for it.
		watch := time.AfterFunc(500*time.Millisecond, func() { a.followOffline(ctx) })
		a.OnExit(func() {
			watch.Stop()
			stop()
			if err := a.opened.Close(); err != nil {
				fmt.Fprintln(os.Stderr, "hearth:", err)
			}
		})
	}
	return a.opened
}

// followOffline applies changes of the privacy settings, such as offline mode, to a running command.
func (a *App) followOffline(ctx context.Context) {
	apply := func(loaded config.Loaded) {
		if settings := a.Settings.Config; loaded.Err == nil {
			settings.Privacy = loaded.Config.Privacy
			a.opened.Apply(settings)
		}
	}
	apply(a.Source.Load())
	_ = a.Source.Watch(ctx, apply) // without a watch, the switch holds from the next command on
}

// PrepareDespiteBadSettings prepares a command that works while config.toml is broken.
func (a *App) PrepareDespiteBadSettings(cmd *cobra.Command, args []string) error {
	if err := a.Prepare(cmd, args); !errors.Is(err, a.Settings.Err) {
		return err
	}
	return nil
}

// recoverRestore finishes an interrupted restore. A failure is only printed, so that the terminal
// still opens; the store stays closed until recovery succeeds.
func (a *App) recoverRestore(cmd *cobra.Command) {
	finished, err := backup.Recover(a.Dirs)
	if err != nil {
		fmt.Fprintln(cmd.ErrOrStderr(), "hearth:", err)
	} else if finished {
		fmt.Fprintln(cmd.ErrOrStderr(), "hearth: a restore was interrupted, and has now been finished")
	}
}

// OnExit registers f to run when the command has ended.
func (a *App) OnExit(f func()) { a.cleanups = append(a.cleanups, f) }

// CleanUp runs the functions given to [App.OnExit], the last one first.
func (a *App) CleanUp() {
	for _, f := range slices.Backward(a.cleanups) {
		f()
	}
}
