// Package snippetview is the tab with the snippet library and its editor, which also opens files.
//
// A [Screen] lists the library beside one sheet, which is a snippet or a file in a [codeedit.Editor].
// A sheet can run an AI action, whose result appears below the editor.
// The screen sends text to a pane only through the buttons that its [Host] supplies.
//
// [Pick], [Fill] and [SaveAs] are dialogs that other screens use too. Everything here belongs to the goroutine that draws.
package snippetview

import (
	"cmp"
	"context"
	"image"
	"slices"
	"strings"
	"time"

	"gioui.org/io/event"
	"gioui.org/layout"

	"hearth/agentcore/snippet"
	"hearth/gui/internal/markdown"
	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/sessions/hosts"
)

const everyCategory, everySystem, everyTag = "All categories", "All systems", "All tags"

// Host is the window, and the pane that had the focus last.
type Host interface {
	// SendButtons returns Insert, and Run if the snippet is for a shell.
	SendButtons(snippet.Snippet) []markdown.CodeButton
	// Place is the pane's machine and folder; without a pane, this computer's home.
	Place() (Place, error)
	// Secrets are the passwords that the panes know.
	Secrets() []string
}

// Place is the machine and folder in which a relative path starts.
type Place struct {
	Host *hosts.Target // nil for this computer
	Dir  string
}

// Screen lists the library beside one sheet. A sheet with unsaved changes stays open behind the shown one.
type Screen struct {
	env  *page.Env
	host Host

	all       []snippet.Snippet
	problem   error
	loads     int
	rows      []row
	sheets    []*sheet
	shown     *sheet
	nextFocus event.Tag // the control to focus next
	// opened is the file that was just opened. In a narrow window it takes the whole screen.
	opened *sheet

	search                widget.Field
	category, tag, system widget.Select
	list                  widget.List
	add, open             widget.Button
	bar                   bar
	skills                skillPicker
}

// A row is a file or a new snippet, which has a sheet, or else a snippet of the library.
type row struct {
	sheet   *sheet
	snippet snippet.Snippet
}

// New returns the screen, which is empty until Reload.
func New(env *page.Env, host Host) *Screen {
	s := &Screen{
		env: env, host: host, bar: newBar(), skills: skillPicker{env: env},
		search:   widget.Field{Placeholder: "Search snippets", Icon: theme.IconSearch},
		category: widget.Select{Label: "Show the category", Value: everyCategory},
		tag:      widget.Select{Label: "Show the tag", Value: everyTag},
		system:   widget.Select{Label: "Show the system", Value: everySystem},
		add:      widget.Button{Label: "New", Icon: theme.IconPlus, Tooltip: "Ctrl+N"},
		open:     widget.Button{Label: "Open file…", Tooltip: "Ctrl+O"},
	}
	s.list = widget.List{Label: "Snippets", Driver: &s.search}
	return s
}

// Tag returns the control to focus when the screen is shown.
func (s *Screen) Tag() event.Tag {
	if s.shown != nil && (s.shown.file != nil || s.shown.unsaved()) {
		return s.shown.editor.Tag()
	}
	return s.search.Tag()
}

// Unsaved names the sheets that have changes.
func (s *Screen) Unsaved() (names []string) {
	for _, sh := range s.sheets {
		if sh.unsaved() {
			names = append(names, sh.title())
		}
	}
	return names
}

// Close drops every sheet, saved or not, and stops what models are doing.
func (s *Screen) Close() {
	for _, sh := range s.sheets {
		sh.dismiss()
	}
	s.sheets = nil
	s.shown = nil
	s.skills.ticked = nil
	s.filter()
}

// Reload reads the library again, in the background.
func (s *Screen) Reload() {
	s.skills.refresh()
	s.loads++
	load := s.loads
	list := func(context.Context) ([]snippet.Snippet, error) { return s.env.Core.Snippets.List(snippet.Query{}) }
	page.Go(s.env, list, func(all []snippet.Snippet, err error) {
		if load != s.loads {
			return
		}
		s.all, s.problem = all, err
		for _, sh := range slices.Clone(s.sheets) {
			i := slices.IndexFunc(all, func(other snippet.Snippet) bool { return other.Name == sh.stored.Name })
			switch {
			case err != nil || sh.stored.Name == "" || sh.unsaved() || sh.saving:
			case i < 0:
				s.drop(sh)
			case !all[i].Saved.Equal(sh.stored.Saved):
				sh.fill(all[i])
				sh.stored = all[i]
			}
		}
		s.offerFilters()
		s.filter()
	})
}

func (s *Screen) offerFilters() {
	var tags, systems []string
	for _, one := range s.all {
		tags, systems = append(tags, one.Tags...), append(systems, one.System)
	}
	offer := func(to *widget.Select, every string, options []string) {
		to.Options = append([]string{every}, options...)
		if !slices.Contains(to.Options, to.Value) {
			to.Value = every
		}
	}
	distinct := func(all []string) []string {
		slices.SortFunc(all, func(a, b string) int { return cmp.Compare(strings.ToLower(a), strings.ToLower(b)) })
		return slices.DeleteFunc(slices.CompactFunc(all, strings.EqualFold), func(s string) bool { return s == "" })
	}
	offer(&s.category, everyCategory, snippet.Categories(s.all))
	offer(&s.tag, everyTag, distinct(tags))
	offer(&s.system, everySystem, distinct(systems))
}

func (s *Screen) query() snippet.Query {
	chosen := func(from widget.Select, every string) string { return when(from.Value != every, from.Value) }
	return snippet.Query{
		Words:    s.search.Text(),
		Category: chosen(s.category, everyCategory),
		Tag:      chosen(s.tag, everyTag),
		System:   chosen(s.system, everySystem),
	}
}

func when(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}

// filter makes the rows, and keeps the selection on the shown sheet.
func (s *Screen) filter() {
	s.rows = nil
	found := s.query().Filter(s.all)
	for _, sh := range s.sheets {
		listed := slices.ContainsFunc(found, func(one snippet.Snippet) bool { return one.Name == sh.stored.Name })
		if !listed && (sh.stored.Name == "" || sh.unsaved() || sh == s.shown) {
			s.rows = append(s.rows, row{sheet: sh})
		}
	}
	for _, one := range found {
		s.rows = append(s.rows, row{snippet: one})
	}
	if i := s.shownRow(); i >= 0 {
		s.list.Select(i)
	} else if len(s.rows) > 0 {
		s.show(s.sheetFor(s.rows[0]))
	}
}

func (s *Screen) shownRow() int {
	return slices.IndexFunc(s.rows, func(r row) bool { return s.shown != nil && s.openSheet(r) == s.shown })
}

func (s *Screen) openSheet(r row) *sheet {
	if i := slices.IndexFunc(s.sheets, func(sh *sheet) bool { return r.sheet == nil && sh.stored.Name == r.snippet.Name }); i >= 0 {
		return s.sheets[i]
	}
	return r.sheet
}

func (s *Screen) sheetFor(r row) *sheet {
	sh := s.openSheet(r)
	if sh == nil {
		sh = s.newSheet(r.snippet)
		sh.stored = r.snippet
	}
	return sh
}

func (s *Screen) show(sh *sheet) {
	if old := s.shown; old != nil && old != sh && old.file == nil && !old.unsaved() && !old.saving && old.job == nil {
		s.drop(old)
	}
	s.shown, s.bar.checked = sh, time.Time{}
	s.filter()
}

func (s *Screen) drop(sh *sheet) {
	sh.dismiss()
	s.sheets = slices.DeleteFunc(s.sheets, func(other *sheet) bool { return other == sh })
	if s.shown == sh {
		s.shown = nil
	}
}

// Draft shows a snippet that is not saved yet.
func (s *Screen) Draft(draft snippet.Snippet) {
	sh := s.newSheet(draft)
	s.nextFocus = sh.editor.Tag()
	if draft.Text != "" {
		sh.savedVersion = -1
	}
	s.show(sh)
}

func (s *Screen) update(gtx layout.Context) {
	for _, changed := range []bool{s.search.Changed(gtx), s.category.Changed(gtx), s.tag.Changed(gtx), s.system.Changed(gtx)} {
		if !changed {
			continue
		}
		if found := s.query().Filter(s.all); len(found) > 0 {
			s.show(s.sheetFor(row{snippet: found[0]}))
		} else {
			s.show(nil)
		}
	}
	if i, activated := s.list.Activated(gtx, len(s.rows)); i >= 0 {
		if sh := s.sheetFor(s.rows[i]); sh != s.shown {
			s.show(sh)
		}
		if activated {
			s.nextFocus = s.shown.editor.Tag()
		}
	}
	if s.add.Clicked(gtx) {
		s.addSnippet()
	}
	if s.open.Clicked(gtx) {
		s.AskFile()
	}
	s.keys(gtx)
}

func (s *Screen) addSnippet() {
	q := s.query()
	s.Draft(snippet.Snippet{Category: q.Category, System: q.System, Tags: []string{q.Tag}})
}

// Layout takes input and draws.
func (s *Screen) Layout(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	s.update(gtx)
	if s.shown != nil && s.shown == s.opened && gtx.Constraints.Max.X < gtx.Dp(440) {
		theme.Fill(gtx.Ops, image.Rectangle{Max: gtx.Constraints.Max}, ui.Background)
		return s.layoutSheet(gtx)
	}
	return page.Beside(gtx, ui, 280, s.layoutList, s.layoutSheet)
}

func (s *Screen) layoutList(gtx layout.Context) layout.Dimensions {
	ui := s.env.UI
	s.list.Empty = "No snippet matches. Try fewer words, or all categories."
	switch {
	case s.problem != nil:
		s.list.Empty = widget.Sentence(s.problem.Error())
	case s.category.Value == snippet.Headers && s.search.Text() == "":
		s.list.Empty = "No header template yet. New adds one."
	case len(s.all) == 0:
		s.list.Empty = "No snippet yet. New adds one."
	}
	whole := func(w layout.Widget) layout.Widget { return widget.Row(0, layout.Flexed(1, w)) }
	halves := func(a, b layout.Widget) layout.Widget {
		if gtx.Constraints.Max.X < gtx.Dp(220) { // too narrow to read both side by side
			return widget.Column(theme.Step, whole(a), whole(b))
		}
		return widget.Row(theme.Step, layout.Flexed(1, a), layout.Flexed(1, b))
	}
	return widget.Column(2*theme.Step,
		widget.Flow(theme.Step, theme.Step, s.add.Widget(ui), s.open.Widget(ui)), s.search.Widget(ui),
		widget.Column(theme.Step, whole(s.category.Widget(ui)), halves(s.tag.Widget(ui), s.system.Widget(ui))),
		func(gtx layout.Context) layout.Dimensions { return s.list.Layout(gtx, ui, len(s.rows), s.layoutRow) },
	)(gtx)
}

func (s *Screen) layoutRow(gtx layout.Context, i int) layout.Dimensions {
	ui, one := s.env.UI, s.rows[i].snippet
	title, about := one.Name, slices.Concat([]string{one.Category, one.System}, one.Tags)
	var mark []layout.FlexChild
	if sh := s.openSheet(s.rows[i]); sh != nil {
		title, one.Language = sh.title(), sh.language.Value
		if sh.file != nil {
			about = []string{sh.file.Name()}
		}
		if sh.unsaved() {
			mark = append(mark, layout.Rigid(ui.Label("unsaved").Sized(theme.TextCaption).In(ui.NeedsYou).Lines(1).Layout))
		}
	}
	below := strings.Join(slices.DeleteFunc(about, func(s string) bool { return s == "" }), " · ")
	titleLabel := ui.Label(title).Lines(1)
	return widget.Column(0, widget.Row(theme.Step, append([]layout.FlexChild{layout.Flexed(1, titleLabel.Layout)}, mark...)...),
		ui.Label(cmp.Or(below, one.Language, "text")).Sized(theme.TextSmall).In(ui.Dim).Lines(1).Layout)(gtx)
}
