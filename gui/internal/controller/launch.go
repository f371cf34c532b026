package controller

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"gioui.org/layout"

	"hearth/agentcore"
	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/gui/internal/action"
	"hearth/gui/internal/agentpanel"
	"hearth/gui/internal/launcher"
	"hearth/gui/internal/page"
	"hearth/gui/internal/pane"
	"hearth/gui/internal/widget"
	"hearth/gui/internal/window"
	"hearth/inference"
	"hearth/sessions"
	"hearth/sessions/hosts"
	"hearth/store/config"
	"hearth/store/policy"
	"hearth/vt"
)

// launchController starts the agent's runs: from a typed line, the spotlight or the run dialog.
type launchController struct{ base }

func (c *launchController) register() {
	c.w.Register(window.Hooks{PaneEvent: c.handlePaneEvent})
	c.addSpotlight("agent_ask", "Ask the agent…", "ctrl+shift+i", event.Act).Requires(policy.Agent)
	c.addSpotlight("agent_question", "Ask a question, and run nothing…", "", event.AskOnly).Requires(policy.Agent)
	c.addSpotlight("agent_plan", "Plan with the agent…", "", event.Planning).Requires(policy.Planning)
	c.addForPane("agent_run_dialog", "Run the agent with options…", "", c.needsTerminal, func(p *pane.Pane) {
		c.openSpotlight(p, event.Act, true)
	}).Requires(policy.Agent)
}

func (c *launchController) addSpotlight(id, label string, shortcuts config.Shortcuts, kind event.Kind) *action.Action {
	return c.addForPane(id, label, shortcuts, c.needsTerminal, func(p *pane.Pane) { c.openSpotlight(p, kind, false) })
}

func (c *launchController) handlePaneEvent(p *pane.Pane, event sessions.Event) {
	switch e := event.(type) {
	case sessions.AgentLine:
		c.takeLine(p, e)
	case sessions.AgentBegun:
		c.preloadModel(p)
	case sessions.AgentTab:
		if p == c.w.ActivePane() && !p.Tab.Broadcast {
			c.complete(p, e)
		}
	}
}

func (c *launchController) promptHistory() launcher.History {
	return launcher.History{Records: c.w.App.Core.Profiles.Records()}
}

func (c *launchController) usualStart(kind event.Kind) launcher.Start {
	settings := c.config().Agent
	return launcher.Start{Kind: kind, Mode: agent.NewTask(settings).Mode, Mirror: settings.MirrorAnswer, Live: settings.LiveShell}
}

var kindOfEnding = map[string]event.Kind{"": event.Act, sessions.AgentAsk: event.AskOnly, sessions.AgentPlan: event.Planning}

// takeLine starts the run of a typed line, or opens the run dialog for it.
func (c *launchController) takeLine(p *pane.Pane, line sessions.AgentLine) {
	// Only the active pane starts a run from a broadcast line. Swarms are for running on many hosts.
	if p.Tab.Broadcast && p.Tab.Active != p {
		return
	}
	start := c.usualStart(kindOfEnding[line.Ending])
	start.Goal, start.Profile, start.Fresh = lineOptions(line.Goal)
	if c.config().Agent.RunDialog {
		c.openForm(p, start, line.Place, true)
		return
	}
	c.start(p, start, line.Place)
}

// preloadModel has a local model load while the user types the goal.
func (c *launchController) preloadModel(p *pane.Pane) {
	core, host := c.w.App.Core, p.Session.Target()
	c.w.Env().Do(func(ctx context.Context) error {
		connection, err := hostProfile(ctx, core, host)
		if err == nil && core.Policy().Allows(policy.Agent) {
			_ = core.Gateway.Preload(ctx, inference.Request{Connection: connection, For: inference.ForAgent})
		}
		return nil // the run reports what is wrong
	})
}

// hostProfile is the profile that a host has for the agent, or "". It may block.
func hostProfile(ctx context.Context, core *agentcore.Core, host *hosts.Target) (string, error) {
	if host == nil {
		return "", nil
	}
	return core.Hosts.AgentProfile(ctx, *host)
}

// openSpotlight starts a run where there is no prompt to type at, as in psql.
func (c *launchController) openSpotlight(p *pane.Pane, kind event.Kind, full bool) {
	c.preloadModel(p)
	start := c.usualStart(kind)
	p.With(func(term *vt.Terminal) { start.Selection = term.SelectedText() })
	c.openForm(p, start, nil, full || c.config().Agent.RunDialog)
}

func (c *launchController) openForm(p *pane.Pane, start launcher.Start, place *sessions.Place, full bool) {
	if full && !p.Machine.Multiplexed { // only the dialog shows the mode, and in tmux the run may go to another machine
		start.Mode = p.UsualMode()
	}
	form := &launcher.Form{Start: start, Full: full, Where: whereRunsAct(p, place), Remember: rememberFor(p)}
	form.Left = func(draft string) { p.Draft = draft }
	form.Run = func(chosen launcher.Start) {
		if chosen.Mirror != start.Mirror {
			c.save("agent.mirror_answer", strconv.FormatBool(chosen.Mirror))
		}
		c.start(p, chosen, place)
	}
	if !c.runsInChat() {
		form.Continues, form.ContinuesWith = p.Agent.Continues()
	}
	form.Open(c.w.UI())
	if start.Goal == "" {
		form.Resume(p.Draft)
		p.Draft = ""
	}
	c.offerChoices(form)
}

// offerChoices gives a form the profiles and the earlier goals, once they are read.
func (c *launchController) offerChoices(form *launcher.Form) {
	type choices struct {
		profiles []string
		memory   launcher.Memory
	}
	env, history, most := c.w.Env(), c.promptHistory(), c.config().Agent.History
	read := func(context.Context) (found choices, err error) {
		found.memory, err = history.Load(most)
		profiles, listErr := env.Core.Profiles.List()
		for _, profile := range profiles {
			if !profile.Embeds {
				found.profiles = append(found.profiles, profile.Name)
			}
		}
		return found, errors.Join(err, listErr)
	}
	page.Go(env, read, func(found choices, err error) {
		form.Offer(found.profiles, found.memory.Prompts)
		env.Report(err)
	})
}

// complete handles Tab after the agent's name. It offers the name's variants or, after a space, earlier goals.
func (c *launchController) complete(p *pane.Pane, tab sessions.AgentTab) {
	if !tab.Spaced && tab.Ending == "" {
		variant := func(ending, hint string) widget.MenuItem {
			return widget.MenuItem{Label: tab.Word + ending, Hint: hint, Do: func(layout.Context) { p.Session.Type(ending + " ") }}
		}
		p.OpenMenuAtCursor(
			variant("", "looks around, and asks before changes"),
			variant(sessions.AgentAsk, "answers, and runs nothing"),
			variant(sessions.AgentPlan, "plans first"),
		)
		return
	}
	if !tab.Spaced {
		p.Session.Type(" ")
	}
	env, most := c.w.Env(), c.config().Agent.History
	picker := &launcher.Picker{History: c.promptHistory(), Do: env.Do, Pick: p.Session.Type}
	picker.Open(env.UI)
	load := func(context.Context) (launcher.Memory, error) { return picker.History.Load(most) }
	page.Go(env, load, func(memory launcher.Memory, err error) {
		picker.Show(memory)
		env.Report(err)
	})
}

// newTask builds the task for a goal from the settings and the pane.
func (c *launchController) newTask(p *pane.Pane, start launcher.Start) agent.Task {
	task := agent.NewTask(c.config().Agent)
	task.Goal = start.Goal
	task.Kind = start.Kind
	task.Profile = start.Profile
	task.Selection = start.Selection
	task.Mode, task.DefaultMode = start.Mode, !start.ModeChosen
	task.Passwords = p.Session.Secrets()
	if start.Live {
		task.Live = p.Session.Live()
	}
	if start.Mirror {
		task.Emit = func(e event.Event) { mirrorAnswer(p.Session, e) }
	}
	return skipEstimateIfSimple(task)
}

func (c *launchController) start(p *pane.Pane, start launcher.Start, place *sessions.Place) {
	task, locate := c.newTask(p, start), locator(c.w.App, p, start.Kind, place, true)
	hasGoal := strings.TrimSpace(start.Goal) != ""
	if hasGoal {
		history, most := c.promptHistory(), c.config().Agent.History
		c.w.Env().Do(func(context.Context) error {
			_ = history.Add(start.Goal, most) // the run reports a store that fails
			return nil
		})
	}
	switch {
	case c.runsInChat() && hasGoal: // only the panel explains an empty goal
		c.chats.openForRun(p, &firstRun{task, locate})
	case start.Fresh:
		p.Agent.StartNew(withJournal(p, task), locate)
	default:
		p.Agent.Start(withJournal(p, task), locate)
	}
}

func (c *launchController) runsInChat() bool {
	return c.config().Agent.Target == "chat" && c.w.App.Core.Policy().Allows(policy.Chat)
}

// replyRun prepares the run for a goal from the panel's reply field.
func (c *launchController) replyRun(p *pane.Pane, goal string, kind event.Kind) (agent.Task, agentpanel.Locate) {
	start := c.usualStart(kind)
	start.Goal = goal
	return withJournal(p, c.newTask(p, start)), locator(c.w.App, p, kind, nil, false)
}

// skipEstimateIfSimple skips the model request that estimates a goal's complexity, if the goal is clearly simple.
func skipEstimateIfSimple(task agent.Task) agent.Task {
	if task.Offer == agent.OfferIfComplex && !agent.MayBeComplex(task.Goal) {
		task.Offer = agent.OfferNever
	}
	return task
}
