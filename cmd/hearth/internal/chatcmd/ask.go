package chatcmd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"hearth/agentcore/chat"
	"hearth/agentcore/web"
	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/cmd/hearth/internal/modelcmd"
	"hearth/internal/ask"
)

type askFlags struct {
	profile, chat, title string
	goOn, along          bool
}

func (a *app) askCommand() *cobra.Command {
	var f askFlags
	cmd := &cobra.Command{
		Use:   "ask [--profile NAME] [--continue | --chat CHAT] QUESTION",
		Short: "Stream a model's answer; piped input is the context",
		Long: "Stream a model's answer. Piped input, up to 256 MiB of text, is the context.\n" +
			"If it does not fit the model, its start and end are kept.",
		Example: "  journalctl -u nginx -n 200 | hearth ask why did it fail\n  hearth ask --continue how do I fix that",
	}
	web := cmdutil.WebFlag(cmd)
	question := cmdutil.TakeSentence(cmd, "question")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		// Read the input before catching signals, so that Ctrl+C ends a wait for the pipe.
		input, err := readAskInput(cmd.InOrStdin())
		if err != nil {
			return err
		}
		ctx := a.Interruptible(cmd)
		conversation, err := a.askedChat(ctx, cmd, f)
		if err != nil {
			return err
		}
		conversation.Add(chat.Exchange{Question: *question, Attachments: input})
		out := NewAnswerPrinter(cmd)
		out.listsSources = f.along
		return cmdutil.ExplainCancel(PrintAnswer(ctx, a.App, out, conversation, f.title, web()))
	}
	cmd.Flags().StringVar(&f.profile, "profile", "", "the `NAME` of the profile, if not that of the text role")
	cmd.Flags().BoolVar(&f.goOn, "continue", false, "go on with the last conversation of hearth ask")
	cmd.Flags().StringVar(&f.chat, "chat", "", "go on with a saved `CHAT`, by its ID or title")
	cmd.Flags().StringVar(&f.title, "save-as", "", "save the conversation as a chat with this `TITLE`")
	cmd.Flags().BoolVar(&f.along, "sent-along", false, "show the rules, skills and excerpts that went with the question")
	cmd.MarkFlagsMutuallyExclusive("continue", "chat")
	return cmd
}

func (a *app) chats() chat.Store { return chat.Store{Core: a.Core()} }

// askedChat returns the conversation that a question belongs to, with a profile that exists.
func (a *app) askedChat(ctx context.Context, cmd *cobra.Command, f askFlags) (c *chat.Chat, err error) {
	if _, err := modelcmd.ResolveProfile(ctx, a.App, cmd, f.profile); err != nil {
		return nil, err
	}
	if !f.goOn && f.chat == "" {
		return a.chats().New(chat.Info{Profile: f.profile, Origin: "From hearth ask"}), nil
	}
	c, err = a.chats().Open(f.chat)
	if errors.Is(err, chat.ErrNotFound) && f.goOn {
		return nil, errors.New("there is no conversation to go on with; ask without --continue")
	} else if err != nil {
		return nil, err
	}
	if f.profile != "" {
		c.Choose(f.profile, "")
	} else if _, err := c.Target(); err != nil {
		return nil, fmt.Errorf("name another profile for this chat with --profile: %w", err)
	}
	return c, nil
}

// PrintAnswer has the model answer the chat's last question, and prints the answer with its sources and notes.
func PrintAnswer(ctx context.Context, a *cmdutil.App, out *AnswerPrinter, c *chat.Chat, title string, web web.Choice) error {
	out.status.Show("waiting for the model…")
	dir, _ := os.Getwd() // a folder that is gone has no reference files
	answer, err := c.Answer(ask.With(ctx, out.asker(ask.From(ctx))), chat.AnswerOptions{
		Why: "ask", Dir: dir, Web: web, Retracts: out.terminal, On: out.event,
	})
	err = errors.Join(err, out.finish())
	if len(answer.Sources) > 0 && out.listsSources {
		fmt.Fprintf(out.status.Out, "%s\n%s\n", answer.SourceSummary(), answer.Sources.Listing())
	} else if len(answer.Sources) > 0 && !c.Info().Manual {
		fmt.Fprintln(out.status.Out, answer.SourceSummary())
	}
	for _, source := range answer.Cited() {
		if !out.listsSources && (c.Info().Manual && answer.Text != "" || strings.Contains(answer.Text, "["+source.Mark+"]")) {
			fmt.Fprintln(out.status.Out, source.Heading())
		}
	}
	if research := answer.Research(); len(research.Lookups) > 0 {
		fmt.Fprintln(out.status.Out, research.Listing())
	}
	for _, note := range answer.Notes {
		out.note(note)
	}
	if answer.Masked > 0 && err == nil {
		out.note(fmt.Sprintf("secrets masked before sending: %d", answer.Masked))
	}
	if answer.Text == "" {
		return err
	}
	if title != "" {
		err = errors.Join(err, c.Save(title))
	}
	chats := chat.Store{Core: a.Core()}
	if problem := chats.Remember(c); problem != nil {
		out.note("--continue will not know of this answer: " + problem.Error())
	}
	return err
}
