package agent

import (
	"context"
	"errors"
	"slices"
	"sync"

	"hearth/agentcore/event"
	"hearth/agentcore/tool"
	"hearth/agentcore/web"
	"hearth/inference"
	"hearth/inference/mcp"
	"hearth/internal/ask"
	"hearth/knowledge"
	"hearth/store/policy"
)

// toolbox is the tools of a run. A model may call any of them, also one that it was not offered.
type toolbox struct {
	shell *tool.Shell
	edit  *tool.Edit
	job   tool.Job
	web   tool.Web
	mcp   tool.MCP
	// terminal is nil unless a program is running in the user's terminal.
	terminal tool.Tool
	// extra holds the tools that are not offered to a small model, which does better without them.
	extra []tool.Tool
}

// setUpTools makes the tools of a run that has a place.
func (r *run) setUpTools() {
	s, t := r.session, &r.tools
	t.shell = &tool.Shell{Run: r, Place: r.place, Secrets: s.secrets, Jobs: s.jobs, Limit: r.task.CommandLimit, Wait: r.task.JobWait}
	t.shell.Recorder = r.recorder
	t.edit = &tool.Edit{Run: r, Place: r.place, Secrets: s.secrets, Recorder: r.recorder, AllowSudoRead: r.allowSudoRead}
	t.job = tool.Job{Run: r, Jobs: s.jobs}
	if !r.place.UsesPowerShell() {
		t.extra = append(t.extra, tool.Read{Shell: t.shell}, tool.Search{Shell: t.shell}, tool.List{Shell: t.shell})
	}
	stores, _ := r.agent.Knowledge.List() // gathering reports a store that fails
	if slices.ContainsFunc(stores, func(s knowledge.Store) bool { return s.Serves(inference.ForAgent, r.task.Stores) }) {
		t.extra = append(t.extra, tool.Knowledge{Library: r.agent.Knowledge, Secrets: s.secrets, Stores: r.task.Stores})
	}
	if r.task.Program != nil && r.task.Approver.Attended() && r.place.Runner != nil {
		t.terminal = tool.Terminal{Run: r, Program: r.task.Program, Secrets: s.secrets, Private: r.task.PrivateScreen}
	}
	if r.task.Approver.Attended() {
		t.extra = append(t.extra, tool.Question{Ask: r.askUser})
	}
}

// loadMCP gives the run the tools of the user's MCP servers. Where the agent may only advise, it has none.
func (r *run) loadMCP(ctx context.Context) {
	if r.task.Kind == event.AskOnly || r.place.Runner == nil {
		return
	}
	machine := sync.OnceValue(func() []string {
		if host := r.task.Host; host != nil {
			return r.agent.Machines.Hosts.Names(ctx, host.Name, host)
		}
		return []string{mcp.ThisComputer}
	})
	tools := &r.tools.mcp
	tools.Run = r
	tools.Registry = r.agent.MCP
	tools.Secrets = r.session.secrets
	tools.Limit = r.task.CommandLimit
	tools.Load(&r.session.mcpLists, machine, r.model.target.ContextSize)
}

// loadApprovals reloads the remembered approvals, since the user may have removed one. They apply only in ConfirmChanges.
func (r *run) loadApprovals(ctx context.Context) {
	shell := r.tools.shell
	if shell == nil {
		return
	}
	if r.model.guided() {
		r.tools.edit.FitWhole = r.fitWhole
	}
	shell.SmallModel, shell.MayExplain = r.model.guided(), !r.confirmsEveryStep()
	shell.MayRemember = r.task.Mode == ConfirmChanges && r.agent.Policy().Allows(policy.Unasked)
	r.tools.mcp.MayRemember, shell.Rules = shell.MayRemember, nil
	if len(r.task.Route) > 0 { // approvals for the user's own account do not apply to root or in a container
		shell.MayRemember = false
	}
	if shell.MayRemember {
		shell.Rules = r.agent.Allowed.For(ctx, r.task.Host, r.place.Dir)
	}
}

// findTool returns nil if the run has no such tool.
func (r *run) findTool(name string) tool.Tool {
	t := &r.tools
	all := t.web.Tools()
	if r.task.Kind != event.AskOnly {
		all = slices.Concat(all, []tool.Tool{t.shell, t.edit, t.job}, t.extra)
		if t.terminal != nil {
			all = append(all, t.terminal)
		}
	}
	for _, one := range all {
		if one.Spec().Name == name {
			return one
		}
	}
	return t.mcp.Find(name)
}

// offeredTools describes the tools that the model is told of. With native calls they are at the start of the prompt, so
// they change as little as possible.
func (r *run) offeredTools() (specs []inference.ToolSpec) {
	const smallContext = 8192
	t := &r.tools
	var offered []tool.Tool
	if r.task.Kind != event.AskOnly {
		offered = append(offered, t.shell, t.edit)
		if r.model.native || r.session.jobs.Used() {
			offered = append(offered, t.job)
		}
		if !r.model.guided() && r.model.target.ContextSize >= smallContext {
			offered = append(offered, t.extra...)
		}
		if t.terminal != nil {
			offered = append(offered, t.terminal)
		}
		offered = append(offered, t.mcp.Offered()...)
	}
	if t.web.Available() || r.model.native && t.web.Browser != nil {
		offered = append(offered, t.web.Tools()...)
	}
	for _, one := range offered {
		specs = append(specs, one.Spec())
	}
	return specs
}

// hasUsersTools reports whether the start of the prompt describes tools that come from the user's servers or terminal.
func (r *run) hasUsersTools() bool {
	return r.model.native && (r.tools.terminal != nil || len(r.tools.mcp.Offered()) > 0)
}

// openWeb gives the run the web, if its profile may use that and its goal seems to need it.
func (r *run) openWeb() {
	profile, settings, choice := r.model.target.Profile, r.agent.Gateway.Web(), r.task.Web
	wanted := choice == web.On || settings.EveryRun || r.session.usedWeb || web.Wanted(r.task.Goal)
	r.tools.web = tool.Web{Emit: r.Emit, Refusal: func() string { return choice.Refusal(r.agent.Gateway, r.model.reply) }}
	if choice.Allows(profile, settings) && wanted {
		r.session.usedWeb = true
		r.browse(r.task.Goal)
	} else if why := web.ProfileRefusal(profile); choice == web.On && why != "" {
		r.Emit(event.NewNotice(why))
	}
}

// browse turns the web on. The addresses in typed, the user's own words, are read without asking.
func (r *run) browse(typed string) {
	browser := web.NewBrowser(r.agent.Web, r.task.Goal, typed, r.session.secrets)
	browser.Status = func(status string) { r.Emit(event.Waiting{Text: status}) }
	browser.Allow = r.allowPage
	r.tools.web.Browser = browser
}

func (r *run) allowPage(ctx context.Context, address string) (err error) {
	if r.task.Mode == ApproveAll {
		return nil
	}
	r.await(func() { err = web.AskToRead(ctx, address) })
	if errors.Is(err, ask.ErrNobody) && r.task.Mode != ReadOnly {
		return event.Stop(event.Declined, "reading the page needs approval, and there is nobody to ask")
	}
	return err
}

func (r *run) askUser(ctx context.Context, q event.Question) (string, error) {
	answers, err := r.askQuestions(ctx, event.Questions{Questions: []event.Question{q}})
	return answers[0], err
}

// askQuestions returns one answer for each question; some may be empty.
func (r *run) askQuestions(ctx context.Context, q event.Questions) ([]string, error) {
	r.Emit(q)
	answers := make([]string, len(q.Questions))
	r.await(func() { copy(answers, r.task.Approver.Clarify(ctx, q)) })
	if ctx.Err() != nil {
		return answers, ctx.Err()
	}
	for i, answer := range answers {
		answers[i] = typed(answer)
	}
	r.Emit(event.Clarified{Answers: answers})
	return answers, nil
}
