// Package agentcore is the agent's loop: probe, decide, gate, approve, run, feed back.
// A run is a stream of events and a few questions, which the window and the command line both consume.
package agentcore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"hearth/agentcore/internal/decision"
	"hearth/agentcore/internal/powershell"
	"hearth/agentcore/internal/prompt"
	"hearth/agentcore/internal/text"
	"hearth/inference/gateway"
	"hearth/inference/mask"
)

const (
	defaultTurns = 8
	maxGoalBytes = 32 << 10
	// After this many steps in a row that only repeat earlier ones, the model is asked for its answer.
	maxIdleSteps = 2
)

// run is the state of one Run.
type run struct {
	Task
	open   opener
	abort  context.CancelCauseFunc
	place  place
	model  model
	prompt *prompt.Prompt
	along  SentAlong
	web    *research // nil unless the run may use it
	// attached has no Path unless Attach gave a file.
	attached File

	turn     int
	commands int
	waited   time.Duration
	progress progress
	idle     int               // steps since one last brought something new
	results  map[string]string // by command line: what it gave last time
	password *string           // for sudo, once the user has answered; it may be empty
}

// opener is what Core.Run adds to a task. Each part is optional.
type opener struct {
	// refusal ends the run before anything else happens.
	refusal error
	// curbed says what the policy took from the task.
	curbed string
	// connect gets the task ready to work, after its goal and model have been checked.
	// A task that has no Runner even then is not probed.
	connect func(context.Context, *Task) error
	// allowed says whether the agent may still work on the host.
	allowed     func(context.Context) error
	gather      func(context.Context, Occasion) (SentAlong, []string)
	web         webDoor
	hostProfile string
	recorder    *recorder
	passwords   *passwords
}

// runTask works on the task until it ends or ctx does, and returns the last event.
// Outside this package, runs start through Core.Run, which enforces the user's rules for hosts.
func runTask(ctx context.Context, task Task, open opener) Ended {
	start := time.Now()
	ctx, abort := context.WithCancelCause(gateway.AskOnce(ctx))
	defer abort(nil)
	r := &run{Task: task, open: open, abort: abort, results: map[string]string{}}
	r.Goal, r.Kind, r.MaxTurns = strings.TrimSpace(r.Goal), cmp.Or(r.Kind, Act), cmp.Or(r.MaxTurns, defaultTurns)
	r.Secrets = cmp.Or(r.Secrets, new(mask.Known))
	if r.Emit == nil {
		r.Emit = func(Event) {}
	}
	end, err := r.work(ctx)
	if lost, ok := errors.AsType[historyError](context.Cause(ctx)); ok && err != nil {
		end.Outcome, end.Reason, end.Err = Failed, text.Clean(lost.Error()), lost
	} else if err != nil && ctx.Err() != nil {
		end.Outcome, end.Reason = Cancelled, "the run was stopped"
	} else if stop, ok := errors.AsType[stopError](err); ok {
		end.Outcome, end.Reason = stop.outcome, text.Clean(stop.reason)
	} else if err != nil {
		end.Outcome, end.Reason, end.Err = Failed, text.Clean(err.Error()), err
	}
	end.Turns, end.Seconds, end.Waited = r.turn, secondsSince(start), seconds(r.waited)
	end.Tokens, end.Masked, end.Profile, end.FellBackFrom = r.model.tokens, r.model.distinct, r.model.last.Profile, r.model.last.FellBackFrom
	end.Run, end.Edits = open.recorder.id(), open.recorder.edits()
	if err := open.recorder.record(end); err != nil {
		r.Emit(Notice{text.Line(err.Error())})
	}
	r.Emit(end)
	return end
}

// emit stores an event before it shows it. A run that can no longer be stored goes no further.
func (r *run) emit(e Event) {
	if err := r.open.recorder.record(e); err != nil {
		r.abort(err)
	}
	r.Emit(e)
}

// stopError ends a run that has not failed.
type stopError struct {
	outcome Outcome
	reason  string
}

func (e stopError) Error() string { return e.reason }

func seconds(d time.Duration) float64  { return float64(d.Milliseconds()) / 1000 }
func secondsSince(t time.Time) float64 { return seconds(time.Since(t)) }

// work may return an answer together with an error: a plan that was not carried out.
func (r *run) work(ctx context.Context) (Ended, error) {
	if err := r.begin(ctx); err != nil {
		return Ended{}, err
	}
	r.attach(ctx)
	r.gather(ctx)
	r.openWeb()
	switch r.Kind {
	case AskOnly:
		return r.answerQuestion(ctx)
	case Planning:
		return r.plan(ctx)
	case Writing:
		return r.writeFile(ctx)
	}
	approach, err := r.offerOptions(ctx)
	if err != nil {
		return Ended{}, err
	}
	return r.act(ctx, approach)
}

func (r *run) begin(ctx context.Context) error {
	p, err := r.chooseModel()
	started := Started{
		Goal: text.Clean(text.Clip(r.Goal, maxGoalBytes)), Profile: text.Line(p.Name), Model: text.Line(p.Model),
		Local: err == nil && !p.Masked(), MaxTurns: r.MaxTurns, Kind: r.Kind, Mode: r.Mode.String(),
	}
	// A disk that is full from the start must not keep the agent from finding out why.
	unstored := r.open.recorder.begin(started)
	started.Run = r.open.recorder.id()
	r.emit(started)
	switch {
	case r.open.refusal != nil:
		return r.open.refusal
	case err != nil:
		return err
	case r.Goal == "":
		return errors.New("the goal is empty; say what the agent should do")
	case len(r.Goal) > maxGoalBytes:
		return fmt.Errorf("the goal is longer than %d KiB; put the details in a file and name that", maxGoalBytes>>10)
	case unstored != nil:
		r.emit(Notice{text.Line("This run is not stored, and so cannot edit files: " + unstored.Error())})
	}
	if r.open.curbed != "" {
		r.emit(Notice{r.open.curbed})
	}
	if r.open.connect != nil {
		if err := r.open.connect(ctx, &r.Task); err != nil {
			return err
		}
	}
	ReadSecretFiles(ctx, r.Secrets, r.Runner, r.Dir)
	return r.probe(ctx)
}

// converse starts a conversation with all that is known before the goal.
func (r *run) converse(role prompt.Role) {
	if r.usesPowerShell() {
		role = prompt.Role(powershell.Reword(string(role)) + powershell.Rule)
	}
	r.prompt = prompt.For(role, r.model.target.ContextSize)
	r.prompt.Data("About this machine:", r.place.facts)
	r.sendAlong()
	if last := r.Last; last != nil {
		status := ""
		if last.Exit >= 0 {
			status = fmt.Sprintf(", which ended with exit status %d", last.Exit)
		}
		r.prompt.Data("The user's last command"+status+", and its output:",
			"$ "+text.Clip(text.Clean(last.Line), 2000)+"\n"+text.Clip(text.Clean(last.Output), r.prompt.Share(2)))
	}
	if strings.TrimSpace(r.Selection) != "" {
		r.prompt.Data("The text that the user means:", text.Clip(text.Clean(r.Selection), r.prompt.Share(1)))
	}
	if f := r.attached; f.Path != "" {
		r.prompt.Data("The content of the file "+text.Line(f.Path)+":", text.Clean(f.Content))
	}
}

func (r *run) answerQuestion(ctx context.Context) (Ended, error) {
	found, err := r.inquire(ctx)
	if err != nil {
		return Ended{}, err
	}
	r.converse(prompt.Answerer)
	if found.tell(r.prompt); len(found.Lookups) > 0 {
		r.prompt.Say(WebHint)
	}
	r.prompt.Say("Question: " + text.Clean(r.Goal))
	r.emit(Stage{StageAnswer})
	reply, err := r.ask(ctx, nil)
	if err != nil {
		return Ended{}, err
	}
	if d, err := decision.Parse(reply.Text); err == nil && d.Final() && strings.HasPrefix(reply.Text, "{") {
		return answer(d), nil
	}
	if strings.TrimSpace(reply.Text) == "" {
		return Ended{}, stopError{Blocked, "the model gave no answer; try again, or use a stronger model"}
	}
	return answer(decision.Decision{Answer: reply.Text}), nil
}

// act is the loop. approach is what the user has settled on, if anything.
func (r *run) act(ctx context.Context, approach string) (Ended, error) {
	r.converse(prompt.Agent)
	if r.Mode == ReadOnly {
		r.prompt.Say("This run is read-only: nothing can be changed.")
	}
	if r.web != nil {
		r.prompt.Say(webOffer)
	}
	r.prompt.Say(strings.TrimSpace("Goal: " + text.Clean(r.Goal) + "\n\n" + approach))
	for r.turn < r.MaxTurns {
		if err := r.checkpoint(ctx); err != nil {
			return Ended{}, err
		}
		r.turn++
		r.emit(Turn{Number: r.turn, Of: r.MaxTurns})
		d, err := r.decide(ctx)
		switch {
		case err != nil:
			return Ended{}, err
		case d.Final():
			return answer(d), nil
		case d.Browses():
			err = r.browse(ctx, d)
		default:
			err = r.step(ctx, d)
		}
		if err != nil {
			return Ended{}, err
		}
	}
	return r.conclude(ctx)
}

func answer(d decision.Decision) Ended {
	end := Ended{Outcome: Done, Answer: strings.TrimSpace(text.Clean(d.Answer))}
	if d.Action == decision.Blocked {
		end.Outcome = Blocked
	}
	return end
}

func (r *run) decide(ctx context.Context) (decision.Decision, error) {
	schema := decision.Schema
	switch {
	case r.idle >= maxIdleSteps:
		schema = decision.FinalSchema
		r.prompt.Say(`You are going in circles. Give your answer now, from the output above. Goal: ` + text.Line(r.Goal))
	case !r.model.remote:
		schema = r.guide()
	}
	if r.web != nil && !r.web.spent() && r.idle < maxIdleSteps {
		schema = decision.WithWeb(schema)
	}
	return askFor(ctx, r, "decision", schema, decision.Parse)
}

// conclude makes the one request after the last turn.
func (r *run) conclude(ctx context.Context) (Ended, error) {
	r.emit(Turn{Number: r.turn, Of: r.MaxTurns, Closing: true})
	r.prompt.Say(`No turns are left, and nothing more will run. Give your final answer from what you have seen: "done" if the goal is reached, else "blocked".`)
	reply, err := r.ask(ctx, decision.FinalSchema)
	if err != nil {
		return Ended{}, err
	}
	if d, err := decision.Parse(reply.Text); err == nil && d.Final() {
		return answer(d), nil
	}
	return Ended{}, stopError{Blocked, fmt.Sprintf("the model had no answer after %d turns; narrow the goal, or raise agent.max_turns", r.turn)}
}
