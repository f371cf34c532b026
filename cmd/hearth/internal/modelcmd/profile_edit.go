package modelcmd

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/cmd/hearth/internal/console"
	"hearth/inference/profile"
)

func (a *app) profileAddCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "add NAME (--service S | --url BASE_URL --model ID | --cli TOOL | --local MODEL)",
		Short: "Add a cloud service, a model server, a command-line tool or a local model",
		Example: "  hearth profile add claude --service anthropic --ask-key\n" +
			"  hearth profile add ollama --service ollama --model qwen3.5 --trusted\n" +
			"  hearth profile add cloud --url https://api.example.com/v1 --model ID --key-env EXAMPLE_API_KEY\n" +
			"  hearth profile add gpu --url http://localhost:8000/v1 --model ID --via gpu-box\n" +
			"  hearth profile add codex --cli codex",
		Args: cobra.ExactArgs(1),
	}
	flags := newProfileFlags(cmd)
	cmd.Flags().BoolVar(&flags.given.Embeds, "embeds", false, "the model makes embeddings, and does not chat")
	cmd.MarkFlagsOneRequired("url", "local", "service", "cli")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := a.saveProfile(cmd, flags, profile.Profile{}, args[0]); err != nil {
			return err
		}
		fmt.Fprintf(cmd.OutOrStdout(), "Added the profile %s.\n", args[0])
		if flags.given.Embeds {
			fmt.Fprintln(cmd.ErrOrStderr(), "Knowledge stores use it once you give it the role, with `hearth profile role embedding NAME`.")
			return nil
		}
		return a.reportDefault(cmd.OutOrStdout())
	}
	return cmd
}

func (a *app) profileSetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "set NAME FLAG…",
		Short:   "Change a profile; an empty value restores the default",
		Example: "  hearth profile set claude --effort high --quota 2000000 --input-price 3 --output-price 15",
		Args:    cobra.ExactArgs(1),
	}
	flags := newProfileFlags(cmd)
	name := cmd.Flags().String("name", "", "a new `NAME` for the profile")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if cmd.Flags().NFlag() == 0 {
			return cmdutil.UsageError(errors.New("say with a flag what to change"))
		}
		before, err := a.Core().Profiles.Find(args[0])
		if err == nil {
			err = a.saveProfile(cmd, flags, before, cmp.Or(*name, before.Name))
		}
		if err == nil {
			fmt.Fprintf(cmd.OutOrStdout(), "Changed the profile %s.\n", cmp.Or(*name, before.Name))
		}
		return err
	}
	return cmd
}

// saveProfile applies the flags to before, which is empty for a new profile, and stores the result.
func (a *app) saveProfile(cmd *cobra.Command, flags *profileFlags, before profile.Profile, name string) error {
	core := a.Core()
	p, err := flags.apply(before, core.Profiles)
	p.Name = name
	if err == nil {
		err = p.Check()
	}
	if err != nil {
		return cmdutil.UsageError(err)
	}
	if p, err = core.Gateway.PinHost(cmd.Context(), p); err != nil {
		return err
	}
	if p.Trusted && p.ViaMachine != before.ViaMachine && !flags.has("trusted") {
		p.Trusted = false
		fmt.Fprintln(cmd.ErrOrStderr(), "hearth: that is another machine, so secrets are masked until you add --trusted again")
	}
	if p.Trusted && !p.Trustable() {
		p.Trusted = false
		fmt.Fprintln(cmd.ErrOrStderr(),
			"hearth: --trusted only applies to a model on this computer or on the --via host, so secrets stay masked")
	}
	if err := core.Profiles.CheckSave(before.Name, p); err != nil {
		return err
	}
	ctx, key := cmd.Context(), ""
	if p.KeyInVault {
		ctx = a.Interruptible(cmd)
		cmd.SetContext(ctx)
	}
	if flags.given.KeyInVault {
		key, err = console.ReadKey(cmd, p.Name)
	}
	if err == nil {
		err = core.Gateway.SaveProfile(ctx, before.Name, p, key)
	}
	switch {
	case err != nil && before.Name == "":
		return fmt.Errorf("the profile was not added: %w", err)
	case err == nil && p.KeyEnv != "" && p.KeyEnv != before.KeyEnv && os.Getenv(p.KeyEnv) == "":
		fmt.Fprintf(cmd.ErrOrStderr(),
			"hearth: the key's variable %s is not set here; export it before using the profile, or use --ask-key\n", p.KeyEnv)
	}
	return err
}

func (a *app) profileKeyCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "key NAME",
		Short: "Replace the API key that the vault holds for a profile",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := a.Core().Profiles.Find(args[0])
			if err == nil && !p.KeyInVault {
				err = fmt.Errorf("the profile %s keeps no key in the vault; `hearth profile set` with --ask-key puts one there", p.Name)
			}
			if err != nil {
				return err
			}
			return a.saveProfile(cmd, &profileFlags{cmd: cmd, given: profile.Profile{KeyInVault: true}}, p, p.Name)
		},
	}
}
