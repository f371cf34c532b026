package modelcmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/cmd/hearth/internal/console"
	"hearth/inference/profile"
	"hearth/inference/setup"
	"hearth/internal/sanitize"
)

func (a *app) modelSearchCommand() *cobra.Command {
	var mlx bool
	var limit int
	cmd := &cobra.Command{
		Use:   "search WORDS… | OWNER/NAME",
		Short: "Search Hugging Face, or show a repository's quantisations and how each fits",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if limit < 1 || limit > 1000 {
				return cmdutil.UsageError(errors.New("--limit takes 1 to 1000"))
			}
			ctx, words := a.Interruptible(cmd), strings.Join(args, " ")
			if len(args) == 1 && strings.Contains(strings.Trim(words, "/"), "/") {
				return a.listVariants(ctx, cmd, words)
			}
			hits, err := a.Core().Installer.Search(ctx, words, mlx, limit)
			if err != nil {
				return err
			} else if len(hits) == 0 {
				return fmt.Errorf("no model's name holds %q; try fewer words", words)
			}
			table := console.NewTable(cmd.OutOrStdout())
			fmt.Fprintln(table, "REPOSITORY\tDOWNLOADS\tLICENCE\tACCESS")
			for _, hit := range hits {
				access := "open"
				if hit.Gated {
					access = "gated"
				}
				fmt.Fprintf(table, "%s\t%s\t%s\t%s\n",
					hit.Repository, humanize.Comma(hit.Downloads), sanitize.Strip(cmp.Or(hit.Licence, "-")), access)
			}
			return table.Flush()
		},
	}
	cmd.Flags().BoolVar(&mlx, "mlx", false, "search MLX models, for Apple Silicon")
	cmd.Flags().IntVar(&limit, "limit", 20, "show at most `N` repositories")
	return cmd
}

func (a *app) listVariants(ctx context.Context, cmd *cobra.Command, reference string) error {
	repository, _ := setup.SplitReference(reference)
	listing, err := a.Core().Installer.Browse(ctx, repository)
	if err != nil {
		return err
	}
	table := console.NewTable(cmd.OutOrStdout())
	fmt.Fprintln(table, "QUANT\tSIZE\tFILES\tMEMORY\tCONTEXT\tFIT")
	for _, c := range listing.Variants {
		fmt.Fprintf(table, "%s\t%s\t%d\t%s\t%d\t%s\n",
			sanitize.Strip(c.Quantisation), setup.Bytes(c.Size), len(c.Files), setup.Bytes(c.Need), c.Context, c.Fit)
	}
	err = table.Flush()
	fmt.Fprintf(cmd.ErrOrStderr(), "Its licence is %s. `hearth model pull %s:QUANT` downloads one.\n",
		licenceOf(listing.Licence), repository)
	if listing.Gated {
		fmt.Fprintln(cmd.ErrOrStderr(), "It is gated: accept the terms on its page, and give Hearth a token with `hearth model token`.")
	}
	return err
}

func licenceOf(name string) string { return sanitize.Strip(cmp.Or(name, "not stated")) }

func exactSize(size int64) string {
	return fmt.Sprintf("%s (%s bytes)", setup.Bytes(size), humanize.Comma(size))
}

func describeCandidate(out io.Writer, c setup.Candidate) {
	fmt.Fprintf(out, "%s: %s. Its licence is %s.\n",
		sanitize.Strip(strings.TrimSpace(c.Label()+" "+c.Quantisation)), exactSize(c.Size), licenceOf(c.Licence))
	if c.Fit != "" {
		fmt.Fprintf(out, "  It %s: %s.\n", c.Requirements(), c.Fit)
	}
}

func (a *app) unfinished(name string) (setup.Unfinished, bool) {
	for _, u := range a.Core().Installer.Unfinished() {
		if u.Name == name || strings.EqualFold(name, u.Repository+":"+u.Quantisation) {
			return u, true
		}
	}
	return setup.Unfinished{}, false
}

func (a *app) modelPullCommand() *cobra.Command {
	var name string
	var force bool
	cmd := &cobra.Command{
		Use:   "pull REPO[:QUANT]",
		Short: "Download a model from Hugging Face; Ctrl+C pauses, and the same command resumes",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := profile.CheckName(cmp.Or(name, "any")); err != nil {
				return cmdutil.UsageError(err)
			}
			ctx, out := a.Interruptible(cmd), cmd.ErrOrStderr()
			c, err := a.wanted(ctx, args[0], force)
			if err != nil {
				return err
			}
			c.Name = cmp.Or(name, c.Name)
			describeCandidate(out, c)
			meter := newDownloadMeter(out)
			p, err := a.Core().Installer.Pull(ctx, c, meter.show)
			meter.clear()
			if errors.Is(err, context.Canceled) {
				return fmt.Errorf("the download is paused; `hearth model pull %s` resumes it, and `hearth model "+
					"remove %[1]s` cancels it", c.Name)
			} else if err != nil {
				return err
			}
			a.warnOfRuntime(out, p)
			return a.reportModel(cmd.OutOrStdout(), p)
		},
	}
	cmd.Flags().StringVar(&name, "name", "", "the model's `NAME`; the repository's and the quantisation's by default")
	cmd.Flags().BoolVar(&force, "force", false, "download a model that is too big for this computer")
	return cmd
}

func (a *app) wanted(ctx context.Context, reference string, force bool) (setup.Candidate, error) {
	if u, ok := a.unfinished(reference); ok {
		return u.Candidate, nil
	}
	repository, quantisation := setup.SplitReference(reference)
	listing, err := a.Core().Installer.Browse(ctx, repository)
	if err != nil {
		return setup.Candidate{}, err
	}
	c, err := listing.Pick(quantisation)
	if err != nil || force {
		return c, err
	}
	if tooBig, ok := errors.AsType[*setup.TooBigError](listing.Check(c)); ok {
		next := "--force downloads it anyway"
		if other := tooBig.Instead; other.Repository != "" {
			next = fmt.Sprintf("`hearth model pull %s:%s` gets that, and --force this one", other.Repository, other.Quantisation)
		}
		return c, errors.New(sanitize.Strip(tooBig.Error() + " " + next))
	}
	return c, nil
}

// downloadMeter rewrites one line on a terminal, and elsewhere prints one for each tenth.
type downloadMeter struct {
	out    io.Writer
	status *console.StatusLine
	pace   setup.Pace
	tenth  int64
}

func newDownloadMeter(out io.Writer) *downloadMeter {
	return &downloadMeter{out: out, status: console.NewStatusLine(out), tenth: -1}
}

func (m *downloadMeter) show(now setup.Progress) {
	percent := now.Done * 100 / max(now.Total, 1)
	line := fmt.Sprintf("Downloading: %d%%, %s", percent, m.pace.Describe(now, time.Now()))
	m.status.Show(line)
	if !m.status.IsTerminal && percent/10 != m.tenth {
		fmt.Fprintln(m.out, line)
	}
	m.tenth = percent / 10
}

func (m *downloadMeter) clear() { m.status.Clear() }

func (a *app) modelTokenCommand() *cobra.Command {
	var forget bool
	cmd := &cobra.Command{
		Use:   "token",
		Short: "Keep a Hugging Face token in the vault, for gated models; it is asked for, or read from a pipe",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if forget {
				return a.Core().Vault.Delete(setup.TokenName)
			}
			ctx := a.Interruptible(cmd)
			token, err := console.AskOrReadSecret(ctx, cmd.InOrStdin(), "Hugging Face token")
			if err == nil {
				err = a.Core().Installer.SetToken(ctx, token)
			}
			if err == nil {
				fmt.Fprintln(cmd.OutOrStdout(), "The token is in the vault.")
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&forget, "forget", false, "delete the token")
	return cmd
}
