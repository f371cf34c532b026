package controller

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"hearth/agentcore/event"
	"hearth/agentcore/render/richtext"
	"hearth/sessions"
)

// mirrorAnswer shows a run's answer above the pane's prompt.
func mirrorAnswer(session *sessions.Pane, e event.Event) {
	end, ok := e.(event.Ended)
	if !ok || end.Answer == "" {
		return
	}
	heading := "Agent:"
	if end.FellBackFrom != "" {
		heading = fmt.Sprintf("Agent (%s, in place of %s):", end.Profile, end.FellBackFrom)
	}
	session.ShowAbovePrompt(heading, withoutMarkup(end.Answer))
}

// withoutMarkup converts Markdown to plain text. Code stays as it was written, so that it can be copied.
func withoutMarkup(markdown string) string {
	var out strings.Builder
	rows := richtext.Parse(markdown)
	for i := 0; i < len(rows); i++ {
		row := rows[i]
		if i > 0 && !row.Glued {
			out.WriteString("\n")
			if row.Gap && row.Marker == "" {
				out.WriteString("\n")
			}
		}
		switch row.Kind {
		case richtext.CodeHead:
			out.WriteString(richtext.Source(rows, i))
			i = row.Foot
		case richtext.TableHead:
			out.WriteString(plainTable(rows[i:row.Foot]))
			i = row.Foot
		case richtext.Rule:
			out.WriteString("────")
		default:
			out.WriteString(margin(row) + plainSpans(row.Spans))
		}
	}
	return out.String()
}

func margin(row richtext.Row) string {
	if row.Glued {
		return ""
	}
	indents := strings.NewReplacer(string(richtext.InList), "  ", string(richtext.InQuote), "│ ", string(richtext.InDetails), "")
	nest := indents.Replace(row.Nest)
	if row.Marker == "" {
		return nest
	}
	return strings.TrimSuffix(nest, "  ") + row.Marker + " "
}

func plainSpans(spans []richtext.Span) string {
	var out strings.Builder
	for i, s := range spans {
		if s.Style&richtext.Superscript != 0 && s.Note == "" {
			out.WriteString("^") // or 10<sup>3</sup> would read as 103
		}
		out.WriteString(s.Text)
		linkEnds := s.Link != "" && (i+1 == len(spans) || spans[i+1].Link != s.Link)
		if linkEnds && !strings.HasPrefix(s.Link, richtext.Cited) && !strings.HasSuffix(s.Link, s.Text) {
			out.WriteString(" (" + s.Link + ")")
		}
	}
	return out.String()
}

func plainTable(rows []richtext.Row) string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		var cells []string
		for _, cell := range row.Cells {
			cells = append(cells, strings.Join(strings.Fields(plainSpans(cell)), " "))
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	_ = table.Flush() // writing to a strings.Builder cannot fail
	return strings.TrimSuffix(out.String(), "\n")
}
