package protocol

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"hearth/agentcore/conversation"
)

// lineSchema restricts the model to replacing one of the listed lines, so the edit always matches.
const lineSchema = `{"type":"object","properties":{"old":{"type":"string","enum":%s},` +
	`"new":{"type":"string","minLength":1,"maxLength":999}},"required":["old","new"],"additionalProperties":false}`

const commentMarks = "#; "

// choices returns the Lines as they are offered to the model. A single commented-out line is offered without its comment
// mark, since a model that sees the mark keeps it.
func (b Blocks) choices() []string {
	if len(b.Lines) == 1 && strings.TrimLeft(b.Lines[0], commentMarks) != "" && b.Uncomments {
		return []string{strings.TrimLeft(b.Lines[0], commentMarks)}
	}
	return b.Lines
}

// trailingComment matches a comment after a setting. One with a quote may be part of a value.
var trailingComment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\s+#\s[^"']*$`) })

// lineEdit returns the move that puts a line in place of one of the choices.
func (b Blocks) lineEdit(choice, with string) (Move, error) {
	bare := strings.TrimLeft(with, commentMarks)
	if strings.TrimSpace(bare) == "" {
		return Move{}, errors.New("the new line is empty")
	}
	squeeze := func(line string) string { return strings.Join(strings.Fields(line), "") }
	setting := trailingComment().ReplaceAllString(choice, "")
	inForce := choice == strings.TrimLeft(choice, commentMarks)
	if inForce && !b.MayComment {
		// A model that gives a setting a new value does not also mean to comment it out.
		if !strings.HasPrefix(squeeze(bare), squeeze(setting)) {
			with = bare
		}
		if !trailingComment().MatchString(with) {
			with += choice[len(setting):]
		}
	}
	call := editCall(b.File, b.Lines[slices.Index(b.choices(), choice)], with)
	return Move{Reply: conversation.Reply{Calls: withIDs(call)}}, nil
}
