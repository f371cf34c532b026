package protocol

import (
	"slices"
	"strings"

	"hearth/agentcore/conversation"
)

// lineSchema holds a model to the change of one line, which cannot miss.
const lineSchema = `{"type":"object","properties":{"old":{"type":"string","enum":%s},` +
	`"new":{"type":"string","maxLength":999}},"required":["old","new"],"additionalProperties":false}`

const commentMarks = "#; "

// choices is how the model is offered the Lines. If there is just one and that is commented out, it is
// offered without its mark, since a model that sees the mark keeps it.
func (b Blocks) choices() []string {
	if len(b.Lines) == 1 && strings.TrimLeft(b.Lines[0], commentMarks) != "" && b.Uncomments {
		return []string{strings.TrimLeft(b.Lines[0], commentMarks)}
	}
	return b.Lines
}

// lineEdit returns the call that puts a line in place of one of the choices.
func (b Blocks) lineEdit(choice, with string) conversation.Call {
	// Nobody means to give a setting a new value and to comment it out as well.
	bare := strings.TrimLeft(with, commentMarks)
	if choice == strings.TrimLeft(choice, commentMarks) && bare != "" && !strings.HasPrefix(bare, choice) {
		with = bare
	}
	return editCall(b.File, b.Lines[slices.Index(b.choices(), choice)], with)
}
