package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"hearth/cmd/hearth/internal/console"
	"hearth/vt"
)

func (a *app) replayCommand() *cobra.Command {
	size := gridSize{80, 24}
	cmd := &cobra.Command{
		Use:   "replay [--size COLSxROWS] FILE",
		Short: "Print the screen that a recording of terminal output leaves",
		Long: "Prints one line a row, a wide character once, with trailing blanks cut.\n" +
			"FILE holds the raw bytes that a program wrote; - is standard input.",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			recording, err := console.OpenInput(cmd, args[0])
			if err != nil {
				return fmt.Errorf("cannot read the recording: %w", err)
			}
			defer recording.Close()
			term := vt.New(size.cols, size.rows, vt.Options{})
			if _, err := io.Copy(term, recording); err != nil {
				return fmt.Errorf("cannot read the recording: %w", err)
			}
			_, err = io.WriteString(cmd.OutOrStdout(), term.ScreenText())
			return err
		},
	}
	cmd.Flags().Var(&size, "size", "the size of the grid")
	return cmd
}
