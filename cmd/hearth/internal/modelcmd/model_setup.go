package modelcmd

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/cmd/hearth/internal/console"
	"hearth/inference"
	"hearth/inference/gateway"
	"hearth/inference/setup"
	"hearth/internal/ask"
	"hearth/internal/sanitize"
	"hearth/internal/system"
	"hearth/store/policy"
)

// assistant is the setup assistant at a terminal.
type assistant struct {
	*app
	cmd     *cobra.Command
	answers *bufio.Reader
	survey  setup.Survey
	wizard  profileWizard
	// The flags.
	yes, fromDisk           bool
	text, coding, embedding string
}

func (a *app) modelSetupCommand() *cobra.Command {
	s := &assistant{app: a}
	cmd := &cobra.Command{
		Use:   "setup",
		Short: "Choose models that suit this computer, install and test them, and give them their roles",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			s.cmd = cmd
			return s.run(a.Interruptible(cmd), cmd.OutOrStdout())
		},
	}
	flags := cmd.Flags()
	flags.BoolVarP(&s.yes, "yes", "y", false, "install without asking")
	flags.BoolVar(&s.fromDisk, "from-disk", false, "take only models that are on this computer already")
	for role, name := range map[string]*string{"text": &s.text, "coding": &s.coding, "embedding": &s.embedding} {
		flags.StringVar(name, role, "", "the "+role+" `MODEL`: a name from the catalogue or from disk, a file, or none")
	}
	return cmd
}

// ResolveProfile is Gateway.Resolve, except that a user at a terminal who has
// no profile yet is offered a first model.
func ResolveProfile(ctx context.Context, a *cmdutil.App, cmd *cobra.Command, name string) (gateway.Target, error) {
	target, err := a.Core().Gateway.Resolve(name)
	if !errors.Is(err, inference.ErrNoProfile) || !console.IsTerminal(cmd.InOrStdin()) {
		return target, err
	}
	if err := policy.InForce().Check(policy.AI, policy.NewProfiles); err != nil {
		return target, fmt.Errorf("no model is set up, and %w", err)
	}
	fmt.Fprintln(cmd.ErrOrStderr(), "No model is set up yet.")
	first := &assistant{app: &app{a}, cmd: cmd, coding: "none", embedding: "none"}
	if err := first.run(ctx, cmd.ErrOrStderr()); err != nil {
		return target, err
	}
	return a.Core().Gateway.Resolve("")
}

var errSetupDeclined = cmdutil.ExitError{Status: cmdutil.ExitDeclined,
	Err: errors.New("nothing was downloaded; `hearth model setup --yes` downloads the model, " +
		"`hearth model import FILE` takes one from disk, and `hearth profile add` a server")}

// errProfileAdded ends the choice of a model, since the user took a server, a tool or a cloud.
var errProfileAdded = errors.New("a profile was added")

func (s *assistant) run(ctx context.Context, results io.Writer) (err error) {
	in, out := s.Core().Installer, s.cmd.ErrOrStderr()
	s.answers = bufio.NewReader(s.cmd.InOrStdin())
	if s.survey, err = in.Survey(ctx); err != nil {
		return err
	}
	picks, err := s.choose(ctx, out)
	if errors.Is(err, errProfileAdded) {
		return s.reportDefault(results)
	}
	if err != nil {
		return err
	}
	// Choosing a file of one's own does not count as consent to download anything.
	own := picks.Text
	onlyOwnFile := own != nil && own.Path != "" && picks == (setup.Picks{Text: own})
	if !s.yes && onlyOwnFile && s.survey.Runtime != nil && !own.MLX {
		p, err := in.Pull(ctx, *own, nil)
		if err != nil {
			return err
		}
		fmt.Fprintln(out, "hearth: it is not tested yet:", s.survey.Runtime)
		return s.reportModel(results, p)
	}
	plan, err := in.Review(ctx, picks)
	if err != nil {
		return err
	}
	plan = in.WithFasterRuntime(ctx, plan)
	describePlan(out, plan)
	if plan.Download > 0 && !s.yes && console.IsTerminal(s.cmd.InOrStdin()) {
		fmt.Fprint(out, "Install? [Y/n] ")
		if answer, err := console.ReadLine(ctx, s.answers); err != nil || answer != "" && !console.IsYes(answer) {
			return errSetupDeclined
		}
	}
	meter := newDownloadMeter(out)
	done, err := in.Install(ctx, plan, func(step setup.Step) {
		switch {
		case step.Passed != nil:
			meter.clear()
			reportResult(results, *step.Passed)
		case step.Testing:
			meter.status.Show("Testing " + sanitize.Strip(step.Title))
		default:
			meter.show(step.Progress)
		}
	})
	meter.clear()
	if errors.Is(err, context.Canceled) {
		return errors.New("the set-up was interrupted; `hearth model setup` resumes it")
	} else if err != nil || done[0].Model.Embeds {
		return err
	}
	return s.reportDefault(results)
}

func (s *assistant) choose(ctx context.Context, out io.Writer) (picks setup.Picks, err error) {
	picks = s.survey.Recommended
	if s.fromDisk || s.Settings.Config.Privacy.Offline || !policy.InForce().Allows(policy.Downloads) {
		picks = s.survey.WithoutNetwork()
	}
	for slot, name := range map[**setup.Candidate]string{&picks.Text: s.text, &picks.Coding: s.coding, &picks.Embedding: s.embedding} {
		if name != "" {
			if *slot, err = s.find(name); err != nil {
				return picks, err
			}
		}
	}
	existing, choices := s.findExisting(ctx), "y/N, a number"
	if picks == (setup.Picks{}) && existing == "" {
		return picks, errNothingChosen
	}
	s.describe(out, picks)
	if existing != "" {
		fmt.Fprint(out, "\nOr use what you have:\n", existing, "\n")
		choices += ", a letter"
	}
	for !s.yes {
		fmt.Fprintf(out, "Set this up? [%s, or the path of a GGUF file] ", choices)
		answer, err := console.ReadLine(ctx, s.answers)
		if err != nil {
			fmt.Fprintln(out)
		}
		if found, ok := s.wizard.ways[strings.ToLower(answer)]; ok {
			if err = s.wizard.run(ctx, found); err == nil {
				return picks, errProfileAdded
			} else if ctx.Err() != nil || errors.Is(err, ask.ErrCancelled) {
				return picks, errSetupDeclined
			}
			fmt.Fprintln(out, "hearth: the profile was not added:", sanitize.Strip(err.Error()))
			continue
		}
		if console.IsYes(answer) && picks == (setup.Picks{}) {
			return picks, errNothingChosen
		}
		if console.IsYes(answer) {
			break
		} else if answer == "" || strings.EqualFold(answer, "n") || strings.EqualFold(answer, "no") {
			return picks, errSetupDeclined
		}
		other, err := s.find(answer)
		switch {
		case err != nil && !console.IsTerminal(s.cmd.InOrStdin()):
			return picks, err
		case err != nil:
			fmt.Fprintln(out, "hearth:", err)
		case other == nil:
			return picks, errSetupDeclined
		case other.Embeds:
			return setup.Picks{Embedding: other}, nil
		default:
			return setup.Picks{Text: other}, nil
		}
	}
	return picks, nil
}

var errNothingChosen = errors.New("no model is chosen or on this computer. " +
	"Without a network, copy a GGUF file here and run `hearth model setup --text FILE`; " +
	"`hearth model runtime import ARCHIVE` installs llama-server")

// findExisting lists the servers, tools and keys that could serve as a first profile, if a user is there to choose.
func (s *assistant) findExisting(ctx context.Context) string {
	_, err := s.Core().Profiles.Find("")
	if s.yes || s.fromDisk || s.text != "" || !errors.Is(err, inference.ErrNoProfile) || !console.IsTerminal(s.cmd.InOrStdin()) {
		return ""
	}
	s.wizard = profileWizard{app: s.app, cmd: s.cmd, answers: s.answers}
	return s.wizard.discover(ctx)
}

// find takes a candidate's number or name, a path, or "none".
func (s *assistant) find(typed string) (*setup.Candidate, error) {
	if n, err := strconv.Atoi(typed); err == nil && n >= 1 && n <= len(s.survey.Candidates) {
		return &s.survey.Candidates[n-1], nil
	}
	if c := s.survey.Named(typed); c != nil || typed == "none" {
		return c, nil
	}
	c, err := s.Core().Installer.Inspect(system.TypedPath(typed, ""), s.survey.Computer)
	return &c, err
}

func (s *assistant) describe(out io.Writer, picks setup.Picks) {
	fmt.Fprintf(out, "This computer: %s of memory · %s\n\n",
		setup.Bytes(s.survey.Computer.Memory), sanitize.Strip(s.survey.Computer.String()))
	table := console.NewTable(out)
	for i, c := range s.survey.Candidates {
		size, where := setup.Bytes(c.Size), "installed"
		if c.Path == "" {
			size, where = "about "+size, c.Repository
		} else if c.Where != "" {
			where = "on disk, from " + c.Where
		}
		fmt.Fprintf(table, "  %d\t%s\t%s\t%s\t%s\n", i+1, c.Name, size, c.Fit, where)
	}
	table.Flush()
	fmt.Fprintln(out)
	roles := []string{"text", "coding", "embeddings"}
	if picks.Coding == nil {
		roles[0] = "text and coding"
	}
	for i, c := range []*setup.Candidate{picks.Text, picks.Coding, picks.Embedding} {
		verb := "will use"
		if r := s.survey.Recommended; c == r.Text || c == r.Coding || c == r.Embedding {
			verb = "recommends"
		}
		if c != nil {
			fmt.Fprintf(out, "Hearth %s %s (about %s) for %s.\n", verb, sanitize.Strip(c.Label()), setup.Bytes(c.Size), roles[i])
		}
	}
	fmt.Fprintln(out, "Models run on this computer and need no account.")
}

func describePlan(out io.Writer, plan setup.Plan) {
	for _, item := range plan.Items {
		describeCandidate(out, item.Candidate)
	}
	if plan.Slow.Lacks != "" && plan.Runtime != nil {
		fmt.Fprintf(out, "Your %s. Hearth uses this one instead:\n", plan.Slow)
	} else if plan.Slow.Lacks != "" {
		fmt.Fprintf(out, "Your %s; %s.\n", plan.Slow, plan.Slow.Advice())
	}
	if r := plan.Runtime; r != nil {
		fmt.Fprintf(out, "llama-server %s, which runs models: %s. Its licence is MIT.\n", r.Version, exactSize(r.Size))
	}
	if plan.Skipped != nil {
		fmt.Fprintln(out, "hearth: the embedding model is left out:", sanitize.Strip(plan.Skipped.Error()))
	}
}
