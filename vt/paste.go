package vt

import (
	"strings"
	"unicode"
)

// BracketsPaste reports whether the program can tell a paste from typing.
func (t *Terminal) BracketsPaste() bool { return t.modes&modeBracketedPaste != 0 }

// CleanPaste makes every line break a line feed and drops other controls but
// the tab, so that pasted text can neither press keys nor end its bracket.
func CleanPaste(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r':
			return '\n'
		case unicode.IsControl(r) && r != '\n' && r != '\t':
			return -1
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// EncodePaste returns what the program gets for pasted text. A line break is
// sent as Enter sends it.
func (t *Terminal) EncodePaste(text string) []byte {
	text = strings.ReplaceAll(CleanPaste(text), "\n", "\r")
	if t.BracketsPaste() {
		text = "\x1b[200~" + text + "\x1b[201~"
	}
	return []byte(text)
}
