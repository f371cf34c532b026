package agentcmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/agentcore/web"
	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/cmd/hearth/internal/console"
	"hearth/internal/bom"
	"hearth/store/policy"
)

// maxContextBytes bounds --context. It is far more than a model reads: the model gets only the start and the end.
const maxContextBytes = 16 << 20

type agentFlags struct {
	kind                     event.Kind
	host, dir, profile       string
	mode, options, context   string
	yes, readOnly, json, ask bool
	continues                bool
	run                      string
	web                      func() web.Choice
}

func (a *app) agentCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "agent [--profile NAME] [--host HOST] [-F FILE] [--continue] [--yes | --read-only] [--json] GOAL",
		Short: "Let a model work on a goal in the current folder, or on a host",
		Long: "Let a model work on a goal in the current folder. Commands that only read run at once;\n" +
			"changes are shown and wait for your approval. The answer goes to standard output.\n\n" +
			"Exit status: 0 done, 1 failed or blocked, 3 an approval was declined or could not be asked.",
		Example: "  hearth agent show the 5 largest files here\n  hearth agent --read-only 'why did nginx fail?'\n" +
			"  hearth agent --continue now fix it",
	}
	flags := a.runFlags(cmd, event.Act)
	cmd.Flags().BoolVar(&flags.ask, "ask", false, "only answer from what is known of the session; run none of the model's commands")
	cmd.Flags().StringVar(&flags.options, "options", "", "first offer ways to proceed; with =automatic, only for a goal that looks complex")
	cmd.Flags().Lookup("options").NoOptDefVal = string(agent.OfferAlways)
	cmd.MarkFlagsMutuallyExclusive("ask", "options")
	return a.SSHConfigFlag(cmd)
}

// runFlags makes cmd start a run, with the flags that all kinds share.
func (a *app) runFlags(cmd *cobra.Command, kind event.Kind) *agentFlags {
	flags := &agentFlags{kind: kind, web: cmdutil.WebFlag(cmd)}
	goal := cmdutil.TakeSentence(cmd, "goal")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return a.runAgent(cmd, *goal, *flags) }
	cmd.Flags().StringVar(&flags.profile, "profile", "", "the `NAME` of the profile, if not the default")
	cmd.Flags().BoolVarP(&flags.yes, "yes", "y", false, "approve every change without asking, unless the host has a stricter mode")
	cmd.Flags().BoolVar(&flags.readOnly, "read-only", false, "run nothing that would need approval")
	cmd.Flags().StringVar(&flags.mode, "mode", "", "the `MODE`: read-only, confirm-changes, confirm-each or full-access")
	cmd.Flags().BoolVar(&flags.json, "json", false, "print one JSON event a line")
	cmd.Flags().StringVar(&flags.host, "host", "", "work on this `HOST`: saved, from the ssh config, or user@host:port")
	cmd.Flags().StringVar(&flags.dir, "dir", "", "the `FOLDER` to work in, if not the current one, or on a host the home folder")
	cmd.Flags().StringVar(&flags.context, "context", "", "a `FILE` with text that the goal is about, or - for standard input")
	cmd.Flags().BoolVar(&flags.continues, "continue", false, "go on with the newest conversation of this folder, or of --host")
	cmd.Flags().StringVar(&flags.run, "run", "", "go on with the conversation of the run `ID`")
	cmd.MarkFlagsMutuallyExclusive("yes", "read-only", "mode")
	return flags
}

func (a *app) runAgent(cmd *cobra.Command, goal string, flags agentFlags) error {
	ctx, cancel := context.WithCancelCause(a.Interruptible(cmd))
	defer cancel(nil)
	// With SIGPIPE caught, a reader that goes away ends the run and its command, not just this process.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	task, err := a.agentTask(cmd, flags)
	if err == nil {
		err = policy.InForce().Check(task.Kind.Needs()...)
	}
	if err != nil {
		return err
	}
	session, err := a.placeTask(ctx, cmd, flags, &task)
	if err != nil {
		return err
	}
	defer session.Close()
	task.Goal, task.Control = goal, pauseOnSignals(ctx)
	progress := NewProgress(cmd.ErrOrStderr())
	task.Emit = progress.show
	if flags.json {
		task.Emit = func(e event.Event) {
			line, err := event.Marshal(e)
			if err == nil {
				_, err = cmd.OutOrStdout().Write(line)
			}
			if err != nil {
				cancel(fmt.Errorf("writing events: %w", err))
			}
		}
	}
	mustAsk := policy.InForce().Check(policy.Unasked)
	mode := a.Core().Agent.ModeOf(ctx, task)
	attended := console.IsTerminal(cmd.InOrStdin()) && (!flags.yes || mode != agent.ApproveAll)
	task.Approver = agent.Unattended{}
	if attended {
		task.Approver = NewDialogue(progress, cmd.InOrStdin(), flags.json)
	}
	task.Approver = decidePlans(task.Approver, mode)

	end := session.Send(ctx, task)
	for _, job := range session.Jobs().List() {
		progress.Line(console.StyleDim, "Left running: %s", job.Line)
	}
	onScreen := end.Answer == progress.answer && console.IsTerminal(cmd.OutOrStdout()) && console.IsTerminal(cmd.ErrOrStderr())
	if end.Answer != "" && !flags.json && !onScreen {
		if _, err := fmt.Fprintln(cmd.OutOrStdout(), end.Answer); err != nil {
			return fmt.Errorf("writing the answer: %w", err)
		}
	}
	switch {
	case ctx.Err() != nil:
		return fmt.Errorf("the run was stopped: %w", context.Cause(ctx))
	case end.Outcome == event.Done:
		return nil
	case end.Outcome == event.Declined && !attended && mustAsk != nil:
		return cmdutil.ExitError{
			Status: cmdutil.ExitDeclined, Err: fmt.Errorf("the step needs approval, so run this in a terminal: %w", mustAsk),
		}
	case end.Outcome == event.Declined && !attended && mode != agent.ApproveAll && a.hostAsks(ctx, task):
		return cmdutil.ExitError{
			Status: cmdutil.ExitDeclined,
			Err:    fmt.Errorf("the step needs approval, so run this in a terminal: %s has a mode of its own", task.Host.Name),
		}
	case end.Outcome == event.Declined && !attended && mode != agent.ApproveAll:
		return cmdutil.ExitError{
			Status: cmdutil.ExitDeclined, Err: errors.New("the step needs approval; run this in a terminal, or with --yes or --read-only"),
		}
	case end.Outcome == event.Declined:
		return cmdutil.ExitError{Status: cmdutil.ExitDeclined, Err: errors.New(end.Reason)}
	case end.Reason == "":
		return errors.New("the model could not reach the goal")
	}
	return errors.New(end.Reason)
}

// hostAsks reports whether the task's host would ask even with --yes.
func (a *app) hostAsks(ctx context.Context, task agent.Task) bool {
	task.Mode, task.DefaultMode = agent.ApproveAll, false
	return task.Host != nil && a.Core().Agent.ModeOf(ctx, task) != agent.ApproveAll
}

func (a *app) agentTask(cmd *cobra.Command, flags agentFlags) (task agent.Task, err error) {
	task = agent.NewTask(a.Settings.Config.Agent)
	task.Kind, task.Profile, task.Web = flags.kind, flags.profile, flags.web()
	if flags.ask {
		task.Kind = event.AskOnly
	}
	switch {
	case flags.yes:
		task.Mode = agent.ApproveAll
	case flags.readOnly:
		task.Mode = agent.ReadOnly
	case flags.mode != "":
		if task.Mode, err = agent.ParseMode(flags.mode); err != nil {
			return task, cmdutil.UsageError(err)
		}
	default:
		task.DefaultMode = true
	}
	// Only the flag asks the model for options, because scripts expect the first request to be the first decision.
	task.Offer = agent.Offer(flags.options)
	switch task.Offer {
	case "", agent.OfferNever, agent.OfferIfComplex, agent.OfferAlways:
	default:
		return task, cmdutil.UsageError(fmt.Errorf("--options takes always, automatic or never, not %q", flags.options))
	}
	if flags.context != "" {
		task.Selection, err = readAgentContext(cmd.InOrStdin(), flags.context)
	}
	return task, err
}

func readAgentContext(in io.Reader, name string) (string, error) {
	if name != "-" {
		f, err := os.Open(name)
		if err != nil {
			return "", fmt.Errorf("--context: %w", err)
		}
		defer f.Close()
		in = f
	}
	data, err := bom.ReadAll(in, maxContextBytes)
	if len(data) > maxContextBytes {
		return "", fmt.Errorf("--context takes at most %d MiB; cut it down with head, tail or grep", maxContextBytes>>20)
	}
	return string(data), err
}
