// Package schedule runs agents, swarms and scripts at set times, unattended.
//
// A [Job] is a swarm.Spec and a [Timing]. [Store] saves jobs and the history of each, as [Run] entries. A [Server] polls
// the store and starts the jobs that are due.
//
// Any number of processes may have a Server. A lock shared by all processes guards every change to a job, and a run is
// stored as claimed before it starts, so each due time runs at most once. A new job is disabled and read-only, and a job
// whose work changes is read-only again.
package schedule

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"hearth/agentcore/agent"
	"hearth/agentcore/swarm"
	"hearth/internal/sanitize"
)

// The defaults of a job.
const (
	DefaultLimit    = time.Hour
	DefaultParallel = 4
)

const (
	maxName  = 100
	maxLimit = 7 * 24 * time.Hour
)

// MissedPolicy is the rule for times that passed while no Hearth was running.
type MissedPolicy string

// The rules.
const (
	SkipMissed MissedPolicy = "skip" // wait for the next time
	RunOnce    MissedPolicy = "once" // run once, as soon as possible, for all missed times
)

// Job is work, and when to do it.
type Job struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// When and Zone are as for ParseTiming.
	When   string       `json:"when"`
	Zone   string       `json:"zone,omitempty"`
	Missed MissedPolicy `json:"missed"`
	// LimitSeconds bounds a whole run.
	LimitSeconds int `json:"limit_seconds"`
	// Work has no Mode of its own: that follows from MayChange.
	Work swarm.Spec `json:"work"`

	// Store.Save does not change the fields from here on.
	Enabled   bool `json:"enabled"`
	MayChange bool `json:"may_change"`
	// Due is the first time that has not been dealt with; zero while the job is disabled.
	Due time.Time `json:"due,omitzero"`
	// Notice describes a failure that the user has not seen.
	Notice string `json:"notice,omitempty"`
}

// Kind is "agent", "swarm" or "script".
func (j Job) Kind() string {
	switch {
	case j.Work.Script != "":
		return "script"
	case j.Work.Many():
		return "swarm"
	}
	return "agent"
}

// Limit bounds a whole run.
func (j Job) Limit() time.Duration { return time.Duration(j.LimitSeconds) * time.Second }

// Timing parses When and Zone.
func (j Job) Timing() (Timing, error) { return ParseTiming(j.When, j.Zone) }

// Upcoming shows its next n times, whether or not it is enabled.
func (j Job) Upcoming(n int) (shown []string) {
	if timing, err := j.Timing(); err == nil {
		for _, t := range timing.Upcoming(time.Now(), n) {
			shown = append(shown, Show(t))
		}
	}
	return shown
}

// Check says what is wrong with the job.
func (j Job) Check() error {
	_, err := j.normalized()
	return err
}

// Access says whether it may change anything.
func (j Job) Access() string {
	if j.MayChange {
		return "may change"
	}
	return "read-only"
}

// Spec is the work as it runs.
func (j Job) Spec() swarm.Spec {
	spec := j.Work
	spec.Mode, spec.Parallel = agent.ReadOnly.String(), cmp.Or(spec.Parallel, DefaultParallel)
	if j.MayChange {
		spec.Mode = agent.ApproveAll.String()
	}
	if spec.Script != "" && spec.Seconds == 0 {
		spec.Seconds = j.LimitSeconds + 1 // a script is one command, so only the job's limit holds
	}
	return spec
}

// sameWork reports whether the permission that was given for one job's work covers the other's.
func sameWork(a, b swarm.Spec) bool {
	return a.Goal == b.Goal && a.Script == b.Script && a.Dir == b.Dir && a.Profile == b.Profile &&
		a.SSHConfig == b.SSHConfig && slices.Equal(a.Hosts, b.Hosts)
}

// normalized returns the job in the form that is stored, or an error if it is invalid.
func (j Job) normalized() (_ Job, err error) {
	j.Name, j.When, j.Zone = strings.TrimSpace(j.Name), strings.Join(strings.Fields(j.When), " "), strings.TrimSpace(j.Zone)
	j.Missed = MissedPolicy(strings.ToLower(string(cmp.Or(j.Missed, SkipMissed))))
	j.LimitSeconds = cmp.Or(j.LimitSeconds, int(DefaultLimit.Seconds()))
	j.Work = j.Work.AsChosen()
	j.Work.Mode, j.Work.Here = "", len(j.Work.Hosts) == 0
	switch {
	case j.Name == "" || utf8.RuneCountInString(j.Name) > maxName || sanitize.Name(j.Name) != j.Name || j.Name[0] == '-':
		return j, fmt.Errorf("a job needs a name of 1 to %d printable characters that starts with no dash", maxName)
	case j.Missed != SkipMissed && j.Missed != RunOnce:
		return j, fmt.Errorf("%q is no rule for missed runs; use %s or %s", j.Missed, SkipMissed, RunOnce)
	case j.LimitSeconds < 0 || j.LimitSeconds > int(maxLimit.Seconds()):
		return j, errors.New("a job's time limit is from a second to 7 days")
	}
	if _, err := j.Timing(); err != nil {
		return j, err
	}
	j.Work.SSHConfig, err = swarm.AbsoluteConfig(j.Work.SSHConfig)
	return j, cmp.Or(err, j.Work.Check())
}
