package privacycmd

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"hearth/cmd/hearth/internal/console"
	"hearth/inference/mask"
	"hearth/inference/mask/secretfile"
	"hearth/store/policy"
)

func (a *app) maskCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mask",
		Short: "Copy standard input with secrets masked, as a cloud model would get it",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := policy.InForce().Err; err != nil {
				return fmt.Errorf("your organisation's rules for masking cannot be read; ask your administrator to fix %w", err)
			}
			text, err := console.ReadPiped(cmd.InOrStdin())
			if err != nil {
				return err
			}
			gateway := a.Core().Gateway
			gateway.ReadSecrets(cmd.Context())
			masker, err := gateway.Masker()
			if err != nil {
				return err
			}
			masker.Known = new(mask.Known)
			secretfile.ReadFolder(masker.Known, ".")
			_, err = io.WriteString(cmd.OutOrStdout(), masker.Text(text))
			if masker.Count > 0 && console.IsTerminal(cmd.ErrOrStderr()) {
				fmt.Fprintln(cmd.ErrOrStderr(), "hearth: secrets masked:", masker.Count)
			}
			return err
		},
	}
}
