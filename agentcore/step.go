package agentcore

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"hearth/agentcore/gate"
	"hearth/agentcore/internal/decision"
	"hearth/agentcore/internal/survey"
	"hearth/agentcore/internal/text"
)

// planned is a command as shown, with the exact text that was judged and will run.
type planned struct {
	Command
	exact string
	reads bool // nobody expects it to write, so it belongs in the sandbox
	sudo  bool
}

// batch is what is left to do of a step: the edits, and then the commands.
type batch struct {
	summary  string
	changes  []change
	commands []planned
	// watched says that the user has stepped in, and so is asked about all the rest.
	watched bool
}

func (b *batch) size() int { return len(b.changes) + len(b.commands) }

// take removes the first n actions, and returns them.
func (b *batch) take(n int) batch {
	edits := min(n, len(b.changes))
	first := batch{changes: b.changes[:edits], commands: b.commands[:n-edits]}
	b.changes, b.commands = b.changes[edits:], b.commands[n-edits:]
	return first
}

// step carries out one decision, and tells the model what came of it.
func (r *run) step(ctx context.Context, d decision.Decision) error {
	if err := r.mayTouch(ctx); err != nil {
		return err
	}
	if r.SudoCache == CacheStep {
		defer func() { r.password = nil }()
	}
	rest := batch{summary: text.Line(d.Summary)}
	if rest.summary != "" {
		r.emit(Step{rest.summary})
	}
	r.idle++
	for _, proposed := range d.Commands {
		c := r.judge(ctx, proposed, d.Action == decision.NeedsConfirmation)
		switch {
		case c.Verdict.Level == gate.Refuse:
			r.skip(c, "refused: "+c.Verdict.Reason)
		case c.Verdict.Level != gate.ReadOnly && r.Mode == ReadOnly:
			r.skip(c, "this run is read-only, and "+c.Verdict.Reason)
		default:
			rest.commands = append(rest.commands, c)
		}
	}
	var err error
	if rest.changes, err = r.prepare(ctx, rest.summary, d.Edits); err != nil {
		return r.abandon(ctx, err, rest.commands, "No file was changed.")
	}
	for rest.size() > 0 {
		allowed, err := r.approve(ctx, &rest)
		if err != nil {
			return err
		}
		now := rest.take(allowed)
		if needs := now.sudoNeeds(); len(needs) > 0 {
			if err := r.authenticate(ctx, strings.Join(needs, "; ")); err != nil {
				return err
			}
		}
		if err := r.apply(ctx, now.changes); err != nil {
			return r.abandon(ctx, err, slices.Concat(now.commands, rest.commands), "The rest of the step was left out.")
		}
		for i, c := range now.commands {
			if err := r.execute(ctx, c, r.prompt.Share(len(now.commands)-i+len(rest.commands))); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

// judge gives a command its ID and its verdict, which the model and the profile can raise but not lower.
func (r *run) judge(ctx context.Context, proposed decision.Command, raised bool) (c planned) {
	if r.usesPowerShell() {
		c = r.judgePowerShell(proposed.Command, raised)
	} else {
		c = r.judgePOSIX(ctx, proposed.Command, raised)
	}
	r.commands++
	c.ID, c.Line, c.Purpose = r.commands, text.Visible(c.exact), text.Line(proposed.Purpose)
	return c
}

func (r *run) judgePOSIX(ctx context.Context, line string, raised bool) planned {
	verdict := gate.Check(line)
	if verdict.Level == gate.Ask && r.place.Sudo.NeedsPassword() {
		line = survey.BareSudo(line)
		verdict = gate.Check(line)
	}
	reads, category := verdict.Level == gate.ReadOnly, CategoryExecute
	if verdict.Level != gate.Refuse { // it may be too large or too deep to parse
		category = Category(survey.Category(line, reads))
	}
	if reads && raised {
		verdict = gate.Verdict{Level: gate.Ask, Reason: "the model asks for confirmation"}
	}
	if verdict.Level == gate.ReadOnly && r.Mode != ApproveAll {
		if risk := gate.FolderRisk(ctx, r.Runner, r.Dir, line); risk != "" {
			verdict = gate.Verdict{Level: gate.Ask, Reason: risk}
		}
	}
	if reads && r.model.remote {
		if risk := r.secretRisk(ctx, line); risk != "" {
			verdict = gate.Verdict{Level: gate.Ask, Reason: risk + ", and the model is not on this computer"}
		}
	}
	return planned{
		Command: Command{Verdict: verdict, Category: category},
		exact:   line, reads: reads && !raised, sudo: !reads && survey.UsesSudo(line),
	}
}

func (r *run) skip(c planned, reason string) {
	r.emit(CommandSkipped{c.Command, reason})
	r.progress.note(true, false)
	r.repeats(c.exact, reason)
	r.prompt.Say(fmt.Sprintf("$ %s\nNot run: %s.", text.Clip(c.Line, 300), reason))
}

// abandon drops the commands of a step whose edits failed, since they count on those.
// It returns the cause if that also ends the run.
func (r *run) abandon(ctx context.Context, cause error, commands []planned, note string) error {
	r.prompt.Say(note)
	for _, c := range commands {
		r.skip(c, "an edit before it failed")
	}
	if endsRun(cause) {
		return cause
	}
	return ctx.Err()
}

// repeats records what came of something, and reports whether the same came of it last time.
func (r *run) repeats(what, result string) bool {
	what = strings.Join(strings.Fields(what), " ")
	if r.results[what] == result {
		return true
	}
	r.results[what], r.idle = result, 0
	return false
}
