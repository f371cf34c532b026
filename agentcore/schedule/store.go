package schedule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"hearth/agentcore"
	"hearth/agentcore/swarm"
	"hearth/store"
	"hearth/store/policy"
)

var jobs = store.Table[Job]{Name: "job", Version: 1}

// Store holds the jobs of all of the user's Hearth processes. It is safe for concurrent use, and its methods wait for the disk.
type Store struct{ Core *agentcore.Core }

func (b Store) records() *store.Store { return b.Core.Profiles.Records() }

func (b Store) swarms() swarm.Store { return swarm.Store{Core: b.Core} }

func (b Store) path(name string) string { return filepath.Join(b.records().Dir(), "run", name) }

// alone calls change with a lock held, so that no other process changes or starts a job meanwhile.
func (b Store) alone(change func() error) error {
	lock := flock.New(b.path("jobs.lock"))
	defer lock.Close()
	if err := os.MkdirAll(filepath.Dir(lock.Path()), 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), 15*time.Second)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return fmt.Errorf("another hearth process holds the jobs (%w); if it is suspended, resume or end it", err)
	}
	return change()
}

// List returns the jobs by name.
func (b Store) List() ([]Job, error) {
	all, err := jobs.All(b.records())
	if err != nil {
		return nil, err
	}
	renames, err := b.Core.Hosts.Renames()
	for i := range all {
		all[i].Work = all[i].Work.AfterRenames(renames)
	}
	slices.SortFunc(all, func(a, b Job) int { return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return all, err
}

// Find takes a job's name, in any letter case, or its ID.
func (b Store) Find(name string) (Job, error) {
	all, err := b.List()
	if err != nil {
		return Job{}, err
	}
	if i := slices.IndexFunc(all, func(j Job) bool { return strings.EqualFold(j.Name, name) || j.ID == name }); i >= 0 {
		return all[i], nil
	}
	return Job{}, fmt.Errorf("there is no job %q; `hearth schedule list` shows them", name)
}

// Save stores a job, and returns it as stored. One without an ID is new, and starts disabled and read-only.
// One whose work has changed is read-only again.
func (b Store) Save(j Job) (Job, error) {
	j, err := j.tidied()
	if err != nil {
		return j, err
	}
	masker, err := b.Core.Gateway.Masker()
	if err != nil {
		return j, err
	}
	if line, kind := masker.First(j.Work.Goal + j.Work.Script); line > 0 {
		return j, fmt.Errorf("line %d holds what may be a %s, and jobs are not encrypted; have the job read it from where it is kept", line, kind)
	}
	if err := j.Work.Permitted(b.Core.Policy(), false); errors.As(err, new(*policy.DeniedError)) {
		return j, err
	}
	renames, err := b.Core.Hosts.Renames()
	if err != nil {
		return j, err
	}
	j.Work.LastRename = renames.Latest()
	err = b.alone(func() (err error) {
		var former Job
		if j.ID == "" {
			j.ID = swarm.NewID()
		} else if former, err = b.Find(j.ID); err != nil {
			return errors.New("the job was removed in the meantime; add it anew")
		}
		if other, err := b.Find(j.Name); err == nil && other.ID != j.ID {
			return fmt.Errorf("there is a job named %s already; choose another name", other.Name)
		}
		j.Enabled, j.MayChange, j.Due, j.Notice = former.Enabled, former.MayChange && sameWork(former.Work, j.Work), former.Due, former.Notice
		if j.Enabled && (j.When != former.When || j.Zone != former.Zone) {
			err = j.plan(time.Now())
		}
		return cmp.Or(err, b.records().Batch(jobs.Put(j.ID, j)))
	})
	return j, err
}

func (j *Job) plan(after time.Time) error {
	timing, err := j.Timing()
	if err == nil {
		j.Due = timing.Next(after)
	}
	return err
}

func (b Store) update(name string, change func(*Job) error) (j Job, _ error) {
	err := b.alone(func() (err error) {
		if j, err = b.Find(name); err == nil {
			err = change(&j)
		}
		if err != nil {
			return err
		}
		return b.records().Batch(jobs.Put(j.ID, j))
	})
	return j, err
}

// Enable enables a job from its next due time, or disables it. Times that pass while it is disabled do not count as missed.
func (b Store) Enable(name string, on bool) (Job, error) {
	return b.update(name, func(j *Job) error {
		was := j.Enabled
		j.Enabled = on
		if !on {
			j.Due = time.Time{}
		} else if !was {
			return j.plan(time.Now())
		}
		return nil
	})
}

// Allow lets a job change things without asking, or makes it read-only. It fails if the job has changed since the user saw it.
func (b Store) Allow(seen Job, mayChange bool) (Job, error) {
	return b.update(seen.ID, func(j *Job) error {
		j.MayChange = mayChange
		if !mayChange {
			return nil
		} else if !sameWork(j.Work, seen.Work) {
			return errors.New("the job was changed in the meantime; look at it again")
		}
		return b.Core.Policy().Check(policy.Unasked)
	})
}

// Obstacle says why a job would stop before it reached any host, or nil.
func (b Store) Obstacle(j Job) error { return j.Spec().Permitted(b.Core.Policy(), false) }

// Seen clears a job's Notice, and returns it unless another process was first.
func (b Store) Seen(j Job) (notice string) {
	_, err := b.update(j.ID, func(j *Job) error {
		notice, j.Notice = j.Notice, ""
		return nil
	})
	if err != nil {
		return "" // the notice stays for the next poll
	}
	return notice
}

// Remove deletes a job, with its history.
func (b Store) Remove(name string) error {
	return b.alone(func() error {
		j, err := b.Find(name)
		if jobs.Damaged(b.records(), name) {
			j = Job{ID: name, Name: name}
		} else if err != nil {
			return err
		}
		history, err := b.History(j)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(history, func(r Run) bool { return r.Outcome == Running }) {
			return fmt.Errorf("%s is running; stop it first", j.Name)
		}
		ops, err := runs.DeleteUnder(b.records(), j.ID+"/")
		if err != nil {
			return err
		}
		ops = append(ops, jobs.Delete(j.ID))
		return cmp.Or(b.swarms().Prune(j.ID, 0), b.records().Batch(ops...))
	})
}
