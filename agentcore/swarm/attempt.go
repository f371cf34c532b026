package swarm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/agentcore/gate"
	"hearth/agentcore/place"
	"hearth/inference"
	"hearth/inference/gateway"
	"hearth/inference/mask"
	"hearth/internal/ask"
	"hearth/internal/system"
	"hearth/internal/text"
	"hearth/sessions/hosts"
	"hearth/sessions/runner"
)

// attempt is one try at the work on one host.
type attempt struct {
	*Swarm
	index int
	ctx   context.Context
	asker *hostAsker
}

func (a *attempt) change(do func(*member)) { a.Swarm.change(a.index, do) }

func (a *attempt) setState(state State, activity string) {
	a.change(func(m *member) { m.setState(state, activity) })
}

func (a *attempt) commandLimit() time.Duration {
	return cmp.Or(time.Duration(cmp.Or(a.spec.Seconds, a.options.Settings.Agent.CommandSeconds))*time.Second, runner.DefaultLimit)
}

func (a *attempt) run() {
	a.asker = &hostAsker{attempt: a, given: map[string]int{}}
	row := a.work(ask.With(a.ctx, a.asker))
	switch wanted := a.asker.unanswered(); {
	case row.OK() || row.Exit != nil:
	case a.ctx.Err() != nil:
		row.State, row.Reason = Stopped, "it was stopped"
		if cause := context.Cause(a.ctx); errors.Is(a.ctx.Err(), context.DeadlineExceeded) {
			row.Reason = text.Line(cause.Error())
		}
	case row.State == Failed && wanted != "":
		row.State, row.Reason = Blocked, wanted
	}
	a.changeAndWake(a.index, func(m *member) {
		m.setState(m.State, m.activity)
		m.since, m.result = time.Time{}, &row
	})
}

func (a *attempt) work(ctx context.Context) Row {
	switch {
	case a.spec.Here && a.spec.Script != "" && (runner.Local{}).UsesPowerShell():
		return Row{State: Failed, Reason: "a script needs a POSIX shell, which Windows lacks; run it on a host, or give a goal"}
	case a.spec.Here && a.spec.Script != "":
		return a.withSecrets(ctx, runner.Local{}, nil, func(env runner.Env) Row { return a.runScript(ctx, runner.Local{}, env) })
	case a.spec.Here:
		return a.withSecrets(ctx, runner.Local{}, nil, func(runner.Env) Row { return a.runAgent(ctx, nil) })
	}
	renames, _ := a.store.Core.Hosts.Renames() // Resolve reports a store that cannot be read
	target, err := a.resolver.Resolve(ctx, renames.Follow(a.spec.Hosts[a.index], a.spec.LastRename))
	if err == nil && a.spec.Script == "" {
		err = a.agentMayWork(ctx, target)
	}
	if err != nil {
		return failure(err)
	}
	conn, err := a.connect(ctx, target)
	if err != nil {
		return failure(err)
	}
	defer conn.Release()
	return a.withSecrets(ctx, conn.Runner(), conn.Secrets(), func(env runner.Env) Row {
		if a.spec.Script == "" {
			return a.runAgent(ctx, &target) // the run shares the connection
		}
		a.waitIfPaused(ctx)
		return a.runScript(ctx, conn.Runner(), env)
	})
}

// withSecrets calls work, and attaches the machine's secrets to its row, to be masked when the row is saved. It reads them
// first, as work may change them.
func (a *attempt) withSecrets(ctx context.Context, machine runner.Commander, passwords []string, work func(runner.Env) Row) Row {
	secrets := mask.NewKnown(passwords...)
	env, err := place.ReadEnvironment(ctx, machine, a.dir(), secrets)
	if err != nil {
		return failure(err)
	}
	secrets.LearnVariables(env)
	row := work(env)
	row.secrets = secrets
	return row
}

// dir is the folder to work in, as a command takes it.
func (a *attempt) dir() string {
	dir := a.spec.Dir
	if a.spec.Here {
		return localDir(dir)
	}
	if dir == "~" || strings.HasPrefix(dir, "~/") {
		return "." + dir[1:]
	}
	return dir
}

// waitIfPaused blocks for a pause that was requested during the login.
func (a *attempt) waitIfPaused(ctx context.Context) {
	for control := &a.members[a.index].control; control.Paused() && ctx.Err() == nil; {
		a.setState(Paused, "")
		control.Wait(ctx)
	}
}

// agentMayWork fails before the login if the host's run would be refused anyway.
func (a *attempt) agentMayWork(ctx context.Context, target hosts.Target) error {
	core := a.store.Core
	profile, err := core.Hosts.AgentProfile(ctx, target)
	if err == nil {
		_, err = core.Gateway.Choose(inference.Request{Profile: a.spec.Profile, Connection: profile, For: inference.ForAgent})
	}
	return err
}

func failure(err error) Row {
	if errors.As(err, new(*hosts.DisabledError)) {
		return Row{State: Blocked, Reason: text.Line(err.Error())}
	}
	return Row{State: Failed, Reason: text.Line(err.Error())}
}

// localDir resolves a relative folder against the home folder, as on a host.
func localDir(dir string) string {
	return system.Resolve(dir, cmp.Or(system.Home(), "/"))
}

func (a *attempt) runAgent(ctx context.Context, host *hosts.Target) Row {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	task := agent.NewTask(a.options.Settings.Agent)
	task.Goal = a.spec.Goal
	task.Host = host
	task.Dir = a.spec.Dir
	task.Profile = a.spec.Profile
	task.Swarm = a.id
	task.Mode, task.Offer, task.CommandLimit, task.Control = a.spec.mode(), agent.OfferNever, a.commandLimit(), &a.members[a.index].control
	task.DefaultMode = task.Mode == agent.ConfirmChanges // a swarm has switches only for the other modes
	if host == nil {
		task.Dir = localDir(a.spec.Dir)
	}
	if a.options.Attended {
		task.Approver = agent.ReviewOnly(a.review)
	}
	wanted := ""
	task.Emit = func(e event.Event) {
		a.show(e)
		if approval, ok := e.(event.Approval); ok && !a.options.Attended {
			wanted = firstChange(approval)
		} else if change := leftOut(e); change != "" && a.options.Job != "" && wanted == "" {
			wanted = change
			cancel()
		}
	}
	a.setState(Working, "looking around")
	session, earlierProfile := a.earlierSession(host)
	if session == nil {
		session = a.store.Core.Agent.NewSession()
	}
	defer session.Close()
	if task.Profile == "" {
		task.Profile, task.PreferLocal = earlierProfile, earlierProfile != ""
	}
	row := rowOf(session.Send(ctx, task))
	if wanted != "" && !row.OK() {
		row.State, row.Reason = Declined, fmt.Sprintf("it needs an approval to %s, and there is nobody to ask", wanted)
	}
	return row
}

func (a *attempt) show(e event.Event) {
	if started, ok := e.(event.Started); ok {
		a.changeAndWake(a.index, func(m *member) { m.Run, m.dirty = started.Run, true })
		return
	}
	a.change(func(m *member) {
		m.transcript.run.Add(e, time.Now())
		m.activity = cmp.Or(m.transcript.run.Activity, m.activity)
		switch e := e.(type) {
		case event.Waiting: // time in the model's queue does not count towards a slow host
			m.setState(Working, e.Text)
			if e.Text == gateway.Queued {
				m.since = time.Time{}
			}
		case event.Replied:
			m.Tokens = e.RunTokens
		case event.Paused:
			m.setState(Paused, "")
		case event.Resumed:
			m.setState(Working, "")
		}
	})
}

// leftOut names the change that read-only mode has just kept from happening, or "".
func leftOut(e event.Event) string {
	switch e := e.(type) {
	case event.CommandSkipped:
		if strings.HasPrefix(e.Reason, event.ReadOnlyReason) {
			return "run `" + text.Line(e.Line) + "`"
		}
	case event.ToolSkipped:
		if strings.HasPrefix(e.Reason, event.ReadOnlyReason) {
			return "use " + e.Tool
		}
	case event.Edited:
		if strings.HasPrefix(e.Error, event.ReadOnlyReason) {
			return "edit " + text.Line(e.Path)
		}
	}
	return ""
}

func firstChange(a event.Approval) string {
	if len(a.Edits) > 0 {
		return "edit " + text.Line(a.Edits[0].Path)
	}
	if len(a.Commands) == 0 {
		return "use " + a.Calls[0].Tool
	}
	line := ""
	for _, c := range a.Commands {
		line = c.Line
		if c.Verdict.Level != gate.ReadOnly {
			break
		}
	}
	return "run `" + text.Line(line) + "`"
}

func rowOf(end event.Ended) Row {
	states := map[event.Outcome]State{event.Done: Done, event.Blocked: Blocked, event.Declined: Declined, event.Cancelled: Stopped}
	row := Row{State: cmp.Or(states[end.Outcome], Failed), Output: end.Answer, Reason: end.Reason, Run: end.Run, Tokens: end.Tokens}
	row.Unverified = end.Unverified != ""
	row.Profile = cmp.Or(end.FellBackFrom, end.Profile) // consent to a fallback ends with its run
	if errors.As(end.Err, new(*hosts.DisabledError)) {
		row.State = Blocked
	}
	return row
}
