package hostcmd

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/cmd/hearth/internal/console"
	"hearth/internal/sanitize"
	"hearth/sessions/hosts"
)

const (
	colorHelp = "the `COLOR` in the window: red, orange, yellow, green, teal, blue, purple, pink or none"
	modeHelp  = "the agent's approval `MODE` there: read-only, confirm-each, confirm-changes, full-access or none"
)

// colourAsColor lets --colour stand for --color.
func colourAsColor(_ *pflag.FlagSet, name string) pflag.NormalizedName {
	return pflag.NormalizedName(strings.Replace(name, "colour", "color", 1))
}

func (a *app) hostGroupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "group [NAME] [--color COLOR] [--mode MODE]",
		Short:   "List the groups, or set the colour and the approval mode that a group's hosts share",
		Example: "  hearth host group Production --color red --mode confirm-each",
		Args:    cobra.MaximumNArgs(1),
	}
	flags := cmd.Flags()
	flags.SetNormalizeFunc(colourAsColor)
	color, mode := flags.String("color", "", colorHelp), flags.String("mode", "", modeHelp)
	asJSON := flags.Bool("json", false, "list them as a JSON array")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !flags.Changed("color") && !flags.Changed("mode") {
			return a.listGroups(cmd, args, *asJSON)
		}
		if len(args) == 0 {
			return cmdutil.UsageError(errors.New("name the group to change"))
		}
		groups, err := a.Core().Hosts.Groups()
		if err != nil {
			return err
		}
		group := groups.Find(strings.TrimSpace(args[0]))
		if flags.Changed("color") {
			group.Color = hosts.Color(*color)
		}
		if flags.Changed("mode") {
			group.Mode = hosts.Mode(*mode)
		}
		if group, err = group.Checked(); err != nil {
			return cmdutil.UsageError(err)
		}
		if group, err = a.Core().Hosts.SaveGroup(group); err != nil {
			return err
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "Saved the group %s.\n", group.Name)
		return err
	}
	return cmd
}

// listedGroup is a group with the names of its hosts.
type listedGroup struct {
	hosts.Group
	Hosts []string `json:"hosts"`
}

// listGroups lists all groups, or the one in names.
func (a *app) listGroups(cmd *cobra.Command, names []string, asJSON bool) error {
	listing, err := a.Core().Hosts.List()
	if err != nil {
		return err
	}
	members := map[string][]string{}
	groups := maps.Clone(listing.Groups)
	for _, e := range listing.Entries {
		if key := strings.ToLower(e.Group); key != "" {
			groups[key], members[key] = groups.Find(e.Group), append(members[key], e.Name)
		}
	}
	listed := []listedGroup{}
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		if len(names) == 0 || strings.EqualFold(names[0], key) {
			listed = append(listed, listedGroup{groups[key], append([]string{}, members[key]...)})
		}
	}
	if len(listed) == 0 && len(names) > 0 {
		return fmt.Errorf("there is no group %s; `hearth host group` lists them", sanitize.Strip(names[0]))
	}
	if asJSON {
		return json.NewEncoder(cmd.OutOrStdout()).Encode(listed)
	}
	table := console.NewTable(cmd.OutOrStdout())
	fmt.Fprintln(table, "GROUP\tHOSTS\tCOLOR\tMODE")
	for _, g := range listed {
		fmt.Fprintf(table, "%s\t%d\t%s\t%s\n", sanitize.Strip(g.Name), len(g.Hosts), cmp.Or(g.Color, "none"), cmp.Or(g.Mode, "none"))
	}
	return table.Flush()
}
