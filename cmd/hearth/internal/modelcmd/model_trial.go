package modelcmd

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"hearth/agentcore/modeltest"
	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/cmd/hearth/internal/console"
	"hearth/inference"
	"hearth/inference/profile"
	"hearth/internal/sanitize"
)

func (a *app) modelTestCommand() *cobra.Command {
	var asAgent bool
	cmd := &cobra.Command{
		Use:     "test [NAME]",
		Short:   "Send a model, or each, a real request and measure its speed",
		Example: "  hearth model test\n  hearth model test --agent ollama",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if asAgent {
				return a.testAsAgent(cmd, append(args, "")[0])
			}
			return a.testModels(cmd, args)
		},
	}
	cmd.Flags().BoolVar(&asAgent, "agent", false,
		"score a model or any profile on a few questions, in a sandbox; by default the agent's own")
	return cmd
}

// profileToTest takes the name of a profile or of a local model, or none for the agent's profile.
func (a *app) profileToTest(name string) (profile.Profile, error) {
	profiles := a.Core().Profiles
	p, err := profiles.Choose(name, "", inference.ForAgent)
	if err == nil || name == "" {
		return p, err
	}
	all, _ := profiles.List() // the first error is the one to report
	if i := slices.IndexFunc(all, func(p profile.Profile) bool { return p.Provider == profile.Local && p.Model == name }); i >= 0 {
		return all[i], nil
	}
	return p, err
}

func (a *app) testAsAgent(cmd *cobra.Command, name string) error {
	p, err := a.profileToTest(name)
	if err != nil {
		return err
	}
	out, status := cmd.OutOrStdout(), console.NewStatusLine(cmd.ErrOrStderr())
	fmt.Fprintf(cmd.ErrOrStderr(), "Testing %s on made-up files. Its commands cannot write or use the network.\n", p.Name)
	results, err := modeltest.Run(a.Interruptible(cmd), a.Core().Gateway, p.Name, modeltest.Progress{
		Asking: func(number, of int) {
			if number > 1 || !p.KeyInVault && p.Via == "" { // or it would hide the vault's or the login's question
				status.Show(fmt.Sprintf("question %d of %d…", number, of))
			}
		},
		Answered: func(r modeltest.Result) {
			status.Clear()
			printTestResult(out, r)
		},
	})
	status.Clear()
	if err != nil {
		return cmdutil.ExplainCancel(err)
	}
	right, wrong, took := 0, 0, time.Duration(0)
	for _, r := range results {
		took += r.Took
		if r.Right {
			right++
		} else if r.Answer != "" {
			wrong++
		}
	}
	_, err = fmt.Fprintf(out, "\n%s: %d of %d right, %d wrong, %d unanswered; %.0f s a question.\n",
		p.Name, right, len(results), wrong, len(results)-right-wrong, took.Seconds()/float64(len(results)))
	return err
}

func printTestResult(out io.Writer, r modeltest.Result) {
	verdict := "right"
	if r.Answer == "" {
		verdict = "no answer"
	} else if !r.Right {
		verdict = "wrong"
	}
	fmt.Fprintf(out, "%-9s %4.0f s  %s\n", verdict, r.Took.Seconds(), r.Goal)
	if !r.Right {
		got := sanitize.Strip(strings.Join(strings.Fields(cmp.Or(r.Answer, r.Reason)), " "))
		fmt.Fprintf(out, "%18sexpected %s; got: %.120s\n", "", r.Want, got)
	}
}
