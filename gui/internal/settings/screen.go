// Package settings shows and changes config.toml.
//
// A [Screen] lists all settings by section, and a [Group] shows some of them on another page.
// Each row picks its control from the type of the setting's value.
// It validates a change on a copy of the configuration, and then passes it to a save function.
// [Pickers] opens the pickers for the colour scheme and the font, which preview a choice without saving it.
//
// Everything here belongs to the goroutine that draws the window.
package settings

import (
	"slices"
	"strconv"
	"strings"

	"gioui.org/io/event"
	"gioui.org/layout"

	"hearth/gui/internal/keymap"
	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/store/config"
)

// Host is the screen's interface to its window.
type Host interface {
	Config() config.Config
	Bindings() []Binding
	// Save puts a checked value in force, and in the file.
	Save(key, value string)
	Path() string
	OpenFile()
}

// Binding is an action and its shortcuts.
type Binding struct {
	Action, Label string
	Chords        []keymap.Chord
}

// Screen shows the settings of one section, or those of all sections that match a search.
type Screen struct {
	host    Host
	pickers Pickers

	query         widget.Field
	list          widget.List
	current       string // the section that shows without a search
	edit, imports widget.Button
	scroll        widget.Scroll
	rows          map[string]*row // by key
}

// New returns the screen.
func New(host Host, pickers Pickers) *Screen {
	s := &Screen{
		host: host, pickers: pickers, current: firstSection, rows: map[string]*row{},
		query: widget.Field{Label: "Search settings and shortcuts", Placeholder: "Search settings", Icon: theme.IconSearch},
		// Tab goes from the search straight to the rows, so these buttons take no focus. They are in the command palette too.
		edit:    widget.Button{Label: "Edit config.toml", Tooltip: host.Path(), NoFocus: true},
		imports: widget.Button{Label: "Import looks…", Tooltip: "From Alacritty, kitty or Ghostty", NoFocus: true},
	}
	s.list = widget.List{Label: "Sections", Driver: &s.query}
	return s
}

// Tag returns the control to focus when the screen is shown.
func (s *Screen) Tag() event.Tag { return s.query.Tag() }

func (s *Screen) searching() bool { return strings.TrimSpace(s.query.Text()) != "" }

// matching returns the sections that have settings which match the search, with their current values.
func (s *Screen) matching() []section {
	current := s.host.Config()
	settings := current.Settings()
	for _, b := range s.host.Bindings() {
		label := strings.TrimSuffix(b.Label, "…")
		settings = append(settings, config.Setting{Key: "keys." + b.Action, Label: label, Value: shortcuts(b.Chords)})
	}
	return sectionsOf(settings, s.query.Text())
}

func (s *Screen) rowsOf(sections ...section) (rows []*row) {
	for _, section := range sections {
		for _, setting := range section.settings {
			r := s.rows[setting.Key]
			if r == nil {
				r = &row{section: section.name, choose: s.pickers.chooser(setting.Key)}
				s.rows[setting.Key] = r
			}
			r.setting = setting
			rows = append(rows, r)
		}
	}
	return rows
}

// navigate applies the search and the list of sections, and returns the sections for that list and the rows to show.
func (s *Screen) navigate(gtx layout.Context) ([]section, []*row) {
	changed := s.query.Changed(gtx)
	sections := s.matching()
	if changed {
		s.scroll.Reveal(0)
		s.list.Select(0)
	}
	if changed && !s.searching() {
		s.list.Select(slices.IndexFunc(sections, func(found section) bool { return found.name == s.current }))
	}
	before := s.list.Selected()
	selected, activated := s.list.Activated(gtx, len(sections))
	if selected < 0 {
		return nil, nil
	}
	if s.searching() {
		if !changed && (activated || selected != before) {
			s.scroll.StartAt(len(s.rowsOf(sections[:selected]...)))
		}
		return sections, s.rowsOf(sections...)
	}
	if name := sections[selected].name; name != s.current {
		s.current = name
		s.scroll.StartAt(0)
	}
	return sections, s.rowsOf(sections[selected])
}

// Layout draws the screen to fill the constraints.
func (s *Screen) Layout(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	if s.edit.Clicked(gtx) {
		s.host.OpenFile()
	}
	if s.imports.Clicked(gtx) {
		s.pickers.Import()
	}
	sections, rows := s.navigate(gtx)
	for _, r := range s.rows {
		if r.edited && !slices.Contains(rows, r) {
			r.commit(s.host.Save) // the user left its section in the middle of typing
		}
	}
	for i, r := range rows {
		if r.update(gtx, s.host.Save) {
			// Only rows that are laid out can be reached with Tab.
			s.scroll.RevealAround(i, len(rows))
		}
	}
	return page.Beside(gtx, ui, 200,
		func(gtx layout.Context) layout.Dimensions { return s.layoutSections(gtx, ui, sections) },
		func(gtx layout.Context) layout.Dimensions { return s.layoutRows(gtx, ui, rows) },
	)
}

func (s *Screen) layoutSections(gtx layout.Context, ui *widget.UI, sections []section) layout.Dimensions {
	entry := func(gtx layout.Context, i int) layout.Dimensions {
		count := ""
		if s.searching() {
			count = strconv.Itoa(len(sections[i].settings))
		}
		return widget.Row(theme.Step,
			layout.Flexed(1, ui.Label(sections[i].name).Lines(1).Layout),
			layout.Rigid(ui.Label(count).Sized(theme.TextCaption).In(ui.Dim).Layout),
		)(gtx)
	}
	return layout.Flex{Axis: layout.Vertical, Gap: gtx.Dp(2 * theme.Step)}.Layout(gtx,
		layout.Rigid(s.query.Widget(ui)),
		layout.Flexed(1, func(gtx layout.Context) layout.Dimensions { return s.list.Layout(gtx, ui, len(sections), entry) }),
	)
}

func (s *Screen) layoutRows(gtx layout.Context, ui *widget.UI, rows []*row) layout.Dimensions {
	const left, width = 6 * theme.Step, 836
	margins := layout.Inset{Left: left, Right: max(left, gtx.Metric.PxToDp(gtx.Constraints.Max.X)-left-width)}
	title := s.current
	if s.searching() {
		title = "Settings"
	}
	header := widget.Row(2*theme.Step,
		layout.Flexed(1, ui.Title(title).Lines(1).Layout), layout.Rigid(s.imports.Widget(ui)), layout.Rigid(s.edit.Widget(ui)))
	return layout.Flex{Axis: layout.Vertical}.Layout(gtx,
		layout.Rigid(func(gtx layout.Context) layout.Dimensions {
			inset := margins
			inset.Top, inset.Bottom = 6*theme.Step, 3*theme.Step
			return inset.Layout(gtx, header)
		}),
		layout.Flexed(1, func(gtx layout.Context) layout.Dimensions {
			if len(rows) == 0 {
				return margins.Layout(gtx, ui.Label("No setting matches. Try fewer words.").In(ui.Dim).Layout)
			}
			return s.scroll.Layout(gtx, ui, len(rows), func(gtx layout.Context, i int) layout.Dimensions {
				headed := s.searching() && (i == 0 || rows[i-1].section != rows[i].section)
				return margins.Layout(gtx, func(gtx layout.Context) layout.Dimensions { return rows[i].layout(gtx, ui, headed) })
			})
		}),
	)
}
