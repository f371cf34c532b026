package modelcmd

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/cmd/hearth/internal/console"
	"hearth/inference"
	"hearth/inference/profile"
	"hearth/inference/service"
	"hearth/internal/sanitize"
)

func (a *app) profileCommand() *cobra.Command {
	return cmdutil.Group("profile", "Manage the models and servers that requests go to",
		a.profileAddCommand(), a.profileSetCommand(), a.profileKeyCommand(), a.profileUsageCommand(),
		a.profileServicesCommand(), a.profileModelsCommand(), a.profileScanCommand(), &cobra.Command{
			Use:   "list",
			Short: "List the profiles, the default first",
			Args:  cobra.NoArgs,
			RunE:  a.listProfiles,
		}, &cobra.Command{
			Use:   "show [NAME]",
			Short: "Print a profile's values, under the names of their flags",
			Args:  cobra.MaximumNArgs(1),
			RunE:  a.showProfile,
		}, &cobra.Command{
			Use:   "test [NAME]",
			Short: "Send a short request, and report how it went",
			Args:  cobra.MaximumNArgs(1),
			RunE:  a.testProfile,
		}, &cobra.Command{
			Use:   "default NAME",
			Short: "Choose the profile for requests that name none",
			Args:  cobra.ExactArgs(1),
			RunE: func(cmd *cobra.Command, args []string) error {
				if err := a.Core().Profiles.SetDefault(args[0]); err != nil {
					return err
				}
				return a.reportDefault(cmd.OutOrStdout())
			},
		}, a.profileRoleCommand(), &cobra.Command{
			Use:   "remove NAME",
			Short: "Delete a profile",
			Args:  cobra.ExactArgs(1),
			RunE: func(cmd *cobra.Command, args []string) error {
				if err := a.Core().Gateway.RemoveProfile(args[0]); err != nil {
					return err
				}
				fmt.Fprintf(cmd.OutOrStdout(), "Removed the profile %s.\n", args[0])
				return a.reportDefault(cmd.OutOrStdout())
			},
		})
}

func (a *app) reportDefault(out io.Writer) error {
	p, err := a.Core().Profiles.Find("")
	switch {
	case errors.Is(err, inference.ErrNoProfile):
		_, err = fmt.Fprintln(out, "No profile is left.")
	case errors.Is(err, profile.ErrVacant):
		_, err = fmt.Fprintln(out, "There is no default profile: a cloud does not take a local one's place by itself.\n"+
			"Choose one with `hearth profile default NAME`.")
	case err == nil:
		_, err = fmt.Fprintf(out, "The default profile is %s.\n", p.Name)
	}
	return err
}

func (a *app) listProfiles(cmd *cobra.Command, _ []string) error {
	all, err := a.Core().Profiles.List()
	if err != nil {
		return err
	}
	if len(all) == 0 {
		fmt.Fprintln(cmd.ErrOrStderr(), "hearth:", inference.ErrNoProfile)
		return nil
	}
	table := console.NewTable(cmd.OutOrStdout())
	fmt.Fprintln(table, "  NAME\tMODEL\tWHERE\tKEY\tSECRETS")
	standard, _ := a.Core().Profiles.Find("") // without one, none is marked
	for _, p := range all {
		mark := " "
		if p.Name == standard.Name {
			mark = "*"
		}
		fmt.Fprintf(table, "%s %s\t%s\t%s\t%s\t%s\n", mark, p.Name, cmp.Or(p.Model, "-"), serverOf(p), keySource(p), secrecy(p))
	}
	return table.Flush()
}

func serverOf(p profile.Profile) string {
	if p.Via != "" {
		return p.URL + " via " + p.Via
	}
	return cmp.Or(p.URL, p.Tool, "local")
}

func keySource(p profile.Profile) string {
	switch {
	case p.KeyEnv != "":
		return "$" + p.KeyEnv
	case p.KeyInVault:
		return "vault"
	}
	return "-"
}

func secrecy(p profile.Profile) string {
	if p.Masked() {
		return "masked"
	}
	return "not masked"
}

func (a *app) showProfile(cmd *cobra.Command, args []string) error {
	p, err := a.Core().Profiles.Find(append(args, "")[0])
	if err != nil {
		return err
	}
	rows := [][2]string{
		{"name", p.Name}, {"service", service.Of(p).ID}, {"url", p.URL}, {"via", p.Via}, {"region", p.Region}, {"command", p.Command},
		{"model", p.Model}, {"prefer", p.Prefer}, {"key", keySource(p)}, {"secrets", secrecy(p)}, {"fallback", p.Fallback},
	}
	if p.FallbackUnasked {
		rows = append(rows, [2]string{"fallback-unasked", "true"})
	}
	if p.Embeds {
		rows = append(rows, [2]string{"embeds", "true"})
	}
	for _, f := range p.Fields() {
		if service.Of(p).Takes(f.Key) {
			oneLine := sanitize.Strip(strings.Join(strings.Fields(f.Get()), " "))
			rows = append(rows, [2]string{f.Key, cmp.Or(oneLine, "("+f.Default+")")})
		}
	}
	if p.NoTools {
		rows = append(rows, [2]string{"learnt", "it takes no tool calls, so the agent uses JSON"})
	}
	table := console.NewTable(cmd.OutOrStdout())
	for _, row := range rows {
		if row[1] != "" {
			fmt.Fprintf(table, "%s\t%s\n", row[0], row[1])
		}
	}
	return table.Flush()
}

func (a *app) testProfile(cmd *cobra.Command, args []string) error {
	p, err := a.Core().Profiles.Find(append(args, "")[0])
	if err != nil {
		return err
	}
	status := console.NewStatusLine(cmd.ErrOrStderr())
	if !p.KeyInVault && p.Via == "" { // or it would hide the vault's or the login's question
		status.Show("asking " + p.Name + "…")
	}
	trial, err := a.Core().Gateway.Test(a.Interruptible(cmd), p, "")
	status.Clear()
	if err != nil {
		return cmdutil.ExplainCancel(err)
	}
	fmt.Fprintf(cmd.OutOrStdout(), "%s: ok, %s %s\n", p.Name, cmp.Or(p.Model, p.Tool), trial)
	return nil
}

func (a *app) profileRoleCommand() *cobra.Command {
	var none bool
	cmd := &cobra.Command{
		Use:     "role [ROLE (NAME | --none)]",
		Short:   "Show the roles, or give one to a profile: text, coding, agent, embedding, journal or security",
		Example: "  hearth profile role agent claude\n  hearth profile role agent --none",
		Args:    cobra.MaximumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 || none {
				if none == (len(args) == 2) || len(args) == 0 ||
					!slices.Contains(inference.Uses(), inference.Use(strings.ToLower(args[0]))) {
					return cmdutil.UsageError(errors.New("name a role (text, coding, agent, embedding, journal or security), " +
						"and then a profile or --none"))
				}
				if err := a.Core().Profiles.SetRole(inference.Use(strings.ToLower(args[0])), append(args, "")[1]); err != nil {
					return err
				}
			}
			roles, err := a.Core().Profiles.Roles()
			if err != nil {
				return err
			}
			table := console.NewTable(cmd.OutOrStdout())
			fmt.Fprintf(table, "default\t%s\n", cmp.Or(roles.Default, "-"))
			for _, use := range inference.Uses() {
				name := cmp.Or(roles.Serving(use), "-")
				if roles.Of(use) == "" && roles.Serving(use) != "" {
					name += " (inherited)"
				}
				fmt.Fprintf(table, "%s\t%s\n", use, name)
			}
			return table.Flush()
		},
	}
	cmd.Flags().BoolVar(&none, "none", false, "take the role from its profile")
	return cmd
}

func (a *app) profileUsageCommand() *cobra.Command {
	var reset bool
	cmd := &cobra.Command{
		Use:   "usage [NAME]",
		Short: "Show the tokens and cost of the current cycle",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if reset && len(args) == 0 {
				return cmdutil.UsageError(errors.New("--reset needs the name of a profile"))
			}
			profiles := a.Core().Profiles
			all, err := profiles.List()
			if len(args) == 1 {
				all = make([]profile.Profile, 1)
				all[0], err = profiles.Find(args[0])
			}
			if err == nil && reset {
				err = profiles.ResetSpent(all[0].Name)
			}
			if err != nil {
				return err
			}
			table := console.NewTable(cmd.OutOrStdout())
			for _, p := range all {
				spent, err := profiles.Spent(p)
				if err != nil {
					return err
				}
				fmt.Fprintf(table, "%s\t%s\n", p.Name, spent)
			}
			return table.Flush()
		},
	}
	cmd.Flags().BoolVar(&reset, "reset", false, "start the count from zero")
	return cmd
}
