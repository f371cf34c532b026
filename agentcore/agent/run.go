package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"hearth/agentcore/conversation"
	"hearth/agentcore/event"
	"hearth/agentcore/history"
	"hearth/agentcore/place"
	"hearth/agentcore/tool"
	"hearth/inference/gateway"
	"hearth/inference/ledger"
	"hearth/internal/text"
	"hearth/sessions/hosts"
)

const maxGoalBytes = 32 << 10

// run is the state of one Send or Answer.
type run struct {
	task         Task
	agent        *Agent
	session      *Session
	conversation *conversation.Conversation // the session's
	recorder     *history.Recorder          // nil in a chat
	abort        context.CancelCauseFunc
	place        *place.Place // nil in a chat
	pathPreview  place.PathPreview
	chat         *chatState // nil outside one
	model        model
	tools        toolbox
	progress     progress
	answering    answering
	verification verification
	attempts     attempts

	// host holds the strictest mode that the machine has had during the run. confirmsEach means that read-only steps need
	// approval too, whatever the task's mode is.
	host         hosts.Traits
	confirmsEach bool

	turn, lastID int
	waited       time.Duration
	goalSaid     bool
	stepSummary  string // of the step that is being prepared
}

func (s *Session) newRun(task Task) *run {
	task.Goal = strings.TrimSpace(task.Goal)
	task.Route = slices.Clone(task.Route) // opening the route records where each hop leads, which is stored with the run
	task.Kind = cmp.Or(task.Kind, event.Act)
	if task.Approver == nil {
		task.Approver, task.Offer = Unattended{}, OfferNever
	}
	if task.Emit == nil {
		task.Emit = func(event.Event) {}
	}
	return &run{task: task, agent: s.agent, session: s, conversation: s.conversation}
}

// perform executes a whole run, from its first event to its last.
func (r *run) perform(ctx context.Context) event.Ended {
	start, secrets := time.Now(), r.session.secrets
	secrets.AddPasswords(r.task.Passwords...)
	secrets.AddPasswords(r.agent.Machines.Passwords()...)
	secrets.LearnVariables(r.task.Env) // the goal is stored before the place is open
	r.agent.Gateway.ReadSecrets(ctx)
	about := history.NewRun{Address: r.task.address(), Swarm: r.task.Swarm, Conversation: r.session.id}
	r.recorder = r.agent.History.NewRecorder(about, r.agent.Gateway.MaskerFor(secrets))
	defer r.recorder.Close()
	ctx, r.abort = context.WithCancelCause(ledger.ForRun(gateway.AskOnce(ctx), r.recorder.PlannedID()))
	defer r.abort(nil)

	end, err := r.work(ctx)
	end = explain(ctx, end, err)
	if r.task.Kind == event.Act && end.Outcome == event.Done {
		end.Unverified = r.traceAnswer(end.Answer)
	}
	r.finishRun(ctx, end)

	end.Turns, end.Seconds, end.Waited = r.turn, event.Seconds(time.Since(start)), event.Seconds(r.waited)
	end.Tokens, end.Masked = r.model.tokens, r.model.distinct
	end.Profile, end.FellBackFrom = r.model.last.Profile, r.model.last.FellBackFrom
	end.Run, end.Edits = r.recorder.ID(), r.recorder.Edits()
	if err := r.recorder.Record(end, r.conversation.TakeLog()); err != nil {
		r.task.Emit(event.Notice{Text: text.Line(err.Error())})
	}
	r.task.Emit(end)
	return end
}

// explain sets the outcome and the reason of a run that ended with an error.
func explain(ctx context.Context, end event.Ended, err error) event.Ended {
	lost, unstored := errors.AsType[history.WriteError](context.Cause(ctx))
	stop, stopped := errors.AsType[event.StopError](err)
	switch {
	case err == nil:
	case unstored:
		end.Outcome, end.Reason, end.Err = event.Failed, text.Clean(lost.Error()), lost
	case ctx.Err() != nil:
		end.Outcome, end.Reason = event.Cancelled, "the run was stopped"
	case stopped:
		end.Outcome, end.Reason = stop.Outcome, text.Clean(stop.Reason)
	default:
		end.Outcome, end.Reason, end.Err = event.Failed, text.Clean(err.Error()), err
	}
	return end
}

// work may return an answer together with an error: a plan that was not carried out.
func (r *run) work(ctx context.Context) (event.Ended, error) {
	if err := r.begin(ctx); err != nil {
		return event.Ended{}, err
	}
	r.setUpTools()
	if r.task.Kind == event.Writing {
		return r.writeFile(ctx)
	}
	r.brief(ctx)
	r.openWeb()
	r.loadMCP(ctx)
	switch r.task.Kind {
	case event.AskOnly:
		return r.answerQuestion(ctx)
	case event.Planning:
		return r.plan(ctx)
	}
	approach, err := r.offerOptions(ctx)
	if err != nil {
		return event.Ended{}, err
	}
	return r.act(ctx, approach)
}

// begin emits Started whatever else happens, and then opens the place.
func (r *run) begin(ctx context.Context) error {
	task := &r.task
	hostNote, unknownMode := r.applyHostMode(ctx)
	policyNote, refusal := task.applyPolicy(r.agent.Policy())
	var permit place.Permit
	if refusal == nil {
		permit, refusal = r.agent.Machines.Permit(ctx, task.Host, task.Kind.OnlyAdvises())
	}
	noModel := r.chooseModel(permit.Profile)
	started := event.Started{
		Goal: text.Clean(text.Clip(task.Goal, maxGoalBytes)), Kind: task.Kind, Mode: task.Mode.String(), MaxTurns: r.maxTurns(),
		Profile: text.Line(r.model.target.Profile.Name), Model: text.Line(r.model.target.Profile.Model),
		Local: noModel == nil && !r.model.target.Profile.Leaves(), Continues: !r.conversation.Empty(),
	}
	if started.Profile == "" { // a follow-up must not take this goal to the default instead
		started.Profile = text.Line(cmp.Or(task.Profile, permit.Profile))
	}
	if noModel != nil && started.Continues && started.Profile != "" {
		noModel = fmt.Errorf("name another profile for this conversation with --profile, or start a new one: %w", noModel)
	}
	// The run starts even if it cannot be stored, so that the agent can investigate a full disk.
	unstored := r.recorder.Begin(started)
	r.session.id = cmp.Or(r.session.id, r.recorder.ID())
	started.Run, started.Conversation = r.recorder.ID(), r.session.id
	r.Emit(started)
	if err := cmp.Or(refusal, unknownMode, noModel, checkGoal(task.Goal)); err != nil {
		return err
	}
	if unstored != nil {
		r.Emit(event.Notice{Text: text.Line("This run is not stored, and so cannot edit files: " + unstored.Error())})
	}
	for _, note := range []string{hostNote, policyNote, task.Notice} {
		if note != "" {
			r.Emit(event.Notice{Text: note})
		}
	}
	return r.openPlace(ctx, permit)
}

func checkGoal(goal string) error {
	switch {
	case goal == "":
		return errors.New("the goal is empty; say what the agent should do")
	case len(goal) > maxGoalBytes:
		return fmt.Errorf("the goal is longer than %d KiB; put the details in a file and name that", maxGoalBytes>>10)
	}
	return nil
}

func (r *run) openPlace(ctx context.Context, permit place.Permit) (err error) {
	task := r.task
	if permit.AdviceOnly {
		r.place = r.agent.Machines.Unopened(task.Host, task.Dir)
	} else if r.place, err = r.agent.Machines.Open(ctx, task.address(), r.session.secrets); err != nil {
		return err
	}
	if task.Host == nil && task.Runner != nil {
		r.place.Runner = task.Runner
	}
	r.place.Live = task.Live
	if err := r.place.ReadEnvironment(ctx, task.Env, r.session.secrets); err != nil {
		return err
	}
	runsCommands := task.Kind != event.AskOnly
	return r.place.Probe(ctx, place.Look{Sandbox: runsCommands, Sudo: runsCommands && task.Mode != ReadOnly}, r.Emit)
}

// finishRun leaves the conversation ready for the next run, and settles the jobs.
func (r *run) finishRun(ctx context.Context, end event.Ended) {
	r.session.inbox.close(true)
	if !r.goalSaid && r.task.Kind != event.Writing && checkGoal(r.task.Goal) == nil {
		r.sayGoal("Goal: ")
	}
	if end.Reason != "" && r.goalSaid {
		r.conversation.Say("That run ended early: " + text.Clip(end.Reason, 500) + ".")
	}
	r.deliverUserMessages()

	jobs, choice := r.session.jobs, tool.TidyJobs
	if left := (event.JobsLeft{Jobs: jobs.List(), Answer: end.Answer}); len(left.Jobs) > 0 && ctx.Err() == nil {
		r.Emit(left)
		r.await(func() { choice = r.task.Approver.SettleJobs(ctx, left) })
	}
	r.tellNews(jobs.Settle(ctx, r, choice))
	if r.place != nil {
		r.place.Release()
	}
}

// Emit stores an event before it shows it. A run that can no longer be stored is stopped.
func (r *run) Emit(e event.Event) {
	if r.recorder != nil && event.Stored(e) {
		if err := r.recorder.Record(e, r.conversation.TakeLog()); err != nil {
			r.abort(err)
		}
	}
	r.task.Emit(e)
}

// NextID implements tool.Run.
func (r *run) NextID() int {
	r.lastID++
	return r.lastID
}

// Remote implements tool.Run.
func (r *run) Remote() bool { return r.model.remote }

// Unasked implements tool.Run.
func (r *run) Unasked() bool { return r.task.Mode == ApproveAll }

// ReadOnly implements tool.Run.
func (r *run) ReadOnly() bool { return r.task.Mode == ReadOnly }

// SawMask implements tool.Run. A Writing run gets its text from a chat, which may have seen masks.
func (r *run) SawMask() bool {
	return r.session.sawMask || r.task.Kind == event.Writing || r.conversation.Contains("***")
}

// Interrupted implements tool.Run.
func (r *run) Interrupted() <-chan struct{} { return r.session.inbox.waiting() }
