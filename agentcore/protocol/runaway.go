package protocol

import (
	"strings"

	"hearth/inference"
)

// longestLine is the length of a command's line, in bytes, past which a small model is assumed to be producing garbage.
const longestLine = 500

// endsEarly stops a slow model from generating text that would be discarded: anything after a block, or a runaway reply.
func endsEarly(text string) inference.Finish {
	before, first, found := cutBlock(text)
	acts := found && first.isAction() && !finalMark.MatchString(before)
	switch {
	case acts && first.closed && first.followed:
		return inference.FinishStop
	case acts && !first.isCommand(): // a file may well repeat itself
	case acts && len(first.body)-strings.LastIndexByte(first.body, '\n') > longestLine,
		loops(text):
		return inference.FinishLength
	}
	return ""
}

// loops reports whether a text ends in many copies of one piece.
func loops(text string) bool {
	const shortest, copies, longestPiece = 160, 4, 200
	for piece := 1; piece <= longestPiece; piece++ {
		length := max(shortest, copies*piece)
		if length > len(text) {
			return false
		}
		if tail := text[len(text)-length:]; tail[piece:] == tail[:length-piece] {
			return true
		}
	}
	return false
}
