package sidebar

import (
	"cmp"
	"slices"
	"strings"

	"hearth/sessions/hosts"
	"hearth/sessions/sshconfig"
)

// section is the hosts below one heading.
type section struct {
	saved bool
	group string // in lower case
}

func sectionOf(e *hosts.Entry) section { return section{e.Saved, strings.ToLower(e.Group)} }

type rowKind uint8

const (
	noRow rowKind = iota
	headingRow
	hostRow
	connectRow // connects to the address in the search field
	saveRow    // saves that address as a host
)

type row struct {
	kind    rowKind
	text    string
	section section      // of a heading
	count   int          // of the hosts below a heading
	entry   *hosts.Entry // of a host
}

func (r row) same(other row) bool { return r.kind == other.kind && r.text == other.text }

func (s *Sidebar) query() string { return strings.TrimSpace(s.search.Text()) }

// filter makes the rows for the search text, and selects the one that Enter should take.
func (s *Sidebar) filter() {
	query := s.query()
	words := strings.Fields(strings.ToLower(query))
	rows, heading := s.rows[:0], -1
	for i := range s.catalog.Entries {
		e := &s.catalog.Entries[i]
		if len(words) > 0 && !e.Matches(words) {
			continue
		}
		in := sectionOf(e)
		if heading < 0 || rows[heading].section != in {
			title := "From ssh config"
			if e.Saved {
				title = cmp.Or(e.Group, "Saved")
			}
			heading, rows = len(rows), append(rows, row{kind: headingRow, text: title, section: in})
		}
		rows[heading].count++
		if query != "" || !s.collapsed[in] {
			rows = append(rows, row{kind: hostRow, text: e.Name, entry: e})
		}
	}
	exact := slices.IndexFunc(rows, func(r row) bool { return r.entry != nil && strings.EqualFold(r.text, query) })
	if exact < 0 {
		exact = slices.IndexFunc(rows, func(r row) bool { return r.entry != nil && r.entry.Target == query })
	}
	if hosts.IsCommand(query) { // if the command is invalid, its pane or the editor says why
		rows = append([]row{{kind: connectRow, text: query}, {kind: saveRow, text: query}}, rows...)
		exact = 0
	} else if target, err := sshconfig.ParseTarget(query); err == nil && exact < 0 {
		// me@10.0.0.1 is part of me@10.0.0.15, and Enter must not go there instead.
		quick := []row{{kind: connectRow, text: query}, {kind: saveRow, text: query}}
		if len(rows) == 0 || target.User != "" || target.Port != 0 {
			rows = append(quick, rows...)
		} else if strings.Contains(query, ".") {
			rows = append(rows, quick...)
		}
	}
	if exact < 0 {
		exact = slices.IndexFunc(rows, func(r row) bool { return r.kind != headingRow })
	}
	s.rows, s.selected = rows, max(exact, 0)
}

// selection returns the selected row, or the zero row if there are no rows.
func (s *Sidebar) selection() row {
	if s.selected < len(s.rows) {
		return s.rows[s.selected]
	}
	return row{}
}

func (s *Sidebar) selectHost(name string) {
	if i := slices.IndexFunc(s.rows, row{kind: hostRow, text: name}.same); i >= 0 {
		s.selected = i
		s.scroll.Reveal(i)
	}
}

// move moves the selection. During a search it skips headings, which cannot be folded then.
func (s *Sidebar) move(by int) {
	if len(s.rows) == 0 {
		return
	}
	to := min(max(s.selected+by, 0), len(s.rows)-1)
	s.scroll.Reveal(to)
	if s.rows[to].kind == headingRow && s.query() != "" {
		if by < 0 && to > 0 {
			to--
		} else {
			to++
		}
		if to > 1 {
			s.scroll.Reveal(to)
		}
	}
	s.selected = to
}

func (s *Sidebar) fold(i int) {
	if in := s.rows[i].section; s.query() == "" {
		s.collapsed[in] = !s.collapsed[in]
		s.filter()
		s.selected = i
	}
}

func (s *Sidebar) clearSearch() {
	s.search.SetText("")
	s.filter()
	s.scroll.StartAt(0)
}
