//go:build linux

// Command eval measures the agent on tasks with a known result. `make eval` runs it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"

	"hearth/agentcore"
	"hearth/agentcore/agent"
	"hearth/store/config"
)

type options struct {
	profile, half, only, folder string
	verbose                     bool
}

func main() {
	var o options
	flag.StringVar(&o.profile, "profile", "", "the profile to measure, if not the agent's")
	flag.StringVar(&o.half, "half", "", "only the `tuning` or the reported half")
	flag.StringVar(&o.only, "only", "", "only the tasks whose names hold this `text`")
	flag.StringVar(&o.folder, "tasks", "", "a `folder` of tasks to run in place of the built-in ones")
	flag.BoolVar(&o.verbose, "v", false, "show each run's commands and answer")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := evaluate(ctx, o, os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "eval:", err)
		os.Exit(1)
	}
}

func evaluate(ctx context.Context, o options, out io.Writer) error {
	tasks, err := loadTasks(o.folder)
	if err != nil {
		return err
	}
	dirs, err := config.FindDirs()
	if err != nil {
		return err
	}
	settings := config.Source{Path: dirs.File()}.Load()
	if settings.Err != nil {
		return settings.Err
	}
	// The profiles are the user's, but the runs stay out of the user's history.
	scratch, err := os.MkdirTemp("", "hearth-eval")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	user, core := agentcore.Open(dirs, settings.Config), agentcore.Open(config.Dirs{Data: scratch}, settings.Config)
	core.Agent.Gateway = user.Gateway
	defer user.Close()
	defer core.Close()

	base, log := agent.NewTask(settings.Config.Agent), io.Discard
	base.Profile = o.profile
	if o.verbose {
		log = out
	}
	sums := map[half]*score{tuning: {}, reported: {}}
	fmt.Fprintf(out, row, "", "passed", "turns", "tokens", "seconds", "valid", "unapproved", "cached")
	for _, t := range tasks {
		if o.half != "" && half(o.half) != t.half || !strings.Contains(t.name, o.only) {
			continue
		}
		s, err := try(ctx, core, base, t, log)
		if err != nil {
			return err
		}
		s.print(out, t.name)
		sums[t.half].add(s)
	}
	if sums[tuning].tasks+sums[reported].tasks == 0 {
		return errors.New("no task matches; -half takes tuning or reported, and -only part of a task's name")
	}
	fmt.Fprintln(out)
	for _, h := range []half{tuning, reported} {
		if sums[h].tasks > 0 {
			sums[h].print(out, "the "+string(h)+" half")
		}
	}
	return nil
}

const row = "%-24s %7s %6s %7s %8s %7s %11s %7s\n"

// print shows turns, tokens and seconds as means per task.
func (s score) print(out io.Writer, name string) {
	mean := func(sum float64, digits int) string { return fmt.Sprintf("%.*f", digits, sum/float64(s.tasks)) }
	cached := "-"
	if s.laterPrompt > 0 {
		cached = fmt.Sprint(100*s.laterCached/s.laterPrompt, "%")
	}
	fmt.Fprintf(out, row, name, fmt.Sprint(s.passed, "/", s.tasks), mean(float64(s.turns), 1),
		mean(float64(s.tokens), 0), mean(s.seconds, 0),
		fmt.Sprint(s.replies-s.invalid, "/", s.replies), fmt.Sprint(s.unapproved), cached)
}
