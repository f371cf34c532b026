package schedule

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"hearth/store/config"
)

// pollInterval bounds how long a change from another process, or a computer's sleep, goes unnoticed.
const pollInterval = 5 * time.Second

// Server runs jobs when they are due. Any number of processes may have one, and each due time is run by exactly one of
// them. Its functions are called from several goroutines.
type Server struct {
	Store Store
	// Settings returns the settings for a run that is about to start.
	Settings func() config.Config
	// Running, if set, counts the runs that are under way here.
	Running *atomic.Int32
	// OnRun is called for each entry that this server writes into a history.
	OnRun func(Job, Run)
	// OnNotice is called, at each poll, for each job that has a Notice.
	OnNotice func(Job)
	// Problem is called once with the error that keeps jobs from running, and again if that error changes.
	Problem func(error)
}

// Serve returns after ctx has ended and the runs that this stopped have been stored.
func (s Server) Serve(ctx context.Context) {
	var running sync.WaitGroup
	defer running.Wait()
	ended, problems := make(chan struct{}, 1), map[string]string{}
	report := func(subject string, err error) {
		if err == nil {
			delete(problems, subject)
		} else if problems[subject] != err.Error() {
			problems[subject] = err.Error()
			s.Problem(err)
		}
	}
	for first := true; ctx.Err() == nil; first = false {
		all, err := s.Store.List()
		report("", err)
		next := time.Now().Add(pollInterval)
		for _, j := range all {
			if j.Notice != "" {
				s.OnNotice(j)
			}
			// The first poll also finds the runs that were killed.
			if now := time.Now(); first || j.Enabled && !j.Due.IsZero() && !j.Due.After(now) {
				c, noted, err := s.Store.claimDue(j.ID, now)
				report(j.ID, err)
				for _, r := range noted {
					s.OnRun(j, r)
					next = now // poll again at once, for the job's next time and its notice
				}
				if c != nil {
					running.Go(func() { s.runClaim(ctx, c, ended) })
				}
			}
			if j.Enabled && j.Due.Before(next) && problems[j.ID] == "" && !j.Due.IsZero() {
				next = j.Due
			}
		}
		select {
		case <-ctx.Done():
		case <-ended:
		case <-time.After(time.Until(next)):
		}
	}
}

func (s Server) runClaim(ctx context.Context, c *claim, ended chan<- struct{}) {
	if s.Running != nil {
		s.Running.Add(1)
		defer s.Running.Add(-1)
	}
	if _, err := s.Store.carryOut(ctx, c, s.Settings()); err != nil {
		s.Problem(err)
	}
	s.OnRun(c.job, c.run)
	select {
	case ended <- struct{}{}:
	default:
	}
}
