package fleetcmd

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/agentcore/swarm"
	"hearth/cmd/hearth/internal/agentcmd"
	"hearth/cmd/hearth/internal/console"
	"hearth/internal/ask"
	"hearth/internal/sanitize"
)

// swarmConsole shows a swarm's progress, and puts its questions to the person at the terminal.
type swarmConsole struct {
	agentcmd.Dialogue
	user ask.Asker
	wake chan struct{}
	// terminal is held for a question, and for a round of progress, so that neither writes into the other.
	terminal sync.Mutex
	told     map[int]bool // the hosts whose end has been shown
}

func newSwarmConsole(ctx context.Context, cmd *cobra.Command, attended bool) *swarmConsole {
	d := &swarmConsole{user: ask.From(ctx), wake: make(chan struct{}, 1), told: map[int]bool{}}
	d.Progress = agentcmd.NewProgress(cmd.ErrOrStderr())
	if attended {
		d.Dialogue = agentcmd.NewDialogue(d.Progress, cmd.InOrStdin(), false)
	}
	return d
}

func (d *swarmConsole) changed() {
	select {
	case d.wake <- struct{}{}:
	default:
	}
}

func (d *swarmConsole) asking(ctx context.Context) context.Context { return ask.With(ctx, d) }

// Notice implements ask.Asker.
func (d *swarmConsole) Notice(text string) { d.user.Notice(text) }

// Ask implements ask.Asker.
func (d *swarmConsole) Ask(ctx context.Context, q ask.Question) (ask.Answer, error) {
	d.terminal.Lock()
	defer d.terminal.Unlock()
	if ctx.Err() != nil {
		return ask.Answer{}, ctx.Err()
	}
	d.Progress.Status.Clear()
	return d.user.Ask(ctx, q)
}

func (d *swarmConsole) agrees(ctx context.Context, question string) bool {
	answer, _ := d.Read(ctx, question+" [y/N] ")
	return console.IsYes(answer)
}

func (d *swarmConsole) confirmScript(ctx context.Context, spec swarm.Spec) bool {
	for line := range strings.Lines(sanitize.Exact(spec.Script)) {
		d.Progress.Line(console.StyleBold, "  │ %s", strings.TrimSuffix(line, "\n"))
	}
	if doubt := swarm.WhyNotReadOnly(spec.Script); doubt != "" {
		d.Progress.Line(console.StyleYellow, "It may change something: %s.", doubt)
	}
	return d.agrees(ctx, fmt.Sprintf("Run this on %s: %s?", swarm.Hosts(len(spec.Hosts)), spec.Where()))
}

// follow prints progress until every host has finished.
func (d *swarmConsole) follow(ctx context.Context, s *swarm.Swarm) swarm.Saved {
	const pace = 50 * time.Millisecond
	for over := false; !over; {
		select {
		case <-s.Idle():
			over = true
		case <-d.wake:
		}
		d.terminal.Lock()
		d.attend(ctx, s)
		d.terminal.Unlock()
		select {
		case <-s.Idle():
		case <-time.After(pace):
		}
	}
	status := s.Status()
	d.Progress.Line(console.StyleDim, "%s · %.1f s", swarm.Tally(status.Rows), status.Seconds)
	if status.Unsaved != nil {
		d.Progress.Line(console.StyleYellow, "Not all of this is saved: %v", status.Unsaved)
	} else if rest := status.UnstartedHosts(); rest != nil && status.Job == "" {
		d.Progress.Line(console.StyleDim, "`hearth swarms continue %s` works on the %s left.", status.ID, swarm.Hosts(len(rest)))
	}
	return status.Saved
}

func (d *swarmConsole) attend(ctx context.Context, s *swarm.Swarm) {
	status := s.Status()
	for place, r := range status.Rows {
		if r.State.Ended() && !d.told[place] {
			d.told[place] = true
			style := console.StyleRed
			if r.OK() {
				style = console.StyleDim
			}
			d.Progress.Line(style, "%s: %s · %.1f s", r.Host, r.Verdict(), r.Seconds)
		}
	}
	switch {
	case ctx.Err() != nil:
	case len(status.Proposals) > 0:
		d.decide(ctx, s, status, status.Proposals[0])
	case status.Holding && d.Lines != nil:
		first := status.Rows[status.First]
		for line := range strings.Lines(first.Text()) {
			d.Progress.Line(console.StylePlain, "  │ %s", strings.TrimSuffix(line, "\n"))
		}
		if d.agrees(ctx, "Go on with the other hosts?") {
			s.Proceed()
		} else {
			s.Stop(swarm.All)
		}
	default:
		d.Progress.Status.Show(swarm.Tally(status.Rows))
	}
}

func (d *swarmConsole) decide(ctx context.Context, s *swarm.Swarm, status swarm.Status, p swarm.Proposal) {
	var names []string
	for _, place := range p.Members {
		names = append(names, status.Rows[place].Host)
	}
	d.Progress.Line(console.StylePlain, "› %s: %s", names[0], p.Summary)
	d.Progress.Question(p.Approval)
	if len(names) > 1 {
		d.Progress.Line(console.StyleDim, "The very same is proposed on %s.", strings.Join(names[1:], ", "))
	}
	for {
		answer, _ := d.Read(ctx, fmt.Sprintf("Allow? [y] on %s, [a] on all that propose the very same, now or later, [d] no "+
			"on all these, [r] the same with a reason, [N] no: ", names[0]))
		response, whom := agent.Response{Choice: event.Decline}, p.Members[:1]
		answer = strings.ToLower(answer)
		switch {
		case answer == "a" || answer == "all":
			s.AllowEverywhere(p.Key)
			return
		case answer == "y" || answer == "yes":
			response.Choice = event.AllowOnce
		case answer == "d":
			whom = p.Members
		case answer == "r" || answer == "reason":
			response.Reason, _ = d.Read(ctx, "Tell the model why, or what to do instead: ")
			if response.Reason == "" {
				continue
			}
			whom = p.Members
		case !slices.Contains([]string{"", "n", "no"}, answer):
			continue
		}
		s.Answer(p.Key, response, whom...)
		return
	}
}
