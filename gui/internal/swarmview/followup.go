package swarmview

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"gioui.org/layout"

	"hearth/agentcore/chat"
	"hearth/agentcore/swarm"
	"hearth/gui/internal/locked"
	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/inference/profile"
	"hearth/store/policy"
)

// followUp is the field for a further question. The question goes to the chosen hosts or, if none is chosen, to a chat about the answers.
type followUp struct {
	view   *view
	chosen map[int]bool // by the host's index
	busy   bool

	field     widget.Field
	send, all widget.Button
}

func (f *followUp) possible() bool {
	status := f.view.status
	return status.State != swarm.Working && !status.Spec.Here && locked.Why(policy.AI) == ""
}

// chooser returns the checkbox beside a host, or for swarm.All the one that chooses all hosts.
func (f *followUp) chooser(index int) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		rows := f.view.status.Rows
		button, name, on := &f.all, "all hosts", len(f.chosen) == len(rows)
		if index != swarm.All {
			button, name, on = &f.view.host(index).choose, rows[index].Host, f.chosen[index]
		}
		if button.Clicked(gtx) {
			on = !on
			f.choose(index, on)
			f.view.s.env.Wake()
		}
		button.Kind = widget.IconOnly
		button.Label = "Follow up on " + name
		button.Icon = theme.IconUnpicked
		if on {
			button.Icon = theme.IconPicked
		}
		return button.Layout(gtx, f.view.s.env.UI)
	}
}

func (f *followUp) choose(index int, on bool) {
	for i := range f.view.status.Rows {
		switch {
		case i != index && index != swarm.All:
		case on:
			f.chosen[i] = true
		default:
			delete(f.chosen, i)
		}
	}
}

func (f *followUp) layout(gtx layout.Context) layout.Dimensions {
	ui := f.view.s.env.UI
	f.field.Placeholder = "Ask about these answers, or tick hosts to have them go on"
	f.send.Label = "Ask"
	f.send.Disabled = locked.Why(policy.Chat)
	if len(f.chosen) > 0 {
		hosts := swarm.Hosts(len(f.chosen))
		f.field.Placeholder = "What should the agent do next on " + hosts + "?"
		f.send.Label = "Ask " + hosts
		f.send.Disabled = locked.Why(policy.Swarm, policy.Agent)
	}
	entered, clicked := f.field.Submitted(gtx), f.send.Clicked(gtx)
	switch question := strings.TrimSpace(f.field.Text()); {
	case !entered && !clicked, question == "", f.send.Disabled != "", f.busy:
	case len(f.chosen) > 0:
		f.askHosts(question)
	default:
		f.askChat(question, "")
	}
	return widget.Row(2*theme.Step, layout.Flexed(1, f.field.Widget(ui)), layout.Rigid(f.send.Widget(ui)))(gtx)
}

func (f *followUp) finish(err error) {
	f.busy = false
	f.view.s.env.Report(err)
	if err == nil {
		f.field.SetText("")
	}
}

func (f *followUp) askHosts(question string) {
	s, status := f.view.s, f.view.status
	spec := status.FollowUp(question, slices.Sorted(maps.Keys(f.chosen)))
	spec.Mode = s.mode(spec, status.Spec.ReadOnly())
	f.busy = true
	s.follow(f.finish, func(o swarm.Options) (*swarm.Swarm, error) { return s.store.Start(s.env.Context, spec, o) })
}

func (f *followUp) askChat(question, profile string) {
	s, id, first := f.view.s, f.view.status.ID, chat.Exchange{Question: question}
	start := func(context.Context) (started *chat.Chat, err error) {
		started, first.Attachments, err = s.store.NewChat(id, profile)
		return started, err
	}
	f.busy = true
	page.Go(s.env, start, func(started *chat.Chat, err error) {
		if errors.Is(err, swarm.ErrNoCommonProfile) {
			f.busy = false
			f.view.chooseProfile(func(name string) { f.askChat(question, name) })
			return
		}
		f.finish(err)
		if err == nil {
			s.host.OpenChat(started, first)
		}
	})
}

// chooseProfile asks which model is to get the answers of all hosts.
func (v *view) chooseProfile(use func(name string)) {
	env := v.s.env
	list := func(context.Context) ([]profile.Profile, error) { return env.Core.Profiles.List() }
	page.Go(env, list, func(all []profile.Profile, err error) {
		env.Report(err)
		var items []widget.MenuItem
		for _, p := range all {
			label := "Give all answers to " + p.Name + " · " + p.Location()
			item := widget.MenuItem{Label: label, Do: func(layout.Context) { use(p.Name) }}
			if !p.Embeds {
				items = append(items, item)
			}
		}
		v.s.host.Choose(items)
	})
}
