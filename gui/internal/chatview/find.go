package chatview

import (
	"fmt"
	"regexp"
	"slices"

	"gioui.org/io/key"
	"gioui.org/layout"

	"hearth/gui/internal/markdown"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// finder is the bar that searches the questions and answers of a chat.
type finder struct {
	screen  *Screen
	open    bool
	pattern *regexp.Regexp // nil while the field is empty
	matches []match
	current int

	field                widget.Field
	older, newer, cancel widget.Button
}

// match is a search hit in a turn's answer or in its question.
type match struct {
	turn     *turn
	inAnswer markdown.Match
	// inQuestion is the start and the end, in bytes.
	inQuestion []int
}

// Find opens the bar that searches the chat.
func (s *Screen) Find() {
	f := &s.finder
	f.open = true
	f.field.SelectAll()
	f.search()
	s.env.Post(f.field.Focus)
}

// search starts at the newest match.
func (f *finder) search() {
	f.unmark()
	f.pattern, f.matches = nil, nil
	if !f.open || f.field.Text() == "" {
		return
	}
	f.pattern = regexp.MustCompile("(?i)" + regexp.QuoteMeta(f.field.Text()))
	for _, t := range f.screen.turns {
		for _, at := range f.pattern.FindAllStringIndex(t.Question, -1) {
			f.matches = append(f.matches, match{turn: t, inQuestion: at})
		}
		for _, m := range t.view.Find(f.pattern) {
			f.matches = append(f.matches, match{turn: t, inAnswer: m})
		}
	}
	f.current = 0
	f.step(-1)
}

func (f *finder) unmark() {
	if len(f.matches) > 0 {
		t := f.matches[f.current].turn
		t.found = nil
		t.view.Mark(markdown.Match{})
	}
}

func (f *finder) step(by int) {
	if len(f.matches) == 0 {
		return
	}
	f.unmark()
	f.current = (f.current + by + len(f.matches)) % len(f.matches)
	s, m := f.screen, f.matches[f.current]
	m.turn.found = m.inQuestion
	m.turn.view.Mark(m.inAnswer)
	row := 0
	if m.inQuestion == nil {
		row = len(m.turn.head) + m.inAnswer.Row()
	}
	for _, earlier := range s.turns[:max(0, slices.Index(s.turns, m.turn))] {
		row += earlier.len()
	}
	s.scroll.StartAt(max(0, row-1))
}

func (f *finder) close() {
	f.open = false
	f.search()
	f.screen.env.Post(f.screen.composer.field.Focus)
}

func (f *finder) update(gtx layout.Context) {
	for {
		e, ok := gtx.Event(
			key.Filter{Focus: f.field.Tag(), Name: key.NameReturn, Optional: key.ModShift},
			key.Filter{Focus: f.field.Tag(), Name: key.NameUpArrow}, key.Filter{Focus: f.field.Tag(), Name: key.NameDownArrow},
		)
		if f.field.Changed(gtx) {
			f.search()
		}
		if !ok {
			break
		}
		switch k := e.(key.Event); {
		case k.State != key.Press:
		case k.Name == key.NameDownArrow || k.Modifiers == key.ModShift:
			f.step(1)
		default:
			f.step(-1)
		}
	}
	switch {
	case f.older.Clicked(gtx):
		f.step(-1)
	case f.newer.Clicked(gtx):
		f.step(1)
	case f.cancel.Clicked(gtx):
		f.close()
	}
}

func (f *finder) layout(gtx layout.Context) layout.Dimensions {
	if !f.open {
		return layout.Dimensions{}
	}
	f.update(gtx)
	ui, count := f.screen.env.UI, ""
	if len(f.matches) > 0 {
		count = fmt.Sprintf("%d of %d", f.current+1, len(f.matches))
	} else if f.pattern != nil {
		count = "No match"
	}
	f.field.Placeholder, f.field.Icon = "Find in this chat", theme.IconSearch
	button := func(b *widget.Button, label, hint string, icon theme.Icon) layout.FlexChild {
		b.Label = label
		b.Hint = hint
		b.Icon = icon
		b.Kind = widget.IconOnly
		b.NoFocus = true
		return layout.Rigid(b.Widget(ui))
	}
	return widget.Pad(0, theme.Step).Layout(gtx, widget.Row(theme.Step,
		layout.Flexed(1, f.field.Widget(ui)), layout.Rigid(ui.Label(count).In(ui.Dim).Layout),
		button(&f.older, "Older match", "Enter", theme.IconUp),
		button(&f.newer, "Newer match", "Shift+Enter", theme.IconDown),
		button(&f.cancel, "Close the search", "Esc", theme.IconClose),
	))
}
