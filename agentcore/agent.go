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
	"hearth/agentcore/internal/prompt"
	"hearth/agentcore/internal/text"
	"hearth/inference"
	"hearth/inference/gateway"
	"hearth/sessions/hosts"
	"hearth/sessions/runner"
)

const (
	defaultTurns = 8
	maxGoalBytes = 32 << 10
	// After this many steps in a row that only repeat earlier ones, the model is asked for its answer.
	maxIdleSteps = 2
)

// Mode says what happens to a step that needs approval.
type Mode int

// The modes. In none of them does a command run that the gate refuses.
const (
	ConfirmChanges Mode = iota // the user is asked
	ReadOnly                   // it is left out, and the model is told so
	ApproveAll                 // it runs
)

// Choice is the user's answer to an Approval. Any other value declines.
type Choice string

// The choices.
const (
	AllowOnce Choice = "once"
	AllowRun  Choice = "run" // this step and all later ones of the run
	Decline   Choice = "decline"
)

// Task is one run's goal and all that it needs. Its callbacks are called one
// at a time, on the goroutine of Run, which waits for them.
type Task struct {
	Goal string
	// Host, if set, is where Core.Run works; otherwise that is this computer.
	Host    *hosts.Target
	Dir     string // every command starts here; absolute, or on a host relative to the home folder
	Profile string // empty means the host's, or else the default
	Mode    Mode
	// MaxTurns and CommandLimit default to 8 and to runner.DefaultLimit.
	MaxTurns     int
	CommandLimit time.Duration

	// Core.Run fills these in.
	Gateway *gateway.Gateway
	Runner  runner.Runner

	// Emit gets every event.
	Emit func(Event)
	// Approve puts an Approval, just emitted, to the user; it must return when
	// ctx ends. If it is nil, a step that needs approval ends the run.
	Approve func(ctx context.Context, a Approval) Choice
}

// run is the state of one Run.
type run struct {
	Task
	place    place
	prompt   *prompt.Prompt
	turn     int
	tokens   int
	commands int
	idle     int               // steps since one last brought something new
	results  map[string]string // by command line: what it gave last time
}

// runTask works on the task until it ends or ctx does, and returns the last event.
// Outside this package, runs start through Core.Run, which enforces the user's rules for hosts.
func runTask(ctx context.Context, task Task, open opener) Ended {
	start := time.Now()
	r := &run{Task: task, results: map[string]string{}}
	r.Goal, r.MaxTurns = strings.TrimSpace(r.Goal), cmp.Or(r.MaxTurns, defaultTurns)
	if r.Emit == nil {
		r.Emit = func(Event) {}
	}
	end, err := r.loop(ctx, open)
	var stop stopError
	switch {
	case err == nil:
	case ctx.Err() != nil:
		end = Ended{Outcome: Cancelled, Reason: "the run was stopped"}
	case errors.As(err, &stop):
		end = Ended{Outcome: stop.outcome, Reason: text.Clean(stop.reason)}
	default:
		end = Ended{Outcome: Failed, Reason: text.Clean(err.Error()), Err: err}
	}
	end.Turns, end.Tokens, end.Seconds = r.turn, r.tokens, secondsSince(start)
	r.Emit(end)
	return end
}

// stopError ends a run that has not failed.
type stopError struct {
	outcome Outcome
	reason  string
}

func (e stopError) Error() string { return e.reason }

func secondsSince(t time.Time) float64 { return float64(time.Since(t).Milliseconds()) / 1000 }

// opener gets a task ready to work, after its goal and model have been checked.
type opener struct {
	// refusal, if set, ends the run before anything else happens.
	refusal error
	connect func(context.Context, *Task) error
}

func (r *run) loop(ctx context.Context, open opener) (Ended, error) {
	if err := r.begin(ctx, open); err != nil {
		return Ended{}, err
	}
	for r.turn < r.MaxTurns {
		r.turn++
		r.Emit(Turn{Number: r.turn, Of: r.MaxTurns})
		d, err := r.decide(ctx)
		switch {
		case err != nil:
			return Ended{}, err
		case d.Final():
			return answer(d), nil
		case d.Action == decision.WebSearch || d.Action == decision.WebExtract:
			r.Emit(Notice{"The model asked for the web, which is not available."})
			r.prompt.Say("Web search and web pages are unavailable. Go on with commands, or answer.")
		default:
			if err := r.step(ctx, d); err != nil {
				return Ended{}, err
			}
		}
	}
	return r.conclude(ctx)
}

func (r *run) begin(ctx context.Context, open opener) error {
	target, err := r.Gateway.Resolve(r.Profile)
	p := target.Profile
	r.Emit(Started{
		Goal: text.Clean(text.Clip(r.Goal, maxGoalBytes)), Profile: text.Line(p.Name), Model: text.Line(p.Model),
		Local: err == nil && !p.Masked(), MaxTurns: r.MaxTurns,
	})
	switch {
	case open.refusal != nil:
		return open.refusal
	case err != nil:
		return err
	case r.Goal == "":
		return errors.New("the goal is empty; say what the agent should do")
	case len(r.Goal) > maxGoalBytes:
		return fmt.Errorf("the goal is longer than %d KiB; put the details in a file and name that", maxGoalBytes>>10)
	}
	r.Profile = p.Name // a new default must not take over in mid-run
	if open.connect != nil {
		if err := open.connect(ctx, &r.Task); err != nil {
			return err
		}
	}
	if r.place, err = probe(ctx, r.Runner, r.Dir); err != nil {
		return err
	}
	r.Emit(r.place.Probed)
	r.prompt = prompt.New(target.ContextSize)
	r.prompt.Data("About this machine:", r.place.facts)
	if r.Mode == ReadOnly {
		r.prompt.Say("This run is read-only: nothing can be changed.")
	}
	r.prompt.Say("Goal: " + text.Clean(r.Goal))
	return nil
}

func answer(d decision.Decision) Ended {
	end := Ended{Outcome: Done, Answer: strings.TrimSpace(text.Clean(d.Answer))}
	if d.Action == decision.Blocked {
		end.Outcome = Blocked
	}
	return end
}

// decide gets a valid decision, with one repair.
func (r *run) decide(ctx context.Context) (decision.Decision, error) {
	schema := decision.Schema
	if r.idle >= maxIdleSteps {
		schema = decision.FinalSchema
		r.prompt.Say(`You are going in circles. Give your answer now, from the output above. Goal: ` + text.Line(r.Goal))
	}
	for repaired := false; ; repaired = true {
		reply, err := r.ask(ctx, schema)
		if err != nil {
			return decision.Decision{}, err
		}
		d, problem := decision.Parse(reply.Text)
		switch {
		case problem == nil:
			return d, nil
		case reply.Finish == inference.FinishLength:
			problem = errors.New("it was cut off at the length limit, so it must be shorter")
		}
		if repaired {
			return d, stopError{Blocked, fmt.Sprintf("the model gave no valid decision in two tries (%v); try again, or use a stronger model", problem)}
		}
		r.Emit(Notice{text.Line(fmt.Sprintf("The reply was no valid decision (%v). Asking once more.", problem))})
		r.prompt.Say(fmt.Sprintf("That reply was not valid: %v. Nothing was run. Reply with exactly one JSON object in the format given.", problem))
	}
}

// conclude makes the one request after the last turn.
func (r *run) conclude(ctx context.Context) (Ended, error) {
	r.Emit(Turn{Number: r.turn, Of: r.MaxTurns, Closing: true})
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

// ask sends the prompt and appends the reply to it. After an overflow it shrinks the prompt and tries once more.
func (r *run) ask(ctx context.Context, schema []byte) (inference.Reply, error) {
	send := func() (inference.Reply, error) {
		messages, maxTokens := r.prompt.Fit()
		request := inference.Request{Profile: r.Profile, Messages: messages, Schema: schema, MaxTokens: maxTokens, Temperature: new(0.2)}
		return r.Gateway.Chat(ctx, request, func(e inference.Event) {
			if e.Kind == inference.EventStatus {
				r.Emit(Waiting{text.Line(e.Text)})
			}
		})
	}
	reply, err := send()
	if overflow := (*inference.OverflowError)(nil); errors.As(err, &overflow) {
		r.Emit(Notice{"The model's context is full. Shortening earlier output."})
		r.prompt.Overflowed(overflow.ContextSize, overflow.PromptTokens)
		reply, err = send()
	}
	if err != nil {
		return reply, err
	}
	r.prompt.Reply(reply.Text, reply.Usage.Prompt)
	u := reply.Usage
	r.tokens += u.Prompt + u.Completion
	r.Emit(Replied{u.Prompt, u.Cached, u.Completion, r.tokens, reply.Masked, text.Clean(reply.Reasoning)})
	return reply, nil
}
