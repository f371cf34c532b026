package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"hearth/agentcore"
)

type agentFlags struct {
	host, dir           string
	profile             string
	yes, readOnly, json bool
}

func (a *app) agentCommand() *cobra.Command {
	var flags agentFlags
	cmd := &cobra.Command{
		Use:   "agent [--profile NAME] [--host HOST] [-F FILE] [--yes | --read-only] [--json] GOAL",
		Short: "Let a model work on a goal in the current folder, or on a host",
		Long: "Let a model work on a goal in the current folder. Commands that only read run at once;\n" +
			"changes are shown and wait for your approval. The answer goes to standard output.\n\n" +
			"Exit status: 0 done, 1 failed or blocked, 3 an approval was declined or could not be asked.",
		Example: "  hearth agent show the 5 largest files here\n  hearth agent --read-only 'why did nginx fail?'",
	}
	goal := takeSentence(cmd, "goal")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return a.runAgent(cmd, *goal, flags) }
	cmd.Flags().StringVar(&flags.profile, "profile", "", "the `NAME` of the profile, if not the default")
	cmd.Flags().BoolVarP(&flags.yes, "yes", "y", false, "approve every change without asking")
	cmd.Flags().BoolVar(&flags.readOnly, "read-only", false, "run nothing that would need approval")
	cmd.Flags().BoolVar(&flags.json, "json", false, "print one JSON event a line")
	cmd.Flags().StringVar(&flags.host, "host", "", "work on this `HOST`: saved, from the ssh config, or user@host:port")
	cmd.Flags().StringVar(&flags.dir, "dir", "", "the `FOLDER` to work in, if not the current one, or on a host the home folder")
	cmd.MarkFlagsMutuallyExclusive("yes", "read-only")
	return a.sshConfigFlag(cmd)
}

func (a *app) runAgent(cmd *cobra.Command, goal string, flags agentFlags) error {
	ctx, cancel := context.WithCancelCause(a.interruptible(cmd))
	defer cancel(nil)
	// With SIGPIPE caught, a reader that goes away ends the run and its command, not just this process.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	task, err := a.agentTask(ctx, cmd, flags)
	if err != nil {
		return err
	}
	task.Goal = goal
	progress := newAgentProgress(cmd.ErrOrStderr())
	task.Emit = progress.show
	if flags.json {
		task.Emit = func(e agentcore.Event) {
			line, err := agentcore.MarshalEvent(e)
			if err == nil {
				_, err = cmd.OutOrStdout().Write(line)
			}
			if err != nil {
				cancel(fmt.Errorf("writing events: %w", err))
			}
		}
	}
	if isTerminalFile(cmd.InOrStdin()) {
		answers := bufio.NewReader(cmd.InOrStdin())
		task.Approve = func(ctx context.Context, question agentcore.Approval) agentcore.Choice {
			if flags.json {
				progress.show(question)
			}
			return progress.choose(ctx, answers)
		}
	}

	end := a.core().Run(ctx, task)
	if end.Answer != "" && !flags.json {
		if _, err := fmt.Fprintln(cmd.OutOrStdout(), end.Answer); err != nil {
			return fmt.Errorf("writing the answer: %w", err)
		}
	}
	switch {
	case ctx.Err() != nil:
		return fmt.Errorf("the run was stopped: %w", context.Cause(ctx))
	case end.Outcome == agentcore.Done:
		return nil
	case end.Outcome == agentcore.Declined && task.Approve == nil:
		return exitError{exitDeclined, errors.New("the step needs approval; run this in a terminal, or with --yes or --read-only")}
	case end.Outcome == agentcore.Declined:
		return exitError{exitDeclined, errors.New(end.Reason)}
	case end.Reason == "":
		return errors.New("the model could not reach the goal")
	}
	return errors.New(end.Reason)
}

func (a *app) agentTask(ctx context.Context, cmd *cobra.Command, flags agentFlags) (agentcore.Task, error) {
	settings := a.settings.Config.Agent
	task := agentcore.Task{
		MaxTurns: settings.MaxTurns, CommandLimit: time.Duration(settings.CommandSeconds) * time.Second,
	}
	switch {
	case flags.yes:
		task.Mode = agentcore.ApproveAll
	case flags.readOnly:
		task.Mode = agentcore.ReadOnly
	}
	if flags.host != "" {
		host, err := a.core().Hosts.Resolve(ctx, flags.host)
		if err == nil {
			task.Profile, err = a.core().Hosts.AgentProfile(ctx, host) // before a model is offered
		}
		if err != nil {
			return task, err
		}
		task.Host, task.Dir = &host, flags.dir
	} else if dir, err := filepath.Abs(flags.dir); err == nil {
		task.Dir = dir
	} else {
		return task, fmt.Errorf("the current folder is gone; change to another one: %w", err)
	}
	target, err := a.resolveProfile(ctx, cmd, cmp.Or(flags.profile, task.Profile))
	task.Profile = target.Profile.Name
	return task, err
}
