package openai

import "strings"

const (
	reasoningStart = "<reasoning>"
	reasoningEnd   = "</reasoning>"
)

// reasoningTags separates the reasoning that Bedrock's gpt-oss puts at the start of the content. A stream may hold many
// such blocks in a row. Once the answer has begun, tags are plain text.
type reasoningTags struct {
	held              string
	inside, answering bool
}

func (t *reasoningTags) write(content string) (reasoning, text string) {
	rest := t.held + content
	t.held = ""
	var thought strings.Builder
	for !t.answering {
		if t.inside {
			before, after, ended := strings.Cut(rest, reasoningEnd)
			if i := strings.LastIndexByte(before, '<'); !ended && i >= 0 && strings.HasPrefix(reasoningEnd, before[i:]) {
				before, t.held = before[:i], before[i:]
			}
			thought.WriteString(before)
			if !ended {
				return thought.String(), ""
			}
			rest, t.inside = after, false
		}
		start := strings.TrimLeft(rest, "\r\n")
		after, started := strings.CutPrefix(start, reasoningStart)
		switch {
		case started:
			rest, t.inside = after, true
		case strings.HasPrefix(reasoningStart, start):
			t.held = start
			return thought.String(), ""
		default:
			t.answering = true
		}
	}
	return thought.String(), rest
}

// close returns what looked like the start of a tag, and was the whole answer.
func (t *reasoningTags) close() string {
	if t.inside {
		return ""
	}
	return t.held
}
