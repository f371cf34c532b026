package edit

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"hearth/agentcore/event"
	"hearth/internal/text"
)

// mostRemoved bounds the diff of replacing a large file. Added lines are always shown.
const mostRemoved = 200

// Row is a line of a diff. Sign is '-', '+' or ' ', or 0 for a note.
type Row struct {
	Sign   byte
	Number int
	Text   string
}

// Diff shows the change with two lines of context.
func (c Change) Diff() []Row {
	diff, err := udiff.ToUnifiedDiff("", "", c.Before, udiff.Lines(c.Before, c.After), 2)
	if err != nil {
		panic(fmt.Sprintf("udiff rejects its own edits: %v", err))
	}
	if len(diff.Hunks) == 0 {
		return []Row{{Text: "no line changes"}}
	}
	var rows []Row
	shift, removed := 0, 0 // shift is a line's new number less its old one
	for i, hunk := range diff.Hunks {
		if i > 0 {
			rows = append(rows, Row{Text: "…"})
		}
		number := hunk.FromLine
		for _, line := range hunk.Lines {
			text, ended := strings.CutSuffix(line.Content, "\n")
			row := Row{' ', number, text}
			if ended && strings.Contains(c.Before[:min(len(c.Before), 4096)], "\r\n") {
				row.Text = strings.TrimSuffix(text, "\r")
			}
			switch line.Kind {
			case udiff.Insert:
				row.Sign, row.Number = '+', number+shift
				shift++
			case udiff.Delete:
				row.Sign = '-'
				number, shift, removed = number+1, shift-1, removed+1
			default:
				number++
			}
			if row.Sign == '-' && removed > mostRemoved {
				continue
			}
			rows = append(rows, row)
			if !ended && row.Sign != ' ' {
				rows = append(rows, Row{Text: "no newline at the end"})
			}
		}
	}
	if removed > mostRemoved {
		rows = append(rows, Row{Text: fmt.Sprintf("%d more removed lines are not shown", removed-mostRemoved)})
	}
	return rows
}

// Preview is the change as the user sees it.
func (c Change) Preview() event.Edit {
	kinds := map[byte]event.DiffKind{' ': event.DiffSame, '-': event.DiffRemoved, '+': event.DiffAdded, 0: event.DiffNote}
	e := event.Edit{Path: text.Visible(c.Path), Creates: c.Creates}
	for _, row := range c.Diff() {
		e.Diff = append(e.Diff, event.DiffLine{Kind: kinds[row.Sign], Number: row.Number, Text: text.Visible(row.Text)})
	}
	return e
}
