package agentcore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"hearth/agentcore/gate"
	"hearth/agentcore/internal/decision"
	"hearth/agentcore/internal/edit"
	"hearth/agentcore/internal/text"
	"hearth/sessions/runner"
)

// liveInterval paces Output events.
const liveInterval = 100 * time.Millisecond

// planned is a command as shown, with the exact text that was judged and will run.
type planned struct {
	Command
	exact string
}

// step carries out one decision, and tells the model what came of it.
func (r *run) step(ctx context.Context, d decision.Decision) error {
	summary := text.Line(d.Summary)
	if summary != "" {
		r.Emit(Step{summary})
	}
	r.idle++
	commands := r.judge(d)
	var changes []edit.Change
	if r.Mode == ReadOnly {
		for _, e := range d.Edits {
			r.editFailed(Edit{Path: text.Visible(e.Path)}, errors.New("this run is read-only"))
		}
	} else {
		var failure *edit.Error
		if changes, failure = edit.Prepare(ctx, r.Runner, r.Dir, r.place.home, d.Edits); failure != nil {
			r.editFailed(Edit{Path: text.Visible(failure.Path)}, failure.Err)
			r.abandon(commands, "No file was changed.")
			return ctx.Err()
		}
	}
	question := Approval{User: r.place.User, Host: r.place.Host, Summary: summary, Edits: []Edit{}, Commands: []Command{}}
	for _, c := range changes {
		question.Edits = append(question.Edits, preview(c))
	}
	for _, c := range commands {
		question.Commands = append(question.Commands, c.Command)
	}
	if len(changes) > 0 || slices.ContainsFunc(commands, func(c planned) bool { return c.Verdict.Level != gate.ReadOnly }) {
		if err := r.approve(ctx, question); err != nil {
			return err
		}
	}
	if !r.apply(ctx, changes, question.Edits) {
		r.abandon(commands, "The rest of the step was left out.")
		return ctx.Err()
	}
	for i, c := range commands {
		if err := r.execute(ctx, c, r.prompt.Share(len(commands)-i)); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// judge returns the commands that may run, given approval, and reports the others.
func (r *run) judge(d decision.Decision) []planned {
	var commands []planned
	for _, proposed := range d.Commands {
		verdict := gate.Check(proposed.Command)
		if verdict.Level == gate.ReadOnly && d.Action == decision.NeedsConfirmation {
			verdict = gate.Verdict{Level: gate.Ask, Reason: "the model asks for confirmation"}
		}
		r.commands++
		c := planned{Command{r.commands, text.Visible(proposed.Command), text.Line(proposed.Purpose), verdict}, proposed.Command}
		switch {
		case verdict.Level == gate.Refuse:
			r.skip(c, "refused: "+verdict.Reason)
		case verdict.Level != gate.ReadOnly && r.Mode == ReadOnly:
			r.skip(c, "this run is read-only, and "+verdict.Reason)
		default:
			commands = append(commands, c)
		}
	}
	return commands
}

func (r *run) skip(c planned, reason string) {
	r.Emit(CommandSkipped{c.Command, reason})
	r.repeats(c.exact, reason)
	r.prompt.Say(fmt.Sprintf("$ %s\nNot run: %s.", text.Clip(c.Line, 300), reason))
}

// abandon drops the commands of a step whose edits failed, since they count on those.
func (r *run) abandon(commands []planned, note string) {
	r.prompt.Say(note)
	for _, c := range commands {
		r.skip(c, "an edit before it failed")
	}
}

func (r *run) approve(ctx context.Context, question Approval) error {
	if r.Mode == ApproveAll {
		return nil
	}
	r.Emit(question)
	if r.Approve == nil {
		return stopError{Declined, "the step needs approval, and there is nobody to ask"}
	}
	choice := r.Approve(ctx, question)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if choice != AllowOnce && choice != AllowRun {
		r.Emit(Answered{Decline})
		return stopError{Declined, "the step was declined, and nothing of it was done"}
	}
	if choice == AllowRun {
		r.Mode = ApproveAll
	}
	r.Emit(Answered{choice})
	return nil
}

func preview(c edit.Change) Edit {
	kinds := map[byte]DiffKind{' ': DiffSame, '-': DiffRemoved, '+': DiffAdded, 0: DiffNote}
	e := Edit{Path: text.Visible(c.Path), Creates: c.Creates}
	for _, row := range c.Diff() {
		e.Diff = append(e.Diff, DiffLine{kinds[row.Sign], row.Number, text.Visible(row.Text)})
	}
	return e
}

// apply checks every file before it writes any, and reports whether all were written.
func (r *run) apply(ctx context.Context, changes []edit.Change, shown []Edit) bool {
	for i, c := range changes {
		if err := c.Verify(ctx, r.Runner); err != nil {
			r.editFailed(shown[i], err)
			return false
		}
	}
	for i, c := range changes {
		if err := c.Apply(ctx, r.Runner); err != nil {
			r.editFailed(shown[i], err)
			return false
		}
		r.idle = 0
		r.Emit(Edited{Edit: shown[i]})
		r.prompt.Say("Edited " + shown[i].Path + ".")
	}
	return true
}

func (r *run) editFailed(e Edit, err error) {
	problem := text.Line(err.Error())
	r.Emit(Edited{e, problem})
	r.idle = 0 // the next try may differ in ways that the message does not
	r.prompt.Say(fmt.Sprintf("%s was not edited: %s.", e.Path, problem))
}

// execute runs a command, and gives the model at most share bytes of its output.
func (r *run) execute(ctx context.Context, c planned, share int) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	r.Emit(CommandStarted{c.Command})
	start := time.Now()
	output, status, err := r.watch(ctx, c)
	end := CommandEnded{ID: c.ID, Exit: status, Seconds: secondsSince(start), Output: output}
	result := fmt.Sprintf("Exit status %d.", status)
	if err != nil {
		end.Exit, end.Error = -1, text.Line(err.Error())
		if ctx.Err() != nil {
			end.Error = "stopped"
		}
		result = "It ran past the time limit and was stopped."
	}
	r.Emit(end)
	if err != nil && !errors.Is(err, runner.ErrTimeLimit) {
		return err
	}

	heading := fmt.Sprintf("$ %s\n%s", text.Clip(c.Line, 300), result)
	if r.repeats(c.exact, result+output) {
		r.Emit(Notice{"The model repeated a command and got the same result."})
		heading += " You already ran this, with the same result. Do not repeat it: try something else, or answer."
		share = min(share, 500)
	}
	if output == "" {
		r.prompt.Say(heading + " No output.")
	} else {
		r.prompt.Data(heading, text.Clip(output, share))
	}
	return nil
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

// watch runs the command on another goroutine, so that events still come from this one and a slow consumer cannot stall it.
func (r *run) watch(ctx context.Context, c planned) (output string, status int, err error) {
	var capture text.Capture
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() { // the caller's recover does not reach this goroutine
			if problem := recover(); problem != nil {
				err = fmt.Errorf("a bug in Hearth ended the command (%v); please report it", problem)
			}
		}()
		status, err = r.Runner.Run(ctx, runner.Command{Line: c.exact, Dir: r.Dir, Limit: r.CommandLimit}, &capture)
	}()
	tick := time.NewTicker(liveInterval)
	defer tick.Stop()
	for ended := false; !ended; {
		select {
		case <-done:
			ended = true
		case <-tick.C:
		}
		if piece, skipped := capture.Next(ended); piece != "" {
			r.Emit(Output{c.ID, piece, skipped})
		}
	}
	return capture.String(), status, err
}
