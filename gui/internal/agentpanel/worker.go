package agentpanel

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/agentcore/tool"
	"hearth/internal/ask"
	"hearth/store/policy"
)

// worker is the part of a run that blocks. It has its own goroutine, and shares
// only the inbox and the session with the frame loop.
type worker struct {
	Services
	session *atomic.Pointer[agent.Session] // the conversation's
	resumes string
	task    agent.Task
	locate  Locate
	inbox   *inbox
	wake    func()
}

// newWorker returns a worker whose context ends when the run is stopped.
func (r *run) newWorker(host Host) (worker, context.Context, context.CancelFunc) {
	w := worker{
		Services: host.Services(), session: &r.conversation.session, resumes: r.conversation.resumes,
		task: r.task, locate: r.locate, inbox: &r.inbox, wake: host.Wake,
	}
	w.task.Control = &r.control
	if w.Asker == nil {
		w.Asker = ask.From(context.Background())
	}
	ctx, cancel := context.WithCancel(context.Background())
	r.cancel = cancel
	return w, ctx, cancel
}

func (w worker) emit(e event.Event) {
	w.inbox.put(e)
	w.wake()
}

func failure(reason string) ended {
	return ended{Ended: event.Ended{Outcome: event.Failed, Reason: reason}}
}

func (w worker) work(ctx context.Context) (end ended) {
	defer func() {
		if problem := recover(); problem != nil {
			const format = "Hearth has a bug, which ended this run: %v\nThe terminal is not affected. Please report it."
			end = failure(fmt.Sprintf(format, problem))
		}
	}()
	asker := &sudoAsker{Asker: w.Asker, worker: w}
	ctx = ask.With(ctx, asker)
	place, err := w.locate(ctx)
	if errors.Is(err, context.Canceled) {
		return ended{Ended: event.Ended{Outcome: event.Cancelled, Reason: "nothing was run"}}
	} else if err != nil {
		return failure(err.Error())
	}
	w.emit(located{place})
	if err := w.Policy().Check(w.task.Kind.Needs()...); err != nil {
		return failure(err.Error()) // fail before a model is offered
	}
	if err := w.Policy().Check(policy.NewProfiles); err != nil && w.task.Kind != event.Writing && w.lacksModel() {
		return failure("no model is set up, and " + err.Error())
	}
	localDir := place.Dir
	if place.Host != nil || len(place.Route) > 0 {
		localDir = ""
	}
	if !w.ensureModel(ctx, localDir) {
		return ended{Ended: event.Ended{Outcome: event.Cancelled,
			Reason: "no model was set up. Run again returns to the offer, and a download resumes where it stopped"}}
	}
	task := w.task
	task.Approver = cards{w}
	task.Host = place.Host
	task.Route = place.Route
	task.Dir = place.Dir
	if place.Brief != nil {
		place.Brief(&task)
	}
	task.Emit = func(e event.Event) {
		if _, ok := e.(event.PasswordNeeded); ok {
			asker.due.Store(true)
		}
		w.emit(e)
		if w.task.Emit != nil {
			w.task.Emit(e)
		}
	}
	session, err := w.openSession()
	if err != nil {
		return failure(err.Error())
	}
	// Each host may have its own profile, so a conversation from another host is not carried over.
	if session.WasElsewhere(task.Host) {
		session.Close()
		session = w.Agent.NewSession()
		w.session.Store(session)
		task.Notice = strings.TrimSpace("This is another machine, so the model starts afresh. " + task.Notice)
	}
	result := session.Send(ctx, task)
	return ended{result, parseMarkdown(result.Answer, w.wake)}
}

// openSession returns the conversation's session, which its first run makes.
func (w worker) openSession() (session *agent.Session, err error) {
	if session = w.session.Load(); session != nil {
		return session, nil
	}
	if w.resumes == "" {
		session = w.Agent.NewSession()
	} else if session, err = w.Agent.Resume(w.resumes); err != nil {
		return nil, fmt.Errorf("this conversation cannot be continued, so start a new one: %w", err)
	}
	w.session.Store(session)
	return session, nil
}

// cards shows the agent's questions to the user as cards.
type cards struct{ worker }

func (cards) Attended() bool { return true }

func (c cards) Review(ctx context.Context, a event.Approval) (agent.Response, error) {
	return put(ctx, c.worker, func(r *run, reply func(agent.Response)) *prompt { return approvalPrompt(r, a, reply) }), nil
}

func (c cards) Clarify(ctx context.Context, q event.Questions) []string {
	return put(ctx, c.worker, func(r *run, reply func([]string)) *prompt { return questionPrompt(r, q.Questions, nil, reply) })
}

func (c cards) Choose(ctx context.Context, o event.Options) event.Pick {
	return put(ctx, c.worker, func(_ *run, reply func(event.Pick)) *prompt { return withRemember(optionsPrompt(o, reply), c.Remember) })
}

func (c cards) Accept(ctx context.Context, plan event.Plan) (event.Acceptance, error) {
	return put(ctx, c.worker, func(r *run, reply func(event.Acceptance)) *prompt { return planPrompt(r, plan, reply) }), nil
}

func (c cards) Extend(ctx context.Context, limit event.LimitReached) bool {
	return put(ctx, c.worker, func(r *run, reply func(bool)) *prompt { return limitPrompt(r, limit, reply) })
}

func (c cards) SettleJobs(ctx context.Context, left event.JobsLeft) tool.JobChoice {
	return put(ctx, c.worker, func(r *run, reply func(tool.JobChoice)) *prompt { return jobsPrompt(r, left, reply) })
}

func (c cards) Trust(ctx context.Context, found event.InstructionsFound) event.FileChoice {
	return put(ctx, c.worker, func(_ *run, reply func(event.FileChoice)) *prompt { return instructionsPrompt(found, reply) })
}

// put shows a card and waits for its reply, which closes it. If ctx ends first, the reply is the zero value.
func put[T any](ctx context.Context, w worker, build func(r *run, reply func(T)) *prompt) (answer T) {
	replies := make(chan T, 1)
	w.emit(asked(func(r *run) *prompt {
		return build(r, func(answer T) {
			r.prompt = nil
			select {
			case replies <- answer:
			default: // the frame loop must not wait, even for a second reply
			}
		})
	}))
	select {
	case answer = <-replies:
	case <-ctx.Done():
		w.emit(withdrawn{})
	}
	return answer
}
