package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/cmd/hearth/internal/console"
	"hearth/sessions/sshconfig"
	"hearth/store/config"
	"hearth/vt"
)

// Window holds the command line's options for the window.
type Window struct {
	Dirs       config.Dirs
	Source     config.Source
	Settings   config.Loaded
	Cols, Rows int      // zero for the usual size
	Program    []string // from -e; empty for the user's shell
	Host       string   // from `hearth ssh`
	SSHConfig  string   // from -F
}

// WindowOpener shows the window, and returns its program's exit status once
// it has closed.
type WindowOpener func(context.Context, Window) (int, error)

func (a *app) windowCommand(open WindowOpener) *cobra.Command {
	var size gridSize
	var execute bool
	cmd := &cobra.Command{
		Use:   "hearth [--size COLSxROWS] [-e PROGRAM ARG…]",
		Short: "A fast terminal with an agent that runs on this computer",
		Long: "Hearth is a fast terminal. Type `agent GOAL` at its prompt, and a model on this\n" +
			"computer investigates, and asks before it changes anything.",

		DisableFlagsInUseLine: true,
		Args: func(_ *cobra.Command, args []string) error {
			switch {
			case execute && len(args) == 0:
				return errors.New("-e needs a program to run")
			case !execute && len(args) > 0:
				return fmt.Errorf("unknown command %q; to run a program in the window, put -e before it", args[0])
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, program []string) error {
			return a.show(cmd, open, Window{Cols: size.cols, Rows: size.rows, Program: program})
		},
	}
	cmd.Flags().Var(&size, "size", "the size of the grid")
	cmd.Flags().BoolVarP(&execute, "execute", "e", false, "run the rest of the line as the window's program, and end with it")
	return cmd
}

func (a *app) sshCommand(open WindowOpener) *cobra.Command {
	var size gridSize
	cmd := &cobra.Command{
		Use:   "ssh [-F FILE] HOST",
		Short: "Open the window on a host: saved, from the ssh config, or user@host:port",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if _, err := sshconfig.Load(a.SSHConfig); err != nil {
				return err
			}
			return a.show(cmd, open, Window{Cols: size.cols, Rows: size.rows, Host: args[0], SSHConfig: a.SSHConfig})
		},
	}
	cmd.Flags().Var(&size, "size", "the size of the grid")
	return a.SSHConfigFlag(cmd)
}

func (a *app) show(cmd *cobra.Command, open WindowOpener, w Window) error {
	if console.Leave() {
		return nil
	}
	w.Dirs = a.Dirs
	w.Source = a.Source
	w.Settings = a.Settings
	status, err := open(a.Interruptible(cmd), w)
	if err == nil && status != 0 {
		return cmdutil.ExitError{Status: cmdutil.ExitFailed}
	}
	return err
}

// separateProgram puts "--" after the window's -e, so that the program keeps
// its own flags and is never taken for a command of ours.
func separateProgram(args []string) []string {
	for i := 0; i < len(args) && strings.HasPrefix(args[i], "-"); i++ {
		switch args[i] {
		case "-e", "--execute":
			if i+1 < len(args) && args[i+1] == "--" {
				return args
			}
			return slices.Insert(slices.Clone(args), i+1, "--")
		case "--size", "-o", "--option":
			i++
		}
	}
	return args
}

// gridSize is the value of --size.
type gridSize struct{ cols, rows int }

func (s *gridSize) Type() string { return "COLSxROWS" }

func (s *gridSize) String() string {
	if s.cols == 0 {
		return ""
	}
	return fmt.Sprintf("%dx%d", s.cols, s.rows)
}

func (s *gridSize) Set(text string) error {
	left, right, _ := strings.Cut(strings.ToLower(text), "x")
	cols, colsErr := strconv.Atoi(left)
	rows, rowsErr := strconv.Atoi(right)
	if colsErr != nil || rowsErr != nil || cols < vt.MinCols || rows < 1 || max(cols, rows) > vt.MaxSide {
		return fmt.Errorf("write it as COLSxROWS, from 2x1 to %[1]dx%[1]d, for example 80x24", vt.MaxSide)
	}
	s.cols, s.rows = cols, rows
	return nil
}
