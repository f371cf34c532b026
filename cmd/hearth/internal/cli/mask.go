package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"hearth/inference/mask"
	"hearth/inference/mask/secretfile"
	"hearth/store/policy"
)

// maxPiped bounds input that is read whole, so that an endless pipe is refused.
const maxPiped = 256 << 20

func (a *app) maskCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mask",
		Short: "Copy standard input with secrets masked, as a cloud model would get it",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := policy.InForce().Err; err != nil {
				return fmt.Errorf("your organisation's rules for masking cannot be read; ask your administrator to mend %w", err)
			}
			text, err := readPiped(cmd.InOrStdin())
			if err != nil {
				return err
			}
			gateway := a.core().Gateway
			gateway.ReadSecrets(cmd.Context())
			masker, err := gateway.Masker()
			if err != nil {
				return err
			}
			masker.Known = new(mask.Known)
			secretfile.ReadFolder(masker.Known, ".")
			_, err = io.WriteString(cmd.OutOrStdout(), masker.Text(text))
			if masker.Count > 0 && isTerminalFile(cmd.ErrOrStderr()) {
				fmt.Fprintln(cmd.ErrOrStderr(), "hearth: secrets masked:", masker.Count)
			}
			return err
		},
	}
}

// readPiped decodes UTF-16 with a byte order mark, where secrets would hide.
// It reads into blocks, because one buffer that grows would take several times the limit.
func readPiped(in io.Reader) (string, error) {
	const blockSize = 256 << 10
	decoded := transform.NewReader(in, unicode.BOMOverride(transform.Nop))
	buffer := make([]byte, 32<<10)
	var blocks []string
	for size := int64(0); size <= maxPiped; {
		var block strings.Builder
		block.Grow(blockSize)
		n, err := io.CopyBuffer(&block, io.LimitReader(decoded, blockSize), buffer)
		if err != nil {
			return "", fmt.Errorf("cannot read standard input: %w", err)
		}
		if n == 0 {
			return strings.Join(blocks, ""), nil
		}
		blocks = append(blocks, block.String())
		size += n
	}
	return "", fmt.Errorf("standard input is over the limit of %d MiB; narrow it with tail or grep", maxPiped>>20)
}
