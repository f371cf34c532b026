package fleetcmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"hearth/agentcore/chat"
	"hearth/agentcore/render/document"
	"hearth/agentcore/swarm"
	"hearth/agentcore/swarm/table"
	"hearth/agentcore/web"
	"hearth/cmd/hearth/internal/agentcmd"
	"hearth/cmd/hearth/internal/chatcmd"
	"hearth/cmd/hearth/internal/cmdutil"
)

func (a *app) swarmTableCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "table [--profile NAME] [SWARM]",
		Short: "Have a model make a table of a swarm's answers; without SWARM, the latest",
		Args:  cobra.MaximumNArgs(1),
	}
	profile := cmd.Flags().String("profile", "", "the `NAME` of the profile, if not the one that the hosts used")
	cmd.RunE = func(cmd *cobra.Command, ids []string) error {
		made, err := a.makeTable(a.Interruptible(cmd), cmd, append(ids, "last")[0], *profile)
		if err != nil {
			return cmdutil.ExplainCancel(err)
		}
		_, err = io.WriteString(cmd.OutOrStdout(), tableText(made))
		return err
	}
	return cmd
}

func (a *app) makeTable(ctx context.Context, cmd *cobra.Command, id, profile string) (*table.Table, error) {
	status := agentcmd.NewProgress(cmd.ErrOrStderr()).Status
	defer status.Clear()
	status.Show("making a table…")
	made, err := a.swarms().Tabulate(ctx, id, profile, func(done, total int) {
		status.Show(fmt.Sprintf("making a table: %d of %d answers read", done, total))
	})
	return made, suggestProfile(err)
}

func suggestProfile(err error) error {
	if errors.Is(err, swarm.ErrNoCommonProfile) {
		return fmt.Errorf("%w; name one with --profile", err)
	}
	return err
}

// tryTable returns nil, and says why, if no table can be made.
func (a *app) tryTable(ctx context.Context, cmd *cobra.Command, id string) *table.Table {
	made, err := a.makeTable(ctx, cmd, id, "")
	if err != nil {
		fmt.Fprintf(cmd.ErrOrStderr(), "No table was made: %v. `hearth swarms table %s` tries again.\n", cmdutil.ExplainCancel(err), id)
	}
	return made
}

func tableText(t *table.Table) string {
	return document.NewTable(t.Grid()).Aligned() + "\n\n" + t.Summary + "\n"
}

func (a *app) swarmAskCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ask [--swarm SWARM] [--hosts A,B [--yes | --read-only] [--json]] QUESTION",
		Short: "Ask about a swarm's answers, or put a follow-up to some of its hosts",
		Long: "Without --hosts, a model answers from the table and the hosts' answers, and nothing runs.\n" +
			"With it, a new swarm starts on those hosts, and each agent goes on with its conversation.",
		Example: "  hearth swarms ask which hosts need more space first\n  hearth swarms ask --hosts web3 what fills the disk",
	}
	id := cmd.Flags().String("swarm", "last", "the `SWARM` to follow up")
	names := cmd.Flags().String("hosts", "", "those of its `HOSTS` that go on working, with commas between")
	profile := cmd.Flags().String("profile", "", "the `NAME` of the profile, if not the one that the hosts used")
	flags, question := newSwarmFlags(cmd), cmdutil.TakeSentence(cmd, "question")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ctx := a.Interruptible(cmd)
		if cmd.Flags().Changed("hosts") {
			return a.followUpSwarm(ctx, cmd, *id, swarm.Spec{Goal: *question, Hosts: swarm.SplitHosts(*names), Profile: *profile}, *flags)
		}
		if *flags != (swarmFlags{}) {
			return cmdutil.UsageError(errors.New("--yes, --read-only and --json need --hosts"))
		}
		conversation, attachments, err := a.swarms().NewChat(*id, *profile)
		if err != nil {
			return suggestProfile(err)
		}
		conversation.Add(chat.Exchange{Question: *question, Attachments: attachments})
		return cmdutil.ExplainCancel(chatcmd.PrintAnswer(ctx, a.App, chatcmd.NewAnswerPrinter(cmd), conversation, "", web.Off))
	}
	return cmd
}

// followUpSwarm continues a saved swarm with the goal, hosts and profile in wanted.
func (a *app) followUpSwarm(ctx context.Context, cmd *cobra.Command, id string, wanted swarm.Spec, flags swarmFlags) error {
	saved, err := a.swarms().Load(id)
	if err != nil {
		return err
	}
	var indexes []int
	for _, name := range wanted.Hosts {
		i := slices.Index(saved.Spec.Hosts, name)
		if i < 0 {
			return fmt.Errorf("%q was not in this swarm, which worked on %s", name, saved.Spec.Where())
		}
		indexes = append(indexes, i)
	}
	spec := saved.FollowUp(wanted.Goal, indexes)
	if wanted.Profile != "" {
		spec.Profile = wanted.Profile
	}
	flags.readOnly = flags.readOnly || !flags.yes && saved.Spec.ReadOnly()
	spec.Mode = flags.mode(a, spec)
	return a.runSwarm(ctx, cmd, spec, flags, func(ctx context.Context, o swarm.Options) (*swarm.Swarm, error) {
		return a.swarms().Start(ctx, spec, o)
	})
}
