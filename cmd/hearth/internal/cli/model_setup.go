package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"hearth/inference"
	"hearth/inference/gateway"
	"hearth/inference/profile"
	"hearth/inference/setup"
)

func (a *app) modelSetupCommand() *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:   "setup",
		Short: "Download a model that suits this computer, or take one from disk, as the default",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			p, err := a.offerModel(a.interruptible(cmd), cmd, yes)
			if err != nil {
				return err
			}
			return a.reportModel(cmd.OutOrStdout(), p)
		},
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "download without asking")
	return cmd
}

// resolveProfile is Gateway.Resolve, except that a user at a terminal who has
// no profile yet is offered a first model.
func (a *app) resolveProfile(ctx context.Context, cmd *cobra.Command, name string) (gateway.Target, error) {
	target, err := a.core().Gateway.Resolve(name)
	if !errors.Is(err, inference.ErrNoProfile) || !isTerminalFile(cmd.InOrStdin()) {
		return target, err
	}
	fmt.Fprintln(cmd.ErrOrStderr(), "No model is set up yet.")
	p, err := a.offerModel(ctx, cmd, false)
	if err == nil {
		err = a.reportModel(cmd.ErrOrStderr(), p)
	}
	if err != nil {
		return target, err
	}
	return a.core().Gateway.Resolve(p.Name)
}

func (a *app) offerModel(ctx context.Context, cmd *cobra.Command, accepted bool) (profile.Profile, error) {
	offer, out := setup.Recommend(), cmd.ErrOrStderr()
	// Opening the store first keeps a damaged one from wasting a download.
	if _, err := a.core().Profiles.Models(); err != nil {
		return profile.Profile{}, err
	}
	a.warnOfRuntime(out)
	fmt.Fprintf(out, "Hearth recommends %s (about %s, from %s on Hugging Face).\nIt runs on this computer and needs no account.\n",
		offer.Title, humanize.Bytes(offer.AboutBytes), offer.Repository)
	for answers := bufio.NewReader(cmd.InOrStdin()); !accepted; {
		fmt.Fprint(out, "Download it? [y/N, or the path of a GGUF file] ")
		answer, err := readAnswer(ctx, answers)
		if err != nil {
			fmt.Fprintln(out)
		}
		switch strings.ToLower(answer) {
		case "y", "yes":
			accepted = true
		case "", "n", "no":
			return profile.Profile{}, exitError{exitDeclined, errors.New("nothing was downloaded; `hearth model setup --yes` downloads the model, " +
				"`hearth model import FILE` takes one from disk, and `hearth profile add` a server")}
		default:
			p, err := a.core().Installer.Import(setup.TypedPath(answer, ""), "")
			if err == nil {
				return p, a.core().Profiles.SetDefault(p.Name)
			} else if !isTerminalFile(cmd.InOrStdin()) {
				return p, err
			}
			fmt.Fprintln(out, "hearth:", err)
		}
	}
	return a.downloadModel(ctx, out, offer)
}

// readAnswer gives up when ctx ends, since a read of the terminal does not.
func readAnswer(ctx context.Context, in *bufio.Reader) (string, error) {
	type result struct {
		line string
		err  error
	}
	read := make(chan result, 1)
	go func() {
		line, err := in.ReadString('\n')
		read <- result{line, err}
	}()
	select {
	case r := <-read:
		return strings.TrimSpace(r.line), r.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func (a *app) downloadModel(ctx context.Context, out io.Writer, offer setup.Offer) (profile.Profile, error) {
	status := newStatusLine(out)
	tenth := int64(-1)
	p, err := a.core().Installer.Download(ctx, offer, func(now setup.Progress) {
		if tenth < 0 && now.Licence != "" {
			fmt.Fprintf(out, "Its licence is %s.\n", inertText(now.Licence))
		}
		percent := now.Done * 100 / now.Total
		line := fmt.Sprintf("Downloading: %d%%, %s of %s", percent, humanize.Bytes(uint64(now.Done)), humanize.Bytes(uint64(now.Total)))
		if status.show(line); !status.terminal && percent/10 != tenth {
			fmt.Fprintln(out, line)
		}
		tenth = percent / 10
	})
	status.clear()
	if errors.Is(err, context.Canceled) {
		err = errors.New("the download was interrupted; `hearth model setup` resumes it")
	}
	return p, err
}
