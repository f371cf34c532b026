package schedule

import (
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"hearth/agentcore/swarm"
	"hearth/store"
)

const (
	// grace is how late a run may start and still count as on time.
	grace = 2 * time.Minute
	// mostCounted bounds the missed times that are counted, so that a job that is due every second cannot delay start-up after a year.
	mostCounted = 10_000
)

// claim is the right to one run of a job. It is stored, together with the job's next due time, before the run starts. So
// no two processes claim the same run, and a run whose process is killed is not repeated.
type claim struct {
	job  Job
	run  Run
	lock *flock.Flock
}

// ledger is a job and its history, while they are being changed under Store.alone.
type ledger struct {
	job     Job
	history []Run
	ops     []store.Op
	// noted are the entries that this transaction has added or ended.
	noted []Run
}

// open loads a job and its history, and records the runs whose process has died.
func (b Store) open(name string) (*ledger, error) {
	j, err := b.Find(name)
	if err != nil {
		return nil, err
	}
	history, dead, err := b.history(j)
	l := &ledger{job: j, history: history}
	for _, r := range dead {
		l.put(r)
		b.tidyAfter(r)
	}
	return l, err
}

func (b Store) tidyAfter(r Run) {
	_, _ = os.Remove(b.lockPath(r)), os.Remove(b.stopPath(r)) // a leftover file is unlocked, and never read
}

// put writes an entry, which is new unless it has a number.
func (l *ledger) put(r Run) Run {
	if r.Number == 0 {
		r.Number = 1
		if len(l.history) > 0 {
			r.Number = l.history[0].Number + 1
		}
		l.history = slices.Insert(l.history, 0, r)
	}
	// A job that keeps failing in the same way sets its Notice only once.
	before := slices.IndexFunc(l.history, func(o Run) bool { return o.Number < r.Number && o.Swarm != "" && !o.Due.IsZero() })
	if r.Outcome.Failure() && !r.Due.IsZero() && (before < 0 || l.history[before].Outcome != r.Outcome || l.history[before].Summary != r.Summary) {
		l.job.Notice = fmt.Sprintf("%s: %s", r.Outcome, r.Summary)
	}
	l.ops, l.noted = append(l.ops, runs.Put(r.key(l.job), r)), append(l.noted, r)
	return r
}

func (l *ledger) running() bool {
	return slices.ContainsFunc(l.history, func(r Run) bool { return r.Outcome == Running })
}

func (b Store) commit(l *ledger) error {
	for _, r := range l.history[min(keptRuns, len(l.history)):] {
		l.ops = append(l.ops, runs.Delete(r.key(l.job)))
	}
	return b.records().Batch(append(l.ops, jobs.Put(l.job.ID, l.job))...)
}

// begin commits the ledger with a new run in it.
func (b Store) begin(l *ledger, due, now time.Time) (*claim, error) {
	r := Run{Swarm: swarm.NewID(), Due: due, Started: now, Outcome: Running}
	lock := flock.New(b.lockPath(r))
	err := lock.Lock()
	if err == nil {
		r = l.put(r)
		err = b.commit(l)
	}
	if err != nil {
		b.tidyAfter(r)
		lock.Close()
		return nil, fmt.Errorf("%s does not run, since its start cannot be stored: %w", l.job.Name, err)
	}
	return &claim{l.job, r, lock}, nil
}

// claimDue handles a job's due times up to now. It returns a claim if one of them is to run, and the entries that it wrote.
func (b Store) claimDue(id string, now time.Time) (c *claim, noted []Run, _ error) {
	err := b.alone(func() error {
		l, err := b.open(id)
		if err != nil {
			return err
		}
		due, err := l.advance(now)
		switch {
		case err != nil:
		case !due.IsZero():
			c, err = b.begin(l, due, now)
		case len(l.ops) > 0:
			err = b.commit(l)
		}
		if err == nil {
			noted = l.noted
		}
		return err
	})
	return c, noted, err
}

// advance moves the job's Due past now, and returns the time to run for, if any.
func (l *ledger) advance(now time.Time) (due time.Time, _ error) {
	first := l.job.Due
	if !l.job.Enabled || first.IsZero() || first.After(now) {
		return due, nil
	}
	timing, err := l.job.Timing()
	if err != nil {
		return due, fmt.Errorf("%s: %w", l.job.Name, err)
	}
	times, last := 0, first
	for at := first; !at.IsZero() && !at.After(now) && times < mostCounted; at = timing.Next(at) {
		times, last = times+1, at
	}
	if recent := timing.Next(now.Add(-grace)); times == mostCounted && !recent.After(now) {
		last = recent
	}
	l.job.Due = timing.Next(now)

	if l.running() {
		skipped := Run{Due: first, Started: now, Outcome: Skipped, Summary: "the run before had not ended"}
		if l.history[0].Outcome == Skipped {
			skipped = l.history[0]
		}
		skipped.Times += times
		l.put(skipped)
		return due, nil
	}
	if now.Sub(last) <= grace || l.job.Missed == RunOnce {
		due, times = last, times-1
	}
	if times > 0 {
		l.put(Run{Due: first, Started: now, Outcome: WasMissed, Times: times, Summary: "Hearth was not running, or the computer slept"})
	}
	return due, nil
}

func (b Store) claimByHand(name string) (c *claim, _ error) {
	err := b.alone(func() error {
		l, err := b.open(name)
		if err != nil {
			return err
		} else if l.running() {
			return fmt.Errorf("%s is running already, and never runs twice at a time", l.job.Name)
		}
		c, err = b.begin(l, time.Time{}, time.Now())
		return err
	})
	return c, err
}

// finish stores how a run ended, and gives up its claim.
func (b Store) finish(c *claim) error {
	defer c.lock.Close()
	defer b.tidyAfter(c.run)
	return b.alone(func() error {
		l, err := b.open(c.job.ID)
		if err != nil {
			return err
		}
		l.put(c.run)
		return b.commit(l)
	})
}
