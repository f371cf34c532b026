package chatcmd

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"hearth/agentcore/chat"
	"hearth/agentcore/export"
	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/cmd/hearth/internal/console"
)

func (a *app) chatCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "chat", Short: "List, show, export and remove saved chats",
		Long: "Saved chats. CHAT is an ID, the start of one, or a title; without it, the last conversation of `hearth ask`.",
	}
	cmd.AddCommand(a.listChatsCommand(), a.exportChatCommand(), &cobra.Command{
		Use: "show [CHAT]", Short: "Print a chat as text", Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, names []string) error {
			c, err := a.chats().Open(append(names, "")[0])
			if err != nil {
				return err
			}
			return c.Export(cmd.OutOrStdout(), export.Text)
		},
	}, &cobra.Command{
		Use: "rename CHAT TITLE", Short: "Give a chat another title", Args: cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error { return a.chats().Rename(args[0], args[1]) },
	}, a.removeChatCommand(), &cobra.Command{
		Use: "from-run [RUN]", Short: "Save an agent's run as a chat, with its steps, and print the chat's ID", Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, ids []string) error {
			c, err := a.chats().FromRun(append(ids, "last")[0])
			if err == nil {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), c.Info().ID)
			}
			return err
		},
	})
	return cmd
}

func (a *app) removeChatCommand() *cobra.Command {
	var last bool
	cmd := &cobra.Command{
		Use: "remove (CHAT | --last)", Short: "Delete a chat",
		Args: func(cmd *cobra.Command, args []string) error {
			if last {
				return cobra.NoArgs(cmd, args)
			}
			return cobra.MatchAll(cobra.ExactArgs(1), namesAChat)(cmd, args)
		},
		RunE: func(_ *cobra.Command, args []string) error {
			if last {
				return a.chats().RemoveLastAsked()
			}
			return a.chats().Remove(args[0])
		},
	}
	cmd.Flags().BoolVar(&last, "last", false, "delete the last conversation of hearth ask")
	return cmd
}

// namesAChat refuses an empty name, as from an unset shell variable, which would otherwise mean the last chat.
func namesAChat(_ *cobra.Command, args []string) error {
	if args[0] == "" {
		return chat.ErrNotFound
	}
	return nil
}

func (a *app) listChatsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list [--json] [WORD…]", Short: "List the chats, or those that hold every word; the last used first"}
	asJSON := cmd.Flags().Bool("json", false, "print a JSON array")
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		all, err := a.chats().Search(cmd.Context(), strings.Join(words, " "))
		switch {
		case err != nil:
			return err
		case *asJSON:
			return json.NewEncoder(cmd.OutOrStdout()).Encode(append([]chat.Info{}, all...))
		case len(all) == 0:
			fmt.Fprintln(cmd.ErrOrStderr(), "No saved chat was found. Save one in the window, or with `hearth ask --save-as TITLE`.")
			return nil
		}
		table := console.NewTable(cmd.OutOrStdout())
		fmt.Fprintln(table, "CHAT\tUSED\tTITLE")
		for _, info := range all {
			fmt.Fprintf(table, "%s\t%s\t%s\n", info.ID, info.Updated.Local().Format("2006-01-02 15:04"), info.Title)
		}
		return table.Flush()
	}
	return cmd
}

func (a *app) exportChatCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "export [--format FORMAT] [--output FILE] [CHAT]", Short: "Export a chat", Args: cobra.MaximumNArgs(1),
		Example: "  hearth chat export --output disk.pdf 'Disk usage'",
	}
	to := cmdutil.ExportFlags(cmd, chat.Formats())
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		return to.Write(cmd, func(w io.Writer, format export.Format) error {
			c, err := a.chats().Open(append(names, "")[0])
			if err != nil {
				return err
			}
			return c.Export(w, format)
		})
	}
	return cmd
}
