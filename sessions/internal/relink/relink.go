// Package relink has the reconnection logic that SSH panes and typed ssh commands share.
package relink

import (
	"time"

	"hearth/vt"
)

const (
	// LongestPause is the longest pause between two attempts. After a link that lasted longer, the pauses start from
	// the shortest again.
	LongestPause = 30 * time.Second
	// TypingPause is the gap between two keys that counts as the start of a new line.
	TypingPause = time.Second
)

// NextPause returns the pause that follows another, or the first pause if given zero.
func NextPause(pause time.Duration) time.Duration {
	return min(max(2*pause, time.Second), LongestPause)
}

// ResetModes is the output that undoes what a lost program left switched on, and marks it as failed.
// Each screen has its own saved cursor, so saving one first keeps the cursor in place if the main screen was showing.
const ResetModes = "\x18\x1b[?2026l\x1b[<99u\x1b7\x1b[?1049l" +
	"\x1b[!p\x1b[?9;1000;1002;1003;1004;1005;1006;1015;1016;2004l\x1b[<99u\x1b[>4m\x1b]133;D;255\a\r\n"

// StatusLine is the output for a temporary line, which the next one replaces.
func StatusLine(text string) string {
	return "\r\x1b[K\x1b[0;2m\x1b[?7l" + vt.CleanPaste(text) + "\x1b[?7h\x1b[m"
}
