// Package manager is the AI Manager: a list of pages, and a search over them.
//
// A [Manager] shows one [page.Page] at a time, and searches the topics of all.
// The pages [General], [Privacy], [Web] and [Policy] are in this package.
// The larger pages have packages of their own, and the controller passes them all to [New].
//
// Everything here belongs to the goroutine that draws the window.
package manager

import (
	"slices"
	"strings"

	"gioui.org/io/event"
	"gioui.org/layout"

	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// Entry is a page and its name in the list.
type Entry struct {
	Name string
	Page page.Page
}

// Manager outlives its tab, so that a download goes on while that is closed.
type Manager struct {
	entries []Entry
	current int
	query   widget.Field
	list    widget.List
}

// match is a row of the list: a page, or a topic on it.
type match struct {
	entry int
	topic page.Topic
}

// New returns a manager that shows the first of entries.
func New(entries ...Entry) *Manager {
	m := &Manager{entries: entries, query: widget.Field{Placeholder: "Search", Icon: theme.IconSearch}}
	m.list = widget.List{Label: "Pages", Driver: &m.query, Empty: "Nothing matches."}
	return m
}

// Tag returns the control to focus when the manager is shown.
func (m *Manager) Tag() event.Tag { return m.query.Tag() }

// Reload has every page read its records again, since the search covers all.
func (m *Manager) Reload() {
	for _, e := range m.entries {
		e.Page.Reload()
	}
}

// Show turns to a page.
func (m *Manager) Show(p page.Page) {
	m.current = slices.IndexFunc(m.entries, func(e Entry) bool { return e.Page == p })
	m.query.SetText("")
	m.list.Select(m.current)
	p.Reload()
}

func (m *Manager) matches() (found []match) {
	words := strings.Fields(strings.ToLower(m.query.Text()))
	has := func(text string) bool {
		text = strings.ToLower(text)
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	}
	var loosely []match
	for i, e := range m.entries {
		if has(e.Name) {
			found = append(found, match{entry: i})
		}
		if len(words) == 0 {
			continue
		}
		for _, topic := range e.Page.Topics() {
			if has(topic.Label) {
				found = append(found, match{i, topic})
			} else if has(topic.Label + " " + topic.Words) {
				loosely = append(loosely, match{i, topic})
			}
		}
	}
	return append(found, loosely...)
}

func (m *Manager) update(gtx layout.Context) []match {
	changed, searching := m.query.Changed(gtx), strings.TrimSpace(m.query.Text()) != ""
	switch {
	case changed && searching:
		m.list.Select(0)
	case changed:
		m.list.Select(m.current)
	}
	found := m.matches()
	i, chosen := m.list.Activated(gtx, len(found))
	if !chosen {
		// The arrow keys switch pages without Enter.
		i = m.list.Selected()
		chosen = !searching && i >= 0 && i < len(found) && i != m.current
	}
	if !chosen {
		return found
	}
	m.Show(m.entries[found[i].entry].Page)
	if open := found[i].topic.Go; open != nil {
		open(gtx)
	}
	return m.matches()
}

// Layout draws the manager to fill the constraints.
func (m *Manager) Layout(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	found := m.update(gtx)
	list := func(gtx layout.Context) layout.Dimensions {
		return m.list.Layout(gtx, ui, len(found), func(gtx layout.Context, i int) layout.Dimensions {
			name, topic := m.entries[found[i].entry].Name, found[i].topic.Label
			if topic == "" {
				return ui.Label(name).Lines(1).Layout(gtx)
			}
			caption := ui.Label(name).Sized(theme.TextCaption).In(ui.Dim)
			return widget.Pad(0, theme.Step).Layout(gtx, widget.Column(0, ui.Label(topic).Lines(2).Layout, caption.Layout))
		})
	}
	return page.Beside(gtx, ui, 200, func(gtx layout.Context) layout.Dimensions {
		return layout.Flex{Axis: layout.Vertical}.Layout(gtx,
			layout.Rigid(m.query.Widget(ui)),
			layout.Rigid(func(gtx layout.Context) layout.Dimensions {
				return layout.Inset{Left: 2 * theme.Step, Top: 3 * theme.Step, Bottom: theme.Step}.Layout(gtx, ui.Section("AI").Layout)
			}),
			layout.Flexed(1, list),
		)
	}, m.entries[m.current].Page.Layout)
}
