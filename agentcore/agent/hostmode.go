package agent

import (
	"context"
	"errors"
	"fmt"

	"hearth/agentcore/event"
	"hearth/internal/text"
	"hearth/sessions/hosts"
)

// errReadOnlyHost suspends the MCP tools that the user has allowed, since nothing says that they only read.
var errReadOnlyHost = errors.New("the host is read-only, and the tool may change something")

// ModeOf returns the mode that a task would run in, after its host's mode and the policy.
func (a *Agent) ModeOf(ctx context.Context, task Task) Mode {
	host, _ := a.hostMode(ctx, task) // the run reports it, and does not start
	return task.modeOn(host.Mode).Under(a.Policy())
}

// hostMode returns the mode of the task's place, which is empty if it has none.
func (a *Agent) hostMode(ctx context.Context, task Task) (hosts.Traits, error) {
	return a.Machines.Hosts.TraitsAlong(ctx, task.Host, task.Route)
}

// modeOn returns the task's mode on a host. The host's mode replaces a default mode. If the user chose the mode, the stricter one wins.
func (t *Task) modeOn(host hosts.Mode) Mode {
	mode, err := ParseMode(string(host))
	if err == nil && (t.DefaultMode || host.StricterThan(hosts.Mode(t.Mode.String()))) {
		return mode
	}
	return t.Mode
}

// applyHostMode is the one place where a host's mode takes effect. It returns a note if that changed the run's mode.
// It is called again before each step, so a mode that the user has made stricter holds at once.
func (r *run) applyHostMode(ctx context.Context) (note string, _ error) {
	host, err := r.agent.hostMode(ctx, r.task)
	asked, chosen := r.task.Mode, !r.task.DefaultMode
	defer func() { r.task.DefaultMode = false }() // a run that has begun is never loosened
	r.host.Color = host.Color
	if err != nil || !host.Mode.StricterThan(r.host.Mode) {
		return "", err
	}
	r.host, r.task.Mode = host, r.task.modeOn(host.Mode)
	// A run can be both read-only and asked about each step.
	r.confirmsEach = r.confirmsEach || host.Mode == hosts.ConfirmEach || chosen && asked == ConfirmEach
	if host.Mode == hosts.ReadOnly {
		r.tools.mcp.Suspended = errReadOnlyHost
	}
	switch {
	case r.task.Kind == event.AskOnly:
	case r.task.Mode != asked && r.task.Mode == r.task.Mode.Under(r.agent.Policy()):
		note = fmt.Sprintf("This run is %s, not %s, since that is the mode of %s.", r.task.Mode, asked, host.ModeFrom)
	case asked == ReadOnly && host.Mode == hosts.ConfirmEach:
		note = fmt.Sprintf("Steps that only read ask too, since the mode of %s is %s.", host.ModeFrom, host.Mode)
	}
	return text.Line(note), nil
}

// confirmsEveryStep reports whether steps that only read need approval too.
func (r *run) confirmsEveryStep() bool { return r.task.Mode == ConfirmEach || r.confirmsEach }

// whyNotWholeRun says why the user cannot allow all later steps at once, or is empty if the host's mode permits it.
func (r *run) whyNotWholeRun() string {
	if !r.host.Mode.StricterThan(hosts.ConfirmChanges) {
		return ""
	}
	return text.Line(fmt.Sprintf("the mode of %s is %s", r.host.ModeFrom, r.host.Mode))
}

// allowWholeRun carries out the answer AllowRun. It never lets a read-only run change anything.
func (r *run) allowWholeRun() {
	r.confirmsEach = false
	if r.task.Mode != ReadOnly {
		r.task.Mode = ApproveAll
	}
}
