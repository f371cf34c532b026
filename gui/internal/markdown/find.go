package markdown

import (
	"regexp"

	"hearth/agentcore/render/richtext"
)

// Match is where a text was found in an answer.
type Match struct{ start, end position }

// Row is the row that holds the match.
func (m Match) Row() int { return m.start.row }

// Find returns the matches in the text as it is shown, in order.
func (v *View) Find(pattern *regexp.Regexp) (matches []Match) {
	for i, row := range v.stream.Rows() {
		if v.hidden(v.stream.Rows(), i) {
			continue
		}
		cells := row.Cells
		if row.Kind == richtext.Prose || row.Kind == richtext.CodeLine {
			cells = [][]richtext.Span{row.Spans}
		}
		for n, cell := range cells {
			for _, at := range pattern.FindAllStringIndex(richtext.String(cell), -1) {
				matches = append(matches, Match{position{i, n, at[0]}, position{i, n, at[1]}})
			}
		}
	}
	return matches
}

// Mark highlights a match. The zero Match highlights nothing.
func (v *View) Mark(m Match) { v.marked = m }
