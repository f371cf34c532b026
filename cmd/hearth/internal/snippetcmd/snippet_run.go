package snippetcmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"hearth/agentcore/snippet"
	"hearth/cmd/hearth/internal/agentcmd"
	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/cmd/hearth/internal/console"
	"hearth/inference/mask"
	"hearth/internal/sanitize"
	"hearth/sessions/runner"
)

// agreed asks on the terminal. Unless the answer is accepted, it returns the error for a declined step.
func agreed(ctx context.Context, cmd *cobra.Command, question, otherwise string, accepts func(answer string) bool) error {
	if !console.IsTerminal(cmd.InOrStdin()) {
		return cmdutil.ExitError{Status: cmdutil.ExitDeclined, Err: errors.New(otherwise + "; run this in a terminal, or with --yes")}
	}
	dialogue := agentcmd.NewDialogue(agentcmd.NewProgress(cmd.ErrOrStderr()), cmd.InOrStdin(), false)
	if answer, _ := dialogue.Read(ctx, question); !accepts(answer) {
		return cmdutil.ExitError{Status: cmdutil.ExitDeclined, Err: errors.New(otherwise)}
	}
	return nil
}

// FillSnippet fills in the parameters from NAME=VALUE words. ask, if set, gets each of the others and returns its value.
func FillSnippet(s snippet.Snippet, words []string, ask func(snippet.Parameter) (string, bool)) (snippet.Snippet, error) {
	template, err := s.Template()
	if err != nil {
		return s, err
	}
	var names []string
	for _, p := range template.Parameters {
		names = append(names, p.Name)
	}
	values := map[string]string{}
	for _, word := range words {
		name, value, ok := strings.Cut(word, "=")
		if !ok || !slices.Contains(names, name) {
			has := cmp.Or(strings.Join(names, ", "), "none")
			return s, cmdutil.UsageError(fmt.Errorf("%q is not NAME=VALUE for a parameter of %s, which has: %s", name, s.Name, has))
		}
		values[name] = value
	}
	for _, p := range template.Parameters {
		_, given := values[p.Name]
		switch {
		case given:
		case ask != nil:
			value, answered := ask(p)
			if !answered {
				return s, cmdutil.ExitError{Status: cmdutil.ExitDeclined, Err: errors.New("nothing was run")}
			}
			values[p.Name] = value
		case !p.HasDefault:
			return s, cmdutil.UsageError(fmt.Errorf("%s needs a value for {{%s}}; add %[2]s=VALUE, for a swarm or a job "+
				"after --parameter. "+
				"If it is no parameter, use `hearth snippet set --literal`", s.Name, p.Name))
		}
	}
	return template.Fill(values)
}

// askParameter asks for a parameter's value. An empty answer means the default; without a default, it asks again.
func askParameter(ctx context.Context, d agentcmd.Dialogue, p snippet.Parameter) (string, bool) {
	prompt := p.Name + ": "
	if p.HasDefault {
		prompt = p.Name + " [" + sanitize.Exact(p.Default) + "]: "
	}
	for {
		if value, ok := d.Read(ctx, prompt); !ok || value != "" || p.HasDefault {
			return cmp.Or(value, p.Default), ok
		}
	}
}

// scriptToRun returns what `snippet run` runs, once the user has filled it in and agreed.
func scriptToRun(cmd *cobra.Command, s snippet.Snippet, words []string, yes bool) (script snippet.Script, err error) {
	if mask.HasPlaceholder(s.Text) {
		return script, errors.New(s.Name + " holds ***, which stands for a masked secret; edit it first")
	}
	if _, err := s.Script(); err != nil {
		return script, fmt.Errorf("%s: %w; `hearth snippet export` writes it to a file", s.Name, err)
	}
	var ask func(snippet.Parameter) (string, bool)
	var dialogue agentcmd.Dialogue
	if !yes && console.IsTerminal(cmd.InOrStdin()) {
		dialogue = agentcmd.NewDialogue(agentcmd.NewProgress(cmd.ErrOrStderr()), cmd.InOrStdin(), false)
		ask = func(p snippet.Parameter) (string, bool) { return askParameter(cmd.Context(), dialogue, p) }
	}
	if s, err = FillSnippet(s, words, ask); err != nil {
		return script, err
	}
	script, err = s.Script()
	if err != nil || yes {
		return script, err
	}
	fmt.Fprintln(cmd.ErrOrStderr(), sanitize.Exact(script.Text))
	if ask == nil {
		return script, cmdutil.ExitError{
			Status: cmdutil.ExitDeclined, Err: errors.New("nothing was run; run this in a terminal, or with --yes"),
		}
	}
	if answer, _ := dialogue.Read(cmd.Context(), "Run it? [y/N] "); !console.IsYes(answer) {
		return script, cmdutil.ExitError{Status: cmdutil.ExitDeclined, Err: errors.New("nothing was run")}
	}
	return script, nil
}

func (a *app) snippetRunCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run NAME [PARAMETER=VALUE…]",
		Short: "Run a shell snippet here, after showing it; the exit status is its own",
		Args:  cobra.MinimumNArgs(1),
	}
	yes := cmd.Flags().BoolP("yes", "y", false, "ask nothing, and take the defaults of parameters")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, err := a.Core().Snippets.Find(args[0])
		if err != nil {
			return err
		}
		script, err := scriptToRun(cmd, s, args[1:], *yes)
		if err != nil {
			return err
		}
		// Close the store first: the command may run for long or be suspended, and would block other processes.
		if err := a.Core().Close(); err != nil {
			return err
		}
		if script.Shell[0] == "powershell" {
			script.Shell[0] = runner.FindPowerShell()
		}
		run := exec.Command(script.Shell[0], append(script.Shell[1:], "-c", script.Text)...)
		run.Stdin = os.Stdin
		run.Stdout = os.Stdout
		run.Stderr = os.Stderr
		err = run.Run()
		if exit, ok := errors.AsType[*exec.ExitError](err); ok {
			return cmdutil.ExitError{Status: max(exit.ExitCode(), cmdutil.ExitFailed)}
		}
		return err
	}
	return cmd
}
