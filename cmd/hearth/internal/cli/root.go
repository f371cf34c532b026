// Package cli is Hearth's command line: flags in, calls to the core, text out.
//
// [Main] builds the tree of commands and runs one. Those that concern Hearth as a whole are here: the
// window, config, backup, history and doctor. The others are in one package a subject, such as
// [agentcmd] and [hostcmd]. All share a [cmdutil.App], and use [console] to talk to the user.
//
// The tests of every command are scripts in this package's testdata, which run the whole program.
// None of these packages imports gui, so the tests need no display libraries.
package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"hearth/cmd/hearth/internal/agentcmd"
	"hearth/cmd/hearth/internal/chatcmd"
	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/cmd/hearth/internal/console"
	"hearth/cmd/hearth/internal/fleetcmd"
	"hearth/cmd/hearth/internal/hostcmd"
	"hearth/cmd/hearth/internal/knowledgecmd"
	"hearth/cmd/hearth/internal/modelcmd"
	"hearth/cmd/hearth/internal/privacycmd"
	"hearth/cmd/hearth/internal/snippetcmd"
)

type app struct{ *cmdutil.App }

// Main runs the command line and returns the exit status.
func Main(args []string, openWindow WindowOpener, checks ...Check) int {
	restoreConsole := console.Prepare()
	defer restoreConsole()
	a := &app{&cmdutil.App{}}
	root := a.rootCommand(openWindow, checks)
	root.SetArgs(separateProgram(args))

	cmd, err := root.ExecuteC()
	a.CleanUp()
	if err == nil {
		return 0
	}
	exit := cmdutil.ExitError{Status: cmdutil.ExitFailed, Err: err}
	if !errors.As(err, &exit) && !a.Started {
		exit.Status = cmdutil.ExitUsage
	}
	if exit.Err != nil {
		fmt.Fprintln(os.Stderr, "hearth:", err)
	}
	if exit.Status == cmdutil.ExitUsage {
		fmt.Fprintf(os.Stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
	}
	return exit.Status
}

func (a *app) rootCommand(openWindow WindowOpener, checks []Check) *cobra.Command {
	root := a.windowCommand(openWindow)
	root.Version = version()
	root.SetVersionTemplate("hearth {{.Version}}\n")
	root.SilenceErrors = true
	root.SilenceUsage = true
	root.PersistentFlags().StringArrayVarP(&a.Source.Overrides, "option", "o", nil,
		"override a setting for this start, as `section.key=value`")
	root.PersistentPreRunE = a.Prepare
	root.AddCommand(
		a.sshCommand(openWindow),
		a.configCommand(),
		a.backupCommand(),
		a.restoreCommand(),
		a.historyCommand(),
		a.replayCommand(),
		a.doctorCommand(checks),
		manCommand(),
	)
	root.AddCommand(slices.Concat(
		agentcmd.Commands(a.App),
		chatcmd.Commands(a.App),
		fleetcmd.Commands(a.App),
		hostcmd.Commands(a.App),
		knowledgecmd.Commands(a.App),
		modelcmd.Commands(a.App),
		privacycmd.Commands(a.App),
		snippetcmd.Commands(a.App),
	)...)
	a.completeNames(root)
	return root
}
