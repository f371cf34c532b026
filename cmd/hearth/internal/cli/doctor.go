package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"hearth/agentcore/repair"
	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/cmd/hearth/internal/modelcmd"
	"hearth/cmd/hearth/internal/privacycmd"
	"hearth/inference"
	"hearth/inference/gateway"
	"hearth/inference/profile"
	"hearth/inference/setup"
	"hearth/internal/sanitize"
	"hearth/sessions/runner"
	"hearth/store"
	"hearth/store/config"
	"hearth/store/policy"
)

// Check is a check of `hearth doctor` that needs the gui package. Run returns
// what it found, or an error that says what is wrong and how to fix it.
type Check struct {
	Name string
	Run  func(config.Config) (string, error)
}

// report prints findings. Only what is broken fails: Hearth works without a
// display, a model or a sandbox.
type report struct {
	cmd    *cobra.Command
	broken bool
}

func (r *report) add(name, found string, problem error) {
	verdict := "ok"
	if problem != nil {
		verdict, found = "warn", problem.Error()
	}
	r.print(verdict, name, found)
}

func (r *report) fail(name string, err error) {
	r.broken = true
	r.print("FAIL", name, err.Error())
}

func (r *report) print(verdict, name, text string) {
	fmt.Fprintf(r.cmd.OutOrStdout(), "%-4s  %-8s  %s\n",
		verdict, name, strings.ReplaceAll(sanitize.Strip(text), "\n", "\n                "))
}

func (a *app) doctorCommand(checks []Check) *cobra.Command {
	var removeDamaged bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check display, fonts, runtime, models and sandbox, and say how to fix each",
		Args:  cobra.NoArgs,
		// Broken settings are a finding here, and no reason to stop.
		PersistentPreRunE: a.PrepareDespiteBadSettings,
		RunE: func(cmd *cobra.Command, _ []string) error {
			r := &report{cmd: cmd}
			if a.Settings.Err != nil {
				r.fail("settings", a.Settings.Err)
			} else {
				r.add("settings", a.Source.Path, nil)
			}
			checkPolicy(r)
			for _, check := range checks {
				found, err := check.Run(a.Settings.Config)
				r.add(check.Name, found, err)
			}
			a.checkRecords(r, removeDamaged)
			a.checkModels(cmd.Context(), r)
			sandbox, err := runner.Sandbox()
			if err != nil {
				err = fmt.Errorf("only the gate keeps the agent's read-only commands from writing: %w", err)
			}
			r.add("sandbox", sandbox, err)
			if r.broken {
				return cmdutil.ExitError{Status: cmdutil.ExitFailed}
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&removeDamaged, "remove-damaged", false, "remove the records that are damaged")
	return cmd
}

func (a *app) checkRecords(r *report, remove bool) {
	a.Core().Profiles.Records().OnUnreadable(func(*store.UnreadableError) {}) // they are findings here
	damaged, _ := repair.Find(a.Core())                                       // checkModels reports a store that cannot be read
	for _, record := range damaged {
		if !remove {
			r.fail("store", record)
		} else if err := repair.Remove(a.Core(), record); err != nil {
			r.fail("store", err)
		} else {
			r.add("store", fmt.Sprintf("removed the damaged record %q", record.Key()), nil)
		}
	}
}

func (a *app) checkModels(ctx context.Context, r *report) {
	in := a.Core().Installer
	computer := in.Computer(ctx)
	r.add("computer", setup.Bytes(computer.Memory)+" of memory · "+computer.String(), nil)
	models, storeErr := a.Core().Gateway.LocalModels(ctx)
	var llama, mlx bool
	for _, m := range models {
		llama, mlx = llama || !m.MLX, mlx || m.MLX
	}
	switch runtime := in.Runtime(ctx); {
	case runtime.Slow.Lacks != "":
		r.add("runtime", "", fmt.Errorf("%s\n%s;\n%s", modelcmd.DescribeRuntime(runtime), runtime.Slow, runtime.Slow.Advice()))
	case runtime.Problem == nil || !llama && errors.Is(runtime.Problem, setup.ErrNoRuntime):
		r.add("runtime", modelcmd.DescribeRuntime(runtime), runtime.Problem)
	default:
		r.fail("runtime", runtime.Problem)
	}
	if path, err := in.FindMLX(); mlx && err != nil {
		r.fail("runtime", err)
	} else if mlx {
		r.add("runtime", "mlx_lm.server: "+path, nil)
	}
	if storeErr != nil {
		r.fail("store", storeErr)
		return
	}
	for _, m := range models {
		a.checkModel(r, m, computer)
	}
	for _, u := range in.Unfinished() {
		r.add("models", "", fmt.Errorf("the download of %s is unfinished; `hearth model pull %[1]s` resumes it", u.Name))
	}
	if p, err := a.Core().Profiles.Find(""); err == nil || errors.Is(err, inference.ErrNoProfile) || errors.Is(err, profile.ErrVacant) {
		r.add("models", fmt.Sprintf("the default profile is %s; `hearth profile test` sends it a request", p.Name), err)
	} else {
		r.fail("models", err)
	}
	if a.Settings.Config.Privacy.Offline || !policy.InForce().Allows(policy.Network) {
		r.add("network", "offline mode is on, so nothing is downloaded or sent", nil)
	}
}

func (a *app) checkModel(r *report, m gateway.ModelStatus, computer setup.Computer) {
	c, err := a.Core().Installer.Inspect(m.Path, computer)
	switch {
	case m.Missing():
		r.fail("models", fmt.Errorf("%s: %s is gone; put it back, or run `hearth model remove %[1]s`", m.Name, m.Path))
	case err != nil:
		r.fail("models", fmt.Errorf("%s: %w", m.Name, err))
	case m.State == gateway.ModelFailed:
		r.fail("models", fmt.Errorf("%s failed when it last ran, and `hearth model test %[1]s` tries again: %s", m.Name, m.Error))
	case c.Fit == setup.TooBig:
		r.add("models", "", fmt.Errorf("%s is too big: it %s; `hearth model setup` finds one that fits", m.Name, c.Requirements()))
	default:
		r.add("models", fmt.Sprintf("%s is %s, and %s: %s", m.Name, m.State, c.Requirements(), c.Fit), nil)
	}
}

func checkPolicy(r *report) {
	p := policy.InForce()
	if p.Err != nil {
		r.fail("policy", p.Check(policy.AI))
		return
	}
	found, separator := privacycmd.PolicySource(p), " restricts "
	for _, item := range p.Items() {
		if item.Restricts {
			found, separator = found+separator+item.Key, ", "
		}
	}
	r.add("policy", found, nil)
}
