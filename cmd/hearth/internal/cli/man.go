package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const manEnding = `.SH EXIT STATUS
0 done, 1 failed or blocked, 2 wrong usage, 3 an approval was declined or could not be asked.
.SH ENVIRONMENT
.TP
.B HEARTH_HOME
One folder for all of Hearth's settings and data.
.SH FILES
.TP
.I ~/.config/hearth/config.toml
The settings; see \fBhearth config\fR.
.TP
.I ~/.local/share/hearth
Records, the vault and models.
.TP
.I /etc/hearth/policy.toml
The administrator's policy; see \fBhearth policy\fR.
.SH SEE ALSO
\fBhearth manual\fR, or F1 in the window, shows the whole manual.
`

// manCommand builds the man page from the commands' help texts, so that the two always agree.
func manCommand() *cobra.Command {
	return &cobra.Command{Use: "man", Short: "Print the man page", Hidden: true, Args: cobra.NoArgs, RunE: printManPage}
}

func printManPage(cmd *cobra.Command, _ []string) error {
	var page strings.Builder
	root := cmd.Root()
	fmt.Fprintf(&page, ".TH HEARTH 1 \"\" \"Hearth %s\"\n.nh\n.ad l\n.SH NAME\nhearth \\- %s\n.SH SYNOPSIS\n%s\n.br\n"+
		"hearth COMMAND ...\n.SH DESCRIPTION\n", release, roff(root.Short), roff(root.Use))
	describeInRoff(&page, root)
	page.WriteString(".SH COMMANDS\n")
	for _, sub := range below(root) {
		fmt.Fprintf(&page, ".SS %s\n", roff(sub.Parent().CommandPath()+" "+sub.Use))
		describeInRoff(&page, sub)
	}
	_, err := fmt.Fprint(cmd.OutOrStdout(), page.String(), manEnding)
	return err
}

// below lists all subcommands of a command, parents before their children.
func below(parent *cobra.Command) (all []*cobra.Command) {
	for _, cmd := range parent.Commands() {
		if cmd.IsAvailableCommand() {
			all = append(append(all, cmd), below(cmd)...)
		}
	}
	return all
}

func describeInRoff(page *strings.Builder, cmd *cobra.Command) {
	page.WriteString(strings.ReplaceAll(roff(cmp.Or(cmd.Long, cmd.Short)), "\n\\&\n", "\n.PP\n") + "\n")
	if cmd.Example != "" {
		fmt.Fprintf(page, ".PP\n.nf\n%s\n.fi\n", roff(cmd.Example))
	}
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		value, usage := pflag.UnquoteUsage(f)
		name := "--" + f.Name
		if f.Shorthand != "" {
			name = "-" + f.Shorthand + ", " + name
		}
		if !f.Hidden && f.Name != "help" {
			fmt.Fprintf(page, ".TP\n\\fB%s\\fR \\fI%s\\fR\n%s\n", roff(name), roff(value), roff(usage))
		}
	})
}

// roff escapes text for a man page, so that nothing is read as a request, and hyphens and quotes can be copied.
func roff(text string) string {
	return `\&` + strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, `"`, `\(dq`, "`", `\(ga`, "…", "...", "\n", "\n\\&").Replace(text)
}
