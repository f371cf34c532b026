// Package cli is Hearth's command line: flags in, calls to the core, text out.
// It does not import gui, so that its tests need no display libraries.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"hearth/agentcore"
	"hearth/internal/ask"
	"hearth/store/config"
	"hearth/store/policy"
)

// Exit statuses besides 0.
const (
	exitFailed   = 1
	exitUsage    = 2
	exitDeclined = 3
)

// windUpLimit is how long a command may take to end after a signal. It is the
// way out when, say, a display or a disk no longer answers.
const windUpLimit = 20 * time.Second

// exitError ends the program with a status. A nil err prints nothing.
type exitError struct {
	status int
	err    error
}

func (e exitError) Error() string { return fmt.Sprint(e.err) }
func (e exitError) Unwrap() error { return e.err }

func usageError(err error) error { return exitError{exitUsage, err} }

// app is what the commands share. Its fields are set before any command runs.
type app struct {
	dirs      config.Dirs
	source    config.Source
	settings  config.Loaded
	sshConfig string          // from -F
	opened    *agentcore.Core // see core
	// cleanups run in reverse order when the command has ended.
	cleanups []func()
	started  bool // errors before this are wrong usage
}

// Main runs the command line and returns the exit status.
func Main(args []string, openWindow WindowOpener, checks ...Check) int {
	defer prepareConsole()()
	a := &app{}
	root := a.windowCommand(openWindow)
	root.Version = version()
	root.SetVersionTemplate("hearth {{.Version}}\n")
	root.SilenceErrors, root.SilenceUsage = true, true
	root.PersistentFlags().StringArrayVarP(&a.source.Overrides, "option", "o", nil, "override a setting for this start, as `section.key=value`")
	root.PersistentPreRunE = a.prepare
	root.AddCommand(
		a.agentCommand(),
		a.planCommand(),
		a.runsCommand(),
		a.undoCommand(),
		a.allowCommand(),
		a.swarmCommand(),
		a.swarmsCommand(),
		a.scheduleCommand(),
		a.workflowCommand(),
		needing(a.askCommand(), policy.Chat),
		a.chatCommand(),
		a.journalCommand(),
		a.historyCommand(),
		a.manualCommand(),
		a.skillCommand(),
		a.memoryCommand(),
		a.snippetCommand(),
		a.webCommand(),
		a.mcpCommand(),
		a.configCommand(),
		a.backupCommand(),
		a.restoreCommand(),
		a.replayCommand(),
		a.sshCommand(openWindow),
		a.hostCommand(),
		a.copyCommand(),
		a.tunnelCommand(),
		a.vaultCommand(),
		a.maskCommand(),
		a.ledgerCommand(),
		a.offlineCommand(),
		a.policyCommand(),
		a.modelCommand(),
		a.knowledgeCommand(),
		a.doctorCommand(checks),
		a.profileCommand(),
		a.explainCommand(),
		manCommand(),
	)
	a.completeNames(root)
	root.SetArgs(separateProgram(args))

	cmd, err := root.ExecuteC()
	for i := len(a.cleanups) - 1; i >= 0; i-- {
		a.cleanups[i]()
	}
	if err == nil {
		return 0
	}
	exit := exitError{exitFailed, err}
	if !errors.As(err, &exit) && !a.started {
		exit.status = exitUsage
	}
	if exit.err != nil {
		fmt.Fprintln(os.Stderr, "hearth:", err)
	}
	if exit.status == exitUsage {
		fmt.Fprintf(os.Stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
	}
	return exit.status
}

func (a *app) prepare(cmd *cobra.Command, _ []string) error {
	if err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups(), a.source.CheckOverrides()); err != nil {
		return err
	}
	a.started = true
	var err error
	if a.dirs, err = config.FindDirs(); err != nil {
		return err
	}
	a.recoverRestore(cmd)
	a.source.Path = a.dirs.File()
	a.settings = a.source.Load()
	if !cmd.HasParent() || cmd.Name() == "ssh" {
		return nil // the window opens all the same, and shows the problem
	}
	if cmd.Hidden || cmd.Name() == "help" || cmd.Parent().Name() == "completion" {
		return nil // these only describe the commands
	}
	if !cmd.Parent().HasParent() && (cmd.Name() == "backup" || cmd.Name() == "restore") {
		return nil // they are the way out of a broken home
	}
	for _, warning := range a.settings.Warnings {
		fmt.Fprintln(os.Stderr, "hearth:", warning)
	}
	return a.settings.Err
}

// interruptible returns a context that Ctrl+C or a termination signal ends.
// Only commands with something to wind up use it; a second signal kills.
func (a *app) interruptible(cmd *cobra.Command) context.Context {
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, func() {
		stop()
		time.AfterFunc(windUpLimit, func() { os.Exit(exitFailed) })
	})
	a.cleanups = append(a.cleanups, stop)
	return ask.With(ctx, &terminalAsker{notices: cmd.ErrOrStderr()})
}
