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

// transaction is a job and its history, while they are being changed under Store.withLock.
type transaction struct {
	job     Job
	history []Run
	ops     []store.Op
	// noted are the entries that this transaction has added or ended.
	noted []Run
}

// open loads a job and its history, and records the runs whose process has died.
func (s Store) open(name string) (*transaction, error) {
	j, err := s.Find(name)
	if err != nil {
		return nil, err
	}
	history, dead, err := s.history(j)
	l := &transaction{job: j, history: history}
	for _, r := range dead {
		l.put(r)
		s.removeRunFiles(r)
	}
	return l, err
}

func (s Store) removeRunFiles(r Run) {
	_, _ = os.Remove(s.lockPath(r)), os.Remove(s.stopPath(r)) // a leftover file is unlocked, and never read
}

// put writes an entry, which is new unless it has a number.
func (tx *transaction) put(r Run) Run {
	if r.Number == 0 {
		r.Number = 1
		if len(tx.history) > 0 {
			r.Number = tx.history[0].Number + 1
		}
		tx.history = slices.Insert(tx.history, 0, r)
	}
	// A job that keeps failing in the same way sets its Notice only once.
	before := slices.IndexFunc(tx.history, func(o Run) bool { return o.Number < r.Number && o.Swarm != "" && !o.Due.IsZero() })
	repeats := before >= 0 && tx.history[before].Outcome == r.Outcome && tx.history[before].Summary == r.Summary
	if r.Outcome.Failure() && !r.Due.IsZero() && !repeats {
		tx.job.Notice = fmt.Sprintf("%s: %s", r.Outcome, r.Summary)
	}
	tx.ops = append(tx.ops, runs.Put(r.key(tx.job), r))
	tx.noted = append(tx.noted, r)
	return r
}

func (tx *transaction) running() bool {
	return slices.ContainsFunc(tx.history, func(r Run) bool { return r.Outcome == Running })
}

func (s Store) commit(l *transaction) error {
	for _, r := range l.history[min(keptRuns, len(l.history)):] {
		l.ops = append(l.ops, runs.Delete(r.key(l.job)))
	}
	return s.records().Batch(append(l.ops, jobs.Put(l.job.ID, l.job))...)
}

// begin commits the transaction with a new run in it.
func (s Store) begin(l *transaction, due, now time.Time) (*claim, error) {
	r := Run{Swarm: swarm.NewID(), Due: due, Started: now, Outcome: Running}
	lock := flock.New(s.lockPath(r))
	err := lock.Lock()
	if err == nil {
		r = l.put(r)
		err = s.commit(l)
	}
	if err != nil {
		s.removeRunFiles(r)
		lock.Close()
		return nil, fmt.Errorf("%s does not run, since its start cannot be stored: %w", l.job.Name, err)
	}
	return &claim{l.job, r, lock}, nil
}

// claimDue handles a job's due times up to now. It returns a claim if one of them is to run, and the entries that it wrote.
func (s Store) claimDue(id string, now time.Time) (c *claim, noted []Run, _ error) {
	err := s.withLock(func() error {
		l, err := s.open(id)
		if err != nil {
			return err
		}
		due, err := l.advance(now)
		switch {
		case err != nil:
		case !due.IsZero():
			c, err = s.begin(l, due, now)
		case len(l.ops) > 0:
			err = s.commit(l)
		}
		if err == nil {
			noted = l.noted
		}
		return err
	})
	return c, noted, err
}

// advance moves the job's Due past now, and returns the time to run for, if any.
func (tx *transaction) advance(now time.Time) (due time.Time, _ error) {
	first := tx.job.Due
	if !tx.job.Enabled || first.IsZero() || first.After(now) {
		return due, nil
	}
	timing, err := tx.job.Timing()
	if err != nil {
		return due, fmt.Errorf("%s: %w", tx.job.Name, err)
	}
	times, last := 0, first
	for at := first; !at.IsZero() && !at.After(now) && times < mostCounted; at = timing.Next(at) {
		times, last = times+1, at
	}
	if recent := timing.Next(now.Add(-grace)); times == mostCounted && !recent.After(now) {
		last = recent
	}
	tx.job.Due = timing.Next(now)

	if tx.running() {
		skipped := Run{Due: first, Started: now, Outcome: Skipped, Summary: "the run before had not ended"}
		if tx.history[0].Outcome == Skipped {
			skipped = tx.history[0]
		}
		skipped.Times += times
		tx.put(skipped)
		return due, nil
	}
	if now.Sub(last) <= grace || tx.job.Missed == RunOnce {
		due, times = last, times-1
	}
	if times > 0 {
		tx.put(Run{Due: first, Started: now, Outcome: WasMissed, Times: times, Summary: "Hearth was not running, or the computer slept"})
	}
	return due, nil
}

func (s Store) claimByHand(name string) (c *claim, _ error) {
	err := s.withLock(func() error {
		l, err := s.open(name)
		if err != nil {
			return err
		} else if l.running() {
			return fmt.Errorf("%s is running already, and never runs twice at a time", l.job.Name)
		}
		c, err = s.begin(l, time.Time{}, time.Now())
		return err
	})
	return c, err
}

// finish stores how a run ended, and gives up its claim.
func (s Store) finish(c *claim) error {
	defer c.lock.Close()
	defer s.removeRunFiles(c.run)
	return s.withLock(func() error {
		l, err := s.open(c.job.ID)
		if err != nil {
			return err
		}
		l.put(c.run)
		return s.commit(l)
	})
}
