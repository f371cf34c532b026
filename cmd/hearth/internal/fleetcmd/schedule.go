package fleetcmd

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"hearth/agentcore/schedule"
	"hearth/agentcore/swarm"
	"hearth/cmd/hearth/internal/cmdutil"
)

func (a *app) jobs() schedule.Store { return schedule.Store{Core: a.Core()} }

func (a *app) scheduleCommand() *cobra.Command {
	cmd := cmdutil.Group("schedule", "Run agents, swarms and scripts at set times",
		a.addJobCommand(), a.setJobCommand(), a.listJobsCommand(), a.showJobCommand(), a.jobHistoryCommand(), a.runJobCommand(),
		a.serveJobsCommand(), a.jobUnitCommand(),
		a.onJob("enable", "Let a job run at its times", func(cmd *cobra.Command, j schedule.Job) error {
			j, err := a.jobs().Enable(j.ID, true)
			if err == nil {
				a.describeJob(cmd, j)
			}
			return err
		}),
		a.onJob("disable", "Keep a job from starting", func(_ *cobra.Command, j schedule.Job) error {
			_, err := a.jobs().Enable(j.ID, false)
			return err
		}),
		a.onJob("stop", "End a job's run, in whichever process", func(_ *cobra.Command, j schedule.Job) error { return a.jobs().Stop(j) }),
		&cobra.Command{
			Use: "remove NAME", Short: "Remove a job, with its history", Args: cobra.ExactArgs(1),
			RunE: func(_ *cobra.Command, names []string) error { return a.jobs().Remove(names[0]) },
		},
	)
	cmd.Long = "Jobs run while a window is open, or under `hearth schedule serve`. A new one is disabled and read-only.\n" +
		"Nobody is asked anything: a job that needs an approval, a password or a locked vault stops and says so."
	return cmd
}

func (a *app) onJob(verb, short string, do func(*cobra.Command, schedule.Job) error) *cobra.Command {
	return &cobra.Command{
		Use: verb + " NAME", Short: short, Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, names []string) error {
			j, err := a.jobs().Find(names[0])
			if err != nil {
				return err
			}
			return do(cmd, j)
		},
	}
}

// jobFlags are those of add and set.
type jobFlags struct {
	*workFlags
	name               string
	when, zone, missed string
	limit              time.Duration
	here               bool
}

// newJobFlags adds the flags of a job to cmd, whose arguments are a name and optionally a goal.
func (a *app) newJobFlags(cmd *cobra.Command) *jobFlags {
	f, flags := &jobFlags{workFlags: newWorkFlags(cmd)}, cmd.Flags()
	goal := cmd.Args
	cmd.Args = func(cmd *cobra.Command, words []string) error {
		if len(words) == 0 {
			return errors.New("name the job")
		}
		f.name = words[0]
		if err := flags.Parse(words[1:]); err != nil {
			return err
		} else if flags.Changed("help") {
			return pflag.ErrHelp
		}
		return goal(cmd, flags.Args())
	}
	flags.StringVar(&f.when, "when", "", "the `SCHEDULE`: a cron expression, or a preset such as "+strings.Join(schedule.Presets(), ", "))
	flags.StringVar(&f.zone, "zone", "", "the time `ZONE`, such as Europe/Berlin, if not this computer's")
	flags.StringVar(&f.missed, "missed", "", "the `RULE` for times at which no Hearth was running: skip, the default, or once")
	flags.DurationVar(&f.limit, "limit", 0, "stop a run after this `TIME`, if not an hour")
	flags.BoolVar(&f.here, "here", false, "work on this computer, as a job without --hosts does")
	cmd.MarkFlagsMutuallyExclusive("here", "hosts")
	a.SSHConfigFlag(cmd)
	return f
}

func (f *jobFlags) apply(a *app, cmd *cobra.Command, j *schedule.Job) (err error) {
	given, wasHere := cmd.Flags().Changed, j.Work.Here
	if err := f.workFlags.apply(a, cmd, &j.Work); err != nil {
		return err
	}
	switch {
	case given("limit") && f.limit <= 0:
		return cmdutil.UsageError(errors.New("--limit must be above zero"))
	case given("hosts") && len(j.Work.Hosts) == 0:
		return cmdutil.UsageError(errors.New("--hosts names no host; --here works on this computer"))
	}
	for name, set := range map[string]func(){
		"when": func() { j.When = f.when }, "zone": func() { j.Zone = f.zone },
		"missed": func() { j.Missed = schedule.MissedPolicy(f.missed) },
		"limit":  func() { j.LimitSeconds = int(math.Ceil(f.limit.Seconds())) },
	} {
		if given(name) {
			set()
		}
	}
	if f.here {
		j.Work.Hosts = nil
	}
	// A local folder is relative to the current directory.
	if here := len(j.Work.Hosts) == 0; here && given("dir") && !strings.HasPrefix(f.dir, "~") {
		if j.Work.Dir, err = filepath.Abs(f.dir); err == nil {
			_, err = os.Stat(j.Work.Dir)
		}
	} else if here != wasHere && !given("dir") {
		j.Work.Dir = ""
	}
	if err == nil {
		if err = j.Check(); err != nil {
			err = cmdutil.UsageError(err)
		}
	}
	return err
}

func (a *app) addJobCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "add NAME --when SCHEDULE [--hosts A,B] (GOAL | --script FILE | --snippet NAME)",
		Short: "Add a job, which starts disabled and read-only",
		Example: "  hearth schedule add disks --when 'weekdays at 08:00' --hosts @web 'is any disk over 90% full?'\n" +
			"  hearth schedule add backup --when '30 2 * * *' --zone Europe/Berlin --missed once --script backup.sh",
	}
	flags := a.newJobFlags(cmd)
	_ = cmd.MarkFlagRequired("when") // it exists
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		j := schedule.Job{Name: flags.name}
		if err = flags.apply(a, cmd, &j); err == nil {
			j, err = a.jobs().Save(j)
		}
		if err == nil {
			a.describeJob(cmd, j)
		}
		return err
	}
	return cmd
}

func (a *app) setJobCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "set NAME [FLAGS] [GOAL]", Short: "Change a job; other work or other hosts make it read-only again",
		Example: "  hearth schedule set backup --allow-changes\n  hearth schedule set disks --when hourly",
	}
	flags := a.newJobFlags(cmd)
	rename := cmd.Flags().String("name", "", "its new `NAME`")
	allow := cmd.Flags().Bool("allow-changes", false, "let it change things without asking")
	readOnly := cmd.Flags().Bool("read-only", false, "have it stop where it would need an approval")
	cmd.MarkFlagsMutuallyExclusive("allow-changes", "read-only")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		j, err := a.jobs().Find(flags.name)
		if err != nil {
			return err
		}
		if cmd.Flags().Changed("name") {
			j.Name = *rename
		}
		if err = flags.apply(a, cmd, &j); err == nil {
			j, err = a.jobs().Save(j)
		}
		if err == nil && (cmd.Flags().Changed("allow-changes") || *readOnly) {
			j, err = a.jobs().Allow(j, *allow)
		}
		if err == nil {
			a.describeJob(cmd, j)
		}
		return err
	}
	return cmd
}

// describeJob prints the job after a change, and what the user must still do for it to run.
func (a *app) describeJob(cmd *cobra.Command, j schedule.Job) {
	out := cmd.ErrOrStderr()
	if j.Enabled {
		fmt.Fprintf(out, "%s is enabled (%s). It runs while a window is open, or under `hearth schedule serve`.\n", j.Name, j.Access())
	} else {
		fmt.Fprintf(out, "%s is disabled (%s). `hearth schedule run` tries it, and `hearth schedule enable` starts it.\n",
			j.Name, j.Access())
	}
	fmt.Fprintln(out, "Next times:", strings.Join(j.Upcoming(3), "; "))
	if err := a.jobs().CheckPermitted(j); errors.Is(err, swarm.ErrUnconfirmed) {
		fmt.Fprintf(out, "It would stop: %v. `hearth schedule set NAME --allow-changes` allows that.\n", err)
	} else if err != nil {
		fmt.Fprintf(out, "It would stop: %v.\n", err)
	}
}
