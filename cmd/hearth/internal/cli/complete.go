package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"hearth/store/config"
)

// completeNames lets a shell complete hosts, profiles and settings, wherever a flag or a first argument is one.
// A failure only leaves the list short, as there is nowhere to report it.
func (a *app) completeNames(root *cobra.Command) {
	hosts := names(func() (all []string) {
		a.Core().Hosts.ConfigFile = a.SSHConfig
		listing, _ := a.Core().Hosts.List()
		for _, h := range listing.Entries {
			all = append(all, h.Name)
		}
		return all
	})
	profiles := names(func() (all []string) {
		list, _ := a.Core().Profiles.List()
		for _, p := range list {
			all = append(all, p.Name)
		}
		return all
	})
	settings := names(func() (all []string) {
		for _, s := range new(config.Default()).Settings() {
			all = append(all, cobra.CompletionWithDesc(s.Key, s.Label))
		}
		return all
	})
	for _, cmd := range below(root) {
		_ = cmd.RegisterFlagCompletionFunc("host", hosts) // most commands have no such flag
		_ = cmd.RegisterFlagCompletionFunc("profile", profiles)
		switch group := cmd.Parent().Name(); {
		case cmd.Name() == "add":
		case strings.HasSuffix(cmd.Use, " HOST"), group == "host" && strings.Contains(cmd.Use, " NAME"):
			cmd.ValidArgsFunction = firstOnly(hosts)
		case group == "profile" && strings.Contains(cmd.Use, "NAME"):
			cmd.ValidArgsFunction = firstOnly(profiles)
		case group == "mcp" && strings.Contains(cmd.Use, "NAME"):
			cmd.ValidArgsFunction = firstOnly(names(a.mcpNames))
		case group == "config" && cmd.Name() == "set":
			cmd.ValidArgsFunction = firstOnly(settings)
		}
	}
}

func names(list func() []string) cobra.CompletionFunc {
	return func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return list(), cobra.ShellCompDirectiveNoFileComp
	}
}

func firstOnly(complete cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return complete(cmd, args, typed)
	}
}

func (a *app) mcpNames() (all []string) {
	servers, _ := a.Core().MCP.List() // completion has no place for an error
	for _, s := range servers {
		all = append(all, s.Name)
	}
	return all
}
