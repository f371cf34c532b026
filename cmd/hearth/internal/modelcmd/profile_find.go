package modelcmd

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/cmd/hearth/internal/console"
	"hearth/inference/profile"
	"hearth/inference/service"
)

func (a *app) profileServicesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "services",
		Short: "List the presets, with the endpoint and model that a new profile gets",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			table := console.NewTable(cmd.OutOrStdout())
			fmt.Fprintln(table, "ID\tNAME\tWHERE\tMODEL\tKEY")
			for _, s := range service.All() {
				last, err := a.Core().Profiles.Memory(s.ID)
				if err != nil {
					return err
				}
				p := s.Apply(profile.Profile{}, last)
				p.KeyEnv = s.KeyEnv
				fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", s.ID, s.Name, cmp.Or(p.URL, p.Command, "-"), cmp.Or(p.Model, "-"), keySource(p))
			}
			return table.Flush()
		},
	}
}

func (a *app) profileModelsCommand() *cobra.Command {
	var id, add, remove string
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "models [NAME | --service ID]",
		Short:   "List the models of a profile's service, or add IDs of your own to that list",
		Example: "  hearth profile models claude\n  hearth profile models --service bedrock --add 'qwen.qwen3-32b-v1:0, deepseek.v3-v1:0'",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			profiles := a.Core().Profiles
			p, err := a.profileOrService(args, id)
			if err != nil {
				return err
			}
			s := service.Of(p)
			var live []service.Model
			switch {
			case cmd.Flags().Changed("add"):
				_, err = profiles.AddIDs(s.ID, add)
			case cmd.Flags().Changed("remove"):
				_, err = profiles.RemoveIDs(s.ID, remove)
			default:
				live, err = a.Core().Gateway.ListModels(a.Interruptible(cmd), p, "")
				if err == nil && len(live) == 0 {
					fmt.Fprintf(cmd.ErrOrStderr(), "hearth: %s lists no models; any shown are examples, or your own IDs\n", s.Name)
				}
			}
			last, memoryErr := profiles.Memory(s.ID)
			if err := cmp.Or(err, memoryErr); err != nil {
				return cmdutil.ExplainCancel(err)
			}
			return printModelChoices(cmd, s.Choices(last, live), asJSON)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&id, "service", "", "the `ID` of a service, in place of a profile")
	flags.StringVar(&add, "add", "", "`IDS` to add, with commas or lines between them; sends no request")
	flags.StringVar(&remove, "remove", "", "`IDS` of your own to take off the list")
	flags.BoolVar(&asJSON, "json", false, "print an array of {id, context_size, efforts, embeds, loaded, cloud, custom}")
	cmd.MarkFlagsMutuallyExclusive("add", "remove")
	return cmd
}

// profileOrService returns the named profile, or what a new one of a service would be.
func (a *app) profileOrService(args []string, id string) (profile.Profile, error) {
	if id == "" {
		return a.Core().Profiles.Find(append(args, "")[0])
	}
	s, err := service.Find(id)
	if err == nil && len(args) > 0 {
		err = fmt.Errorf("name either the profile %s or a service", args[0])
	}
	if err != nil {
		return profile.Profile{}, cmdutil.UsageError(err)
	}
	last, err := a.Core().Profiles.Memory(s.ID)
	p := s.Apply(profile.Profile{Name: s.ID}, last)
	if p.URL == s.Endpoint(p.Region) && os.Getenv(s.KeyEnv) != "" {
		p.KeyEnv = s.KeyEnv
	}
	return p, err
}

func printModelChoices(cmd *cobra.Command, models []service.Model, asJSON bool) error {
	if asJSON {
		return json.NewEncoder(cmd.OutOrStdout()).Encode(append([]service.Model{}, models...))
	}
	table := console.NewTable(cmd.OutOrStdout())
	for _, m := range models {
		fmt.Fprintln(table, strings.TrimSuffix(m.ID+"\t"+m.Notes(), "\t"))
	}
	return table.Flush()
}

func (a *app) profileScanCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "scan [HOST…]",
		Short: "Look for Ollama, LM Studio and other servers, and for installed tools",
		Long: "Look for model servers and installed tools. A HOST is a name, name:port or URL; without any, the " +
			"setting models.scan_hosts names them.",
		Example: "  hearth profile scan\n  hearth profile scan workstation.lan localhost:8080",
		RunE: func(cmd *cobra.Command, args []string) error {
			found, err := a.Core().Gateway.Scan(a.Interruptible(cmd), cmp.Or(strings.Join(args, ","), a.Settings.Config.Models.ScanHosts))
			if err != nil {
				return cmdutil.ExplainCancel(err)
			}
			table := console.NewTable(cmd.OutOrStdout())
			for _, f := range found {
				switch {
				case f.Problem != nil:
					fmt.Fprintf(cmd.ErrOrStderr(), "hearth: %s: %v\n", f.Where, f.Problem)
				case f.Service.Kind == service.Tool:
					fmt.Fprintf(table, "%s\t%s\tinstalled\t--cli %s\n", f.Service.Name, f.Where, f.Service.ID)
				default:
					fmt.Fprintf(table, "%s\t%s\t%s\t--service %s --url %[2]s\n",
						f.Service.Name, f.Where, english.Plural(len(f.Models), "model", ""), f.Service.ID)
				}
			}
			return table.Flush()
		},
	}
}
