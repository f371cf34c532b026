package widget

import (
	"slices"
	"strings"
	"unicode/utf8"

	"gioui.org/layout"

	"hearth/gui/internal/theme"
)

// longDraft is the length from which discarding a one-line dialog's text needs confirmation.
const longDraft = 60

// noteField tells the modal being drawn, if any, that it holds a field.
func (ui *UI) noteField(f *Field) {
	m := ui.drawing
	if m != nil && !f.drives && f.Icon != theme.IconSearch && !slices.Contains(m.fields, f) {
		m.fields = append(m.fields, f)
	}
}

// holdsDraft reports whether closing the modal would lose what the user typed.
// A short answer to a one-line question, such as a new name, does not count.
func (m *Modal) holdsDraft() bool {
	return slices.ContainsFunc(m.fields, func(f *Field) bool {
		text := f.Text()
		if f.Secret || text == f.given || strings.TrimSpace(text) == "" {
			return false
		}
		return f.Multiline || len(m.fields) > 1 || utf8.RuneCountInString(text) >= longDraft
	})
}

// confirmDiscard asks before discard runs. Esc and Enter both keep the text.
func (ui *UI) confirmDiscard(discard func(layout.Context)) {
	const keep = "Keep editing"
	question := &Dialog{
		Title: "Discard what you typed?", Default: keep,
		Actions: []Action{{Label: "Discard", Do: discard}, {Label: keep}},
	}
	question.Open(ui)
}
