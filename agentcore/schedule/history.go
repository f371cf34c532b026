package schedule

import (
	"fmt"
	"os"
	"slices"
	"time"

	"hearth/agentcore/internal/lockfile"
	"hearth/agentcore/swarm"
	"hearth/store"
)

const keptRuns = 100

// Outcome is how a run ended, or why there was none.
type Outcome string

// The outcomes.
const (
	Running       Outcome = "running"
	Done          Outcome = "done"
	Failed        Outcome = "failed"
	NeedsApproval Outcome = "needs approval"
	Blocked       Outcome = "blocked" // by a locked vault, a login prompt, a disabled host or the policy; or the model gave up
	TimedOut      Outcome = "timed out"
	Stopped       Outcome = "stopped"
	Interrupted   Outcome = "interrupted" // its process died
	WasMissed     Outcome = "missed"
	Skipped       Outcome = "skipped" // the run before had not ended
)

// Failure reports whether the user should be notified of the outcome.
func (o Outcome) Failure() bool {
	return slices.Contains([]Outcome{Failed, NeedsApproval, Blocked, TimedOut, Interrupted}, o)
}

// Run is an entry of a job's history.
type Run struct {
	// Number counts a job's entries. Swarm is the ID under which the hosts' results are saved, if the run started.
	Number int    `json:"number"`
	Swarm  string `json:"swarm,omitempty"`
	// Due is the scheduled time; zero if it was started by hand.
	Due     time.Time `json:"due,omitzero"`
	Started time.Time `json:"started"`
	Seconds float64   `json:"seconds"`
	Outcome Outcome   `json:"outcome"`
	// Summary is one line, safe to display, with recognised secrets masked.
	Summary string `json:"summary"`
	// Times is how many were missed or skipped.
	Times int `json:"times,omitempty"`
}

// Verdict is the outcome, and how many times it stands for.
func (r Run) Verdict() string {
	if r.Times > 1 {
		return fmt.Sprintf("%s %d times", r.Outcome, r.Times)
	}
	return string(r.Outcome)
}

var runs = store.Table[Run]{Name: "job-run", Version: 1}

func (r Run) key(j Job) string { return fmt.Sprintf("%s/%012d", j.ID, r.Number) }

// A run's process holds its lock, which a crash releases. Its stop file asks that process to end it.
func (s Store) lockPath(r Run) string { return s.path("job-" + r.Swarm + ".lock") }
func (s Store) stopPath(r Run) string { return s.path("job-" + r.Swarm + ".stop") }

// History returns a job's runs, including missed and skipped ones, the newest first.
func (s Store) History(j Job) ([]Run, error) {
	history, _, err := s.history(j)
	return history, err
}

// history also returns the runs that are stored as running although their process has died.
func (s Store) history(j Job) (history, dead []Run, _ error) {
	history, err := runs.Under(s.records(), j.ID+"/")
	slices.Reverse(history)
	for i, r := range history {
		if r.Outcome != Running || lockfile.Held(s.lockPath(r)) {
			continue
		}
		if now, err := runs.Get(s.records(), r.key(j)); err == nil && now.Outcome != Running {
			history[i] = now // it has just ended
			continue
		}
		r.Outcome, r.Summary = Interrupted, "Hearth ended during this run, which is not repeated"
		if saved, err := s.swarms().Load(r.Swarm); err == nil && saved.Succeeded == saved.Hosts {
			r.Outcome, r.Summary = judge(saved.Rows)
		} else if err == nil {
			r.Summary += ": " + swarm.Tally(saved.Rows)
		}
		history[i], dead = r, append(dead, r)
	}
	return history, dead, err
}

// Latest returns the newest of history's runs that started or were missed.
func Latest(history []Run) (Run, bool) {
	if i := slices.IndexFunc(history, func(r Run) bool { return r.Outcome != Skipped }); i >= 0 {
		return history[i], true
	}
	return Run{}, false
}

// Stop asks the process that runs a job to end that run.
func (s Store) Stop(j Job) error {
	history, err := s.History(j)
	if i := slices.IndexFunc(history, func(r Run) bool { return r.Outcome == Running }); i >= 0 {
		return os.WriteFile(s.stopPath(history[i]), nil, 0o600)
	} else if err == nil {
		err = fmt.Errorf("%s is not running", j.Name)
	}
	return err
}
