package fleetcmd

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"hearth/agentcore/agent"
	"hearth/agentcore/snippet"
	"hearth/agentcore/swarm"
	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/cmd/hearth/internal/console"
	"hearth/cmd/hearth/internal/modelcmd"
	"hearth/cmd/hearth/internal/snippetcmd"
	"hearth/inference"
	"hearth/internal/sanitize"
	"hearth/store/policy"
)

// workFlags say what a swarm or a job does, and where.
type workFlags struct {
	hosts                         []string
	script, snippet, profile, dir string
	parameters                    []string
	tryFirst                      bool
	parallel                      int
	timeout                       time.Duration
	goal                          *string
}

// newWorkFlags lets cmd take a goal as its arguments, unless a flag gives it a script.
func newWorkFlags(cmd *cobra.Command) *workFlags {
	w, flags := &workFlags{goal: cmdutil.TakeSentence(cmd, "goal")}, cmd.Flags()
	sentence := cmd.Args
	cmd.Args = func(cmd *cobra.Command, words []string) error {
		if len(words) == 0 {
			return nil
		}
		return sentence(cmd, words)
	}
	flags.StringArrayVar(&w.hosts, "hosts", nil, "the `HOSTS`, with commas between: saved, from the ssh config, user@host:port, or @GROUP")
	flags.StringVar(&w.script, "script", "", "run this `FILE` without AI; - is standard input")
	flags.StringVar(&w.snippet, "snippet", "", "run the snippet of this `NAME` without AI")
	flags.StringArrayVar(&w.parameters, "parameter", nil, "a `NAME=VALUE` for the snippet")
	flags.StringVar(&w.profile, "profile", "", "the `NAME` of the profile, if not each host's own or the default")
	flags.StringVar(&w.dir, "dir", "", "the `FOLDER` to work in, if not the home folder")
	flags.BoolVar(&w.tryFirst, "try-first", false, "hold the other hosts back until the first has succeeded")
	flags.IntVar(&w.parallel, "parallel", 0, "connect to `N` hosts at a time")
	flags.DurationVar(&w.timeout, "timeout", 0, "stop the script, or one of the agent's commands, after this `TIME`, such as 90s")
	cmd.MarkFlagsMutuallyExclusive("script", "snippet")
	return w
}

// apply changes spec by the flags that were given.
func (w *workFlags) apply(a *app, cmd *cobra.Command, spec *swarm.Spec) (err error) {
	given := cmd.Flags().Changed
	switch scripted := given("script") || given("snippet"); {
	case scripted && *w.goal != "":
		return cmdutil.UsageError(errors.New("give a goal or a script, not both"))
	case given("parallel") && w.parallel < 1, given("timeout") && w.timeout <= 0:
		return cmdutil.UsageError(errors.New("--parallel and --timeout must be above zero"))
	case given("parameter") && !given("snippet"):
		return cmdutil.UsageError(errors.New("--parameter is for a snippet; add --snippet NAME"))
	case *w.goal != "":
		spec.Goal = *w.goal
		spec.Script = ""
		spec.ScriptName = ""
	case given("script"):
		spec.Goal, spec.ScriptName = "", strings.TrimPrefix(filepath.Base(w.script), "-")
		spec.Script, err = readSwarmScript(cmd.InOrStdin(), w.script)
	case given("snippet"):
		var found snippet.Snippet
		if found, err = a.Core().Snippets.Find(w.snippet); err == nil {
			found, err = snippetcmd.FillSnippet(found, w.parameters, nil)
		}
		spec.Goal, spec.Script, spec.ScriptName = "", swarm.ScriptOf(found), found.Name
	}
	if given("hosts") {
		spec.Hosts, spec.Here = swarm.SplitHosts(strings.Join(w.hosts, ",")), false
	}
	for name, set := range map[string]func(){
		"profile":    func() { spec.Profile = w.profile },
		"dir":        func() { spec.Dir = w.dir },
		"try-first":  func() { spec.TryFirst = w.tryFirst },
		"parallel":   func() { spec.Parallel = w.parallel },
		"timeout":    func() { spec.Seconds = int(math.Ceil(w.timeout.Seconds())) },
		"ssh-config": func() { spec.SSHConfig = a.SSHConfig },
	} {
		if given(name) {
			set()
		}
	}
	return err
}

func readSwarmScript(in io.Reader, name string) (string, error) {
	if name != "-" {
		f, err := os.Open(name)
		if err != nil {
			return "", fmt.Errorf("--script: %w", err)
		}
		defer f.Close()
		in = f
	}
	script, err := swarm.ReadScript(in)
	if err != nil {
		return "", fmt.Errorf("--script %s: %w", name, err)
	}
	return script, nil
}

// swarmFlags control a swarm's approvals and output.
type swarmFlags struct{ yes, readOnly, json bool }

func newSwarmFlags(cmd *cobra.Command) *swarmFlags {
	f := &swarmFlags{}
	cmd.Flags().BoolVarP(&f.yes, "yes", "y", false, "approve the script, or every change, without asking")
	cmd.Flags().BoolVar(&f.readOnly, "read-only", false, "run nothing that would need approval")
	cmd.Flags().BoolVar(&f.json, "json", false, "print a JSON array of {host, ok, output}")
	cmd.MarkFlagsMutuallyExclusive("yes", "read-only")
	return f
}

// mode returns the approval mode. It follows agent.mode, except that this setting alone never lets a swarm change hosts unasked.
func (f swarmFlags) mode(a *app, spec swarm.Spec) string {
	switch {
	case f.yes:
		return agent.ApproveAll.String()
	case f.readOnly:
		return agent.ReadOnly.String()
	}
	return spec.UsualMode(a.Settings.Config.Agent)
}

func (a *app) swarmCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "swarm --hosts A,B [-F FILE] [--yes | --read-only] [--json] (GOAL | --script FILE | --snippet NAME)",
		Short: "Work on one goal, or run one script, on many hosts at once",
		Long: "Give each host an agent of its own for GOAL, or run a script on each without AI, and compare the answers.\n" +
			"`hearth swarms` has the saved results.\n\n" +
			"Exit status: 0 every host succeeded, 1 any failed, 3 an approval was declined or could not be asked.",
		Example: "  hearth swarm --hosts @web --read-only 'which nginx version runs here?'\n" +
			"  hearth swarm --hosts db1,db2 --try-first --script upgrade.sh",
	}
	work, flags := newWorkFlags(cmd), newSwarmFlags(cmd)
	_ = cmd.MarkFlagRequired("hosts") // it exists
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		var spec swarm.Spec
		if err := work.apply(a, cmd, &spec); err != nil {
			return err
		}
		spec.Mode = flags.mode(a, spec)
		if err := spec.Check(); err != nil {
			return cmdutil.UsageError(err)
		}
		ctx := a.Interruptible(cmd)
		if spec.Goal != "" {
			if err := a.offerSwarmModel(ctx, cmd, spec); err != nil {
				return err
			}
		}
		spec, err := spec.Expanded(ctx, a.Core().Hosts)
		if err != nil {
			return err
		}
		if note := spec.DuplicatesNote(); note != "" {
			fmt.Fprintln(cmd.ErrOrStderr(), note)
		}
		return a.runSwarm(ctx, cmd, spec, *flags, func(ctx context.Context, o swarm.Options) (*swarm.Swarm, error) {
			return a.swarms().Start(ctx, spec, o)
		})
	}
	return a.SSHConfigFlag(cmd)
}

func (a *app) swarms() swarm.Store { return swarm.Store{Core: a.Core()} }

// offerSwarmModel checks for a model before the swarm starts, so that a missing one is one error and not one for each host.
func (a *app) offerSwarmModel(ctx context.Context, cmd *cobra.Command, spec swarm.Spec) error {
	_, err := a.Core().Gateway.Choose(inference.Request{Profile: spec.Profile, For: inference.ForAgent})
	if errors.Is(err, inference.ErrNoProfile) {
		_, err = modelcmd.ResolveProfile(ctx, a.App, cmd, spec.Profile)
	} else if spec.Profile == "" {
		return nil // a host may have a profile of its own
	}
	return err
}

func (a *app) runSwarm(ctx context.Context, cmd *cobra.Command, spec swarm.Spec, flags swarmFlags,
	start func(context.Context, swarm.Options) (*swarm.Swarm, error)) error {
	attended := console.IsTerminal(cmd.InOrStdin()) && !flags.yes
	console := newSwarmConsole(ctx, cmd, attended)
	options := swarm.Options{Settings: a.Settings.Config, Attended: attended, Changed: console.changed}
	if attended && spec.Script != "" {
		if err := spec.Permitted(a.Core().Policy(), true); err != nil {
			return swarmRefusal(err, flags)
		}
		options.Confirmed = console.confirmScript(ctx, spec)
		if !options.Confirmed {
			return cmdutil.ExitError{Status: cmdutil.ExitDeclined, Err: errors.New("the script was declined, and ran nowhere")}
		}
	} else if spec.Script != "" && cmd.Name() == "swarm" {
		// A script that the user named on the command line counts as approved, as with ssh.
		options.Confirmed = a.Core().Policy().Allows(policy.Unasked)
	}
	s, err := start(console.asking(ctx), options)
	if err != nil {
		return swarmRefusal(err, flags)
	}
	defer s.Close()
	result := console.follow(ctx, s)
	if flags.json {
		err = printSwarmJSON(cmd.OutOrStdout(), result)
	} else {
		if result.WantsTable() && ctx.Err() == nil {
			result.Table = a.tryTable(ctx, cmd, result.ID)
		}
		err = printComparison(cmd.OutOrStdout(), result)
	}
	if err != nil {
		return fmt.Errorf("writing the result: %w; `hearth swarms show %s` has it", err, result.ID)
	}
	return swarmVerdict(result, attended || flags.yes && a.Core().Policy().Allows(policy.Unasked))
}

func swarmRefusal(err error, flags swarmFlags) error {
	switch {
	case errors.Is(err, swarm.ErrUnconfirmed) && flags.readOnly:
		return cmdutil.ExitError{Status: cmdutil.ExitDeclined, Err: err}
	case errors.Is(err, swarm.ErrUnconfirmed):
		return cmdutil.ExitError{Status: cmdutil.ExitDeclined, Err: fmt.Errorf("%w; %s", err, howToApprove())}
	}
	return err
}

// howToApprove tells the user how to approve changes, without naming a flag that the policy forbids.
func howToApprove() string {
	if denied := policy.InForce().Check(policy.Unasked); denied != nil {
		return "run this in a terminal and without --yes, as " + denied.Error()
	}
	return "run this in a terminal, or with --yes"
}

func swarmVerdict(result swarm.Saved, couldApprove bool) error {
	is := func(states ...swarm.State) func(swarm.Row) bool {
		return func(r swarm.Row) bool { return slices.Contains(states, r.State) }
	}
	failure := fmt.Errorf("%d of %s did not succeed", len(result.Rows)-result.Succeeded, swarm.Hosts(len(result.Rows)))
	switch {
	case result.Succeeded == len(result.Rows):
		return nil
	case slices.ContainsFunc(result.Rows, is(swarm.Failed, swarm.Blocked, swarm.Stopped, swarm.Interrupted)):
		return failure
	case couldApprove:
		return cmdutil.ExitError{Status: cmdutil.ExitDeclined, Err: failure}
	case slices.ContainsFunc(result.Rows, is(swarm.Declined)):
		return cmdutil.ExitError{
			Status: cmdutil.ExitDeclined,
			Err:    fmt.Errorf("%w: a step needs approval, which --read-only leaves out; %s", failure, howToApprove()),
		}
	}
	return failure
}

func printSwarmJSON(out io.Writer, saved swarm.Saved) error {
	type result struct {
		Host   string `json:"host"`
		OK     bool   `json:"ok"`
		Output string `json:"output"`
		SameAs string `json:"same_as,omitempty"`
	}
	results := []result{}
	byHost := map[string]swarm.Row{}
	for i, r := range saved.Rows {
		byHost[r.Host] = r
		results = append(results, result{Host: r.Host, OK: r.OK(), Output: r.Text()})
		for _, d := range saved.Spec.Duplicates {
			if d.After == i+1 {
				same := byHost[sanitize.Name(d.SameAs)]
				results = append(results, result{Host: sanitize.Name(d.Host), OK: same.OK(), Output: same.Text(), SameAs: same.Host})
			}
		}
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(results)
}

// printComparison prints the hosts grouped by result. Their text is indented, so that it cannot pose as a heading.
func printComparison(out io.Writer, result swarm.Saved) error {
	var table strings.Builder
	if result.Table != nil {
		table.WriteString(tableText(result.Table) + "\n")
	}
	for i, g := range swarm.Compare(result.Rows) {
		if i > 0 {
			table.WriteString("\n")
		}
		fmt.Fprintf(&table, "%s: %s\n", g.Heading(), strings.Join(g.Hosts, ", "))
		for line := range strings.Lines(g.Text()) {
			fmt.Fprintf(&table, "    %s\n", strings.TrimSuffix(line, "\n"))
		}
	}
	if slow := result.Slow(); slow != nil {
		fmt.Fprintf(&table, "\nslow: %s\n", strings.Join(slow, ", "))
	}
	_, err := io.WriteString(out, table.String())
	return err
}
