// Package swarmview is the tab in which swarms are started, steered and compared.
//
// A swarm runs one goal or script on many hosts. A [Screen] lists the swarms, and shows either the form for a new one or
// the view of one swarm: its hosts, a comparison of their answers, or a table. A view draws from a [swarm.Status], which
// it reads again when the swarm changes. It shows one approval card at a time.
//
// The screen outlives its tab, so swarms continue while that is closed. Everything here belongs to the goroutine that draws.
package swarmview

import (
	"context"
	"image"
	"slices"
	"sync"

	"gioui.org/io/event"
	"gioui.org/layout"

	"hearth/agentcore/chat"
	runevent "hearth/agentcore/event"
	"hearth/agentcore/swarm"
	"hearth/gui/internal/locked"
	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/store/policy"
)

// Host is the window.
type Host interface {
	// Schedule opens the editor of a new job.
	Schedule(swarm.Spec)
	// Workflow opens the tab that turns a swarm into a script.
	Workflow(id string)
	// OpenChat shows a chat, and asks its first question.
	OpenChat(*chat.Chat, chat.Exchange)
	OpenLink(target string)
	// Choose lets the user pick one of the items.
	Choose([]widget.MenuItem)
	// Tell notifies the user about a swarm, unless they are looking at it.
	Tell(title, text string, shown bool)
	// Hint is the shortcut of an action.
	Hint(action string) string
}

// Screen outlives its tab, so that swarms go on while that is closed.
type Screen struct {
	env   *page.Env
	host  Host
	store swarm.Store

	list    widget.List
	saved   []swarm.Info
	live    []*view // the newest first
	current *view   // nil shows the form
	starter *starter
	loads   int
	closing sync.WaitGroup
}

// New returns the screen, with the form of a new swarm.
func New(env *page.Env, host Host) *Screen {
	s := &Screen{env: env, host: host, store: swarm.Store{Core: env.Core}, list: widget.List{Label: "Swarms"}}
	s.Draft(swarm.Spec{})
	return s
}

// Draft shows the form of a new swarm, filled from spec.
func (s *Screen) Draft(spec swarm.Spec) {
	s.starter = newStarter(s, spec)
	s.show(nil)
}

// Tag returns the control to focus when the screen is shown.
func (s *Screen) Tag() event.Tag {
	if s.current != nil {
		return s.current.tabs[s.current.tab].Tag()
	}
	return s.starter.form.Tag()
}

// Reload reads the saved swarms again.
func (s *Screen) Reload() {
	s.starter.form.Reload()
	page.Go(s.env, func(context.Context) ([]swarm.Info, error) { return s.store.List("") }, func(all []swarm.Info, err error) {
		s.env.Report(err)
		s.saved = all
		s.list.Select(s.place())
	})
	if v := s.current; v != nil && v.live == nil && v.status.State == swarm.Working {
		s.Open(v.status.ID) // it runs in another process, so read it again
	}
}

// Working reports whether closing the window would stop a swarm.
func (s *Screen) Working() bool {
	return slices.ContainsFunc(s.live, func(v *view) bool { return v.working() })
}

// Close stops every swarm. wait returns when that is saved.
func (s *Screen) Close() (wait func()) {
	for _, v := range s.live {
		s.closing.Go(v.live.Close)
	}
	s.live = nil
	return s.closing.Wait
}

// Open shows a swarm, also a job's.
func (s *Screen) Open(id string) {
	if i := slices.IndexFunc(s.live, func(v *view) bool { return v.status.ID == id }); i >= 0 {
		s.show(s.live[i])
		return
	}
	s.loads++
	load := s.loads
	page.Go(s.env, func(context.Context) (swarm.Saved, error) { return s.store.Load(id) }, func(saved swarm.Saved, err error) {
		s.env.Report(err)
		if err != nil || load != s.loads {
			return
		}
		if v := s.current; v != nil && v.status.ID == id {
			v.take(swarm.Status{Saved: saved})
		} else {
			s.show(newView(s, nil, swarm.Status{Saved: saved}))
		}
	})
}

// show switches to a view. It closes the other ended swarms that are saved, except the newest.
func (s *Screen) show(shown *view) {
	s.current, s.loads = shown, s.loads+1
	for i, v := range slices.Backward(s.live) {
		if i > 0 && v != shown && !v.working() && !v.table.making() && v.status.Unsaved == nil {
			s.closing.Go(v.live.Close)
			s.live = slices.Delete(s.live, i, i+1)
		}
	}
	s.list.Select(s.place())
}

// entries returns the swarms to list, newest first. The list has one more row above them.
func (s *Screen) entries() []swarm.Info {
	all := slices.Clone(s.saved)
	for _, v := range append(slices.Clone(s.live), s.current) {
		if v == nil {
			continue
		}
		if i := slices.IndexFunc(all, func(info swarm.Info) bool { return info.ID == v.status.ID }); i >= 0 {
			all[i] = v.status.Info
		} else {
			all = append(all, v.status.Info)
		}
	}
	slices.SortStableFunc(all, func(a, b swarm.Info) int { return b.Started.Compare(a.Started) })
	return all
}

func (s *Screen) place() int {
	return 1 + slices.IndexFunc(s.entries(), func(info swarm.Info) bool { return s.current != nil && info.ID == s.current.status.ID })
}

// Answer answers the first card of the swarm that is shown, as its keys do.
func (s *Screen) Answer(choice runevent.Choice) {
	if s.current != nil {
		s.current.answer(choice)
	}
}

// Actions are those of what is shown, for the palette.
func (s *Screen) Actions() (items []widget.MenuItem) {
	if s.current == nil {
		return []widget.MenuItem{
			{Label: "Swarm: start", Disabled: locked.Why(policy.Swarm), Do: func(layout.Context) { s.starter.start() }},
		}
	}
	for _, item := range slices.Concat(s.current.cardActions(), s.current.actions()) {
		if item.Label != "" {
			item.Label = "Swarm: " + item.Label
			items = append(items, item)
		}
	}
	return items
}

// Layout draws the screen to fill the constraints.
func (s *Screen) Layout(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	entries := s.entries()
	if i, ok := s.list.Activated(gtx, len(entries)+1); ok && i == 0 {
		s.show(nil)
	} else if ok {
		s.Open(entries[i-1].ID)
	}
	row := func(gtx layout.Context, i int) layout.Dimensions {
		if i == 0 {
			return widget.Row(2*theme.Step, layout.Rigid(ui.Icon(theme.IconPlus, ui.Dim)), layout.Rigid(ui.Label("New swarm").Layout))(gtx)
		}
		info := entries[i-1]
		about, fg := info.Result()+" · "+info.Started.Local().Format("2 Jan 15:04"), ui.Dim
		if slices.ContainsFunc(s.live, func(v *view) bool { return v.status.ID == info.ID && v.needsUser() }) {
			about, fg = "needs you", ui.NeedsYou
		}
		caption := ui.Label(about).Sized(theme.TextCaption).In(fg).Lines(1)
		return widget.Pad(0, theme.Step).Layout(gtx, widget.Column(0, ui.Label(info.Title).Lines(1).Layout, caption.Layout))
	}
	content := s.starter.layout
	if s.current != nil {
		content = s.current.layout
	}
	return page.Beside(gtx, ui, 240, func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Min = image.Point{}
		return s.list.Layout(gtx, ui, len(entries)+1, row)
	}, content)
}
