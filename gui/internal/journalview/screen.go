// Package journalview shows the journals, with a search over them.
// Everything here belongs to the goroutine that draws.
package journalview

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/op"
	"github.com/dustin/go-humanize"

	"hearth/agentcore/journal"
	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// refresh is how often the screen reads the list again while a journal records.
const refresh = 2 * time.Second

// Screen is the list of journals, beside the shown journal.
type Screen struct {
	env      *page.Env
	store    journal.Store
	openChat func(run string)

	query widget.Field
	list  widget.List
	all   []journal.Info
	// hits are the results of the query searched, which is empty while the journals are listed.
	hits       []journal.Hit
	searched   string
	stopSearch func()
	selected   int

	lists, loads int
	listed       time.Time
	wanted       string // the ID of the journal to show
	loading      bool
	problem      error
	shown        *record
	// summaries are those being written, by journal. Showing another does not stop one.
	summaries map[string]*summarizing
}

// New returns the screen. openChat opens the chat of a card.
func New(env *page.Env, openChat func(run string)) *Screen {
	s := &Screen{
		env: env, store: journal.Store{Core: env.Core}, openChat: openChat, stopSearch: func() {}, summaries: map[string]*summarizing{},
		query: widget.Field{Placeholder: "Search all journals", Icon: theme.IconSearch},
	}
	s.list = widget.List{Label: "Journals", Driver: &s.query}
	return s
}

// Tag returns the control to focus when the screen is shown.
func (s *Screen) Tag() event.Tag { return s.query.Tag() }

// Show switches to a journal. An empty id keeps the current one.
func (s *Screen) Show(id string) {
	if id != "" {
		s.query.SetText("")
		s.search("")
		s.wanted = id
	}
	s.reload(true)
}

// reload reads the list again, and the shown journal if it has grown.
// With always it reads the journal in any case, because its chats may have changed.
func (s *Screen) reload(always bool) {
	s.lists++
	turn := s.lists
	s.listed = time.Now()
	page.Go(s.env, func(context.Context) ([]journal.Info, error) { return s.store.List() }, func(all []journal.Info, err error) {
		s.env.Report(err)
		if turn != s.lists {
			return
		}
		s.all = all
		if len(all) == 0 {
			s.shown, s.problem = nil, nil
			return
		}
		i := max(0, slices.IndexFunc(all, func(info journal.Info) bool { return info.ID == s.wanted }))
		if s.searched == "" && (i != s.selected || always) {
			s.selected = i
			s.list.Select(i)
		}
		now, r := all[i], s.shown
		stale := r == nil || r.working || r.ID != now.ID || !r.Updated.Equal(now.Updated) || r.Recording != now.Recording
		if always || !s.loading && stale {
			s.load(now.ID, 0)
		}
	})
}

// load shows a journal, at a line unless that is 0.
func (s *Screen) load(id string, line int) {
	s.loads++
	turn := s.loads
	s.wanted, s.loading = id, true
	page.Go(s.env, func(context.Context) (content, error) {
		j, err := s.store.Load(id)
		return newContent(j, s.wake), err
	}, func(c content, err error) {
		if turn != s.loads {
			return
		}
		s.loading, s.problem = false, err
		if s.shown == nil || s.shown.ID != id {
			s.shown = &record{screen: s, scroll: widget.Scroll{Follow: c.Recording}}
		}
		s.shown.content = c
		if line > 0 {
			s.shown.goTo(line)
		}
	})
}

func (s *Screen) wake() { s.env.Post(func(layout.Context) {}) }

func (s *Screen) search(query string) {
	s.stopSearch()
	if query == "" {
		s.searched, s.hits = "", nil
		s.selected = max(0, slices.IndexFunc(s.all, func(info journal.Info) bool { return info.ID == s.wanted }))
		s.list.Select(s.selected)
		return
	}
	s.stopSearch = page.Go(s.env, func(ctx context.Context) ([]journal.Hit, error) {
		select { // more keys may follow
		case <-time.After(150 * time.Millisecond):
		case <-ctx.Done():
		}
		return s.store.Search(ctx, "", query)
	}, func(hits []journal.Hit, err error) {
		// Other errors are ignored here, because the list already names an unreadable journal.
		if !page.Cancelled(err) && query == strings.TrimSpace(s.query.Text()) {
			s.searched = query
			s.hits = hits
			s.selected = -1
			s.list.Select(0)
		}
	})
}

func (s *Screen) count() int {
	if s.searched != "" {
		return len(s.hits)
	}
	return len(s.all)
}

func (s *Screen) update(gtx layout.Context) {
	for name, pages := range map[key.Name]int{key.NamePageUp: -1, key.NamePageDown: 1} {
		if widget.Pressed(gtx, s.Tag(), name) && s.shown != nil {
			s.shown.scroll.Turn(pages)
		}
	}
	if s.query.Changed(gtx) {
		s.search(strings.TrimSpace(s.query.Text()))
	}
	i, chosen := s.list.Activated(gtx, s.count())
	if !chosen {
		i = s.list.Selected()
	}
	if i >= 0 && i < s.count() && (chosen || i != s.selected) {
		s.selected = i
		if s.searched != "" {
			s.load(s.hits[i].Journal, s.hits[i].Line)
		} else {
			s.load(s.all[i].ID, 0)
		}
	}
	recording := slices.ContainsFunc(s.all, func(info journal.Info) bool { return info.Recording })
	if recording && time.Since(s.listed) >= refresh {
		s.reload(false)
	}
	if recording {
		gtx.Execute(op.InvalidateCmd{At: s.listed.Add(refresh)})
	}
}

// Layout draws the screen to fill the constraints.
func (s *Screen) Layout(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	s.update(gtx)
	s.list.Empty = "No journal yet."
	if s.searched != "" {
		s.list.Empty = "No line holds all of that."
	}
	return page.Beside(gtx, ui, 280, func(gtx layout.Context) layout.Dimensions {
		return layout.Flex{Axis: layout.Vertical, Gap: gtx.Dp(2 * theme.Step)}.Layout(gtx, layout.Rigid(s.query.Widget(ui)),
			layout.Flexed(1, func(gtx layout.Context) layout.Dimensions { return s.list.Layout(gtx, ui, s.count(), s.layoutItem) }))
	}, func(gtx layout.Context) layout.Dimensions {
		if s.shown != nil {
			return s.shown.layout(gtx, ui)
		}
		if len(s.all) == 0 {
			layout.UniformInset(8*theme.Step).Layout(gtx, widget.Column(2*theme.Step, ui.Title("Journals").Layout,
				ui.Label("A journal keeps a pane's commands, their output and the agent's runs, with secrets masked. "+
					"Nothing is recorded until you right-click a pane and choose Start a journal.").In(ui.Dim).Layout))
		}
		return layout.Dimensions{Size: gtx.Constraints.Max}
	})
}

func (s *Screen) layoutItem(gtx layout.Context, i int) layout.Dimensions {
	ui := s.env.UI
	var title layout.Widget
	var about string
	if s.searched != "" {
		hit := s.hits[i]
		title = ui.Label(fmt.Sprintf("%.200s", strings.TrimSpace(hit.Text))).Mono().Sized(theme.TextSmall).Lines(2).Layout
		about = hit.Time.Local().Format("2 Jan 15:04") + " · " + hit.Title
	} else {
		info := s.all[i]
		title = ui.Label(info.Title).Lines(1).Layout
		about = info.Started.Local().Format("2 Jan 15:04") + " · " + humanize.Bytes(uint64(info.Bytes))
		if info.Recording {
			title = widget.Row(2*theme.Step, layout.Rigid(ui.Dot(ui.Error)), layout.Rigid(title))
		}
	}
	caption := ui.Label(about).Sized(theme.TextCaption).In(ui.Dim).Lines(1)
	return widget.Pad(0, theme.Step).Layout(gtx, widget.Column(0, title, caption.Layout))
}
