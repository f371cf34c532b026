package app

import (
	"context"
	"sync/atomic"
	"time"

	"hearth/agentcore/schedule"
	"hearth/gui/internal/future"
	"hearth/internal/notify"
	"hearth/store/config"
)

// Scheduler runs scheduled jobs while any window is open.
type Scheduler struct {
	app     *App
	life    context.Context
	stop    context.CancelFunc
	running atomic.Int32
}

func newScheduler(a *App) *Scheduler {
	s := &Scheduler{app: a}
	s.life, s.stop = context.WithCancel(a.Context)
	return s
}

// Busy reports whether a job runs.
func (s *Scheduler) Busy() bool { return s.running.Load() > 0 }

// RunNow runs a job immediately, and calls done through queue. The job continues if the window that asked for it closes.
func (s *Scheduler) RunNow(job schedule.Job, queue *future.Queue, done func(schedule.Run, error)) {
	jobs, settings := schedule.Store{Core: s.app.Core}, s.app.Settings.Config
	s.running.Add(1)
	work := func(ctx context.Context) (schedule.Run, error) {
		defer s.running.Add(-1)
		run, _, err := jobs.RunNow(ctx, job.ID, settings)
		return run, err
	}
	s.app.AwaitClosed(future.Go(s.life, queue, work, done).Finished())
}

func (s *Scheduler) start() {
	a := s.app
	jobs, source, first := schedule.Store{Core: a.Core}, a.Settings.Source, a.Settings.Config
	server := schedule.Server{
		Store: jobs,
		Settings: func() config.Config {
			if loaded := source.Load(); loaded.Err == nil {
				return loaded.Config
			}
			return first
		},
		Running: &s.running,
		OnRun:   func(schedule.Job, schedule.Run) {},
		Problem: a.reportSoon,
		OnNotice: func(job schedule.Job) {
			if notice := jobs.Seen(job); notice != "" {
				s.announce("Job "+job.Name, notice)
			}
		},
	}
	a.Await(func() {
		if sleep(s.life, startDelay) {
			server.Serve(s.life)
		}
	})
}

// announce shows a job's notification in the front window, and on the desktop if the user is not looking at Hearth.
// It is safe from any goroutine.
func (s *Scheduler) announce(title, text string) {
	desktop := time.AfterFunc(2*time.Second, func() {
		_ = notify.Desktop(title, text) // the window shows it too
	})
	s.app.post(func() {
		s.app.TellFront(JobNeedsAttention{Title: title, Text: text, Seen: func() { desktop.Stop() }})
	})
}
