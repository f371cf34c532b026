package agentcmd

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"hearth/agentcore/gate"
	"hearth/internal/bom"
)

func (a *app) explainCommand() *cobra.Command {
	var powerShell bool
	cmd := &cobra.Command{
		Use:   "explain [COMMAND]",
		Short: "Say whether the agent would run a command unasked, without running it",
		Long: "Prints read-only, ask or refuse, a tab, and the reason.\n" +
			"With no argument it prints one line for each line of standard input.",
		Example: "  hearth explain 'find . -name core -delete'\n  hearth explain < commands.txt",
		RunE: func(cmd *cobra.Command, args []string) error {
			check := gate.Check
			if powerShell {
				check = gate.CheckPowerShell
			}
			if len(args) == 0 {
				return explainLines(cmd.OutOrStdout(), check, cmd.InOrStdin())
			}
			return explain(cmd.OutOrStdout(), check, strings.Join(args, " "))
		},
	}
	cmd.Flags().BoolVar(&powerShell, "powershell", runtime.GOOS == "windows", "judge it as PowerShell, and not as a POSIX shell's")
	cmd.Flags().SetInterspersed(false) // in `hearth explain ls -l` the flag is ls's
	return cmd
}

func explain(w io.Writer, check func(string) gate.Verdict, command string) error {
	verdict := check(command)
	_, err := fmt.Fprintf(w, "%s\t%s\n", verdict.Level, verdict.Reason)
	return err
}

func explainLines(w io.Writer, check func(string) gate.Verdict, r io.Reader) error {
	// A line that overfills the buffer is over the gate's limit, so its start is enough.
	lines := bufio.NewReaderSize(bom.NewReader(r), 2*gate.MaxCommandBytes)
	for continued := false; ; {
		line, more, err := lines.ReadLine()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("reading standard input: %w", err)
		}
		if !continued {
			if err := explain(w, check, string(line)); err != nil {
				return err
			}
		}
		continued = more
	}
}
