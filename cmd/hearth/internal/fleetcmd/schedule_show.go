package fleetcmd

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"hearth/agentcore/schedule"
	"hearth/cmd/hearth/internal/console"
	"hearth/internal/sanitize"
)

// listedJob is a job in JSON.
type listedJob struct {
	schedule.Job
	Kind string        `json:"kind"`
	Next []time.Time   `json:"next"`
	Last *schedule.Run `json:"last,omitempty"`
}

func (a *app) listedJob(j schedule.Job) (listedJob, error) {
	listed := listedJob{Job: j, Kind: j.Kind()}
	if timing, err := j.Timing(); err == nil {
		listed.Next = timing.Upcoming(time.Now(), 5)
	}
	history, err := a.jobs().History(j)
	if last, ok := schedule.Latest(history); ok {
		listed.Last = &last
	}
	return listed, err
}

func (j listedJob) last() string {
	if j.Last == nil {
		return "never"
	}
	return fmt.Sprintf("%s, %s", j.Last.Outcome, j.Last.Started.Local().Format("2006-01-02 15:04"))
}

func (a *app) listJobsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the jobs, with their next and last runs", Args: cobra.NoArgs}
	asJSON := cmd.Flags().Bool("json", false, "print a JSON array")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		all, err := a.jobs().List()
		listed := make([]listedJob, len(all))
		for i := 0; i < len(all) && err == nil; i++ {
			listed[i], err = a.listedJob(all[i])
		}
		switch {
		case err != nil:
			return err
		case *asJSON:
			return json.NewEncoder(cmd.OutOrStdout()).Encode(listed)
		case len(all) == 0:
			fmt.Fprintln(cmd.ErrOrStderr(), "There are no jobs yet. `hearth schedule add --help` says how to add one.")
			return nil
		}
		table := console.NewTable(cmd.OutOrStdout())
		fmt.Fprintln(table, "JOB\tKIND\tACCESS\tWHEN\tNEXT\tLAST")
		for _, j := range listed {
			next := "disabled"
			if j.Enabled {
				next = strings.Join(j.Upcoming(1), "")
			}
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", j.Name, j.Kind, j.Access(), j.When, next, j.last())
		}
		return table.Flush()
	}
	return cmd
}

func (a *app) showJobCommand() *cobra.Command {
	var asJSON bool
	cmd := a.onJob("show", "Show a job, with its next times", func(cmd *cobra.Command, job schedule.Job) error {
		j, err := a.listedJob(job)
		if err != nil {
			return err
		} else if asJSON {
			return json.NewEncoder(cmd.OutOrStdout()).Encode(j)
		}
		var page strings.Builder
		for _, fact := range [][2]string{
			{"name", j.Name}, {"kind", j.Kind}, {"enabled", fmt.Sprint(j.Enabled)},
			{"access", j.Access()}, {"when", j.When}, {"zone", j.Zone},
			{"next", strings.Join(j.Upcoming(5), "\n")}, {"last", j.last()}, {"missed", string(j.Missed)}, {"limit", j.Limit().String()},
			{"hosts", cmp.Or(strings.Join(j.Work.Hosts, ","), j.Work.Where())}, {"config", j.Work.SSHConfig}, {"dir", j.Work.Dir},
			{"profile", j.Work.Profile}, {"goal", j.Work.Goal}, {"script", strings.TrimSuffix(j.Work.Script, "\n")},
		} {
			if fact[1] != "" {
				fmt.Fprintf(&page, "%-9s%s\n", fact[0], strings.ReplaceAll(sanitize.Exact(fact[1]), "\n", "\n         "))
			}
		}
		_, err = fmt.Fprint(cmd.OutOrStdout(), &page)
		return err
	})
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (a *app) jobHistoryCommand() *cobra.Command {
	var asJSON bool
	cmd := a.onJob("history", "List a job's runs, the newest first; `hearth swarms show` has each one's results",
		func(cmd *cobra.Command, j schedule.Job) error {
			history, err := a.jobs().History(j)
			switch {
			case err != nil:
				return err
			case asJSON:
				return json.NewEncoder(cmd.OutOrStdout()).Encode(history)
			case len(history) == 0:
				fmt.Fprintf(cmd.ErrOrStderr(), "%s has not run yet. `hearth schedule run` runs it now.\n", j.Name)
				return nil
			}
			kept, err := a.swarms().IDs()
			if err != nil {
				return err
			}
			table := console.NewTable(cmd.OutOrStdout())
			fmt.Fprintln(table, "STARTED\tOUTCOME\tSECONDS\tSWARM\tSUMMARY")
			for _, r := range history {
				if !kept[r.Swarm] {
					r.Swarm = "-"
				}
				fmt.Fprintf(table, "%s\t%s\t%.1f\t%s\t%s\n",
					r.Started.Local().Format(time.DateTime), r.Verdict(), r.Seconds, r.Swarm, r.Summary)
			}
			return table.Flush()
		})
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON array")
	return cmd
}
