package richtext

import "hearth/agentcore/render/richtext/internal/highlight"

// CodeState is the lexer state that a line of code passes to the next. The zero value starts a text.
type CodeState = highlight.State

// Highlight passes all of one line of code to emit, in order, each piece with its class.
func Highlight(language, line string, before CodeState, emit func(string, Class)) CodeState {
	return highlight.Line(language, line, before, false, emit)
}
