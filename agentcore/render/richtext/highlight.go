package richtext

import "hearth/agentcore/render/richtext/internal/highlight"

// CodeState is what a line of code leaves open for the next. The zero value starts a text.
type CodeState = highlight.State

// Highlight passes all of one line of code to emit, in order, each piece with its ink.
func Highlight(language, line string, before CodeState, emit func(string, Ink)) CodeState {
	return highlight.Line(language, line, before, false, emit)
}
