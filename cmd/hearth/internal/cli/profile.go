package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"hearth/inference"
	"hearth/inference/profile"
	"hearth/internal/ask"
	"hearth/store/vault"
)

// commandGroup makes an unknown subcommand wrong usage, where cobra would print
// the help and succeed.
func commandGroup(use, short string, commands ...*cobra.Command) *cobra.Command {
	group := &cobra.Command{
		Use: use, Short: short, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	group.AddCommand(commands...)
	return group
}

func (a *app) profileCommand() *cobra.Command {
	return commandGroup("profile", "Manage the models and servers that requests go to", a.profileAddCommand(), &cobra.Command{
		Use:   "list",
		Short: "List the profiles, the default first",
		Args:  cobra.NoArgs,
		RunE:  a.listProfiles,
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
			if err := a.core().Profiles.SetDefault(args[0]); err != nil {
				return err
			}
			return a.reportDefault(cmd.OutOrStdout())
		},
	}, &cobra.Command{
		Use:   "key NAME",
		Short: "Replace the API key that the vault holds for a profile",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := a.core().Profiles.Find(args[0])
			if err == nil && !p.KeyInVault {
				err = fmt.Errorf("the profile %s keeps no key in the vault; remove it, and add it again with --ask-key", p.Name)
			}
			if err != nil {
				return err
			}
			return a.saveKey(cmd, p)
		},
	}, &cobra.Command{
		Use:   "remove NAME",
		Short: "Delete a profile",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := a.core().Profiles.Remove(args[0]); err != nil {
				return err
			}
			if err := a.core().Vault.Delete(profile.Profile{Name: args[0]}.KeyName()); err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Removed the profile %s.\n", args[0])
			return a.reportDefault(cmd.OutOrStdout())
		},
	})
}

func (a *app) profileAddCommand() *cobra.Command {
	p := profile.Profile{Provider: profile.OpenAI}
	var local string
	cmd := &cobra.Command{
		Use:   "add NAME (--url BASE_URL --model ID | --local MODEL)",
		Short: "Add an OpenAI-compatible server, or an imported model",
		Example: "  hearth profile add ollama --url http://localhost:11434/v1 --model qwen3.5 --trusted\n" +
			"  hearth profile add cloud --url https://api.example.com/v1 --model ID --key-env EXAMPLE_API_KEY",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if p.Name = args[0]; cmd.Flags().Changed("local") {
				p.Provider, p.Model = profile.Local, local
			}
			if err := p.Check(); err != nil {
				return usageError(err)
			}
			if p.Trusted && !p.Loopback() {
				p.Trusted = false
				fmt.Fprintln(cmd.ErrOrStderr(), "hearth: --trusted only applies to a server on this computer, so secrets stay masked")
			}
			if err := a.core().Profiles.Add(p); err != nil {
				return err
			}
			if p.KeyInVault {
				if err := a.saveKey(cmd, p); err != nil {
					return errors.Join(fmt.Errorf("the profile was not added: %w", err), a.core().Profiles.Remove(p.Name))
				}
			}
			if p.KeyEnv != "" && os.Getenv(p.KeyEnv) == "" {
				fmt.Fprintln(cmd.ErrOrStderr(), "hearth: the variable named by --key-env is not set here; export it before using the profile")
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Added the profile %s.\n", p.Name)
			return a.reportDefault(cmd.OutOrStdout())
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&p.URL, "url", "", "the server's `BASE_URL`, which usually ends in /v1")
	flags.StringVar(&p.Model, "model", "", "the server's `ID` for the model")
	flags.StringVar(&p.KeyEnv, "key-env", "", "the environment `VARIABLE` that holds the key")
	flags.BoolVar(&p.KeyInVault, "ask-key", false, "ask for the key, or read it from a pipe, and keep it in the vault")
	flags.BoolVar(&p.Trusted, "trusted", false, "the server is on this computer and runs the model itself, so mask nothing")
	flags.StringVar(&local, "local", "", "the name of an imported `MODEL`")
	flags.IntVar(&p.ContextSize, "context", 0, "the model's context size, in `TOKENS`")
	cmd.MarkFlagsOneRequired("url", "local")
	cmd.MarkFlagsRequiredTogether("url", "model")
	cmd.MarkFlagsMutuallyExclusive("key-env", "ask-key")
	for _, flag := range []string{"url", "key-env", "ask-key", "trusted"} {
		cmd.MarkFlagsMutuallyExclusive("local", flag)
	}
	return cmd
}

func (a *app) saveKey(cmd *cobra.Command, p profile.Profile) (err error) {
	ctx := a.interruptible(cmd)
	var typed ask.Answer
	if isTerminalFile(cmd.InOrStdin()) {
		typed, err = ask.From(ctx).Ask(ctx, ask.Question{Kind: ask.Secret, Title: "API key for " + p.Name})
	} else {
		var piped []byte
		piped, err = io.ReadAll(io.LimitReader(transform.NewReader(cmd.InOrStdin(), unicode.BOMOverride(transform.Nop)), vault.MaxSecret+1))
		typed.Text = string(piped)
	}
	if words := strings.Fields(typed.Text); err == nil && len(words) == 1 {
		return a.core().Vault.Put(ctx, p.KeyName(), words[0])
	}
	return cmp.Or(err, errors.New("give the key alone, as one word"))
}

func (a *app) reportDefault(out io.Writer) error {
	p, err := a.core().Profiles.Find("")
	switch {
	case errors.Is(err, inference.ErrNoProfile):
		_, err = fmt.Fprintln(out, "No profile is left.")
	case err == nil:
		_, err = fmt.Fprintf(out, "The default profile is %s.\n", p.Name)
	}
	return err
}

func (a *app) listProfiles(cmd *cobra.Command, _ []string) error {
	all, err := a.core().Profiles.List()
	if err != nil {
		return err
	}
	if len(all) == 0 {
		fmt.Fprintln(cmd.ErrOrStderr(), "hearth:", inference.ErrNoProfile)
		return nil
	}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "  NAME\tMODEL\tWHERE\tKEY\tSECRETS")
	for i, p := range all {
		mark, where, key, secrets := " ", p.URL, "-", "masked"
		if i == 0 {
			mark = "*"
		}
		if p.Provider == profile.Local {
			where = "local"
		}
		if p.KeyEnv != "" {
			key = "$" + p.KeyEnv
		} else if p.KeyInVault {
			key = "vault"
		}
		if !p.Masked() {
			secrets = "not masked"
		}
		fmt.Fprintf(table, "%s %s\t%s\t%s\t%s\t%s\n", mark, p.Name, p.Model, where, key, secrets)
	}
	return table.Flush()
}

func (a *app) testProfile(cmd *cobra.Command, args []string) error {
	target, err := a.core().Gateway.Resolve(append(args, "")[0])
	if err != nil {
		return err
	}
	status := newStatusLine(cmd.ErrOrStderr())
	start := time.Now()
	_, err = a.core().Gateway.Chat(a.interruptible(cmd), inference.Request{
		Profile:   target.Profile.Name,
		Messages:  []inference.Message{{Role: inference.User, Content: "Reply with the word OK."}},
		MaxTokens: 32, SkipThinking: true,
	}, func(e inference.Event) {
		if e.Kind == inference.EventStatus {
			status.show(e.Text + "…")
		}
	})
	status.clear()
	if err != nil {
		return explainCancel(err)
	}
	fmt.Fprintf(cmd.OutOrStdout(), "%s: ok, %s answered in %.1f s\n", target.Profile.Name, target.Profile.Model, time.Since(start).Seconds())
	return nil
}
