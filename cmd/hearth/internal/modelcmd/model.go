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
	"hearth/inference/gateway"
	"hearth/inference/profile"
	"hearth/inference/setup"
	"hearth/internal/sanitize"
	"hearth/store/policy"
)

func (a *app) modelCommand() *cobra.Command {
	return cmdutil.Group("model", "Manage the models that run on this computer",
		cmdutil.Requiring(a.modelSetupCommand(), policy.AI, policy.NewProfiles), a.modelSearchCommand(),
		a.modelPullCommand(), a.modelImportCommand(), a.modelListCommand(),
		a.modelTokenCommand(), a.runtimeCommand(), a.modelTestCommand(), &cobra.Command{
			Use:   "stop [NAME]",
			Short: "Stop a model, or all, once its requests are answered",
			Args:  cobra.MaximumNArgs(1),
			RunE:  a.stopModels,
		}, &cobra.Command{
			Use:   "remove NAME",
			Short: "Forget a model and its profiles, or cancel a download; only files that Hearth downloaded are deleted",
			Args:  cobra.ExactArgs(1),
			RunE:  a.removeModel,
		})
}

func (a *app) modelImportCommand() *cobra.Command {
	var name string
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Use a GGUF file, or an MLX folder, where it lies, with a profile of the same name",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := a.Core().Installer.Import(args[0], name)
			if err != nil {
				return err
			}
			a.warnOfRuntime(cmd.ErrOrStderr(), p)
			return a.reportModel(cmd.OutOrStdout(), p)
		},
	}
	cmd.Flags().StringVar(&name, "name", "", "the model's `NAME`; the file's by default")
	return cmd
}

func (a *app) warnOfRuntime(out io.Writer, p profile.Profile) {
	err := a.Core().Installer.FindRuntime()
	if m, _ := a.Core().Profiles.Model(p.Model); m.MLX {
		_, err = a.Core().Installer.FindMLX()
	}
	if err != nil {
		fmt.Fprintln(out, "hearth:", err)
	}
}

func (a *app) reportModel(out io.Writer, p profile.Profile) error {
	fmt.Fprintf(out, "Added the model %s, with the profile %s.\n", p.Model, p.Name)
	if p.Embeds {
		_, err := fmt.Fprintf(out, "It makes embeddings; `hearth model test %s` gives it that role if no other has it.\n", p.Model)
		return err
	}
	return a.reportDefault(out)
}

// namedModels returns the model that args name, or all.
func (a *app) namedModels(cmd *cobra.Command, args []string) ([]gateway.ModelStatus, error) {
	if len(args) > 0 {
		if _, err := a.Core().Profiles.Model(args[0]); err != nil {
			return nil, err
		}
	}
	all, err := a.Core().Gateway.LocalModels(cmd.Context())
	return slices.DeleteFunc(all, func(m gateway.ModelStatus) bool { return len(args) > 0 && m.Name != args[0] }), err
}

var errNoModel = errors.New("there is no local model yet; run `hearth model setup` or `hearth model import FILE`")

func (a *app) testModels(cmd *cobra.Command, args []string) error {
	ctx, status := a.Interruptible(cmd), console.NewStatusLine(cmd.ErrOrStderr())
	models, failures := a.namedModels(cmd, args)
	if failures == nil && len(models) == 0 {
		return errNoModel
	}
	for _, m := range models {
		status.Show("Testing " + m.Name)
		result, err := a.Core().Installer.Test(ctx, m.Name)
		status.Clear()
		switch {
		case ctx.Err() != nil:
			return errors.New("the test was interrupted")
		case err != nil:
			failures = errors.Join(failures, fmt.Errorf("%s: %w", m.Name, err))
		default:
			reportResult(cmd.OutOrStdout(), result)
		}
	}
	return failures
}

func reportResult(out io.Writer, r setup.Result) {
	fmt.Fprintf(out, "%s %s.", r.Model.Name, r.Trial)
	if len(r.Uses) > 0 {
		fmt.Fprintf(out, " It now serves: %s.", JoinUses(r.Uses))
	}
	fmt.Fprintln(out)
}

// JoinUses lists uses with commas between them.
func JoinUses(uses []inference.Use) string {
	var names []string
	for _, use := range uses {
		names = append(names, string(use))
	}
	return strings.Join(names, ", ")
}

func (a *app) stopModels(cmd *cobra.Command, args []string) error {
	models, err := a.namedModels(cmd, args)
	if err != nil {
		return err
	}
	models = slices.DeleteFunc(models, func(m gateway.ModelStatus) bool { return m.State == gateway.ModelStopped })
	if len(models) == 0 {
		fmt.Fprintln(cmd.OutOrStdout(), "There is nothing to stop.")
	}
	for _, m := range models {
		if m.State == gateway.ModelBusy {
			fmt.Fprintf(cmd.ErrOrStderr(), "Waiting for %s to finish its answer.\n", m.Name)
		}
		if err := a.Core().Gateway.StopModel(cmd.Context(), m.Name); err != nil {
			return err
		}
		fmt.Fprintf(cmd.OutOrStdout(), "Stopped %s.\n", m.Name)
	}
	return nil
}

func (a *app) removeModel(cmd *cobra.Command, args []string) error {
	if u, ok := a.unfinished(args[0]); ok {
		if err := a.Core().Installer.Discard(u.Candidate); err != nil {
			return err
		}
		_, err := fmt.Fprintf(cmd.OutOrStdout(), "Cancelled the download of %s, and deleted what had arrived.\n", args[0])
		return err
	}
	removal, err := a.Core().Installer.Remove(args[0])
	if err != nil {
		return err
	}
	out, fate := cmd.OutOrStdout(), "is left in place"
	if removal.Deleted {
		fate = "is deleted"
	}
	fmt.Fprintf(out, "Removed the model %s; %s %s.\n", args[0], sanitize.Strip(cmp.Or(removal.Model.Path, "its file")), fate)
	for _, name := range removal.Profiles {
		fmt.Fprintf(out, "Removed the profile %s.\n", name)
	}
	return a.reportDefault(out)
}
