package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"hearth/agentcore/web"
	"hearth/inference/gateway"
)

func (a *app) webCommand() *cobra.Command {
	cmd := commandGroup("web", "Try web search as models get it, and keep its key",
		a.lookUpCommand("search QUERY", "List the provider's best results", false),
		a.lookUpCommand("read URL", "Print the text of a public page", true),
		a.webKeyCommand(),
	)
	cmd.Long = "Try web search as models get it. Chats and runs use it only with --web, after\n`hearth config set web.enabled true`, or after `hearth profile set NAME --web on`."
	return cmd
}

func (a *app) lookUpCommand(use, short string, page bool) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.MinimumNArgs(1)}
	asJSON := cmd.Flags().Bool("json", false, "print one JSON object")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		found := web.LookUp(a.interruptible(cmd), a.core().Gateway, strings.Join(args, " "), page)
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
		provider := cmp.Or(strings.ToLower(strings.Join(args, "")), a.settings.Config.Web.Provider)
		name := gateway.WebKeyName(provider)
		switch {
		case name == "":
			return usageError(a.core().Gateway.SaveWebKey(cmd.Context(), provider, ""))
		case *remove:
			return a.core().Vault.Delete(name)
		}
		ctx := a.interruptible(cmd)
		key, err := readKey(cmd, provider)
		if err == nil {
			err = a.core().Gateway.SaveWebKey(ctx, provider, key)
		}
		if err == nil {
			err = errors.Join(a.source.Save("web.provider", provider), a.source.Save("web.enabled", "true"))
		}
		if err == nil {
			fmt.Fprintf(cmd.ErrOrStderr(), "The key is in the vault, and web search is on, with %s.\n", provider)
		}
		return err
	}
	return cmd
}

// webFlag adds --web, and returns what it says once the flags are parsed.
func webFlag(cmd *cobra.Command) func() web.Choice {
	on := cmd.Flags().Bool("web", false, "let the model search the web, whatever web.enabled says, unless its profile says never; --web=false forbids it")
	return func() web.Choice {
		switch {
		case *on:
			return web.On
		case cmd.Flags().Changed("web"):
			return web.Off
		}
		return web.AsSet
	}
}
