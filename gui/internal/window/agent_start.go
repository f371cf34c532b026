package window

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"gioui.org/layout"

	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/gui/internal/agentpanel"
	"hearth/gui/internal/launcher"
	"hearth/gui/internal/page"
	"hearth/gui/internal/widget"
	"hearth/inference"
	"hearth/sessions"
	"hearth/store/policy"
	"hearth/vt"
)

func (w *Window) agentCommand() sessions.AgentCommand {
	a := w.config.Agent
	return sessions.AgentCommand{Name: a.Name, IgnoreCase: a.IgnoreCase, Off: a.Name == ""}
}

func (w *Window) promptHistory() launcher.History {
	return launcher.History{Records: w.core.Profiles.Records()}
}

func (w *Window) usualStart(kind event.Kind) launcher.Start {
	a := w.config.Agent
	return launcher.Start{Kind: kind, Mode: agent.NewTask(a).Mode, Mirror: a.MirrorAnswer, Live: a.LiveShell}
}

// takeAgentLine starts the run of a typed line, or opens the run dialog for it.
func (p *pane) takeAgentLine(line sessions.AgentLine) {
	if p.tab.broadcast && p.tab.active != p { // a swarm is the way to many hosts
		return
	}
	kinds := map[string]event.Kind{"": event.Act, sessions.AgentAsk: event.AskOnly, sessions.AgentPlan: event.Planning}
	start := p.w.usualStart(kinds[line.Ending])
	start.Goal, start.Profile, start.Fresh = lineOptions(line.Goal)
	if p.w.config.Agent.RunDialog {
		p.openForm(start, line.Place, true)
		return
	}
	p.startAgent(start, line.Place)
}

// preloadModel has a local model load while the user types the goal.
func (p *pane) preloadModel() {
	w, host := p.w, p.session.Target()
	page.Go(w.pageEnv(), func(ctx context.Context) (struct{}, error) {
		connection, err := w.hostProfile(host)
		if err == nil && w.core.Policy().Allows(policy.Agent) {
			err = w.core.Gateway.Preload(ctx, inference.Request{Connection: connection, For: inference.ForAgent})
		}
		return struct{}{}, err
	}, func(struct{}, error) {}) // the run reports what is wrong
}

// lineOptions takes --new and --profile, in either order, off the start of a typed goal.
func lineOptions(line string) (goal, profile string, fresh bool) {
	cutNew := func() {
		if first, rest, _ := strings.Cut(line, " "); first == "--new" {
			line, fresh = strings.TrimSpace(rest), true
		}
	}
	cutNew()
	profile, line = namedProfile(line)
	cutNew()
	return line, profile, fresh
}

// namedProfile takes a leading --profile off a goal. A name with spaces is in quotes.
func namedProfile(line string) (profile, goal string) {
	rest, named := strings.CutPrefix(line, "--profile")
	if !named || !strings.HasPrefix(rest, " ") && !strings.HasPrefix(rest, "=") {
		return "", line
	}
	rest, end := strings.TrimSpace(rest[1:]), " "
	if strings.IndexAny(rest, `"'`) == 0 {
		rest, end = rest[1:], rest[:1]
	}
	profile, goal, _ = strings.Cut(rest, end)
	return profile, strings.TrimSpace(goal)
}

// openSpotlight starts a run where there is no prompt to type at, as in psql.
func (p *pane) openSpotlight(kind event.Kind, full bool) {
	p.preloadModel()
	start := p.w.usualStart(kind)
	p.with(func(term *vt.Terminal) { start.Selection = term.SelectedText() })
	p.openForm(start, nil, full || p.w.config.Agent.RunDialog)
}

func (p *pane) openForm(start launcher.Start, place *sessions.Place, full bool) {
	w := p.w
	if full && !p.where.multiplexed { // only the dialog shows the mode, and in tmux the run may go to another machine
		start.Mode = p.usualMode()
	}
	form := &launcher.Form{Start: start, Full: full, Where: p.whereRunsAct(place), Remember: p.rememberRule, Run: func(chosen launcher.Start) {
		if chosen.Mirror != start.Mirror {
			w.saveSetting("agent.mirror_answer", strconv.FormatBool(chosen.Mirror))
		}
		p.startAgent(chosen, place)
	}}
	if !w.runsInChat() {
		form.Continues, form.ContinuesWith = p.agent.Continues()
	}
	form.Left = func(draft string) { p.draft = draft }
	form.Open(w.ui)
	if start.Goal == "" {
		form.Resume(p.draft)
		p.draft = ""
	}
	most := w.config.Agent.History
	w.background(func() error {
		memory, err := w.promptHistory().Load(most)
		profiles, listErr := w.core.Profiles.List()
		var names []string
		for _, profile := range profiles {
			if !profile.Embeds {
				names = append(names, profile.Name)
			}
		}
		w.post(func(layout.Context) { form.Offer(names, memory.Prompts) })
		return errors.Join(err, listErr)
	})
}

// complete answers a Tab after the agent's name: with its variants, or after a
// space with earlier goals.
func (p *pane) complete(tab sessions.AgentTab) {
	w := p.w
	if !tab.Spaced && tab.Ending == "" {
		variant := func(ending, hint string) widget.MenuItem {
			return widget.MenuItem{Label: tab.Word + ending, Hint: hint, Do: func(layout.Context) { p.session.Type(ending + " ") }}
		}
		p.openMenu = func(gtx layout.Context) {
			w.ui.OpenMenu(gtx, p.view.CursorBounds(),
				variant("", "looks around, and asks before changes"), variant(sessions.AgentAsk, "answers, and runs nothing"), variant(sessions.AgentPlan, "plans first"))
		}
		return
	}
	if !tab.Spaced {
		p.session.Type(" ")
	}
	picker, most := &launcher.Picker{History: w.promptHistory(), Background: w.background, Pick: p.session.Type}, w.config.Agent.History
	picker.Open(w.ui)
	w.background(func() error {
		memory, err := picker.History.Load(most)
		w.post(func(layout.Context) { picker.Show(memory) })
		return err
	})
}

// newTask is the task for a goal, as the settings and the pane have it.
func (p *pane) newTask(start launcher.Start) agent.Task {
	session, settings := p.session, p.w.config.Agent
	task := agent.NewTask(settings)
	task.Goal, task.Kind, task.Profile, task.Mode, task.Selection = start.Goal, start.Kind, start.Profile, start.Mode, start.Selection
	task.DefaultMode = !start.ModeChosen
	task.Passwords = session.Secrets()
	task = sparingOptions(task)
	if start.Live {
		task.Live = session.Live()
	}
	if start.Mirror {
		task.Emit = func(e event.Event) { mirrorAnswer(session, e) }
	}
	return task
}

func (p *pane) startAgent(start launcher.Start, place *sessions.Place) {
	w, settings, task := p.w, p.w.config.Agent, p.newTask(start)
	if strings.TrimSpace(start.Goal) != "" {
		w.background(func() error {
			_ = w.promptHistory().Add(start.Goal, settings.History) // the run reports a store that fails
			return nil
		})
	}
	locate := p.locate(start.Kind, place, true)
	switch {
	case w.runsInChat() && strings.TrimSpace(task.Goal) != "": // only the panel explains an empty goal
		p.runInChat(&opening{task, locate})
	case start.Fresh:
		p.agent.StartNew(p.journalled(task), locate)
	default:
		p.agent.Start(p.journalled(task), locate)
	}
}

func (w *Window) runsInChat() bool {
	return w.config.Agent.Target == "chat" && w.core.Policy().Allows(policy.Chat)
}

// replyRun prepares the run for a goal from the panel's reply field.
func (p *pane) replyRun(goal string, kind event.Kind) (agent.Task, agentpanel.Locate) {
	start := p.w.usualStart(kind)
	start.Goal = goal
	return p.journalled(p.newTask(start)), p.locate(kind, nil, false)
}

// machine is the address of the pane's host, its name until it has connected, or "" for this computer.
func (p *pane) machine() string {
	if target := p.session.Target(); target != nil {
		return target.Settings.Target()
	}
	return p.session.Host()
}

// sparingOptions saves an everyday goal the request that estimates its complexity.
func sparingOptions(task agent.Task) agent.Task {
	if task.Offer == agent.OfferIfComplex && !agent.MayBeComplex(task.Goal) {
		task.Offer = agent.OfferNever
	}
	return task
}

func (w *Window) startActions() []action {
	spotlight := func(kind event.Kind, full bool) func(layout.Context) {
		return plain(func() { w.activePane().openSpotlight(kind, full) })
	}
	terminal := w.needs("", nil)
	return []action{
		{"agent_ask", "Ask the agent…", "ctrl+shift+i", terminal, spotlight(event.Act, false)},
		{"agent_question", "Ask a question, and run nothing…", "", terminal, spotlight(event.AskOnly, false)},
		{"agent_plan", "Plan with the agent…", "", terminal, spotlight(event.Planning, false)},
		{"agent_run_dialog", "Run the agent with options…", "", terminal, spotlight(event.Act, true)},
	}
}
