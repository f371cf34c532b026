package chatcmd

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"hearth/agentcore/web"
	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/cmd/hearth/internal/console"
	"hearth/inference/gateway"
)

func (a *app) webCommand() *cobra.Command {
	cmd := cmdutil.Group("web", "Try web search as models get it, and keep its key",
		a.lookUpCommand("search QUERY", "List the provider's best results", false),
		a.lookUpCommand("read URL", "Print the text of a public page", true),
		a.webKeyCommand(),
	)
	cmd.Long = "Try web search as models get it. Chats and runs use it only with --web, after\n" +
		"`hearth config set web.enabled true`, or after `hearth profile set NAME --web on`."
	return cmd
}

func (a *app) lookUpCommand(use, short string, page bool) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.MinimumNArgs(1)}
	asJSON := cmd.Flags().Bool("json", false, "print one JSON object")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		found := web.LookUp(a.Interruptible(cmd), a.Core().Gateway, strings.Join(args, " "), page)
		switch {
		case found.Error != "":
			return errors.New(found.Error)
		case *asJSON:
			return json.NewEncoder(cmd.OutOrStdout()).Encode(found)
		}
		_, err = fmt.Fprintln(cmd.OutOrStdout(), found.Findings())
		return err
	}
	return cmd
}

func (a *app) webKeyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "key [PROVIDER]", Short: "Put a provider's key in the vault, and turn web search on with it", Args: cobra.MaximumNArgs(1),
	}
	remove := cmd.Flags().Bool("remove", false, "delete the key instead")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		provider := cmp.Or(strings.ToLower(strings.Join(args, "")), a.Settings.Config.Web.Provider)
		name := gateway.WebKeyName(provider)
		switch {
		case name == "":
			return cmdutil.UsageError(a.Core().Gateway.SaveWebKey(cmd.Context(), provider, ""))
		case *remove:
			return a.Core().Vault.Delete(name)
		}
		ctx := a.Interruptible(cmd)
		key, err := console.ReadKey(cmd, provider)
		if err == nil {
			err = a.Core().Gateway.SaveWebKey(ctx, provider, key)
		}
		if err == nil {
			err = errors.Join(a.Source.Save("web.provider", provider), a.Source.Save("web.enabled", "true"))
		}
		if err == nil {
			fmt.Fprintf(cmd.ErrOrStderr(), "The key is in the vault, and web search is on, with %s.\n", provider)
		}
		return err
	}
	return cmd
}
