package richtext

import "strings"

var (
	definition = pattern(`^\[([^\[\]]+)\]: +<?(https?://[^\s<>]+)`)
	reference  = pattern(`\[([^\[\]]+)\](?:\[([^\[\]]*)\])?`)
)

// linkReferences makes links of [text][label] and [label]. It takes a whole
// answer, since the lines that define them come last. Those stay as they are.
func linkReferences(rows []Row) {
	targets, defines := map[string]string{}, map[int]bool{}
	for i, row := range rows {
		if row.Kind != Prose || len(row.Spans) == 0 || row.Spans[0].Style&Mono != 0 || !strings.HasPrefix(row.Spans[0].Text, "[") {
			continue
		}
		if match := definition().FindStringSubmatch(String(row.Spans)); match != nil {
			targets[strings.ToLower(match[1])], defines[i] = target(match[2]), true
		}
	}
	if len(targets) == 0 {
		return
	}
	for i, row := range rows {
		if row.Kind == Prose && !defines[i] {
			rows[i].Spans = withReferences(row.Spans, targets)
		}
		for k, cell := range row.Cells {
			row.Cells[k] = withReferences(cell, targets)
		}
	}
}

func withReferences(spans []Span, targets map[string]string) (linked []Span) {
	for _, s := range spans {
		if s.Style&(Mono|Maths|Superscript) != 0 || s.Link != "" || s.Class != Plain {
			linked = append(linked, s)
			continue
		}
		done := 0
		for _, at := range reference().FindAllStringSubmatchIndex(s.Text, -1) {
			label, text := s.Text[at[2]:at[3]], s.Text[at[0]:at[1]]
			if at[4] >= 0 {
				text = label
			}
			if at[5] > at[4] {
				label = s.Text[at[4]:at[5]]
			}
			if address, ok := targets[strings.ToLower(label)]; ok {
				linked = appendSpan(linked, Span{Text: s.Text[done:at[0]], Style: s.Style})
				linked, done = append(linked, Span{Text: text, Style: s.Style, Link: address}), at[1]
			}
		}
		linked = appendSpan(linked, Span{Text: s.Text[done:], Style: s.Style})
	}
	return linked
}
