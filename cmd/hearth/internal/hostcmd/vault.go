package hostcmd

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/internal/ask"
	"hearth/internal/sanitize"
	"hearth/store/vault"
)

func (a *app) vaultCommand() *cobra.Command {
	return cmdutil.Group("vault", "Manage the passwords, passphrases and API keys that Hearth keeps", &cobra.Command{
		Use:   "list",
		Short: "List the names of the secrets",
		Args:  cobra.NoArgs,
		RunE:  a.listSecrets,
	}, &cobra.Command{
		Use:   "remove NAME",
		Short: "Forget one secret",
		Args:  cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			names, err := a.Core().Vault.Names()
			if err == nil && !slices.Contains(names, args[0]) {
				err = fmt.Errorf("%s: %w; `hearth vault list` shows them", args[0], vault.ErrNotFound)
			}
			if err != nil {
				return err
			}
			return a.Core().Vault.Delete(args[0])
		},
	}, &cobra.Command{
		Use:   "lock",
		Short: "Make every open window unlock the vault anew",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return a.Core().Vault.Lock() },
	}, &cobra.Command{
		Use:   "password",
		Short: "Change the master password, or use one in place of the keychain",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := a.Core().Vault.ChangePassword(a.Interruptible(cmd)); err != nil {
				return fmt.Errorf("the master password is unchanged: %w", err)
			}
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "The master password is set.")
			return err
		},
	}, a.vaultResetCommand())
}

func (a *app) listSecrets(cmd *cobra.Command, _ []string) error {
	names, err := a.Core().Vault.Names()
	if err != nil {
		return err
	}
	for _, name := range names {
		fmt.Fprintln(cmd.OutOrStdout(), sanitize.Strip(name))
	}
	protection, err := a.Core().Vault.Protection()
	if protection == vault.None {
		fmt.Fprintln(cmd.ErrOrStderr(), "There is no vault yet. It is made when you first let Hearth keep a password or a key.")
	} else if err == nil {
		fmt.Fprintf(cmd.ErrOrStderr(), "The vault is guarded by the %s.\n", protection)
	}
	return err
}

func (a *app) vaultResetCommand() *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:   "reset",
		Short: "Delete the vault and all its secrets, when its password is lost",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if ctx := a.Interruptible(cmd); !yes {
				question := ask.Question{
					Title: "Delete every secret in the vault?",
					Text:  "If the keychain guards it, earlier backups lose their secrets too.",
				}
				if _, err := ask.From(ctx).Ask(ctx, question); err != nil {
					return cmdutil.ExitError{
						Status: cmdutil.ExitDeclined, Err: fmt.Errorf("nothing was deleted (%w); --yes answers the question", err),
					}
				}
			}
			return a.Core().Vault.Reset()
		},
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	return cmd
}
