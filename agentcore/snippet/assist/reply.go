package assist

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"hearth/agentcore/chat"
	"hearth/agentcore/render/richtext"
	"hearth/agentcore/textfile"
	"hearth/inference"
	"hearth/internal/text"
)

// block is a code block of a reply, with the words that lead to it.
type block struct{ about, code string }

// parts returns a reply's closed blocks, the items of its outer lists, and its words after the last block.
func parts(reply string) (blocks []block, items []string, rest string) {
	var words []string
	rows := richtext.Parse(reply)
	for i, row := range rows {
		line := richtext.String(row.Spans)
		switch {
		case row.Kind == richtext.CodeHead && row.Closed:
			blocks, words = append(blocks, block{strings.Join(words, "\n"), richtext.Source(rows, i)}), nil
		case row.Kind != richtext.Prose:
		case row.Marker != "" && len(row.Nest) == 1:
			items, words = append(items, line), append(words, "• "+line)
		case row.Nest != "" && len(items) > 0:
			items[len(items)-1] += " " + line
			fallthrough
		default:
			words = append(words, line)
		}
	}
	return blocks, items, strings.Join(words, "\n")
}

// read parses a reply. masked says that the gateway hid something in the request.
func (j *job) read(reply inference.Reply, masked bool) (r Result, err error) {
	answer := strings.TrimSpace(j.redactor.prose(text.Clean(reply.Text)))
	blocks, items, rest := parts(reply.Text)
	switch {
	case j.Action == Diagram && chat.HasChart(answer):
		return Result{Answer: answer}, nil
	case j.Action == Diagram && j.Kind == DiagramKinds()[0]:
		return Result{Answer: "```mermaid\n" + chat.Outline(j.redactor.prose(j.part)) + "```", Notes: []string{chat.OutlineNote}}, nil
	case j.Action == Diagram:
		return r, errors.New("the model's diagram could not be drawn; try again, or ask for a flowchart")
	case answer == "":
		return r, errors.New("the model gave no answer; try again, or with another profile")
	case j.Action == Describe || j.Action == Review && len(items) == 0:
		return Result{Answer: answer}, nil
	case j.Action == Review:
		for _, item := range items {
			r.Findings = append(r.Findings, j.redactor.prose(text.Line(item)))
		}
		return r, nil
	case reply.Finish == inference.FinishLength && (len(blocks) == 0 || j.Action != Alternatives):
		return r, errors.New("the model's answer was cut off, so nothing is changed; " +
			"select a smaller part, or use a model with a larger context")
	case len(blocks) == 0:
		return Result{Answer: answer, Notes: []string{"the model proposed no change"}}, nil
	case j.Action != Alternatives:
		blocks = []block{j.likeliest(blocks, rest)}
	}
	for _, b := range blocks {
		code := j.fitted(b.code)
		if refused := j.redactor.check(j.part, code, masked); refused != nil {
			err = refused
			continue
		}
		p := Proposal{About: j.redactor.prose(text.Clean(b.about)), Text: j.redactor.restore(j.before + code + j.after)}
		isRepeat := slices.ContainsFunc(r.Proposals, func(q Proposal) bool { return q.Text == p.Text })
		if len(r.Proposals) < j.Count && p.Text != j.Text && !isRepeat {
			proseOnly := j.Action == Correct || j.Action == Translate
			if proseOnly && commentMark(j.Language) != "" &&
				withoutCommentsAndLiterals(j.Language, p.Text) != withoutCommentsAndLiterals(j.Language, j.Text) {
				p.About = strings.TrimSpace("This also changes code, not only comments and quoted text.\n" + p.About)
			}
			p.Diff = textfile.Diff(j.Text, p.Text)
			r.Proposals = append(r.Proposals, p)
		}
	}
	if len(r.Proposals) > 0 && err != nil {
		r.Notes, err = []string{"a proposal was left out, as it has *** where a secret may have been"}, nil
	} else if len(r.Proposals) == 0 {
		r.Answer = "The model left the text as it is."
	}
	return r, err
}

// withoutCommentsAndLiterals is code without its comments, literals and spaces.
func withoutCommentsAndLiterals(language, code string) string {
	var rest strings.Builder
	var state richtext.CodeState
	for line := range strings.SplitSeq(code, "\n") {
		state = richtext.Highlight(language, line, state, func(s string, class richtext.Class) {
			if class != richtext.Comment && class != richtext.Literal {
				rest.WriteString(strings.TrimSpace(s))
			}
		})
	}
	return rest.String()
}

// likeliest returns the longest block that is not a copy of the text, since a model may quote the text or single lines of it.
func (j *job) likeliest(blocks []block, rest string) block {
	weight := func(b block) int {
		if strings.TrimSpace(b.code) == strings.TrimSpace(j.part) {
			return -1
		}
		return len(b.code)
	}
	b := slices.MaxFunc(blocks, func(a, b block) int { return cmp.Compare(weight(a), weight(b)) })
	b.about = strings.TrimSpace(b.about + "\n" + rest)
	return b
}

// fitted makes a block fit between the text before and after it.
func (j *job) fitted(code string) string {
	switch j.Action {
	case Complete:
		return j.continuation(strings.ReplaceAll(code, cursor, ""))
	case Art:
		var art strings.Builder
		if j.before != "" && !strings.HasSuffix(j.before, "\n") {
			art.WriteByte('\n')
		}
		mark := commentMark(j.Language)
		for line := range strings.Lines(text.Clean(code)) {
			// In some languages, a comment with such an ending continues on the next line.
			line = strings.TrimRight(mark+line, " \n")
			if mark != "" && strings.HasSuffix(line, `\`) {
				line += " " + strings.TrimSpace(mark)
			}
			art.WriteString(line + "\n")
		}
		return art.String()
	}
	// A code block loses leading and trailing blank lines, so restore those of the original.
	lead, trail := j.part[:len(j.part)-len(strings.TrimLeft(j.part, "\n"))], j.part[len(strings.TrimRight(j.part, "\n")):]
	return lead + strings.Trim(code, "\n") + trail
}

// continuation drops the lines around the caret, which a model often writes again.
func (j *job) continuation(code string) string {
	start, repeated := strings.LastIndexByte(j.before, '\n')+1, false
	for from := 0; from < len(j.before) && !repeated; from += strings.IndexByte(j.before[from:]+"\n", '\n') + 1 {
		if again := strings.TrimLeft(j.before[from:], " \t\n"); again != "" && strings.HasPrefix(strings.TrimLeft(code, " \t\n"), again) {
			code, repeated = strings.TrimLeft(code, " \t\n")[len(again):], true
		}
	}
	// What follows a comment or a whole block is meant for the next line.
	line, mark := strings.TrimSpace(j.before[start:]), strings.TrimSpace(commentMark(j.Language))
	if !repeated && line != "" && (mark != "" && strings.HasPrefix(line, mark) || strings.Contains(code, "\n")) {
		code = "\n" + code
	}
	if again := strings.TrimSpace(j.after); again != "" && strings.HasSuffix(strings.TrimSpace(code), again) {
		code = strings.TrimRight(code[:strings.LastIndex(code, again)], " \t\n")
	}
	if start == len(j.before) && code != "" && !strings.HasPrefix(j.after, "\n") {
		code += "\n"
	}
	return code
}
