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

func (s Store) records() *store.Store { return s.Core.Profiles.Records() }

func (s Store) swarms() swarm.Store { return swarm.Store{Core: s.Core} }

func (s Store) path(name string) string { return filepath.Join(s.records().Dir(), "run", name) }

// withLock calls change with a lock held, so that no other process changes or starts a job meanwhile.
func (s Store) withLock(change func() error) error {
	lock := flock.New(s.path("jobs.lock"))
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
func (s Store) List() ([]Job, error) {
	all, err := jobs.All(s.records())
	if err != nil {
		return nil, err
	}
	renames, err := s.Core.Hosts.Renames()
	for i := range all {
		all[i].Work = all[i].Work.AfterRenames(renames)
	}
	slices.SortFunc(all, func(a, b Job) int { return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return all, err
}

// Find takes a job's name, in any letter case, or its ID.
func (s Store) Find(name string) (Job, error) {
	all, err := s.List()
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
func (s Store) Save(j Job) (Job, error) {
	j, err := j.normalized()
	if err != nil {
		return j, err
	}
	masker, err := s.Core.Gateway.Masker()
	if err != nil {
		return j, err
	}
	if line, kind := masker.First(j.Work.Goal + j.Work.Script); line > 0 {
		return j, fmt.Errorf("line %d holds what may be a %s, and jobs are not encrypted; have the job read it from where it is kept",
			line, kind)
	}
	if err := j.Work.Permitted(s.Core.Policy(), false); errors.As(err, new(*policy.DeniedError)) {
		return j, err
	}
	renames, err := s.Core.Hosts.Renames()
	if err != nil {
		return j, err
	}
	j.Work.LastRename = renames.Latest()
	err = s.withLock(func() (err error) {
		var former Job
		if j.ID == "" {
			j.ID = swarm.NewID()
		} else if former, err = s.Find(j.ID); err != nil {
			return errors.New("the job was removed in the meantime; add it anew")
		}
		if other, err := s.Find(j.Name); err == nil && other.ID != j.ID {
			return fmt.Errorf("there is a job named %s already; choose another name", other.Name)
		}
		j.Enabled = former.Enabled
		j.MayChange = former.MayChange && sameWork(former.Work, j.Work)
		j.Due = former.Due
		j.Notice = former.Notice
		if j.Enabled && (j.When != former.When || j.Zone != former.Zone) {
			err = j.plan(time.Now())
		}
		return cmp.Or(err, s.records().Batch(jobs.Put(j.ID, j)))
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

func (s Store) update(name string, change func(*Job) error) (j Job, _ error) {
	err := s.withLock(func() (err error) {
		if j, err = s.Find(name); err == nil {
			err = change(&j)
		}
		if err != nil {
			return err
		}
		return s.records().Batch(jobs.Put(j.ID, j))
	})
	return j, err
}

// Enable enables a job from its next due time, or disables it. Times that pass while it is disabled do not count as missed.
func (s Store) Enable(name string, on bool) (Job, error) {
	return s.update(name, func(j *Job) error {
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
func (s Store) Allow(seen Job, mayChange bool) (Job, error) {
	return s.update(seen.ID, func(j *Job) error {
		j.MayChange = mayChange
		if !mayChange {
			return nil
		} else if !sameWork(j.Work, seen.Work) {
			return errors.New("the job was changed in the meantime; look at it again")
		}
		return s.Core.Policy().Check(policy.Unasked)
	})
}

// CheckPermitted says why a job would stop before it reached any host, or nil.
func (s Store) CheckPermitted(j Job) error { return j.Spec().Permitted(s.Core.Policy(), false) }

// Seen clears a job's Notice, and returns it unless another process was first.
func (s Store) Seen(j Job) (notice string) {
	_, err := s.update(j.ID, func(j *Job) error {
		notice, j.Notice = j.Notice, ""
		return nil
	})
	if err != nil {
		return "" // the notice stays for the next poll
	}
	return notice
}

// Remove deletes a job, with its history.
func (s Store) Remove(name string) error {
	return s.withLock(func() error {
		j, err := s.Find(name)
		if jobs.Damaged(s.records(), name) {
			j = Job{ID: name, Name: name}
		} else if err != nil {
			return err
		}
		history, err := s.History(j)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(history, func(r Run) bool { return r.Outcome == Running }) {
			return fmt.Errorf("%s is running; stop it first", j.Name)
		}
		ops, err := runs.DeleteUnder(s.records(), j.ID+"/")
		if err != nil {
			return err
		}
		ops = append(ops, jobs.Delete(j.ID))
		return cmp.Or(s.swarms().Prune(j.ID, 0), s.records().Batch(ops...))
	})
}
