package richtext

import (
	"slices"
	"strconv"
	"strings"
)

var (
	footnoteDefinition = pattern(`^\[\^([^\[\]\s]+)\]: *`)
	footnoteMark       = pattern(`\[\^([^\[\]\s]+)\]`)
)

type footnote struct{ number, text string }

// linkFootnotes numbers the lines that start with [^label]: and makes superscripts of the marks that refer to them. A mark
// without such a line stays, as it may be a pattern like [^a-z].
func linkFootnotes(rows []Row) {
	var defining []int
	var labels []string
	for i, row := range rows {
		if row.Kind != Prose || row.Marker != "" || row.Glued || len(row.Spans) == 0 || row.Spans[0].Style != 0 ||
			!strings.HasPrefix(row.Spans[0].Text, "[^") {
			continue
		}
		if m := footnoteDefinition().FindStringSubmatch(row.Spans[0].Text); m != nil {
			defining, labels = append(defining, i), append(labels, strings.ToLower(m[1]))
			row.Spans[0].Text = row.Spans[0].Text[len(m[0]):]
		}
	}
	if len(defining) == 0 {
		return
	}
	named := slices.ContainsFunc(labels, func(label string) bool { return strings.Trim(label, "0123456789") != "" })
	notes := map[string]footnote{}
	for k, i := range defining {
		note := footnote{labels[k], String(rows[i].Spans)}
		if named {
			note.number = strconv.Itoa(k + 1)
		}
		notes[labels[k]] = note
		rows[i].Marker = note.number + "."
		rows[i].Nest += string(InList)
	}
	for i, row := range rows {
		if row.Kind == Prose {
			rows[i].Spans = withFootnotes(row.Spans, notes)
		}
		for k, cell := range row.Cells {
			row.Cells[k] = withFootnotes(cell, notes)
		}
	}
}

func withFootnotes(spans []Span, notes map[string]footnote) (marked []Span) {
	for _, s := range spans {
		if s.Style&(Mono|Maths) != 0 {
			marked = append(marked, s)
			continue
		}
		whole, done := s.Text, 0
		for _, at := range footnoteMark().FindAllStringSubmatchIndex(whole, -1) {
			if note, ok := notes[strings.ToLower(whole[at[2]:at[3]])]; ok {
				s.Text, done = whole[done:at[0]], at[1]
				marked = appendSpan(marked, s)
				marked = append(marked, Span{Text: "[" + note.number + "]", Style: Superscript, Class: Name, Note: note.text})
			}
		}
		s.Text = whole[done:]
		marked = appendSpan(marked, s)
	}
	return marked
}
