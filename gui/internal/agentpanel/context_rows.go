package agentpanel

import (
	"fmt"
	"slices"
	"strings"

	"hearth/agentcore/event"
	"hearth/gui/internal/locked"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/store/policy"
)

func promptContextAction(e event.PromptContext) *action {
	details := func() (rows []row) {
		for _, s := range e.Sources {
			rows = append(rows, remark(joined(s.Heading(), tokens(s.Tokens), when(s.Masked > 0, fmt.Sprintf("%d masked", s.Masked)))))
			unstyled := func(l widget.Label) widget.Label { return l }
			lines := widget.Lines(strings.TrimSpace(s.Text))
			rows = append(rows, framed(lines, unstyled)...)
			rows = append(rows, space(theme.Step))
		}
		return rows
	}
	return &action{
		verb:    "Sent along",
		subject: e.Sources.Summary(),
		icon:    theme.IconUpload,
		prose:   true,
		body:    e.Sources.Listing(),
		details: details,
	}
}

func researchAction(e event.Researched) *action {
	a := &action{verb: "Web research", subject: e.Summary(), icon: theme.IconGlobe, prose: true, body: e.Listing(), details: func() []row {
		return framed(widget.Lines(e.Listing()), func(l widget.Label) widget.Label { return l })
	}}
	for _, l := range e.Lookups {
		if l.Error != "" {
			a.problem = widget.Sentence(l.Error)
		}
	}
	return a
}

func evidenceAction(e event.Evidence) *action {
	a := &action{verb: e.Title(), subject: e.Summary(), icon: theme.IconSearch, prose: true, body: e.Listing(), details: func() []row {
		return framed(widget.Lines(strings.TrimSpace(e.Listing())), func(l widget.Label) widget.Label { return l })
	}}
	if e.Weak() {
		a.icon, a.tone = theme.IconWarning, caution
	}
	return a
}

// withRemember adds a button that opens the card for a new rule, filled with what the user has typed.
// The prompt stays open under that card.
func withRemember(q *prompt, remember func(text string)) *prompt {
	if remember != nil {
		rule := &choice{
			key:    "remember",
			label:  "Remember as rule…",
			short:  "Rule…",
			locked: locked.Why(policy.Memory),
			do:     func() { remember(q.typed()) },
		}
		q.choices = slices.Insert(q.choices, len(q.choices)-1, rule)
	}
	return q
}
