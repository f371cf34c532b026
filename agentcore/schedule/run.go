package schedule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/dustin/go-humanize/english"

	"hearth/agentcore/swarm"
	"hearth/internal/ask"
	"hearth/internal/text"
	"hearth/store/config"
	"hearth/store/policy"
)

const stopInterval = 250 * time.Millisecond

// RunNow runs a job once, even a disabled one, exactly as on schedule: nobody is asked anything. The rows are not masked.
func (s Store) RunNow(ctx context.Context, name string, settings config.Config) (Run, swarm.Saved, error) {
	c, err := s.claimByHand(name)
	if err != nil {
		return Run{}, swarm.Saved{}, err
	}
	result, err := s.carryOut(ctx, c, settings)
	return c.run, result, err
}

func (s Store) carryOut(ctx context.Context, c *claim, settings config.Config) (result swarm.Saved, _ error) {
	began, overdue := time.Now(), fmt.Errorf("the job ran past its time limit of %v and was stopped", c.job.Limit())
	ctx, cancel := context.WithTimeoutCause(ask.With(ctx, nil), c.job.Limit(), overdue)
	defer cancel()
	r := &c.run
	running, err := s.swarms().Start(ctx, c.job.Spec(), swarm.Options{Settings: settings, Job: c.job.ID, ID: r.Swarm})
	switch {
	case errors.Is(err, swarm.ErrUnconfirmed):
		r.Outcome, r.Summary = NeedsApproval, err.Error()
	case errors.As(err, new(*policy.DeniedError)):
		r.Outcome, r.Summary = Blocked, err.Error()
	case err != nil:
		r.Outcome, r.Summary = Failed, err.Error()
	default:
		s.await(running, *r)
		cause := context.Cause(ctx)
		running.Close()
		result = running.Status().Saved
		r.Outcome, r.Summary = judge(result.Rows)
		if r.Outcome != Done && errors.Is(cause, overdue) {
			r.Outcome, r.Summary = TimedOut, overdue.Error()
		}
	}
	// The saved rows also have the passwords of their logins masked.
	if saved, err := s.swarms().Load(r.Swarm); err == nil && r.Outcome != TimedOut && saved.State == swarm.Done {
		_, r.Summary = judge(saved.Rows)
	} else if masker, err := s.Core.Gateway.Masker(); err == nil {
		r.Summary = text.Line(masker.Text(r.Summary))
	}
	r.Seconds = float64(time.Since(began).Milliseconds()) / 1000
	return result, s.finish(c)
}

// await returns when the swarm has ended, and stops it if any process asks for that.
func (s Store) await(running *swarm.Swarm, r Run) {
	tick := time.NewTicker(stopInterval)
	defer tick.Stop()
	for {
		select {
		case <-running.Idle():
			return
		case <-tick.C:
			if _, err := os.Stat(s.stopPath(r)); err == nil {
				running.Stop(swarm.All)
			}
		}
	}
}

// judge returns the most important outcome among the rows, and a summary.
func judge(rows []swarm.Row) (Outcome, string) {
	outcome, telling := Done, rows[0]
	for _, worse := range []struct {
		state   swarm.State
		outcome Outcome
	}{
		{swarm.NotStarted, Stopped}, {swarm.Failed, Failed}, {swarm.Blocked, Blocked},
		{swarm.Declined, NeedsApproval}, {swarm.Stopped, Stopped},
	} {
		if i := slices.IndexFunc(rows, func(r swarm.Row) bool { return r.State == worse.state }); i >= 0 {
			outcome, telling = worse.outcome, rows[i]
		}
	}
	said := cmp.Or(telling.Reason, telling.Output)
	switch {
	case len(rows) == 1:
		return outcome, text.Line(said)
	case outcome == Done:
		return outcome, fmt.Sprintf("%s, %s", swarm.Tally(rows), english.Plural(len(swarm.Compare(rows)), "answer", "different answers"))
	}
	return outcome, text.Line(fmt.Sprintf("%s; %s: %s", swarm.Tally(rows), telling.Host, said))
}
