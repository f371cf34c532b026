package chatview

import (
	"context"
	"errors"
	"slices"
	"time"

	"gioui.org/layout"

	"hearth/agentcore/chat"
	"hearth/agentcore/swarm"
	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// entry is a saved chat, or a swarm.
type entry struct {
	id, title string
	updated   time.Time
	// hosts is zero for a chat.
	hosts int
}

// saved is the list of saved chats and swarms.
type saved struct {
	env                 *page.Env
	chats               chat.Store
	swarms              swarm.Store
	openChat, openSwarm func(id string)

	found  []entry
	stop   context.CancelFunc
	search int // counts the searches
	// entered says that Enter was pressed during a search.
	searching, entered bool

	modal          widget.Modal
	field          widget.Field
	list           widget.List
	rename, remove widget.Button
}

// Browse shows the saved chats and swarms, to search, open, rename and delete.
func Browse(env *page.Env, openChat, openSwarm func(id string)) {
	s := &saved{env: env, chats: chat.Store{Core: env.Core}, swarms: swarm.Store{Core: env.Core}, openChat: openChat, openSwarm: openSwarm}
	s.stop = func() {}
	s.field = widget.Field{Placeholder: "Search titles and texts", Icon: theme.IconSearch}
	s.list = widget.List{Label: "Saved chats", Driver: &s.field}
	s.rename, s.remove = widget.Button{Label: "Rename…"}, widget.Button{Label: "Delete…"}
	s.modal = widget.Modal{Palette: true, Width: 620, Focus: s.field.Tag(), Content: s.layout, OnCancel: func(layout.Context) { s.stop() }}
	s.modal.Open(env.UI)
	s.reload()
}

// find returns the matching entries, most recently used first. It may block on the disk.
func (s *saved) find(ctx context.Context, query string) (found []entry, _ error) {
	chats, chatsErr := s.chats.Search(ctx, query)
	for _, info := range chats {
		found = append(found, entry{id: info.ID, title: info.Title, updated: info.Updated})
	}
	swarms, swarmsErr := s.swarms.Search(ctx, query)
	for _, info := range swarms {
		found = append(found, entry{id: info.ID, title: info.Title, updated: info.Started, hosts: info.Hosts})
	}
	slices.SortStableFunc(found, func(a, b entry) int { return b.updated.Compare(a.updated) })
	return found, errors.Join(chatsErr, swarmsErr)
}

func (s *saved) reload() {
	s.stop()
	s.search, s.searching = s.search+1, true
	search, query := s.search, s.field.Text()
	s.stop = page.Go(s.env, func(ctx context.Context) ([]entry, error) { return s.find(ctx, query) }, func(found []entry, err error) {
		if search == s.search {
			s.env.Report(err)
			s.found = found
			s.searching = false
			s.list.Empty = "No chat or swarm matches. Try fewer words."
		}
	})
}

func (s *saved) change(do func() error) {
	page.Go(s.env, func(context.Context) (struct{}, error) { return struct{}{}, do() }, func(_ struct{}, err error) {
		s.env.Report(err)
		s.reload()
	})
}

func (s *saved) update(gtx layout.Context) {
	if s.field.Changed(gtx) {
		s.list.Select(0)
		s.reload()
	}
	if s.searching {
		s.entered = s.field.Submitted(gtx) || s.entered
	}
	i, chosen := s.list.Activated(gtx, len(s.found))
	s.rename.Disabled, s.remove.Disabled = "", ""
	if i < 0 {
		s.rename.Disabled, s.remove.Disabled = "Choose a chat first", "Choose a chat first"
		s.entered = s.entered && s.searching
		return
	}
	selected := s.found[i]
	kind, open, remove := "chat", s.openChat, s.chats.Remove
	if selected.hosts > 0 {
		kind, open, remove = "swarm", s.openSwarm, s.swarms.Remove
		s.rename.Disabled = "A swarm is named by its goal or its script"
	}
	switch {
	case chosen, s.entered && !s.searching:
		s.modal.Close()
		open(selected.id)
	case s.rename.Clicked(gtx):
		s.env.UI.AskText("Rename the chat", "Title", selected.title, "Rename", func(title string) {
			s.change(func() error { return s.chats.Rename(selected.id, title) })
		})
	case s.remove.Clicked(gtx):
		dialog := &widget.Dialog{Title: "Delete this " + kind + "?", Text: selected.title, Default: "Cancel", Actions: []widget.Action{
			{Label: "Delete", Do: func(layout.Context) { s.change(func() error { return remove(selected.id) }) }}, {Label: "Cancel"},
		}}
		dialog.Open(s.env.UI)
	}
}

func (s *saved) layout(gtx layout.Context) layout.Dimensions {
	s.update(gtx)
	ui := s.env.UI
	return layout.UniformInset(2*theme.Step).Layout(gtx, widget.Column(2*theme.Step,
		s.field.Widget(ui),
		func(gtx layout.Context) layout.Dimensions {
			available := gtx.Constraints.Max.Y - gtx.Dp(theme.ControlHeight+2*theme.Step)
			gtx.Constraints.Max.Y = max(0, min(available, gtx.Dp(12*theme.ControlHeight)))
			return s.list.Layout(gtx, ui, len(s.found), func(gtx layout.Context, i int) layout.Dimensions {
				e := s.found[i]
				parts := []layout.FlexChild{layout.Flexed(1, ui.Label(e.title).Lines(1).Layout)}
				if e.hosts > 0 {
					parts = append(parts, layout.Rigid(ui.Chip("swarm · "+swarm.Hosts(e.hosts), ui.Dim)))
				}
				when := ui.Label(e.updated.Local().Format("2 Jan 2006 15:04")).Sized(theme.TextSmall).In(ui.Dim)
				return widget.Row(2*theme.Step, append(parts, layout.Rigid(when.Layout))...)(gtx)
			})
		},
		widget.Row(2*theme.Step,
			layout.Flexed(1, ui.Label("The arrows choose, and Enter opens").Sized(theme.TextSmall).In(ui.Dim).Lines(1).Layout),
			layout.Rigid(s.rename.Widget(ui)), layout.Rigid(s.remove.Widget(ui)),
		),
	))
}
