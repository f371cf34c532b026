package chatview

import (
	"context"
	"regexp"
	"strings"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"

	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/sessions/files"
)

// mentions suggests files while the composer ends in a word that starts with @. A file is attached only
// when the user picks it here, so pasted text cannot attach one.
type mentions struct {
	screen *Screen
	// mention is the text after the @, and dir its part up to the last slash.
	mention, dir string
	active       bool
	folder       Folder
	entries      []files.Row // of dir
	matches      []files.Row
	current      int
	rows         [maxSuggestions]widget.Button
}

const maxSuggestions = 6

// lastMention matches an @path at the end of the text. Folder names may contain spaces, but the part after the last slash may not.
var lastMention = regexp.MustCompile(`(?:^|\s)@((?:[^@\n]*/)?[^\s@/]*)$`)

func (m *mentions) showing() bool { return m.active && len(m.matches) > 0 }

func (m *mentions) dismiss() {
	m.active = false
	m.entries = nil
	m.matches = nil
}

// follow updates the suggestions. Call it after each change of the composer's text.
func (m *mentions) follow() {
	s := m.screen
	found := lastMention.FindStringSubmatch(s.composer.field.Text())
	if found == nil {
		m.dismiss()
		return
	}
	m.mention = found[1]
	dir := m.mention[:strings.LastIndexByte(m.mention, '/')+1]
	if m.active && dir == m.dir {
		m.filter()
		return
	}
	folder, err := s.host.Terminal().Folder()
	if err != nil {
		m.dismiss()
		return
	}
	m.active = true
	m.folder = folder
	m.dir = dir
	m.entries = nil
	m.matches = nil
	list := s.env.PathOn(widget.FilePath, folder.Host, folder.Dir).List
	page.Go(s.env, func(ctx context.Context) (files.Listing, error) { return list(ctx, dir) }, func(listing files.Listing, _ error) {
		if m.active && m.dir == dir && listing.File == "" { // a folder that cannot be read suggests nothing
			m.entries = listing.Rows
			m.filter()
		}
	})
}

func (m *mentions) filter() {
	start := strings.ToLower(m.mention[len(m.dir):])
	m.matches, m.current = nil, 0
	for _, row := range m.entries {
		if row.HasPrefix(start) && (start != "" || !strings.HasPrefix(row.Name, ".")) {
			m.matches = append(m.matches, row)
		}
	}
}

// pick goes into a folder, or attaches a file and leaves its name in the question.
func (m *mentions) pick(row files.Row) {
	field, name := &m.screen.composer.field, m.dir+row.Name
	before := strings.TrimSuffix(field.Text(), "@"+m.mention)
	if row.Folder {
		field.SetText(before + "@" + name + "/")
		m.follow()
		return
	}
	field.SetText(before + name + " ")
	m.dismiss()
	m.screen.attacher.add(m.folder, name)
}

// update handles the list's keys. It must run before the composer's field reads them.
func (m *mentions) update(gtx layout.Context) {
	var filters []event.Filter
	for _, name := range []key.Name{key.NameUpArrow, key.NameDownArrow, key.NameTab, key.NameReturn} {
		filters = append(filters, key.Filter{Focus: m.screen.Tag(), Name: name})
	}
	for m.showing() {
		e, ok := gtx.Event(filters...)
		if !ok {
			return
		}
		switch k := e.(key.Event); {
		case k.State != key.Press:
		case k.Name == key.NameUpArrow:
			m.current = max(m.current-1, 0)
		case k.Name == key.NameDownArrow:
			m.current = min(m.current+1, len(m.matches)-1)
		default:
			m.pick(m.matches[m.current])
		}
	}
}

func (m *mentions) layout(gtx layout.Context) layout.Dimensions {
	first := max(m.current-maxSuggestions+1, 0)
	var rows []layout.Widget
	for i, row := range m.matches[first:min(first+maxSuggestions, len(m.matches))] {
		b := &m.rows[i]
		b.Label = files.Shown(row.Name)
		b.Icon = theme.IconFile
		b.Kind = widget.Ghost
		b.NoFocus = true
		b.Selected = first+i == m.current
		if row.Folder {
			b.Icon = theme.IconFolder
		}
		if b.Clicked(gtx) {
			m.screen.env.Post(func(layout.Context) { m.pick(row) })
		}
		rows = append(rows, b.Widget(m.screen.env.UI))
	}
	return widget.Column(0, rows...)(gtx)
}
