package window

import (
	"context"
	"sync/atomic"
	"time"

	"gioui.org/layout"

	"hearth/agentcore/event"
	"hearth/agentcore/schedule"
	"hearth/agentcore/swarm"
	"hearth/gui/internal/jobview"
	"hearth/gui/internal/swarmview"
	"hearth/gui/internal/widget"
	"hearth/internal/notify"
	"hearth/store/config"
)

// fleet is the window's swarms and jobs. Its screens are made at their first use, and outlive their tabs.
type fleet struct {
	swarms *swarmview.Screen
	jobs   *jobview.Screen
	// running counts the jobs that this window runs. It is safe from any goroutine.
	running atomic.Int32
	life    context.Context
	end     context.CancelFunc
}

// fleetHost is the window, as those screens see it.
type fleetHost struct{ w *Window }

func (w *Window) fleetActions() []action {
	return []action{
		{"swarm", "Swarm: work on many hosts…", "ctrl+alt+shift+s", nil, plain(func() { w.openSwarms() })},
		{"jobs", "Scheduled jobs", "", nil, plain(func() { w.openJobs() })},
	}
}

func (w *Window) openSwarms() *swarmview.Screen {
	if w.fleet.swarms == nil {
		w.fleet.swarms = swarmview.New(w.pageEnv(), fleetHost{w})
	}
	w.openScreen("Swarm", func() screen { return w.fleet.swarms })
	w.fleet.swarms.Reload()
	return w.fleet.swarms
}

func (w *Window) openJobs() *jobview.Screen {
	if w.fleet.jobs == nil {
		w.fleet.jobs = jobview.New(w.pageEnv(), fleetHost{w})
	}
	w.openScreen("Jobs", func() screen { return w.fleet.jobs })
	w.fleet.jobs.Reload()
	return w.fleet.jobs
}

func (h fleetHost) Schedule(work swarm.Spec)  { h.w.openJobs().Add(work) }
func (h fleetHost) ShowSwarm(id string)       { h.w.openSwarms().Open(id) }
func (h fleetHost) Hint(action string) string { return h.w.keys.Hint(action) }

func (h fleetHost) Tell(title, text string, shown bool) {
	w := h.w
	for _, t := range w.tabs {
		if t.page == screen(w.fleet.swarms) {
			if shown && w.focused && t == w.current {
				return
			}
			t.rang = t != w.current
		}
	}
	w.announce(title, text)
}

func (h fleetHost) RunJob(j schedule.Job, done func(schedule.Run, error)) {
	w, settings := h.w, h.w.config
	w.fleet.running.Add(1)
	w.ending.Go(func() {
		defer w.fleet.running.Add(-1)
		r, _, err := schedule.Book{Core: w.core}.RunNow(w.fleet.life, j.ID, settings)
		w.post(func(layout.Context) { done(r, err) })
	})
}

// fleetShortcut gives the agent's keys to the card of a swarm that is shown.
func (w *Window) fleetShortcut(id string) (used bool) {
	choice, ok := map[string]event.Choice{
		"agent_allow_once": event.AllowOnce, "agent_allow_run": event.AllowRun, "agent_decline": event.Decline, "agent_decline_reason": swarmview.Explain,
	}[id]
	s, shown := w.current.page.(*swarmview.Screen)
	if ok && shown {
		s.Answer(choice)
	}
	return ok && shown
}

// fleetItems are the shown screen's actions, for the palette.
func (w *Window) fleetItems() []widget.MenuItem {
	switch s := w.current.page.(type) {
	case *swarmview.Screen:
		return s.Actions()
	case *jobview.Screen:
		return s.Actions()
	}
	return nil
}

func (w *Window) reloadFleet() {
	if w.fleet.swarms != nil {
		w.fleet.swarms.Reload()
	}
	if w.fleet.jobs != nil {
		w.fleet.jobs.Reload()
	}
}

// fleetBusy names what closing the window would end.
func (w *Window) fleetBusy() (busy []string) {
	if w.fleet.swarms != nil && w.fleet.swarms.Working() {
		busy = append(busy, "a swarm")
	}
	if w.fleet.running.Load() > 0 {
		busy = append(busy, "a job")
	}
	return busy
}

// serveJobs runs the jobs, once the window's start is over. A window that belongs to one program runs none by itself.
func (w *Window) serveJobs(ctx context.Context) {
	w.fleet.life, w.fleet.end = context.WithCancel(ctx)
	if w.bare() {
		return
	}
	book, source, first := schedule.Book{Core: w.core}, w.options.Source, w.config
	server := schedule.Server{
		Book: book,
		Settings: func() config.Config {
			if loaded := source.Load(); loaded.Err == nil {
				return loaded.Config
			}
			return first
		},
		Running: &w.fleet.running,
		Noted:   func(schedule.Job, schedule.Run) {},
		Problem: func(err error) { w.post(func(layout.Context) { w.showError(err) }) },
		Unseen: func(j schedule.Job) {
			if notice := book.Seen(j); notice != "" {
				w.tellOfJob("Job "+j.Name, notice)
			}
		},
	}
	started := make(chan struct{})
	w.post(func(layout.Context) { time.AfterFunc(time.Second, func() { close(started) }) }) // from the first frame
	w.ending.Go(func() {
		select {
		case <-w.fleet.life.Done():
		case <-started:
			server.Serve(w.fleet.life)
		}
	})
}

// tellOfJob is safe from any goroutine. It does not count on a frame, which a hidden window may not get.
func (w *Window) tellOfJob(title, text string) {
	unseen := time.AfterFunc(2*time.Second, func() { _ = notify.Desktop(title, text) }) // the toast is still to come
	w.post(func(layout.Context) {
		if w.focused {
			unseen.Stop()
		}
		w.ui.ToastError(title + ": " + text)
	})
}

// endFleet stops the swarms and the jobs; shutDown waits until that is stored.
func (w *Window) endFleet() {
	if w.fleet.end(); w.fleet.swarms != nil {
		w.ending.Go(w.fleet.swarms.Close())
	}
}
