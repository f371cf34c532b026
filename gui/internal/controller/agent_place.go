package controller

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"hearth/agentcore"
	"hearth/agentcore/agent"
	"hearth/agentcore/chat"
	"hearth/agentcore/event"
	"hearth/gui/internal/agentpanel"
	"hearth/gui/internal/app"
	"hearth/gui/internal/pane"
	"hearth/internal/ask"
	"hearth/sessions"
)

// locator returns the function that finds where a run from this pane works.
// known is the place that a typed agent line reported, or nil.
// typed says that the user asked at the terminal, so the last command is sent as context.
func locator(a *app.App, p *pane.Pane, kind event.Kind, known *sessions.Place, typed bool) agentpanel.Locate {
	core, session, sharesScreen := a.Core, p.Session, a.Settings.Config.Agent.LastCommand
	return func(ctx context.Context) (agentpanel.Place, error) {
		place, err := findPlace(ctx, session, known)
		if err == nil && place.Host != nil && !kind.OnlyAdvises() {
			_, err = core.Hosts.AgentProfile(ctx, *place.Host) // fail early, before the user is asked anything
		}
		if err == nil && place.Dir == "" && kind != event.AskOnly {
			err = confirmHomeFolder(ctx, place)
		}
		if errors.Is(err, ask.ErrCancelled) {
			err = context.Canceled
		}
		briefed := false
		brief := func(task *agent.Task) {
			task.Env = place.Env
			task.Notice = place.Note
			task.PrivateScreen = !sharesScreen
			task.Attach = attachNamed(core, p, task.Selection, place)
			// A follow-up may come after the program has ended.
			if g := place.Program; g != nil && (!briefed || !errors.Is(g.Ready(context.Background()), sessions.ErrProgramGone)) {
				task.Program = g
			}
			briefed = true
			if !place.Own { // the pane's shell is not the user and host that the approval card would name
				task.Live = nil
			}
			if last := place.Last; last != nil && typed && sharesScreen {
				task.Last = &agent.LastCommand{Line: last.Line, Exit: last.Status, Output: last.Output}
			}
		}
		return agentpanel.Place{Host: place.Host, Route: place.Route, Dir: place.Dir, Brief: brief}, err
	}
}

func findPlace(ctx context.Context, session *sessions.Pane, known *sessions.Place) (sessions.Place, error) {
	if known != nil {
		return *known, session.Confirm(ctx, *known)
	}
	return session.Locate(ctx)
}

func confirmHomeFolder(ctx context.Context, place sessions.Place) error {
	if place.Host == nil {
		return nil
	}
	_, err := ask.From(ctx).Ask(ctx, ask.Question{
		Title: "The agent would start in the home folder", Accept: "Start there",
		Text: "Hearth cannot tell which folder this shell on " + place.Host.Name + " is in.",
	})
	return err
}

// attachNamed returns a function that reads the file that a selection names, as a chat does. It returns nil for any other selection.
func attachNamed(core *agentcore.Core, p *pane.Pane, selection string, place sessions.Place) func(context.Context, int) (agent.File, bool) {
	name, ok := chat.FileName(selection)
	if !ok || len(place.Route) > 0 { // behind a route, the model reads the file with its tools
		return nil
	}
	return func(ctx context.Context, room int) (agent.File, bool) {
		file, err := chat.Store{Core: core}.ReadFile(ctx, place.Host, place.Dir, name, room)
		if err != nil && ctx.Err() == nil {
			p.Tell(app.Remark{Text: fmt.Sprintf("%s is not attached: %v.", name, err)})
		}
		return agent.File{Path: name, Content: file.Text}, err == nil
	}
}

// whereRunsAct names the place for the spotlight, as far as it is known before the run starts.
func whereRunsAct(p *pane.Pane, known *sessions.Place) string {
	host, way := p.Machine.Typed, p.Machine.Way
	if known != nil {
		host, way = known.Host, known.Route
	}
	machine := cmp.Or(p.Session.Host(), "this computer")
	if host != nil {
		machine = host.Name
	}
	return "On " + way.Describe(machine)
}
