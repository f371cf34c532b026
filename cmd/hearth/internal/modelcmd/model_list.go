package modelcmd

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"hearth/cmd/hearth/internal/console"
	"hearth/inference/profile"
	"hearth/inference/setup"
	"hearth/internal/sanitize"
)

func (a *app) modelListCommand() *cobra.Command {
	var found, asJSON bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the models, and say which of them run",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if found {
				return a.listFound(cmd)
			}
			return a.listModels(cmd, asJSON)
		},
	}
	cmd.Flags().BoolVar(&found, "found", false, "list the GGUF files of Ollama, LM Studio and the Hugging Face cache")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print an array of objects, each with its state")
	cmd.MarkFlagsMutuallyExclusive("found", "json")
	return cmd
}

// listModels prints the table of models. States and downloads go to standard error, since scripts read the table by column.
func (a *app) listModels(cmd *cobra.Command, asJSON bool) error {
	models, err := a.Core().Gateway.LocalModels(cmd.Context())
	if err != nil {
		return err
	}
	if asJSON {
		type row struct {
			profile.Model
			State string `json:"state"`
			Error string `json:"error,omitempty"`
		}
		rows := []row{}
		for _, m := range models {
			rows = append(rows, row{m.Model, string(m.State), m.Error})
		}
		return json.NewEncoder(cmd.OutOrStdout()).Encode(rows)
	}
	table, notes := console.NewTable(cmd.OutOrStdout()), cmd.ErrOrStderr()
	if len(models) == 0 {
		fmt.Fprintln(notes, "hearth:", errNoModel)
	} else {
		fmt.Fprintln(table, "NAME\tSIZE\tCONTEXT\tFILE")
	}
	for _, m := range models {
		size := setup.Bytes(m.Size)
		if m.Missing() {
			size = "missing"
		}
		fmt.Fprintf(table, "%s\t%s\t%d\t%s\n", m.Name, size, m.ContextSize, sanitize.Strip(m.Path))
	}
	err = table.Flush()
	for _, m := range models {
		if m.Error != "" {
			fmt.Fprintf(notes, "%s has failed; `hearth model test %[1]s` tries again and says why.\n", m.Name)
		} else if m.Context > 0 {
			fmt.Fprintf(notes, "%s is %s, with a context of %d tokens.\n", m.Name, m.State, m.Context)
		}
	}
	for _, u := range a.Core().Installer.Unfinished() {
		fmt.Fprintf(notes, "%s is unfinished, at %s of %s; `hearth model pull %[1]s` resumes it, and `remove` cancels it.\n",
			sanitize.Strip(u.Name), setup.Bytes(u.Done), setup.Bytes(u.Size))
	}
	return err
}

func (a *app) listFound(cmd *cobra.Command) error {
	in := a.Core().Installer
	found := in.Found(cmd.Context(), in.Computer(cmd.Context()))
	if len(found) == 0 {
		fmt.Fprintln(cmd.ErrOrStderr(), "hearth: Ollama, LM Studio and the Hugging Face cache hold no GGUF model that Hearth lacks")
		return nil
	}
	table := console.NewTable(cmd.OutOrStdout())
	fmt.Fprintln(table, "NAME\tSIZE\tFIT\tFROM\tFILE")
	for _, c := range found {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", c.Name, setup.Bytes(c.Size), c.Fit, c.Where, sanitize.Strip(c.Path))
	}
	return table.Flush()
}
