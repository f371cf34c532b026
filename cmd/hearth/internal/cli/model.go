package cli

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"hearth/inference/profile"
	"hearth/inference/setup"
)

func (a *app) modelCommand() *cobra.Command {
	return commandGroup("model", "Manage the models that run on this computer", a.modelSetupCommand(), a.modelImportCommand(), &cobra.Command{
		Use:   "list",
		Short: "List the models",
		Args:  cobra.NoArgs,
		RunE:  a.listModels,
	}, &cobra.Command{
		Use:   "remove NAME",
		Short: "Forget a model and its profiles; the file is deleted only if Hearth downloaded it",
		Args:  cobra.ExactArgs(1),
		RunE:  a.removeModel,
	})
}

func (a *app) modelImportCommand() *cobra.Command {
	var name string
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Use a GGUF file where it lies, with a profile of the same name",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := a.core().Installer.Import(args[0], name)
			if err != nil {
				return err
			}
			a.warnOfRuntime(cmd.ErrOrStderr())
			return a.reportModel(cmd.OutOrStdout(), p)
		},
	}
	cmd.Flags().StringVar(&name, "name", "", "the model's `NAME`; the file's by default")
	return cmd
}

func (a *app) warnOfRuntime(out io.Writer) {
	if err := setup.CheckRuntime(a.settings.Config.Models.LlamaServer); err != nil {
		fmt.Fprintln(out, "hearth:", err)
	}
}

func (a *app) reportModel(out io.Writer, p profile.Profile) error {
	fmt.Fprintf(out, "Added the model %s, with the profile %s.\n", p.Model, p.Name)
	return a.reportDefault(out)
}

func (a *app) listModels(cmd *cobra.Command, _ []string) error {
	models, err := a.core().Profiles.Models()
	if err != nil {
		return err
	}
	if len(models) == 0 {
		fmt.Fprintln(cmd.ErrOrStderr(), "hearth: there is no local model yet; run `hearth model setup` or `hearth model import FILE`")
		return nil
	}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tSIZE\tCONTEXT\tFILE")
	for _, m := range models {
		size := humanize.Bytes(uint64(m.Size))
		if m.Missing() {
			size = "missing"
		}
		fmt.Fprintf(table, "%s\t%s\t%d\t%s\n", m.Name, size, m.ContextSize, inertText(m.Path))
	}
	return table.Flush()
}

func (a *app) removeModel(cmd *cobra.Command, args []string) error {
	removal, err := a.core().Installer.Remove(args[0])
	if err != nil {
		return err
	}
	out, fate := cmd.OutOrStdout(), "is left in place"
	if removal.Deleted {
		fate = "is deleted"
	}
	fmt.Fprintf(out, "Removed the model %s; %s %s.\n", args[0], inertText(removal.Model.Path), fate)
	for _, name := range removal.Profiles {
		fmt.Fprintf(out, "Removed the profile %s.\n", name)
	}
	return a.reportDefault(out)
}
